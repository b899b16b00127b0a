"""The launcher of kernels/sift.h. Its reference is the level loop, which must give the same counts."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from gpusolve.model import Array
from gpusolve.model.tensors import Sieve, SieveStates

if TYPE_CHECKING:
    from gpusolve.backends.compiled import CompiledBackend

TOP, NODES, CLEARED = 0, 1, 3  # the start of an arena, as in kernels/sift.h


def sift(
    backend: "CompiledBackend",
    sieve: Sieve,
    states: SieveStates,
    found: Array,
    nodes: Callable[[], int],
    first: bool = False,
) -> Iterator[int]:
    """See `Backend.sift`."""
    (placements, longest), (items, degree) = sieve.covers.shape, sieve.neighbours.shape
    count, arena_words = len(states.keys), Sieve.arena_words(items, placements, longest, sieve.depth)
    threads = max(1, min(backend.teams, count))
    arena, queue = np.empty((threads, arena_words), np.uint64), np.zeros(1, np.uint64)
    arena[:, :CLEARED] = 0
    longest_launch = max(8, backend.batch // backend.teams // (100 + len(sieve.needed) * placements // 64))
    values = {
        "covers": sieve.covers,
        "placements": placements,
        "longest": longest,
        "neighbours": sieve.neighbours,
        "items": items,
        "degree": degree,
        "counters": len(sieve.leeway),
        "leeway": sieve.leeway,
        "needed": sieve.needed,
        "keys": states.keys,
        "left": states.left,
        "states": count,
        "queue": queue,
        "found": found,
        "arena": arena,
        "arena_words": arena_words,
        "first": int(first),
    }
    while True:
        budget = min(max(8, nodes()), longest_launch)
        backend.launch_teams("sift", backend.args("sift", values | {"budget": budget}), threads)
        yield int(arena[:, NODES].sum())
        if not arena[:, TOP].any() and int(queue[0]) >= count:
            return
