"""Each format of typed document as paragraphs and tables, and those as the lines of an answer sheet."""
