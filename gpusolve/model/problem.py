"""A puzzle with its geometry compiled away: what the search is given."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

Array = Any  # a NumPy array or, inside the cuda backend, a CuPy one


def padded_lists(values: Array, lengths: Array, padding: int) -> Array:
    """Lists of these lengths, which lie end to end in `values`, as the rows of one array."""
    size = int(lengths.max())
    if lengths.min() == size:
        return values.reshape(-1, size)
    rows = np.full((len(lengths), size), padding, np.int32)
    rows[np.arange(size) < lengths[:, None]] = values
    return rows


@dataclass(frozen=True, eq=False)
class Problem:
    """Choose placements that share no item, cover each required cell, and keep each counter in bounds.

    Items below `cells` are cells, and every placement covers at least one. The others are secondary:
    never required, and shared by placements that give them the same colour other than 0. On a cell, a
    colour only tells apart two placements with the same cells, as a piece's marks can.

    For a packing puzzle there is one kind and one counter per piece, and `uses` is the identity.
    """

    items: int
    required: Array  # bool[cells]
    starts: Array  # int64[placements + 1]; placement p covers covers[starts[p]:starts[p + 1]]
    covers: Array  # int32[...], ascending within a placement
    kind: Array  # int32[placements]
    uses: Array  # int32[kinds, counters], what one placement of a kind adds to each counter
    low: Array  # int64[counters]
    high: Array  # int64[counters]
    colours: Array | None = None  # int32, laid out as `covers`
    max_gaps: int | None = None  # the most cells that may stay empty
    orders: Array | None = None  # int32[n, cells], orders of the cells in which a sweep might do well
    # int32[n, cells], the image of each cell under the turns and reflections that keep the board, with its
    # marks and optional cells. They form a group. The search finds out which of them keep the pieces too.
    symmetries: Array | None = None
    weights: Array | None = None  # uint32[placements]; a solution counts as the product of its weights
    # int64[cells, 1 + axes], the tile and the coordinates of each cell, where the problem comes from a grid.
    # They only suggest colourings and orders of search: no answer depends on them.
    points: Array | None = None

    @property
    def cells(self) -> int:
        return len(self.required)

    @property
    def placements(self) -> int:
        return len(self.kind)

    @property
    def limits_gaps(self) -> bool:
        """Whether the empty cells must be counted."""
        return self.max_gaps is not None

    @property
    def most_gaps(self) -> int:
        """How many cells may stay empty."""
        optional = self.cells - int(np.count_nonzero(self.required))
        return optional if self.max_gaps is None else min(optional, self.max_gaps)

    def with_gap_limit(self, most: int) -> "Problem":
        return replace(self, max_gaps=most)

    def without_gaps(self) -> "Problem":
        """The same problem with every cell required."""
        return replace(self, required=np.ones(self.cells, bool), max_gaps=None)

    def owners(self) -> Array:
        """The placement that each entry of `covers` belongs to."""
        return np.repeat(np.arange(self.placements, dtype=np.int32), np.diff(self.starts))

    def padded_covers(self) -> Array:
        """int32[placements, size]: the items of each placement, padded with `items`."""
        return padded_lists(self.covers, np.diff(self.starts), self.items)

    def area(self, chosen: Array) -> int:
        """The cells that some placements cover."""
        return int(np.count_nonzero(self.covers[self.entries(chosen)[1]] < self.cells))

    def entries(self, chosen: Array) -> tuple[Array, Array]:
        """For some placements: their new `starts`, and where their entries lie in `covers`."""
        sizes = self.starts[chosen + 1] - self.starts[chosen]
        starts = np.concatenate([[0], np.cumsum(sizes)])
        return starts, np.repeat(self.starts[chosen] - starts[:-1], sizes) + np.arange(starts[-1])

    def select(self, chosen: Array) -> "Problem":
        """The same problem with only the placements at these indices, in this order."""
        starts, at = self.entries(chosen)
        return replace(
            self,
            starts=starts,
            covers=self.covers[at],
            kind=self.kind[chosen],
            colours=None if self.colours is None else self.colours[at],
            weights=None if self.weights is None else self.weights[chosen],
        )
