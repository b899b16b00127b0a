"""Proofs by weights, which the linear programs of HiGHS find."""
