"""The questions that can be asked of a problem. Each is answered through the race."""
