"""What can be said about a problem without searching: bounds, proofs, rewrites and symmetry."""
