"""Files for a 3D printer."""
