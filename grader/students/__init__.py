"""One student's grade: which of their submissions counts, and the instructor's decisions on it."""
