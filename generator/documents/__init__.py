"""Worksheets and worked solutions, as files and as parts of a page."""
