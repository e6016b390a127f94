"""The grader, packed to run in a browser or on a CI runner."""
