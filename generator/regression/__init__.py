"""What documents show of regression beyond its steps: plots, summary tables, instructions and software."""
