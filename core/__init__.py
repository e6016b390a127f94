"""The reference: steps, formulas, exact values, rounding, notation and records."""
