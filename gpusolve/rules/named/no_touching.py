"""No two pieces share a side, or in a solid a face.

Each side between two cells is an item, which a placement takes if it covers either of them.
"""

from collections.abc import Iterable, Sequence

from gpusolve.model import Cell, Problem, Solution
from gpusolve.rules.named.base import NamedCheck, NamedRule, named, with_keyed_items


class NoTouchingCheck(NamedCheck):
    def around(self, cell: Cell) -> Iterable[Cell]:
        return self.grid.neighbours(cell)

    def measure(self, cells: tuple[Cell, ...]) -> tuple[int, ...]:
        return self.mask(cells), self.mask(near for cell in cells for near in self.around(cell))

    def breach(self, solution: Solution) -> str | None:
        barred = 0
        for placed in solution:
            own, around = self.measured(placed.cells)
            if own & barred:
                other = next(
                    each for each in solution if each != placed and self.measured(each.cells)[1] & own
                )
                return f"{named(other)} touches {named(placed)}"
            barred |= around
        return None


class NoTouching(NamedRule):
    key = "no-touching"
    meaning = "no two pieces touch"
    check = NoTouchingCheck
    implies_gaps = True

    def constrain(self, problem: Problem, cells: Sequence[Cell]) -> Problem:
        return with_keyed_items(problem, *self.contacts(problem, cells, self.pairs(cells)))
