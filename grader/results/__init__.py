"""One problem's result: its marks, and the words that go with them."""
