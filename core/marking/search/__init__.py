"""The searches for a calculation that gives a written number. Marking, drawing data and quizzes all use them."""
