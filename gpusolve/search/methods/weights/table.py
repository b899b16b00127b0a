"""A problem as a table of whole numbers, and what weights of its columns prove.

The table has a row for each placement, and a column for each item and then each counter. A solution is a
choice of rows whose sum lies, in each column, between that column's bounds. Give each column a weight. If no
row weighs less than 0, then no solution does. But if the bounds allow only totals below 0, there is none.
"""

from collections.abc import Generator

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.problem import different, spans
from gpusolve.model.record import record
from gpusolve.search import tuning
from gpusolve.search.presolve.symmetry import scramble

HASHING = 4  # a pass that hashes the entries, next to one that only reads them


@record
class Table:
    starts: Array  # int64[rows + 1]; no row is empty
    columns: Array  # int64[entries], and in the same places
    amounts: Array  # int64[entries], each more than 0
    low: Array  # int64[columns]
    high: Array

    @classmethod
    def of(cls, problem: Problem) -> "Table":
        """Any number of placements may give an item a colour, so those uses of it are left out."""
        if problem.colours is not None:
            problem = problem.with_entries((problem.covers < problem.cells) | (problem.colours == 0))
        kinds, counters = np.nonzero(problem.uses)
        lengths = np.bincount(kinds, minlength=len(problem.uses))
        used = spans((lengths.cumsum() - lengths)[problem.kind], lengths[problem.kind])
        ends = np.repeat(problem.starts[1:], lengths[problem.kind])
        starts = problem.starts + np.append(0, lengths[problem.kind].cumsum())
        columns = np.insert(problem.covers.astype(np.int64), ends, problem.items + counters[used])
        amounts = np.insert(np.ones(len(problem.covers), np.int64), ends, problem.uses[kinds, counters][used])
        low, high = np.hstack([problem.item_bounds(), [problem.low, problem.high]]).astype(np.int64)
        most = np.bincount(columns, amounts, len(low)).astype(np.int64)
        return cls(starts, columns, amounts, low, np.maximum(low, np.minimum(high, most)))

    @property
    def one_pass(self) -> float:
        return tuning.ARRAY_CALL + tuning.ARRAY_ENTRY * len(self.columns)

    def weigh(self, weights: Array) -> Array:
        """The weight of each row."""
        return np.add.reduceat(weights[self.columns] * self.amounts, self.starts[:-1])

    def heaviest(self, weights: Array) -> int:
        """The most that the bounds let a solution weigh."""
        bounds: Array = np.where(weights > 0, self.high, self.low)
        return sum(weight * bound for weight, bound in zip(weights.tolist(), bounds.tolist()))

    def is_refuted_by(self, weights: Array) -> bool:
        """The exact check, on which alone an answer rests."""
        assert weights.dtype == np.int64
        if int(np.abs(weights).max()) * int(self.amounts.sum()) >= 2**63:
            return False
        return self.heaviest(weights) < 0 and bool((self.weigh(weights) >= 0).all())

    def select(self, rows: Array) -> "Table":
        lengths = np.diff(self.starts)[rows]
        at = spans(self.starts[rows], lengths)
        return Table(np.append(0, lengths.cumsum()), self.columns[at], self.amounts[at], self.low, self.high)

    def folded(self) -> Generator[float, None, tuple["Table", Array]]:
        """A table with one of each set of rows that look alike, and the sum of each such set of columns.

        Also returns the column that each has gone into. Columns look alike if they have the same bounds and
        rows that look alike, and the other way round; mirror images do. Averaging a proof's weights over
        such columns gives a proof again, so none is lost.
        """
        owners = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        looks, amounts, sets = (
            scramble(scramble(self.low) + self.high.astype(np.uint64)),
            scramble(self.amounts),
            0,
        )
        while (found := len(different(looks))) > sets:
            yield HASHING * self.one_pass
            rows = scramble(np.add.reduceat(looks[self.columns] * (amounts | 1), self.starts[:-1]))
            np.add.at(looks, self.columns, rows[owners] * (amounts | 1))
            looks, sets = scramble(looks), found
        yield HASHING * self.one_pass
        home = np.unique(looks, return_inverse=True)[1].astype(np.int64)
        some = self.select(np.unique(rows, return_index=True)[1])
        firsts = np.arange(len(some.starts), dtype=np.int64) * sets
        keys = np.repeat(firsts[:-1], np.diff(some.starts)) + home[some.columns]
        keys, merged = np.unique(keys, return_inverse=True)
        sums = (
            np.bincount(at, values).astype(np.int64)
            for at, values in ((merged, some.amounts), (home, self.low), (home, self.high))
        )
        return Table(np.searchsorted(keys, firsts), keys % sets, *sums), home
