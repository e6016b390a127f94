"""Exercise files: reading one, and starting one from the bundled exercises."""
