"""The tally side of a grouped frontier: which tallies each level can hold, and how pieces move them.

A tally's code packs its counters into bit fields. A move is what one kind of placement adds to a code.
"""

import numpy as np

from gpusolve.model import Array
from gpusolve.search import tuning
from gpusolve.search.levels.encoding.apply import TallyFormat


def tally_work(counters: TallyFormat, levels: int) -> float:
    """The work of making the tables for one part. With many pieces it can exceed that of the rows."""
    codes = 1 << int(counters.widths.sum())
    entries = codes * len(counters.high) * min(levels, int(counters.high.sum()) + 1)
    return tuning.TALLY_CODE * (1 + codes / tuning.TALLIES_CACHED) * entries


def padded(tallies: int) -> int:
    return -(-tallies // 32) * 32


class Tallies:
    """The sorted codes that lie on some path from the empty tally to an acceptable one, level by level.

    A set of codes is worked on as one Python integer with a bit for each, so that a move is a shift.
    """

    def __init__(self, counters: TallyFormat, kinds_by_level: list[Array]) -> None:
        shifts, self.size = counters.shifts, 1 << int(counters.widths.sum())
        # A kind that passes a bound by itself has no placements left, and would not fit in a code.
        uses = counters.uses * (counters.uses <= counters.high).all(axis=1, keepdims=True)
        steps, first, move_of = np.unique(uses @ (1 << shifts), return_index=True, return_inverse=True)
        self.steps: list[int] = steps.tolist()
        self.move_of = move_of.astype(np.int32)
        self.moves = [sorted(set(move_of[kinds].tolist())) for kinds in kinds_by_level]

        def within(least: Array, most: Array) -> int:
            codes = 1
            for shift, low, high in zip(shifts.tolist(), least.tolist(), most.tolist()):
                codes = sum(codes << (value << shift) for value in range(low, high + 1))
            return codes

        self._starts = [within(0 * use, counters.high - use) for use in uses[first]]  # each move's domain
        # For each move and each counter that it uses: the counter's bits, the least that they hold after the
        # move, and the most that they may hold before it.
        fields = list(zip(shifts.tolist(), counters.widths.tolist(), counters.high.tolist()))
        self._fields = [
            [((1 << w) - 1 << s, n << s, high - n << s) for n, (s, w, high) in zip(use, fields) if n]
            for use in uses[first].tolist()
        ]
        self._sets = [1]
        for level in range(len(self.moves)):
            self._sets.append(self._moved(self._sets[-1], level, forward=True))
        self._sets[-1] &= within(counters.low, counters.high)
        for level in reversed(range(len(self.moves))):
            self._sets[level] &= self._moved(self._sets[level + 1], level, forward=False)
        self.levels = [self._codes(codes) for codes in self._sets]

    def _moved(self, codes: int, level: int, forward: bool) -> int:
        images = 0
        for move in self.moves[level]:
            starts, step = self._starts[move], self.steps[move]
            images |= (codes & starts) << step if forward else codes >> step & starts
        return images

    def _codes(self, codes: int) -> Array:
        packed = np.frombuffer(codes.to_bytes(-(-self.size // 8), "little"), np.uint8)
        return np.flatnonzero(np.unpackbits(packed, bitorder="little").view(bool))

    def feeders(self, codes: Array, level: int, forward: bool) -> tuple[Array, Array]:
        """The tallies that flow into `codes` of `level`, and the `moves` table of that Inflow.

        A forward flow comes from the level before, and a backward one from the level after.
        """
        edge, other = (level - 1, level - 1) if forward else (level, level + 1)
        flags = np.zeros(self.size, bool)
        flags[codes] = True
        targets = int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
        sources = self._codes(self._moved(targets, edge, not forward) & self._sets[other])

        # Ways that lead to no target are added to one of eight spare places, and ignored.
        rank = np.tile(padded(len(codes)) + np.arange(8, dtype=np.int32), self.size // 8 + 2)
        rank[codes] = np.arange(len(codes))
        nowhere = self.size + (np.arange(len(sources), dtype=np.int32) & 7)
        table, short = np.empty((len(self.steps), len(sources)), np.int32), sources.astype(np.int32)
        table[:] = rank.take(nowhere)
        for move in self.moves[edge]:
            after = short + (self.steps[move] if forward else -self.steps[move]) - nowhere
            for mask, least, most in self._fields[move]:
                after *= (short & mask) <= most if forward else (short & mask) >= least
            rank.take(after + nowhere, out=table[move], mode="clip")
        return sources, table
