"""The search: plans, the level loop, and the counts, traces and solutions that are made from it."""
