"""Solve, count and explain packing puzzles. Only the names in `__all__` are public."""

import importlib

TYPE_CHECKING = False  # importing `typing` would delay the command line's handling of Ctrl-C
if TYPE_CHECKING:
    from typing import Any

    from gpusolve.api.puzzles import catalogue, draw, exact_cover, load, load_all, puzzle, save
    from gpusolve.api.records import ExactCover, Puzzle, Solution
    from gpusolve.api.searches import (
        count,
        count_by_pieces,
        count_each,
        estimate,
        fullest,
        sample,
        samples,
        solutions,
        solve,
        solve_each,
        trace,
    )
    from gpusolve.api.sequences import recurrence, sequence
    from gpusolve.api.tools import apart, apart_by_pieces, design, explain, generate, hint, orchard
    from gpusolve.model import Error, InputError, NoteWarning, SearchTimeout

__all__ = [
    "Error",
    "ExactCover",
    "InputError",
    "NoteWarning",
    "Puzzle",
    "SearchTimeout",
    "Solution",
    "apart",
    "apart_by_pieces",
    "catalogue",
    "count",
    "count_by_pieces",
    "count_each",
    "design",
    "draw",
    "estimate",
    "exact_cover",
    "explain",
    "fullest",
    "generate",
    "hint",
    "load",
    "load_all",
    "orchard",
    "puzzle",
    "recurrence",
    "sample",
    "samples",
    "save",
    "sequence",
    "solutions",
    "solve",
    "solve_each",
    "trace",
]

_MODULES = ("model.errors", "api.records", "api.puzzles", "api.searches", "api.sequences", "api.tools")


def __getattr__(name: str) -> "Any":
    # Loaded on first use, so that the command line imports only what its command needs.
    for module in _MODULES if name in __all__ else ():
        found = vars(importlib.import_module(f"gpusolve.{module}")).get(name)
        if getattr(found, "__module__", None) == f"gpusolve.{module}":
            globals()[name] = found
            return found
    raise AttributeError(f"module 'gpusolve' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
