"""What the named rules share: for the compiler, tables of the board; for the verifier, masks of cells."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.wrapping import Surface, surface
from gpusolve.model import Array, Cell, InputError, Placed, Problem, Puzzle, Solution, limits, printable
from gpusolve.model.allowance import reserve, tick
from gpusolve.model.problem import spans
from gpusolve.model.wording import at, listed
from gpusolve.rules.base import Check, Rule
from gpusolve.rules.wrapping import WrappingCheck

ENTRY_BYTES = 64  # that a rule takes at its peak, for each item that it gives to a placement


class NamedCheck(Check):
    """It judges one solution at a time, from a few numbers that it remembers for each placement."""

    lasting = True  # whether a fault of some pieces remains, whichever others are added

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle)
        self.grid, joined = GRIDS[puzzle.grid], WrappingCheck(puzzle)
        self._periods = (*[0] * self.grid.first_axis, joined.width, joined.height, 0)
        self.numbers = {self.spot(cell): number for number, cell in enumerate(puzzle.board.shape.cells)}
        self.measured = lru_cache(1 << 14)(self.measure)

    def spot(self, cell: Cell) -> Cell:
        """The same for all the coordinates that a cell has on a board that wraps."""
        return tuple([value % period if period else value for value, period in zip(cell, self._periods)])

    def mask(self, cells: Iterable[Cell]) -> int:
        """A bit for each of these cells that is on the board."""
        return sum(1 << self.numbers[spot] for spot in self.numbers.keys() & map(self.spot, cells))

    def measure(self, cells: tuple[Cell, ...]) -> tuple[int, ...]:
        """What the rule must know of a piece that lies on these cells."""
        raise NotImplementedError

    def breach(self, solution: Solution) -> str | None:
        """How these pieces break the rule, in words for the user."""
        raise NotImplementedError

    def fault(self, covered: Array, solutions: Iterable[Solution]) -> str | None:
        return next(filter(None, map(self.breach, solutions)), None)


def named(placed: Placed) -> str:
    return f"{printable(placed.piece)} at {at(min(placed.cells, key=lambda cell: cell[::-1]))}"


class NamedRule(Rule):
    key: str  # as users write it
    meaning: str  # completes "in a solution ..."
    check: type[NamedCheck]
    grids: tuple[str, ...] = tuple(GRIDS)  # on which it makes sense
    implies_gaps = False
    local = False

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle)
        self.name = f"the rule {self.key}"

    @classmethod
    def applies(cls, puzzle: Puzzle) -> bool:
        return cls.key in puzzle.rules

    def facts(self) -> list[str]:
        return [self.meaning]

    def validate(self, where: str) -> None:
        if self.grid.name not in self.grids:
            grids = listed(list(self.grids), last="or")
            raise InputError(f"{where}: {self.name} needs the {grids} grid, not the {self.grid.name} grid")
        if self.implies_gaps and not self.puzzle.gaps:
            raise InputError(f"{where}: {self.name} needs gaps")

    def on_strip(self, problem: Problem, axis: int) -> Problem | None:
        return problem

    @cached_property
    def surface(self) -> Surface:
        return surface(self.puzzle)

    def moved(self, cells: Sequence[Cell], step: Sequence[int]) -> Array:
        """For each cell, the index of the one that lies a step away; or -1."""
        tick()
        index, home, shift = dict(zip(cells, range(len(cells)))), self.surface.home, self.grid.shift
        return np.array([index.get(home(shift(cell, step)), -1) for cell in cells], np.int64)

    def pairs(self, cells: Sequence[Cell]) -> Iterator[tuple[Cell, ...]]:
        """Each cell with each of its neighbours."""
        return ((cell, near) for cell in cells for near in self.surface.neighbours(cell))

    def contacts(self, problem: Problem, cells: Sequence[Cell], places: Iterable[Iterable[Cell]]) -> Array:
        """int64[2, n]: each placement with each place where it may meet another, given the cells round each.

        The places are numbered in an order that a shift of the board keeps, as a strip needs.
        """
        index, found = dict(zip(cells, range(len(cells)))), set()
        for count, place in enumerate(places):
            if not count & 4095:
                tick()
            found.add(tuple(sorted(index.keys() & place)))
        shared = sorted(place for place in found if len(place) > 1)
        members = sorted((index[cell], number) for number, place in enumerate(shared) for cell in place)
        cell, number = np.array(members, np.int64).reshape(-1, 2).T
        bare, sizes = problem.bare(), np.bincount(cell, minlength=len(cells))
        lengths = sizes[bare.covers]
        self.make_room(problem, int(lengths.sum()))
        entries = spans((np.cumsum(sizes) - sizes)[bare.covers], lengths)
        return np.stack([np.repeat(bare.owners(), lengths), number[entries]])

    def make_room(self, problem: Problem, entries: int) -> None:
        """Refuse the puzzle unless so many more entries fit."""
        limits.check("placement cells", len(problem.covers) + entries, f"{self.puzzle.name}: {self.name}")
        reserve(ENTRY_BYTES * entries, f"applying {self.name}")


def covers_too(bare: Problem, others: Array) -> Array:
    """For each entry, whether its placement also covers the cell that `others` gives for the entry's cell."""
    firsts = bare.owners().astype(np.int64) * bare.cells
    keys, other = firsts + bare.covers, others[bare.covers]
    return (other >= 0) & (keys.take(np.searchsorted(keys, firsts + other), mode="clip") == firsts + other)


def with_keyed_items(problem: Problem, owner: Array, key: Array, quota: tuple[int, int] = (0, 1)) -> Problem:
    """With an item for each different key, in their order. Each is taken by its `owner`."""
    keys, item = np.unique(key, return_inverse=True)
    return problem.with_items(len(keys), owner, item, quota)
