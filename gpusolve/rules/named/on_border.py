"""Every piece touches a place that is no cell of the board. The other placements are simply dropped."""

from collections.abc import Sequence

import numpy as np

from gpusolve.model import Cell, Problem, Solution
from gpusolve.model.problem import different
from gpusolve.rules.named.base import NamedCheck, NamedRule, named


class OnBorderCheck(NamedCheck):
    def measure(self, cells: tuple[Cell, ...]) -> tuple[int, ...]:
        around = (self.spot(near) for cell in cells for near in self.grid.neighbours(cell))
        return (sum(spot not in self.numbers for spot in around),)

    def breach(self, solution: Solution) -> str | None:
        inner = (placed for placed in solution if not self.measured(placed.cells)[0])
        return next((f"{named(placed)} does not touch the border" for placed in inner), None)


class OnBorder(NamedRule):
    key = "on-border"
    meaning = "every piece touches the border"
    check = OnBorderCheck

    def constrain(self, problem: Problem, cells: Sequence[Cell]) -> Problem:
        board, bare = set(self.puzzle.board.shape.cells), problem.bare()
        outer = np.array([not board.issuperset(self.surface.neighbours(cell)) for cell in cells], bool)
        return problem.select(different(bare.owners()[outer[bare.covers]]))

    def on_strip(self, problem: Problem, axis: int) -> None:
        """Each end of a board is a border too."""
