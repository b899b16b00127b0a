"""Packing rectangles into the narrowest valley first."""
