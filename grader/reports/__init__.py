"""The files that `grade` writes into results/."""
