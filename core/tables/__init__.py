"""Tables as people save or paste them, and the x and y values in them."""
