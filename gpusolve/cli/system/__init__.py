"""The commands that serve the page, and that examine and time this machine."""
