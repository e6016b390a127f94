"""The exports that are made from the results. Each public module is one kind: see `handfit.cli.exports`."""
