"""What a side condition can say to the compiler (`Rule`) and to the verifier (`Check`).

Every method has a default that changes nothing, so a rule overrides only what concerns it. A rule's `Check`
starts again from the Puzzle, and calls none of the code that its `Rule` does: a slip in one is then caught
by the other.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.placements import Allowed, Finder, Fit, finder
from gpusolve.geometry.symmetries import symmetries
from gpusolve.model import Array, Cell, Mobility, Problem, Puzzle, Solution

Point4 = tuple[int, int, int, int]  # any grid's cell as (t, x, y, z)
Points = tuple[Point4, ...]


class Ground:
    """How pieces move over a board, and how the board moves onto itself: here, as on the plain grid."""

    entry_bytes = 0  # the memory that it holds for each cell of each placement

    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    def finder(self, rows: Array, reach: int, allowed: Allowed) -> Finder:
        return finder(self.grid, rows, reach, allowed)

    def tidied(self, fits: list[Fit], reach: int) -> list[Fit]:
        """A piece's placements, each once and with its cells in ascending order."""
        return fits

    def symmetries(self, rows: Array, traits: Array, mobility: Mobility, most: int | None) -> Array:
        """See `geometry.symmetries`. If there are more than `most`, a subgroup will do."""
        return symmetries(self.grid, rows, traits, mobility)


class Check:
    """A rule, as the verifier tests it."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle

    def removed(self) -> Iterable[Cell]:
        """The board's cells that take no part."""
        return ()

    def loose(self) -> Iterable[Cell]:
        """The cells that need not be covered."""
        return ()

    def matches(self, outlines: Iterable[Points], points: Points) -> Iterator[tuple[Points, Points]]:
        """Further outlines that can lie on these points, each with the points in its own order."""
        return iter(())

    def allows(self, marks: Mapping[Cell, str]) -> bool:
        """Whether a piece may cover these cells, with this mark of its own on each. A plain cell has ""."""
        return True

    def fault(self, covered: Array, solutions: Iterable[Solution]) -> str | None:
        """What is wrong with any of some solutions, whose placements are allowed and do not overlap.

        `covered` is int[solutions, cells], 1 for a cell under a piece. It is far quicker than `solutions`.
        """
        return None


class Rule:
    """A side condition of one puzzle. Its arrays have an entry for each of the `cells` that it is given."""

    name: str  # completes "this format cannot express ..."
    check: type[Check]
    tells_marks_apart = False  # placements on the same cells differ if a piece's marks lie differently
    local = True  # whether `geometry.position.remainder` keeps all that the rule asks of the other pieces
    turning: Mobility = "mirror"  # the compiler makes it "rotate" if reflections are not to be symmetries

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, self.grid = puzzle, GRIDS[puzzle.grid]

    @staticmethod
    def applies(puzzle: Puzzle) -> bool:
        raise NotImplementedError

    def facts(self) -> list[str]:
        """Phrases for a description of the puzzle."""
        return []

    def validate(self, where: str) -> None:
        """Raise InputError if the rule makes no sense for this puzzle."""

    # How it compiles, in the order of the calls.

    def usable(self, cells: Sequence[Cell]) -> Array:
        """bool: the cells that become items."""
        return np.ones(len(cells), bool)

    def ground(self, plain: Ground) -> Ground:
        return plain

    def accepts(self, mark: str, cells: Sequence[Cell]) -> Array:
        """bool: where a piece's cell that has this mark may lie."""
        return np.ones(len(cells), bool)

    def constrain(self, problem: Problem, cells: Sequence[Cell]) -> Problem:
        """The problem under this rule. It may gain items and counters, and lose placements."""
        return problem

    # How a symmetry maps it.

    def traits(self, cells: Sequence[Cell]) -> Array:
        """Numbers from 0. A symmetry must take each cell to one that has the same."""
        return np.zeros(len(cells), np.int64)

    def on_strip(self, problem: Problem, axis: int) -> Problem | None:
        """The problem as the start of an endless strip; None unless the rule is alike all along it."""
        return None
