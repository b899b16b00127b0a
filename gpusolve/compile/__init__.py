"""From a Puzzle to a Problem, which knows no geometry."""
