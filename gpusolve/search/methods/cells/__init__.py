"""The sweep that goes cell by cell."""
