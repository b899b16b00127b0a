"""The launcher of kernels/forget.h, and its twin in NumPy. `Backend.forget` says what they do."""

from typing import TYPE_CHECKING

from gpusolve.model import Array
from gpusolve.model.tensors import Expiry, Layout

if TYPE_CHECKING:
    from gpusolve.backends.base import Backend
    from gpusolve.backends.compiled import CompiledBackend


def launch_forget(backend: "CompiledBackend", layout: Layout, expiry: Expiry, keys: Array) -> None:
    values = vars(expiry) | {"keys": keys, "words": layout.words, "cells": layout.cells}
    backend.each("forget", backend.args("forget", values), len(keys), 10 + 4 * layout.words)


def reference_forget(backend: "Backend", layout: Layout, expiry: Expiry, keys: Array) -> None:
    expired = expiry.expired[backend.first_empty(layout, keys)]
    lacking = (~(keys + expiry.leeway) & expiry.owed & expired).any(axis=1)
    keys[:] = keys & ~expired | expiry.spent & expired
    keys[lacking] = expiry.dead
