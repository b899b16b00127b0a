"""Solve, count and explain packing puzzles. Only the names in `__all__` are public."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gpusolve.api import count, load, solutions, solve, trace
    from gpusolve.model import Error, InputError, SearchTimeout

__all__ = ["Error", "InputError", "SearchTimeout", "count", "load", "solutions", "solve", "trace"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line imports only what its command needs.
    if name not in __all__:
        raise AttributeError(f"module 'gpusolve' has no attribute {name!r}")
    return getattr(importlib.import_module("gpusolve.model" if name[0].isupper() else "gpusolve.api"), name)


def __dir__() -> list[str]:
    return __all__
