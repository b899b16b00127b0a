"""Backtracking on sparse sets, in one long run or in many short ones."""
