"""Ways to draw a solution uniformly at random."""
