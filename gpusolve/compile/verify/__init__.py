"""Checks of finished answers. They share no code with the compiler or the search."""
