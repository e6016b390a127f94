"""Text as people type and read it: digits, times, lists in words, and users' text made safe to show."""
