"""What was issued and to whom: the record, its folder, the class list and the answer sheet."""
