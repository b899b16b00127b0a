"""The level loop: the breadth-first search that adds one piece at a time."""
