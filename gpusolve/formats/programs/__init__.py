"""The puzzle files of other programs."""
