"""The ways to search, a folder for each."""
