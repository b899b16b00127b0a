"""Solve, count and explain packing puzzles."""
