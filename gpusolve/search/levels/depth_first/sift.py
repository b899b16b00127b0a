"""The launcher of kernels/levels/sift.h, which counts as a dive does, but as suits a CPU.

Its reference is the level loop, which must give the same counts.
"""

from collections.abc import Callable, Iterator

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array
from gpusolve.model.problem import padded_lists
from gpusolve.model.tensors import key_bits
from gpusolve.search.lazy import lazy
from gpusolve.search.levels.encoding.encode import Encoding
from gpusolve.search.levels.encoding.tables import holders
from gpusolve.search.presolve.nearness import nearness

MOST_WORDS, MOST_COUNTERS = 32, 63  # as in the kernel
TOP, NODES, CLEARED = 0, 1, 3  # the start of an arena


def arena_words(items: int, placements: int, longest: int, depth: int) -> int:
    """Enough for one thread. Each sieve on its stack has at most half the placements of the last."""
    words, width, sieves = -(-items // 64), placements // 64 + 4, placements.bit_length() + 1
    tables = 2 * placements * (2 * words + longest // 4 + 1)
    tables += (items + 1) * (2 * width + (16 + words) * sieves)
    nodes = (min(depth, items) + sieves + 2) * (32 + 2 * width + 2 * words)
    return 4096 + tables + nodes


class Sift:
    """Its items are the counters that allow several uses, and then the other bits of a key that can clash."""

    def __init__(self, backend: CompiledBackend, encoding: Encoding) -> None:
        self.backend, self.encoding, fields = backend, encoding, encoding.fields
        self.several = np.flatnonzero(fields.high > 1)
        blocking = key_bits(encoding.layout.blocking).astype(bool)
        blocking[fields.top[self.several]] = False
        self.bits = np.concatenate([fields.top[self.several], np.flatnonzero(blocking)])
        self.words = -(-len(self.bits) // 64)

    def suits(self, room: int) -> bool:
        """Whether it can express the problem, and a thread needs no more than `room` bytes.

        A list says both what a placement takes and what it clashes with, so it cannot express colours.
        """
        layout, problem = self.encoding.layout, self.encoding.fields.problem
        small = 0 < self.words <= MOST_WORDS and len(self.several) <= MOST_COUNTERS
        if not small or not layout.placements or self.encoding.coloured or layout.overflows:
            return False
        longest = np.diff(problem.starts).max() + np.count_nonzero(problem.uses, axis=1).max(initial=0)
        return 8 * arena_words(len(self.bits), layout.placements, int(longest), layout.depth) <= room

    def _items(self, keys: Array) -> Array:
        """The set of items that each key has."""
        padded = np.zeros((len(keys), 64 * self.words), np.uint8)
        padded[:, : len(self.bits)] = key_bits(keys).take(self.bits, axis=1)
        return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)

    def _uses_left(self, keys: Array) -> Array:
        first, full = self.encoding.fields.first[self.several], self.encoding.fields.full[self.several]
        values = keys[:, first >> 6] >> (first & 63).astype(np.uint64) & (2 * full - 1).astype(np.uint64)
        return np.ascontiguousarray(full - values.astype(np.int64), np.int32)

    @lazy
    def lists(self) -> dict[str, Array]:
        """The problem as lists of items. The kernel's `SiftArgs` describes them."""
        layout, problem, items = self.encoding.layout, self.encoding.fields.problem, len(self.bits)
        uses = key_bits(holders(layout, self.bits))[:, : layout.placements]
        listed = (np.flatnonzero(uses.T.view(bool)) % items).astype(np.int32)
        covers = padded_lists(listed, uses.sum(axis=0, dtype=np.int32), items)
        neighbours = nearness(covers, np.arange(len(covers)), items).neighbours
        return {
            "covers": covers,
            "neighbours": neighbours.astype(np.int32, order="C"),
            "needed": self._items(layout.needed[None])[0],
            "leeway": (problem.high - problem.low)[self.several].astype(np.int32),
        }

    def count(self, keys: Array, found: Array, nodes: Callable[[], int], first: bool) -> Iterator[int]:
        """The same as `Dive.count`."""
        backend, lists = self.backend, self.lists
        (placements, longest), (items, degree) = lists["covers"].shape, lists["neighbours"].shape
        words = arena_words(items, placements, longest, self.encoding.layout.depth)
        threads = max(1, min(backend.teams, len(keys)))
        arena, queue = np.empty((threads, words), np.uint64), np.zeros(1, np.uint64)
        arena[:, :CLEARED] = 0
        longest_launch = max(8, backend.batch // backend.teams // (100 + self.words * placements // 64))
        values = lists | {
            "placements": placements,
            "longest": longest,
            "items": items,
            "degree": degree,
            "counters": len(self.several),
            "keys": self._items(keys),
            "left": self._uses_left(keys),
            "states": len(keys),
            "queue": queue,
            "found": found,
            "arena": arena,
            "arena_words": words,
            "first": int(first),
        }
        while True:
            budget = min(max(8, nodes()), longest_launch)
            backend.launch_teams("sift", backend.args("sift", values | {"budget": budget}), threads)
            yield int(arena[:, NODES].sum())
            if not arena[:, TOP].any() and int(queue[0]) >= len(keys):
                return
