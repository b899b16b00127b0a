"""Finish the level loop's states with a sieve, which counts as a dive does, but as suits a CPU."""

from collections.abc import Callable, Iterator

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array
from gpusolve.model.problem import padded_lists
from gpusolve.model.tensors import key_bits
from gpusolve.search.lazy import lazy
from gpusolve.search.levels.depth_first.sieve import MOST_COUNTERS, MOST_WORDS, Sieve, arena_words
from gpusolve.search.levels.encoding.encode import Encoding
from gpusolve.search.levels.encoding.tables import holders
from gpusolve.search.presolve.nearness import nearness


class Sift:
    """Its items are the counters that allow several uses, and then the other bits of a key that can clash."""

    def __init__(self, backend: CompiledBackend, encoding: Encoding) -> None:
        self.backend, self.encoding, fields = backend, encoding, encoding.fields
        self.several = np.flatnonzero(fields.high > 1)
        blocking = key_bits(encoding.layout.blocking).astype(bool)
        blocking[fields.top[self.several]] = False
        self.bits = np.concatenate([fields.top[self.several], np.flatnonzero(blocking)])

    def suits(self, room: int) -> bool:
        """Whether it can express the problem, and a thread needs no more than `room` bytes.

        A list says both what a placement takes and what it clashes with, so it cannot express colours.
        """
        layout, problem = self.encoding.layout, self.encoding.fields.problem
        small = 0 < len(self.bits) <= 64 * MOST_WORDS and len(self.several) <= MOST_COUNTERS
        if not small or not layout.placements or self.encoding.coloured or layout.overflows:
            return False
        longest = np.diff(problem.starts).max() + np.count_nonzero(problem.uses, axis=1).max(initial=0)
        return 8 * arena_words(len(self.bits), layout.placements, int(longest), layout.depth) <= room

    def _items(self, keys: Array) -> Array:
        """A flag for each item of each key."""
        return key_bits(keys).take(self.bits, axis=-1)

    def _uses_left(self, keys: Array) -> Array:
        first, full = self.encoding.fields.first[self.several], self.encoding.fields.full[self.several]
        values = keys[:, first >> 6] >> (first & 63).astype(np.uint64) & (2 * full - 1).astype(np.uint64)
        return full - values.astype(np.int64)

    @lazy
    def sieve(self) -> Sieve:
        layout, problem, items = self.encoding.layout, self.encoding.fields.problem, len(self.bits)
        uses = key_bits(holders(layout, self.bits))[:, : layout.placements]
        listed = (np.flatnonzero(uses.T.view(bool)) % items).astype(np.int32)
        covers = padded_lists(listed, uses.sum(axis=0, dtype=np.int32), items)
        neighbours = nearness(covers, np.arange(len(covers)), items).neighbours.astype(np.int32, order="C")
        leeway = (problem.high - problem.low)[self.several].astype(np.int32)
        return Sieve(covers, neighbours, self._items(layout.needed), leeway, layout.depth)

    def count(self, keys: Array, found: Array, nodes: Callable[[], int], first: bool) -> Iterator[int]:
        """The same as `Dive.count`."""
        return self.sieve.count(self.backend, self._items(keys), self._uses_left(keys), found, nodes, first)

    def solutions(self, room: int, nodes: Callable[[], int]) -> Iterator[tuple[int, Array, float]]:
        root = self.encoding.layout.root
        return self.sieve.solutions(self.backend, self._items(root), self._uses_left(root), nodes, room)
