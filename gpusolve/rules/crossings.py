"""Pieces made of sticks may not cross: at a point that both pass through, their sticks may not alternate.

Of four or five sticks round a point, two pieces alternate exactly if neither's sticks there are one unbroken
arc. So these sticks are one secondary item, which a placement takes if its arc is broken. A crossing involves
only four sticks, so a point that has six needs such an item for each five of them.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import combinations

import numpy as np

from gpusolve.geometry.crossings import crossed
from gpusolve.geometry.grids import GRIDS, Sticks
from gpusolve.model import Array, Cell, InputError, Problem, Puzzle, Solution
from gpusolve.model.allowance import reserve, tick
from gpusolve.model.wording import at
from gpusolve.rules.base import Check, Rule

MOST_ARMS = 6  # the sticks that meet at a point
Angles = tuple[float, ...]


class CrossingsCheck(Check):
    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle)
        self._passes = lru_cache(1 << 14)(self._find_passes)

    def fault(self, covered: Array, solutions: Iterable[Solution]) -> str | None:
        for solution in solutions:
            passing: dict[complex, list[Angles]] = {}
            for placed in solution:
                for point, angles in self._passes(placed.cells):
                    if any(_alternate(angles, other) for other in passing.setdefault(point, [])):
                        return f"piece {placed.piece} crosses another"
                    passing[point].append(angles)
        return None

    def _find_passes(self, cells: tuple[Cell, ...]) -> list[tuple[complex, Angles]]:
        """The points where several of these sticks meet, and the directions in which they leave."""
        grid, leaving = GRIDS[self.puzzle.grid], dict[complex, list[float]]()
        assert isinstance(grid, Sticks)
        for tile, x, y in cells:
            a, b = (complex(3 * x + u, 3 * y + v) for u, v in grid.segments[tile])
            for point, way in ((a, b - a), (b, a - b)):  # skewed axes keep the order of directions
                leaving.setdefault(point, []).append(math.atan2(way.imag, way.real))
        return [(point, tuple(angles)) for point, angles in leaving.items() if len(angles) > 1]


@cache
def _alternate(first: Angles, second: Angles) -> bool:
    """Whether some two directions of the first have one of the second on either side."""
    return any(len({min(pair) < each < max(pair) for each in second}) > 1 for pair in combinations(first, 2))


class Crossings(Rule):
    name = "sticks that may not cross"
    check = CrossingsCheck
    local = False

    @staticmethod
    def applies(puzzle: Puzzle) -> bool:
        return GRIDS[puzzle.grid].sticks

    def facts(self) -> list[str]:
        return ["pieces may not cross"]

    def validate(self, where: str) -> None:
        board, placed = set(self.puzzle.board.shape.cells), self.puzzle.placed
        owners = {cell: number for number, each in enumerate(placed) for cell in each.cells if cell in board}
        for cell, number in owners.items():
            if (other := crossed(self.grid, owners, cell, number)) is not None:
                names = f"{placed[number].piece} and {placed[other].piece}"
                raise InputError(f"{where}: the placed pieces {names} cross at an end of {at(cell)}")

    def constrain(self, problem: Problem, cells: Sequence[Cell]) -> Problem:
        points, bits, groups = self._points(cells)
        if not groups.any() or not problem.placements:
            return problem
        bare = problem.bare()
        reserve(96 * len(bare.covers), "keeping the sticks from crossing")
        # A visit is a placement at a point, and its arms are the bits of its sticks there.
        visits = bare.owners().astype(np.int64)[:, None] * len(groups) + points[bare.covers]
        visits, inverse = np.unique(visits.ravel(), return_inverse=True)
        arms = np.bincount(inverse, bits[bare.covers].ravel()).astype(np.int64)
        tick()
        owner, point = np.divmod(visits, len(groups))
        visit, group = np.nonzero(_broken()[groups[point], arms[:, None]])
        items, item = np.unique(point[visit] * MOST_ARMS + group, return_inverse=True)
        return problem.with_items(len(items), owner[visit], item) if len(items) else problem

    def _points(self, cells: Sequence[Cell]) -> tuple[Array, Array, Array]:
        """The point at each end of each cell, and its bit there; and each point's groups of four or five."""
        assert isinstance(self.grid, Sticks)
        numbers: dict[tuple[int, ...], int] = {}
        points, bits = np.zeros((2, len(cells), 2), np.int64)
        for index, cell in enumerate(cells):
            for side, end in enumerate(self.grid.ends(cell)):
                points[index, side] = numbers.setdefault(end, len(numbers))
                bits[index, side] = 1 << self.grid.meeting(end).index(cell)
        groups = np.zeros((len(numbers), MOST_ARMS), np.uint8)
        for point, present in enumerate(np.bincount(points.ravel(), bits.ravel()).astype(int).tolist()):
            if present.bit_count() == MOST_ARMS:
                groups[point] = [present - (1 << arm) for arm in range(MOST_ARMS)]
            elif present.bit_count() >= 4:
                groups[point, 0] = present
        return points, bits, groups


@cache
def _broken() -> Array:
    """bool[group, arms]: whether a piece's arms form more than one arc among a group of sticks."""
    masks = np.arange(1 << MOST_ARMS)
    table = np.zeros((len(masks), len(masks)), bool)
    for group in masks[1:].tolist():
        own = [masks >> arm & 1 for arm in range(MOST_ARMS) if group >> arm & 1]
        table[group] = np.count_nonzero(np.diff([own[-1], *own], axis=0), axis=0) > 2
    return table
