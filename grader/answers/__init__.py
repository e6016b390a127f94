"""Reading what a student typed, from the lines of a sheet down to each number."""
