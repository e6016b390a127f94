"""Simple linear regression: its steps, mistakes, notations and settings. No other part of `core` names a step."""
