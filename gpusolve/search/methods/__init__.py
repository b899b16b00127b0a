"""The ways to search. Each is a `Method`, as base.py defines it."""
