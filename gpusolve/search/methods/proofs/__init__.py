"""The short proofs, as an entrant in the race."""
