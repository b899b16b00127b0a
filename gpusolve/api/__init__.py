"""The public functions. docs/python.md describes them; their names and arguments are kept for good."""
