"""Where the images of pieces fit on a board.

Fitting comes in two steps, so that the limits are checked before the placements take any memory:
`fit` finds and counts an image's positions, and `Fit.write` lists their cells.
Cells are numbered in the order of (x, y, z, t), which a translation keeps, so each placement's ascend.
"""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from gpusolve.geometry.grids import Grid
from gpusolve.model import Array
from gpusolve.model.allowance import tick
from gpusolve.model.record import value_record

BLOCK = 1 << 16  # cells looked up at a time; their indices then stay in the processor's cache

Allowed = Callable[[int], Array]  # from the number of a mark to bool[cells], where that mark may lie


@value_record
class Fit:
    """Some placements of one size, usually those of one image."""

    count: int
    marks: Array  # on the cells of a placement, in their order: one row for all, or one for each
    write: Callable[[Array], None]  # fills int32[count, size]

    @property
    def size(self) -> int:
        return self.marks.shape[-1]


class Finder(Protocol):
    def fit(self, image: Array) -> Fit | None: ...


def listed(items: Array, marks: Array) -> Fit:
    """The placements whose cells are the rows of `items`."""
    return Fit(len(items), marks, lambda out: np.copyto(out, items))


def board_order(rows: Array) -> Array:
    """The order in which cells (t, x, y, z) are numbered."""
    return np.lexsort((rows[:, 0], *rows[:, :0:-1].T))


def finder(grid: Grid, rows: Array, reach: int, allowed: Allowed) -> Finder:
    """Prepare a board's cells for images that span at most `reach` along any axis."""
    near = rows.copy()
    volume = tiles = grid.tiles
    for axis in range(1, rows.shape[1]):  # no piece can bridge a gap wider than itself, so close such gaps
        order = np.argsort(rows[:, axis])
        values = rows[order, axis]
        near[order, axis] = np.cumsum(np.minimum(values - np.append(values[0], values[:-1]), reach + 1))
        span = int(near[order[-1], axis])
        volume *= span + 1 + min(span, reach)
    dense = volume <= 4096 + 64 * len(rows)
    return _Dense(near, tiles, reach, allowed) if dense else _Sparse(near, allowed)


class _Dense:
    """The board as the bits of one integer, so that a shift and an AND test a cell at every position."""

    def __init__(self, rows: Array, tiles: int, reach: int, allowed: Allowed) -> None:
        self.spans = rows[:, 1:].max(axis=0)
        # The padding keeps a piece from running off one row and onto the next.
        sizes = np.append(self.spans + 1 + np.minimum(self.spans, reach), tiles)
        self.strides = np.cumprod(sizes[::-1])[::-1].copy()
        volume, self.strides[0] = int(self.strides[0]), 1
        self.keys = rows @ self.strides
        self.index = np.full(volume, -1, np.int32)
        self.index[self.keys] = np.arange(len(rows))
        self.allowed = allowed
        self.roomy = reach <= self.spans.min()  # then no image is too long for the board
        self.of_tile = [self._bits(rows[:, 0] == tile) for tile in range(tiles)]
        self.of_mark: dict[int, int] = {}

    def _bits(self, chosen: Array) -> int:
        flags = np.zeros(len(self.index), bool)
        flags[self.keys[chosen]] = True
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

    def fit(self, image: Array) -> Fit | None:
        points = image[:, 1:-1]
        if not self.roomy and (points.max(axis=0) - points.min(axis=0) > self.spans).any():
            return None
        keys = image[:, :-1] @ self.strides
        order = keys.argsort()
        offsets, marks = keys[order] - keys[order[0]], image[order, -1]
        anchors = self.of_tile[image[order[0], 0]]
        for offset, mark in zip(offsets.tolist(), marks.tolist()):
            if mark not in self.of_mark:
                self.of_mark[mark] = self._bits(self.allowed(mark))
            anchors &= self.of_mark[mark] >> offset
            if not anchors:
                return None

        def write(out: Array) -> None:
            packed = np.frombuffer(anchors.to_bytes(anchors.bit_length() // 8 + 1, "little"), np.uint8)
            at = np.unpackbits(packed, bitorder="little").view(bool).nonzero()[0]
            if len(at) > 64 * len(offsets) and out.size <= 4 * BLOCK:  # NumPy is slow along short rows
                for column, offset in enumerate(offsets.tolist()):
                    out[:, column] = self.index[offset:].take(at)
                return
            for part in _blocks(len(at), len(offsets)):
                out[part] = self.index.take(at[part, None] + offsets)

        return Fit(anchors.bit_count(), marks, write)


class ByLookup:
    """Tries an image at every cell, and looks its cells up one by one."""

    def __init__(self, rows: Array, allowed: Allowed) -> None:
        self.rows = rows
        self.allowed = allowed

    def locate(self, rows: Array) -> Array:
        """The number of each cell, or -1 if it is not on the board."""
        raise NotImplementedError

    def fit(self, image: Array) -> Fit | None:
        image = image[board_order(image[:, :-1])]
        offsets, marks = image[:, :-1] - image[0, :-1], image[:, -1]
        anchors = np.flatnonzero((self.rows[:, 0] == image[0, 0]) & self.allowed(marks[0]))
        for cell in range(len(image) - 1, 0, -1):  # the farthest first, since it rules out the most
            tick()
            at = self.locate(self.rows[anchors] + offsets[cell])
            anchors = anchors[(at >= 0) & self.allowed(marks[cell])[at]]
            if not len(anchors):
                return None

        def write(out: Array) -> None:
            for part in _blocks(len(anchors), len(offsets)):
                out[part] = self.locate(self.rows[anchors[part], None] + offsets)

        return Fit(len(anchors), marks, write)


class _Sparse(ByLookup):
    """A board that fills little of its box, such as a long diagonal. Cells are found by bisection."""

    def __init__(self, rows: Array, allowed: Allowed) -> None:
        super().__init__(rows, allowed)
        self.values = [np.array(sorted(set(column))) for column in rows.T.tolist()]
        self.keys = self._keys(rows)

    def _keys(self, rows: Array) -> Array:
        """Numbers in the board's order, made of ranks so that they stay small; -1 for a stray coordinate."""
        keys = np.zeros(rows.shape[:-1], np.int64)
        stray = np.zeros(rows.shape[:-1], bool)
        for axis in (*range(1, rows.shape[-1]), 0):
            values = self.values[axis]
            rank = np.searchsorted(values[:-1], rows[..., axis])
            stray |= values[rank] != rows[..., axis]
            keys = keys * len(values) + rank
        return np.where(stray, -1, keys)

    def locate(self, rows: Array) -> Array:
        keys = self._keys(rows)
        at = np.searchsorted(self.keys[:-1], keys)
        return np.where(self.keys[at] == keys, at, -1)


def _blocks(placements: int, size: int) -> Iterator[slice]:
    step = max(BLOCK // size, 1)
    for first in range(0, placements, step):
        tick()
        yield slice(first, first + step)
