"""Reading answers, marking, feedback and class reports."""
