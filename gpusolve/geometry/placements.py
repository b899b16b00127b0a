"""Where the images of pieces fit on a board.

Fitting comes in two steps, so that the limits are checked before the placements take any memory:
`fit` finds and counts an image's positions, and `Fit.write` lists their cells.
Cells are numbered in the order of (x, y, z, t), which a translation keeps.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from gpusolve.model import Array

BLOCK = 1 << 20  # cells looked up at a time


@dataclass(frozen=True)
class Fit:
    """The placements of one image."""

    count: int
    marks: Array  # of the image's cells, in the board's order
    write: Callable[[Array], None]  # fills int32[count, cells of the image], each row ascending


class Finder(Protocol):
    def fit(self, image: Array) -> Fit | None: ...


def board_order(rows: Array) -> Array:
    """The order in which cells (t, x, y, z) are numbered."""
    return np.lexsort((rows[:, 0], *rows[:, :0:-1].T))


def finder(rows: Array, tiles: int, reach: int, allowed: Callable[[int], Array]) -> Finder:
    """Prepare a board's cells for images that span at most `reach` along any axis.

    `allowed(mark)` is bool[cells]: where a cell with that mark may lie.
    """
    near = rows.copy()
    volume = tiles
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

    def __init__(self, rows: Array, tiles: int, reach: int, allowed: Callable[[int], Array]) -> None:
        self.spans = rows[:, 1:].max(axis=0)
        # The padding keeps a piece from running off one row and onto the next.
        sizes = np.append(self.spans + 1 + np.minimum(self.spans, reach), tiles)
        self.strides = np.cumprod(sizes[::-1])[::-1].copy()
        volume, self.strides[0] = int(self.strides[0]), 1
        self.keys = rows @ self.strides
        self.index = np.full(volume, -1, np.int32)
        self.index[self.keys] = np.arange(len(rows))
        self.allowed = allowed
        self.of_tile = [self._bits(rows[:, 0] == tile) for tile in range(tiles)]
        self.of_mark: dict[int, int] = {}

    def _bits(self, chosen: Array) -> int:
        flags = np.zeros(len(self.index), bool)
        flags[self.keys[chosen]] = True
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

    def fit(self, image: Array) -> Fit | None:
        points = image[:, 1:-1]
        if (points.max(axis=0) - points.min(axis=0) > self.spans).any():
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
            step = BLOCK // len(offsets)
            for first in range(0, len(at), step):
                out[first : first + step] = self.index[at[first : first + step, None] + offsets]

        return Fit(anchors.bit_count(), marks, write)


class _Sparse:
    """A board that fills little of its box, such as a long diagonal. Cells are found by bisection."""

    def __init__(self, rows: Array, allowed: Callable[[int], Array]) -> None:
        self.rows = rows
        self.allowed = allowed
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

    def _locate(self, anchors: Array, offsets: Array) -> Array:
        keys = self._keys(self.rows[anchors, None] + offsets)
        at = np.searchsorted(self.keys[:-1], keys)
        return np.where(self.keys[at] == keys, at, -1)

    def fit(self, image: Array) -> Fit | None:
        image = image[board_order(image[:, :-1])]
        offsets, marks = image[:, :-1] - image[0, :-1], image[:, -1]
        anchors = np.flatnonzero((self.rows[:, 0] == image[0, 0]) & self.allowed(marks[0]))
        for cell in range(len(image) - 1, 0, -1):  # the farthest first, since it rules out the most
            at = self._locate(anchors, offsets[cell])[:, 0]
            anchors = anchors[(at >= 0) & self.allowed(marks[cell])[at]]
            if not len(anchors):
                return None

        def write(out: Array) -> None:
            step = BLOCK // len(offsets)
            for first in range(0, len(anchors), step):
                out[first : first + step] = self._locate(anchors[first : first + step], offsets)

        return Fit(len(anchors), marks, write)
