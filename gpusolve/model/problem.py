"""A puzzle with its geometry compiled away: what the search is given."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from gpusolve.model.record import record

Array = Any  # a NumPy array or, inside the cuda backend, a CuPy one
# What a problem may have besides cells and counters. Each method declares which of these it obeys.
Feature = Literal["secondary items", "colours", "quotas"]


def padded_lists(values: Array, lengths: Array, padding: int) -> Array:
    """Lists of these lengths, which lie end to end in `values`, as the rows of one array."""
    size = int(lengths.max())
    if lengths.min() == size:
        return values.reshape(-1, size)
    rows = np.full((len(lengths), size), padding, np.int32)
    rows[np.arange(size) < lengths[:, None]] = values
    return rows


def different(values: Array) -> Array:
    """The different integers in an array, ascending. `np.unique` is slower, and imports all of `np.ma`."""
    values = np.sort(values, axis=None)
    return values[np.append(True, values[1:] != values[:-1])[: len(values)]]


def spans(firsts: Array, lengths: Array) -> Array:
    """Runs of consecutive numbers, end to end."""
    return np.repeat(firsts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


@record
class Problem:
    """Choose placements that share no item, cover each required cell, and keep each counter in bounds.

    Items below `cells` are cells, and every placement covers at least one. The others are secondary:
    never required, and shared by placements that give them the same colour other than 0. On a cell, a
    colour only tells apart two placements with the same cells, as a piece's marks can.

    For a packing puzzle there is one kind and one counter per piece, and `uses` is the identity. Its
    rules add secondary items, which have no colours but may have quotas.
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
    # It judges a placement by its cells and their colours, so each must keep the rules behind the other
    # items. Where they turn those colours, a further column `cells + c` has `cells` plus the image of c.
    symmetries: Array | None = None
    weights: Array | None = None  # uint32[placements]; a solution counts as the product of its weights
    # int64[cells, 1 + axes], the tile and the coordinates of each cell, where the problem comes from a grid.
    # They only suggest colourings and orders of search: no answer depends on them.
    points: Array | None = None
    # int64[n, 3]: secondary items that placements share, each with the least and the most that may take it.
    # A wanted item has 1 and ANY. A capped one has 0 and a small number.
    quotas: Array | None = None
    # int64[items], at the start of a strip: each secondary item as it is seen from one column further on, or
    # -1 if no placement takes it from there. A wanted item that none takes lies before the first column.
    earlier: Array | None = None

    @property
    def cells(self) -> int:
        return len(self.required)

    @property
    def placements(self) -> int:
        return len(self.kind)

    @property
    def features(self) -> set[Feature]:
        if self.items == self.cells:
            return set()
        found: set[Feature] = {"secondary items"}
        if self.colours is not None and self.colours[self.covers >= self.cells].any():
            found.add("colours")
        if self.quotas is not None and len(self.quotas):
            found.add("quotas")
        return found

    def item_bounds(self) -> Array:
        """int64[2, items]: the least and the most placements that may take each item, colours apart."""
        bounds = np.ones((2, self.items), np.int64)
        bounds[0] = np.pad(self.required, (0, self.items - self.cells))
        if self.quotas is not None:
            bounds[:, self.quotas[:, 0]] = self.quotas[:, 1:].T
        return bounds

    def with_items(self, count: int, owner: Array, item: Array, quota: tuple[int, int] = (0, 1)) -> "Problem":
        """With `count` more secondary items, numbered from 0 in `item`. Each is taken by its `owner`."""
        pairs = different(owner.astype(np.int64) * count + item)
        owner, item = np.divmod(pairs, max(count, 1))
        ends, quotas = self.starts[owner + 1], self.quotas
        if quota != (0, 1) and count:
            rows = np.column_stack([self.items + np.arange(count), np.full((count, 2), quota, np.int64)])
            quotas = rows if quotas is None else np.vstack([quotas, rows])
        return replace(
            self,
            items=self.items + count,
            starts=self.starts + np.searchsorted(owner, np.arange(len(self.starts))),
            covers=np.insert(self.covers, ends, self.items + item),
            colours=None if self.colours is None else np.insert(self.colours, ends, 0),
            quotas=quotas,
        )

    def with_entries(self, kept: Array) -> "Problem":
        """The same placements, with only the entries of `covers` that are marked as `kept`."""
        return replace(
            self,
            starts=np.append(0, kept.cumsum(dtype=np.int64))[self.starts],
            covers=self.covers[kept],
            colours=None if self.colours is None else self.colours[kept],
        )

    def bare(self) -> "Problem":
        """The same placements without the secondary items. It has every solution of this, and others."""
        if self.items == self.cells:
            return self
        return replace(self.with_entries(self.covers < self.cells), items=self.cells, quotas=None)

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
        if self.required.all() and self.max_gaps is None:
            return self  # and so what is cached about it still holds
        return replace(self, required=np.ones(self.cells, bool), max_gaps=None)

    def owners(self) -> Array:
        """The placement that each entry of `covers` belongs to."""
        return np.repeat(np.arange(self.placements, dtype=np.int32), np.diff(self.starts))

    def anchors(self, order: Array) -> Array:
        """The place in an order of the cells of each placement's first cell."""
        place = np.append(np.argsort(order), np.full(self.items - self.cells, self.cells))
        return np.minimum.reduceat(place[self.covers], self.starts[:-1]) if self.placements else place[:0]

    def padded_covers(self) -> Array:
        """int32[placements, size]: the items of each placement, padded with `items`."""
        return padded_lists(self.covers, np.diff(self.starts), self.items)

    def area(self, chosen: Array) -> int:
        """The cells that some placements cover."""
        return int(np.count_nonzero(self.covers[self.entries(chosen)[1]] < self.cells))

    def entries(self, chosen: Array) -> tuple[Array, Array]:
        """For some placements: their new `starts`, and where their entries lie in `covers`."""
        sizes = self.starts[chosen + 1] - self.starts[chosen]
        return np.concatenate([[0], np.cumsum(sizes)]), spans(self.starts[chosen], sizes)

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
