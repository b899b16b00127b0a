"""Short proofs that a problem has no solution."""
