"""The commands that explain, take apart and make puzzles."""
