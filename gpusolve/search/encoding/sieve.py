"""A layout's placements as a list of masks, for kernels/sift.h."""

import numpy as np

from gpusolve.model import Array
from gpusolve.model.tensors import Sieve, SieveStates, key_bits
from gpusolve.search.encoding.encode import Encoding
from gpusolve.search.encoding.tables import holders

MOST_WORDS, MOST_COUNTERS = 32, 63  # as in kernels/sift.h


def _packed(bits: Array, words: int) -> Array:
    """Rows of a byte to each bit, as uint64[rows, words]."""
    padded = np.zeros((len(bits), 64 * words), np.uint8)
    padded[:, : bits.shape[1]] = bits
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint64)


class SieveFormat:
    """A mask has the counters that allow several uses first, and then the other bits that can clash."""

    def __init__(self, encoding: Encoding) -> None:
        self.encoding, fields = encoding, encoding.fields
        self.several = np.flatnonzero(fields.high > 1)
        blocking = key_bits(encoding.layout.blocking).astype(bool)
        blocking[fields.top[self.several]] = False
        self.bits = np.concatenate([fields.top[self.several], np.flatnonzero(blocking)])
        self.words = len(self.bits) // 64 + 1  # with a bit to spare, for the padding

    def suits(self, room: int) -> bool:
        """A mask says both what a placement takes and what it clashes with, so it cannot express colours."""
        layout = self.encoding.layout
        small = self.words <= MOST_WORDS and len(self.several) <= MOST_COUNTERS
        stack = 16 * self.words * (layout.placements + 32) * (layout.depth + 2)
        return small and stack <= room and not self.encoding.coloured and not layout.overflows

    def sieve(self) -> Sieve:
        layout, problem = self.encoding.layout, self.encoding.fields.problem
        masks = np.full((self.words, layout.placements // 8 * 8 + 8), 2**64 - 1, np.uint64)
        uses = key_bits(holders(layout, self.bits))[:, : layout.placements]
        masks[:, : layout.placements] = _packed(uses.T, self.words).T
        needed = _packed(key_bits(layout.needed)[None, self.bits], self.words)[0]
        leeway = (problem.high - problem.low)[self.several].astype(np.int32)
        return Sieve(masks, needed, leeway, layout.depth)

    def states(self, keys: Array) -> SieveStates:
        fields, several = self.encoding.fields, self.several
        blocked = _packed(key_bits(keys).take(self.bits, axis=1), self.words)
        blocked[:, -1] |= np.uint64(1 << 63)
        shifted = keys[:, fields.first[several] >> 6] >> (fields.first[several] & 63).astype(np.uint64)
        values = shifted & (2 * fields.full[several] - 1).astype(np.uint64)
        return SieveStates(
            blocked, np.ascontiguousarray(fields.full[several] - values.astype(np.int64), np.int32)
        )
