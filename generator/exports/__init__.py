"""What `handfit export` writes, a module for each destination."""
