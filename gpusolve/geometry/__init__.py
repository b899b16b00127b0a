"""Grids, orientations, placements and symmetries: everything between a Puzzle and a Problem."""
