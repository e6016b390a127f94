"""Feedback as files to hand back: a PDF of its own, the student's form with marks on it, or a typed document."""
