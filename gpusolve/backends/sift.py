"""The launcher of kernels/sift.h. Its reference is the level loop, which must give the same counts."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from gpusolve.model import Array
from gpusolve.model.tensors import Sieve, SieveStates

if TYPE_CHECKING:
    from gpusolve.backends.compiled import CompiledBackend

TOP, NODES = 0, 1  # the start of an arena, as in kernels/sift.h
THREAD_WORDS, NODE_WORDS = 64, 64  # at least the size of each struct, with its alignment


def sift(
    backend: "CompiledBackend",
    sieve: Sieve,
    states: SieveStates,
    found: Array,
    nodes: Callable[[], int],
    first: bool = False,
) -> Iterator[int]:
    """See `Backend.sift`."""
    (words, placements), count = sieve.masks.shape, len(states.keys)
    arena_words = THREAD_WORDS + (sieve.depth + 3) * (NODE_WORDS + 2 * words * (placements + 25))
    threads = max(1, min(backend.teams, count))
    arena, queue = np.empty((threads, arena_words), np.uint64), np.zeros(1, np.uint64)
    arena[:, :THREAD_WORDS] = 0
    longest_launch = max(8, backend.batch // backend.teams // (100 + sieve.masks.size // 64))
    values = {
        "masks": sieve.masks,
        "words": words,
        "placements": placements,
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
