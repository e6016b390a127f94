"""Take a class's work in: keep what was given, say whose each attempt is, and account for all of it."""
