"""Handed-in files as answer sheets: plain text, the PDF form, and typed documents."""
