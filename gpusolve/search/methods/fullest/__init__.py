"""The search for the packing with the fewest gaps."""
