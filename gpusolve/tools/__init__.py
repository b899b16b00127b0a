"""Help with a real puzzle: why it has no solution, one more piece, new puzzles, and Orchard."""
