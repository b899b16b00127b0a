"""A problem as the beam sees it: pieces that have to fill every cell, with a gap as a piece of one cell."""

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.record import record
from gpusolve.search.methods.beam.tensors import ENDLESS

LARGEST_PIECE = 128  # cells; the tables list every cell of every placement, padded to the largest


@record
class Packing:
    """The problem's placements, followed by one for each cell that may be a gap. Gaps are the last kind."""

    cells: int
    covers: Array  # int32[placements, size], ascending and padded with `cells`
    kind: Array  # int32[placements]
    sizes: Array  # int32[kinds], of the smallest placement
    low: Array  # int64[kinds]
    copies: Array  # uint8[kinds], the most, or ENDLESS
    is_gap: Array  # bool[kinds]

    @property
    def spare(self) -> int:
        """The cells beyond those that the copies which must be placed will take."""
        return self.cells - int(self.low @ self.sizes)

    @property
    def levels(self) -> int:
        """About how many placements fill the board, counting each gap."""
        optional = (self.copies > self.low) & (self.sizes <= self.spare)
        return max(
            1, int(self.low.sum() + self.spare / (self.sizes[optional].mean() if optional.any() else np.inf))
        )


def counters(problem: Problem) -> Array | None:
    """The counter of each of the problem's kinds, or None if the beam cannot pack this problem."""
    uses = problem.uses
    if problem.items > problem.cells or not problem.placements or not len(problem.low):
        return None
    if (np.count_nonzero(uses, axis=1) != 1).any() or (uses.sum(axis=1) != 1).any():
        return None
    if problem.low.max() >= ENDLESS or np.diff(problem.starts).max() > LARGEST_PIECE:
        return None
    return uses.argmax(axis=1).astype(np.int32)


def as_packing(problem: Problem) -> Packing | None:
    """None if the beam cannot pack this problem, or the sizes of its pieces show that nothing can."""
    if (counter := counters(problem)) is None:
        return None
    cells, kind, lengths = problem.cells, counter[problem.kind], np.diff(problem.starts).astype(np.int32)
    sizes = np.full(len(problem.low), cells + 1, np.int32)
    np.minimum.at(sizes, kind, lengths)
    spare = cells - int(problem.low @ sizes)
    if spare < 0 or (problem.low > problem.high).any():
        return None
    covers, low, high = problem.padded_covers(), problem.low, problem.high
    optional = np.flatnonzero(~problem.required)
    if most_gaps := min(spare, problem.most_gaps):
        gaps = np.full((len(optional), covers.shape[1]), cells, np.int32)
        gaps[:, 0] = optional
        covers, kind = np.vstack([covers, gaps]), np.append(kind, np.full(len(gaps), len(low), np.int32))
        sizes, low = np.append(sizes, np.int32(1)), np.append(low, 0)
        high = np.append(high, cells if most_gaps == len(optional) else most_gaps)
    # A kind with more copies than a byte can count uses only some of them, which a beam is free to do.
    copies = np.where((low == 0) & (high >= spare // sizes), ENDLESS, np.minimum(high, ENDLESS - 1))
    return Packing(
        cells, covers, kind, sizes, low, copies.astype(np.uint8), np.arange(len(low)) == len(problem.low)
    )
