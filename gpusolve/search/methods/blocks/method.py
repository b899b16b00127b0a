"""A first solution of a large box, where pieces may be used any number of times, from small boxes.

It tiles small boxes in one corner, until the board can be cut into those that it has tiled.
"""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.problem import different
from gpusolve.search import tuning
from gpusolve.search.method import Batch, Method
from gpusolve.search.methods.backtrack.method import Backtrack
from gpusolve.search.presolve.bounds import without_idle_counters
from gpusolve.search.presolve.symmetry import scramble
from gpusolve.search.relay import inside

FIRST_BOXES, BOX_WORK = 16, 5e-4  # the boxes that are tried first, and the seconds for each
Box = tuple[int, ...]  # its length along each axis


class Blocks(Method):
    """It gives one solution at most."""

    name = "blocks"
    exhaustive = False

    def steps(self) -> Iterator[Batch | float]:
        problem = self.problem
        if problem.points is None or not problem.placements or problem.items > problem.cells:
            return
        self.places = problem.points[:, 1:] - problem.points[:, 1:].min(axis=0)
        board = tuple((self.places.max(axis=0) + 1).tolist())
        tiles = len(different(problem.points[:, 0]))
        if tiles * math.prod(board) != problem.cells or not problem.required.all():
            return
        yield tuning.TABLES + 4 * tuning.ARRAY_ENTRY * len(problem.covers)
        self.free = without_idle_counters(problem)[0]
        if len(self.free.low):
            return
        self.reach = np.maximum.reduceat(self.places.astype(np.int32)[problem.covers], problem.starts[:-1])
        self.tilings: dict[Box, Array] = {}
        self.tileable: Array = np.zeros(np.add(board, 1), bool)
        if (yield from self._tile_boxes(board, tiles)) and (found := self._assembled(board)) is not None:
            yield found[None]

    def _tile_boxes(self, board: Box, tiles: int) -> Generator[Batch | float, None, bool]:
        """Try ever more boxes, each for ever longer. Returns whether the board can be cut into them."""
        boxes = np.argwhere(np.ones(board, bool)) + 1
        areas, unit = tiles * boxes.prod(axis=1), int(np.gcd.reduce(np.diff(self.problem.starts)))
        # A box is of use only if it is much smaller than the board.
        able = np.flatnonzero((areas % unit == 0) & (2 * areas <= self.problem.cells))
        waiting = [tuple(box) for box in boxes[able[np.argsort(areas[able], kind="stable")]].tolist()]
        for attempt in count():
            if not waiting:
                break
            for box in waiting[: FIRST_BOXES << attempt]:
                if self.tileable[box] or (yield from self._decide(box, BOX_WORK * 3**attempt)):
                    waiting.remove(box)
                if self.tileable[board]:
                    return True
        return False

    def _decide(self, box: Box, patience: float) -> Generator[Batch | float, None, bool]:
        """Returns whether it is now known if the box can be tiled."""
        ids, within = np.flatnonzero((self.reach < box).all(axis=1)), (self.places < box).all(axis=1)
        yield tuning.CALL + tuning.ARRAY_ENTRY * self.reach.size
        if not len(ids):
            return True
        search = Backtrack(_on_cells(self.free.select(ids), within), self.resources, self.seed, listing=True)
        for step in inside(self, search):
            if isinstance(step, np.ndarray):
                self.tilings[box], self.tileable[box] = ids[step[0][step[0] >= 0]], True
                yield _join_boxes(self.tileable)
                return True
            yield step
            if search.work > patience and not search.ended:
                return False
        return True

    def _cut(self, box: Box, corner: Array) -> Iterator[tuple[Box, Array]]:
        """The tiled boxes that make up a tileable one, and their corners."""
        if box in self.tilings:
            yield box, corner
            return
        for axis, length in enumerate(box):
            line = self.tileable[(*box[:axis], slice(length + 1), *box[axis + 1 :])]
            if len(cuts := np.flatnonzero(line & line[::-1])):
                cut, step = int(cuts[np.abs(2 * cuts - length).argmin()]), np.eye(len(box), dtype=int)[axis]
                yield from self._cut((*box[:axis], cut, *box[axis + 1 :]), corner)
                yield from self._cut((*box[:axis], length - cut, *box[axis + 1 :]), corner + cut * step)
                return

    def _assembled(self, board: Box) -> Array | None:
        """The placements of the whole board; or None if one cannot be moved, as on a board with marks."""
        problem = self.problem
        assert problem.points is not None
        tile, salts = problem.points[:, 0], scramble(np.arange(problem.cells))
        cell_at = np.zeros((tile.max() + 1, *board), np.intp)
        cell_at[(tile, *self.places.T)] = np.arange(problem.cells)
        hashes = np.add.reduceat(salts[problem.covers], problem.starts[:-1])
        order, wanted = np.argsort(hashes), []
        for box, corner in self._cut(board, np.zeros(len(board), int)):
            starts, entries = problem.entries(self.tilings[box])
            cells = problem.covers[entries]
            moved = cell_at[(tile[cells], *(self.places[cells] + corner).T)]
            wanted.append(np.add.reduceat(salts[moved], starts[:-1]))
        found = order.take(np.searchsorted(hashes[order], np.concatenate(wanted)), mode="clip")
        return found.astype(np.int32) if (hashes[found] == np.concatenate(wanted)).all() else None


def _on_cells(problem: Problem, kept: Array) -> Problem:
    """The problem on just these cells, which are all that its placements cover."""
    cells = int(kept.sum())
    return replace(
        problem,
        items=cells,
        required=np.ones(cells, bool),
        covers=(np.cumsum(kept, dtype=np.int32) - 1)[problem.covers],
        orders=None,
        symmetries=None,
        points=None,
    )


def _join_boxes(tileable: Array) -> float:
    """Mark every box that two tileable ones make, side by side. Returns the work."""
    work, known = 0.0, 0
    while known < (known := int(np.count_nonzero(tileable))):
        for axis, side in enumerate(tileable.shape):
            lines = np.moveaxis(tileable, axis, 0)
            for length in range(2, side):
                lines[length] |= (lines[1:length] & lines[length - 1 : 0 : -1]).any(axis=0)
            work += side * (tuning.CALL / 10 + tuning.ARRAY_ENTRY / 20 * tileable.size)
    return work
