"""The depth-first kernels that finish the states of a level."""
