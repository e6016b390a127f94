"""Writing an assignment folder, for the first time and again."""
