"""The commands that solve and count."""
