"""The beam: breadth-first passes that keep only the best states of each level."""
