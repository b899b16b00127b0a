"""The sweep: the level loop, always covering the first empty cell."""
