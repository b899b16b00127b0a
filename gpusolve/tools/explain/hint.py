"""Moved to gpusolve.tools.hint."""

from gpusolve.tools.hint import Hint, hint

__all__ = ["Hint", "hint"]
