"""One small reader for each thing that can be given to `grade`. `recognising` chooses among them."""
