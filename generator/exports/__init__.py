"""The exports that are made from what was issued. Each public module is one kind: see `handfit.cli.exports`."""
