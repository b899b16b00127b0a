"""Interlocking puzzles of a chosen level."""
