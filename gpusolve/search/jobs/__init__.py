"""Long counts: checkpoints and clusters."""
