"""A layout's placements as lists of items, for kernels/sift.h."""

import numpy as np

from gpusolve.model import Array
from gpusolve.model.problem import padded_lists
from gpusolve.model.tensors import Sieve, SieveStates, key_bits
from gpusolve.search.levels.encoding.encode import Encoding
from gpusolve.search.levels.encoding.tables import holders
from gpusolve.search.presolve.nearness import nearness

MOST_WORDS, MOST_COUNTERS = 32, 63  # as in kernels/sieve.h and sift.h


def _packed(bits: Array, words: int) -> Array:
    """Rows of a byte to each bit, as uint64[rows, words]."""
    padded = np.zeros((len(bits), 64 * words), np.uint8)
    padded[:, : bits.shape[1]] = bits
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)


class SieveFormat:
    """Its items are the counters that allow several uses, and then the other bits of a key that can clash."""

    def __init__(self, encoding: Encoding) -> None:
        self.encoding, fields = encoding, encoding.fields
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
        return 8 * Sieve.arena_words(len(self.bits), layout.placements, int(longest), layout.depth) <= room

    def sieve(self) -> Sieve:
        layout, problem, items = self.encoding.layout, self.encoding.fields.problem, len(self.bits)
        uses = key_bits(holders(layout, self.bits))[:, : layout.placements]
        listed = (np.flatnonzero(uses.T.view(bool)) % items).astype(np.int32)
        covers = padded_lists(listed, uses.sum(axis=0, dtype=np.int32), items)
        neighbours = nearness(covers, np.arange(len(covers)), items).neighbours.astype(np.int32, order="C")
        needed = _packed(key_bits(layout.needed)[None, self.bits], self.words)[0]
        leeway = (problem.high - problem.low)[self.several].astype(np.int32)
        return Sieve(covers, neighbours, needed, leeway, layout.depth)

    def states(self, keys: Array) -> SieveStates:
        fields, several = self.encoding.fields, self.several
        blocked = _packed(key_bits(keys).take(self.bits, axis=1), self.words)
        shifted = keys[:, fields.first[several] >> 6] >> (fields.first[several] & 63).astype(np.uint64)
        values = shifted & (2 * fields.full[several] - 1).astype(np.uint64)
        return SieveStates(
            blocked, np.ascontiguousarray(fields.full[several] - values.astype(np.int64), np.int32)
        )
