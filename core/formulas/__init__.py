"""The language in which a step's formula is written once, and then evaluated, rounded and printed."""
