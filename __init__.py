"""Simple linear regression by hand."""
