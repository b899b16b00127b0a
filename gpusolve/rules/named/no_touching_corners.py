"""No two pieces share even a point.

On every grid, tiles that meet have a corner in common. Each corner is an item, which a placement takes if it
covers any cell there. Balls and sticks meet only their neighbours, so for them this is `no-touching`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product

from gpusolve.geometry.grids import Grid
from gpusolve.model import Cell, Problem
from gpusolve.rules.named.base import NamedRule, with_keyed_items
from gpusolve.rules.named.no_touching import NoTouchingCheck

REACH = 2  # along any axis, between the lattice points of two tiles that meet


def _nearby(grid: Grid) -> Iterator[Cell]:
    points = product(range(-REACH, REACH + 1), repeat=len(grid.axes) - grid.first_axis)
    return filter(grid.holds, (grid.join(tile, point) for point in points for tile in range(grid.tiles)))


def _corners(grid: Grid, cell: Cell) -> set[tuple[float, ...]]:
    return {tuple([round(value, 6) for value in corner]) for corner in grid.polyhedron(cell).vertices}


@cache
def _meeting(grid: Grid) -> list[list[Cell]]:
    """For each tile at the origin, the cells that have a corner in common with it."""
    corners = {cell: _corners(grid, cell) for cell in _nearby(grid)}
    origins = (corners[cell] for cell in corners if not any(grid.split(cell)[1]))
    return [[cell for cell, theirs in corners.items() if own & theirs] for own in origins]


class NoTouchingCornersCheck(NoTouchingCheck):
    def around(self, cell: Cell) -> Iterable[Cell]:
        if self.grid.round or self.grid.sticks:
            return super().around(cell)
        tile, point = self.grid.split(cell)
        return [self.grid.shift(near, point) for near in _meeting(self.grid)[tile]]


@cache
def _rings(grid: Grid) -> set[tuple[Cell, ...]]:
    """The cells round a corner, for each kind of corner, with each of them in turn at the origin."""
    rings: dict[tuple[float, ...], list[Cell]] = {}
    for cell in _nearby(grid):
        for corner in _corners(grid, cell):
            rings.setdefault(corner, []).append(cell)
    return {tuple(ring) for ring in rings.values() if any(not any(grid.split(cell)[1]) for cell in ring)}


class NoTouchingCorners(NamedRule):
    key = "no-touching-corners"
    meaning = "no two pieces share even a point"
    check = NoTouchingCornersCheck
    implies_gaps = True

    def constrain(self, problem: Problem, cells: Sequence[Cell]) -> Problem:
        grid, home = self.grid, self.surface.home
        places: Iterable[Iterable[Cell]] = self.pairs(cells)
        if not grid.round and not grid.sticks:
            points = {grid.split(cell)[1] for cell in cells}
            places = ([home(grid.shift(c, point)) for c in ring] for point in points for ring in _rings(grid))
        return with_keyed_items(problem, *self.contacts(problem, cells, places))
