"""Showing the turns of a plan."""
