"""Clause learning, by the SAT solver CaDiCaL."""
