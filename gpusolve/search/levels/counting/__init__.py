"""The level loop as a count, in chunks that can be stored and shared out."""
