"""The commands that show and convert puzzles."""
