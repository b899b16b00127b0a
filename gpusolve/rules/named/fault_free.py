"""On squares and cubes, some piece crosses each line or plane that runs between two cells of the board.

Each of them is a wanted item, which a placement takes if two of its cells share a side there. A state thus
keeps one bit for a line, however often it has been crossed.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from gpusolve.geometry.position import connected
from gpusolve.model import ANY, Cell, Problem, Solution
from gpusolve.model.problem import different
from gpusolve.rules.named.base import NamedCheck, NamedRule, covers_too


class FaultFreeCheck(NamedCheck):
    """A line is known by its axis, and by the coordinate of the cells before it."""

    lasting = False

    def _lines(self, cells: Sequence[Cell]) -> set[tuple[int, int]]:
        own = set(map(self.spot, cells))
        return {
            (axis, value)
            for cell in own
            for axis, value in enumerate(cell)
            if self.spot((*cell[:axis], value + 1, *cell[axis + 1 :])) in own
        }

    @cached_property
    def _every(self) -> list[tuple[int, int]]:
        return sorted(self._lines(self.puzzle.board.shape.cells))

    def measure(self, cells: tuple[Cell, ...]) -> tuple[int, ...]:
        return tuple(bisect_left(self._every, line) for line in self._lines(cells))

    def breach(self, solution: Solution) -> str | None:
        crossed = set[int]().union(*(self.measured(placed.cells) for placed in solution))
        if len(crossed) == len(self._every):
            return None
        axis, value = next(line for number, line in enumerate(self._every) if number not in crossed)
        return f"no piece crosses the {'plane' if self.grid.solid else 'line'} after {'xyz'[axis]} = {value}"


class FaultFree(NamedRule):
    key = "fault-free"
    meaning = "no straight cut divides the board without dividing a piece"
    check = FaultFreeCheck
    grids = ("square", "cube")

    def constrain(self, problem: Problem, cells: Sequence[Cell]) -> Problem:
        self.make_room(problem, len(problem.covers))
        board, bare, axes = self.puzzle.board.shape.cells, problem.bare(), len(self.grid.axes)
        whole, usable = (np.array(each, np.int64).reshape(-1, axes) for each in (board, cells))
        for axis, step in enumerate(np.eye(axes, dtype=int).tolist()):
            lines = different(whole[self.moved(board, step) >= 0, axis])
            crosses = covers_too(bare, self.moved(cells, step))
            line = np.searchsorted(lines, usable[bare.covers[crosses], axis])
            problem = problem.with_items(len(lines), bare.owners()[crosses], line, (1, ANY))
        return problem

    def on_strip(self, problem: Problem, axis: int) -> Problem | None:
        """The sweep takes the first line that can be crossed to be the one after the first column."""
        shapes = (shape.cells for piece in self.puzzle.pieces for shape in piece.shapes if shape.cells)
        return problem if all(connected(self.grid.name, cells) for cells in shapes) else None
