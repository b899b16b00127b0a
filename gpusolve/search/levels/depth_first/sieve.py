"""The launcher of kernels/levels/sift.h, which counts and lists depth-first on a CPU.

Its reference is the level loop, which must give the same counts.
"""

from collections.abc import Callable, Iterator

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array
from gpusolve.model.record import record

# As in the kernel: its limits, the start of an arena, and the words that the parts of one take.
MOST_WORDS, MOST_COUNTERS, MOST_EFFECTS, LEAST_ROOM = 32, 63, 4096, 64
TOP, NODES, LISTED, BEGUN, CLEARED = 0, 1, 2, 3, 5
THREAD, BATCH, WALLS_OF_AN_ITEM = 4200, 1700, 78


def arena_words(items: int, placements: int, longest: int, depth: int) -> int:
    """Enough for one thread. Each sieve on its stack has at most half the placements of the last."""
    words, total = -(-items // 64), THREAD
    node = 48 + placements // 64 + 18 * words
    while placements:
        width = placements // 64 + 4
        row = width + 16 * words
        total += 100 + node + (64 * words + 2) * (row + words + 2) + placements * (longest // 4 + 3)
        total += min(placements, MOST_EFFECTS) * min(row, MOST_EFFECTS // 64 + 16 * words)
        total += WALLS_OF_AN_ITEM * min(items, 128) * min(width, 32) * (placements <= MOST_EFFECTS)
        placements = placements // 2 if placements > 128 else 0
    return total + (min(depth, items) + 2) * (BATCH + node)


def _sets(flags: Array) -> Array:
    """Rows of a flag for each item, as uint64[rows, words]."""
    padded = np.zeros((len(flags), -(-flags.shape[1] // 64) * 64), np.uint8)
    padded[:, : flags.shape[1]] = flags
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)


@record
class Sieve:
    """A problem as lists of items, as the kernel's `SiftArgs` describes them.

    The first items are the counters that allow several uses. Each placement must have a needed item.
    """

    covers: Array  # int32[placements, longest]
    neighbours: Array  # int32[items, degree]
    needed: Array  # bool[items]
    leeway: Array  # int32[counters]
    depth: int  # no solution has more placements

    def count(
        self,
        backend: CompiledBackend,
        used: Array,
        left: Array,
        found: Array,
        nodes: Callable[[], int],
        first: bool = False,
    ) -> Iterator[int]:
        """The same as `Dive.count`. A state is a row of `used`, bool[states, items], and one of `left`."""
        launches = self._launches(backend, used, left, nodes, found=found, first=int(first))
        return (int(arena[:, NODES].sum()) for arena in launches)

    def solutions(
        self, backend: CompiledBackend, used: Array, left: Array, nodes: Callable[[], int], room: int
    ) -> Iterator[tuple[int, Array, float]]:
        """The same as `Dive.solutions`, below one state. It also estimates the share that is done."""
        paths = np.empty((max(room, LEAST_ROOM), self.depth + 1), np.int32)
        wanted = {"found": np.zeros(1, np.uint64), "paths": paths, "room": len(paths)}
        for arena in self._launches(backend, used, left, nodes, **wanted):
            done = float(arena.view(float)[0, BEGUN].clip(0, 1))
            yield int(arena[0, NODES]), paths[: int(arena[0, LISTED])], done

    def _launches(
        self, backend: CompiledBackend, used: Array, left: Array, nodes: Callable[[], int], **wanted: object
    ) -> Iterator[Array]:
        """Yields the threads' arenas after each launch. `wanted` has the arguments that say what to find."""
        (placements, longest), (items, degree) = self.covers.shape, self.neighbours.shape
        words = arena_words(items, placements, longest, self.depth)
        threads = max(1, min(backend.teams, len(used)))
        arena, queue = np.empty((threads, words), np.uint64), np.zeros(1, np.uint64)
        arena[:, :CLEARED] = 0
        node = 100 + (0 if "paths" in wanted else -(-items // 64) * placements // 64)  # words
        longest_launch = max(8, backend.batch // backend.teams // node)
        values = {
            "covers": self.covers,
            "placements": placements,
            "longest": longest,
            "neighbours": self.neighbours,
            "items": items,
            "degree": degree,
            "counters": len(self.leeway),
            "leeway": self.leeway,
            "needed": _sets(self.needed[None]),
            "keys": _sets(used),
            "left": np.ascontiguousarray(left, np.int32),
            "states": len(used),
            "queue": queue,
            "arena": arena,
            "arena_words": words,
            "first": 0,
            "paths": None,
            "room": LEAST_ROOM,
            "depth": self.depth + 1,
        } | wanted
        while True:
            budget = min(max(8, nodes()), longest_launch)
            backend.launch_teams("sift", backend.args("sift", values | {"budget": budget}), threads)
            yield arena
            if not arena[:, TOP].any() and int(queue[0]) >= len(used):
                return
