"""Marking where there is no assignment folder: a student's terminal, a browser, a CI runner."""
