"""On squares, there is no point where four cells are covered and all four sides lie between pieces.

A placement has a *corner* in one of a point's four cells if it covers that cell and neither of the two beside
it. A crossroads is four corners. Where two opposite cells are sure to be covered, corners in the other two
make one, so those compete for an item. Elsewhere the point has an item that only three may take.
"""

from collections.abc import Sequence

import numpy as np

from gpusolve.model import Array, Cell, Problem, Solution
from gpusolve.model.wording import at
from gpusolve.rules.named.base import NamedCheck, NamedRule, covers_too, with_keyed_items

RING = ((0, 0), (1, 0), (1, 1), (0, 1))  # a point's cells in turn, from the one after which it is numbered
# The ways in which placements can share four corners, as a bit for each. Two of one placement are opposite.
SHARINGS = ((1, 2, 4, 8), (5, 2, 8), (10, 1, 4), (5, 10))


class NoCrossroadsCheck(NamedCheck):
    """A point has the bit of the cell that has it as its lower right corner."""

    def measure(self, cells: tuple[Cell, ...]) -> tuple[int, ...]:
        own = set(map(self.spot, cells))
        joins = [(x, y - up) for x, y in own if self.spot((x + 1, y)) in own for up in (0, 1)]
        joins += [(x - left, y) for x, y in own if self.spot((x, y + 1)) in own for left in (0, 1)]
        return self.mask(joins), *(self.mask((x - a, y - b) for x, y in own) for a in (0, 1) for b in (0, 1))

    def breach(self, solution: Solution) -> str | None:
        joined = first = second = third = fourth = 0
        for placed in solution:
            joins, a, b, c, d = self.measured(placed.cells)
            joined, first, second, third, fourth = (
                joined | joins,
                first | a,
                second | b,
                third | c,
                fourth | d,
            )
        if not (points := first & second & third & fourth & ~joined):
            return None
        cell = self.puzzle.board.shape.cells[points.bit_length() - 1]
        return f"pieces meet in a crossroads at the lower right corner of {at(cell)}"


class NoCrossroads(NamedRule):
    key = "no-crossroads"
    meaning = "no four pieces meet at a point"
    check = NoCrossroadsCheck
    grids = ("square",)

    def constrain(self, problem: Problem, cells: Sequence[Cell]) -> Problem:
        self.make_room(problem, 2 * len(problem.covers))
        rings = np.stack([self.moved(cells, step) for step in RING])
        owner, point, corners = self._corners(problem.bare(), rings)
        sure, sound = self._sure(problem, cells)[rings], np.ones(problem.placements, bool)
        paired = sure[:2] & sure[2:]
        for diagonal, others_sure in ((5, paired[1]), (10, paired[0])):
            takes = others_sure[point] & (corners & diagonal > 0)
            sound[owner[takes & (corners == diagonal)]] = False
            problem = with_keyed_items(problem, owner[takes], point[takes])
        for sharing in SHARINGS:
            possible = ~paired.any(axis=0)
            for share in sharing:
                possible &= np.bincount(point[corners == share], minlength=len(cells)) > 0
            takes = possible[point] & np.isin(corners, sharing)
            problem = with_keyed_items(problem, owner[takes], point[takes], (0, len(sharing) - 1))
        return problem.select(np.flatnonzero(sound))

    def _sure(self, problem: Problem, cells: Sequence[Cell]) -> Array:
        """bool[cells]: those that every solution of every challenge covers."""
        board = self.puzzle.board
        may_open = {board.labels[label] for group in board.open_groups for label in group}
        stays = np.array([cell not in may_open for cell in cells], bool)
        return stays & (problem.required | (problem.most_gaps == 0))

    def _corners(self, bare: Problem, rings: Array) -> tuple[Array, Array, Array]:
        """Each placement, each point where it has corners, and their bits. `rings` is int[4, points]."""
        points, found = np.flatnonzero((rings >= 0).all(axis=0)), []
        for turn, own in enumerate(rings[:, points]):
            point_of, before, after = np.full((3, bare.cells), -1, np.int64)
            point_of[own], before[own], after[own] = points, rings[turn - 1, points], rings[turn - 3, points]
            has = (point_of[bare.covers] >= 0) & ~covers_too(bare, before) & ~covers_too(bare, after)
            found.append(bare.owners()[has].astype(np.int64) * bare.cells + point_of[bare.covers[has]])
        visits, visit = np.unique(np.concatenate(found), return_inverse=True)
        bits = np.repeat([1, 2, 4, 8], [len(each) for each in found])
        owner, point = np.divmod(visits, max(bare.cells, 1))
        return owner, point, np.bincount(visit, bits).astype(np.int64)
