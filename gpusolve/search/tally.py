"""The tally side of a grouped frontier: which tallies each level can hold, and how pieces move them.

A tally's code packs its counters into bit fields. A move is what one kind of placement adds to a code.
"""

import numpy as np

from gpusolve.model import Array
from gpusolve.search.plan import Counters


def padded(tallies: int) -> int:
    return -(-tallies // 32) * 32


class Tallies:
    """The sorted codes that lie on some path from the empty tally to an acceptable one, level by level."""

    def __init__(self, counters: Counters, kinds_by_level: list[Array]) -> None:
        widths = np.array([high.bit_length() for high in counters.high.tolist()], np.int32)
        shifts = np.cumsum(widths, dtype=np.int32) - widths
        self.size = 1 << int(widths.sum())
        # A kind that passes a bound by itself has no placements left, and would not fit in a code.
        uses = counters.uses * (counters.uses <= counters.high).all(axis=1, keepdims=True)
        steps, first, move_of = np.unique(
            uses @ (1 << shifts), return_index=True, return_inverse=True
        )
        self.steps, self.move_of = steps.astype(np.int32), move_of.astype(np.int32)
        self.moves_by_level = [np.flatnonzero(np.bincount(self.move_of[kinds])) for kinds in kinds_by_level]

        # For each move, the fields that it changes: their masks, and the least and most that they may
        # hold after it. Moves that change fewer fields are filled up with fields that they leave alone.
        uses, masks = uses[first], ((1 << widths) - 1) << shifts
        fields = np.argsort(uses == 0, axis=1, kind="stable")[:, : np.count_nonzero(uses, axis=1).max()].T
        self._masks = masks[fields].astype(np.int32)
        self._least = (uses[np.arange(len(uses)), fields] << shifts[fields]).astype(np.int32)
        self._most = (counters.high << shifts)[fields].astype(np.int32)

        self.levels = [np.zeros(1, np.int32)]
        for level in range(len(kinds_by_level)):
            self.levels.append(self._distinct(self._images(self.levels[-1], level, forward=True)))
        last = self.levels[-1]
        self.levels[-1] = last[((last[:, None] & masks) >= counters.low << shifts).all(axis=1)]
        for level in reversed(range(len(kinds_by_level))):
            images = self._images(self.levels[level + 1], level, forward=False)
            self.levels[level] = self._distinct(images, self.levels[level])

    def _images(self, codes: Array, level: int, forward: bool) -> Array:
        """Where each move of a level takes each code, or `size` if it cannot be made: [moves, codes]."""
        moves = self.moves_by_level[level][:, None]
        images = codes + self.steps[moves] if forward else codes - self.steps[moves]
        for mask, least, most in zip(self._masks, self._least, self._most):
            field = codes & mask[moves]
            barred = field > (most - least)[moves] if forward else field < least[moves]
            images = np.maximum(images, barred * np.int32(self.size + self.steps[-1]))
        return np.minimum(images, self.size).astype(np.intp)

    def _distinct(self, images: Array, among: Array | None = None) -> Array:
        seen = np.zeros(self.size + 1, bool)
        seen[images.ravel()] = True
        return np.flatnonzero(seen[:-1]).astype(np.int32) if among is None else among[seen[among]]

    def feeders(self, codes: Array, level: int, forward: bool) -> tuple[Array, Array]:
        """The tallies that flow into `codes` of `level`, and the `moves` table of that Inflow.

        A forward flow comes from the level before, and a backward one from the level after.
        """
        edge, other = (level - 1, level - 1) if forward else (level, level + 1)
        images = self._images(codes, edge, not forward)
        sources = self._distinct(images, self.levels[other])
        rank = np.full(self.size + 1, len(sources), np.int32)
        rank[sources] = np.arange(len(sources), dtype=np.int32)
        table = np.empty((len(self.steps), len(sources) + 1), np.int32)
        table[:] = padded(len(codes)) + (np.arange(len(sources) + 1, dtype=np.int32) & 7)
        targets = np.arange(len(codes), dtype=np.int32)
        for move, row in zip(self.moves_by_level[edge].tolist(), images):
            table[move][rank[row]] = targets
        return sources, table
