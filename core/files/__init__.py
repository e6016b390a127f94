"""Reading, writing and rendering files, and the processes that large jobs run in."""
