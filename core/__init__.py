"""What the generator and the grader share. `docs/architecture.md` shows how its folders rest on each other."""
