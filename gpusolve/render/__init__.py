"""Drawings of puzzles and solutions: text for a terminal, SVG and PNG."""
