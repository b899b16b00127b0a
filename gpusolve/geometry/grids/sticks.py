"""Sticks: the cells are the edges of a tiling. Two sticks are neighbours if they share an end.

An end is given in thirds of a step along the lattice's axes, which makes the corners of hexagons whole too.
"""

import math
from collections.abc import Iterable
from functools import cached_property
from itertools import product

from gpusolve.geometry.grids.base import SKEWED_BASIS, Chessboard, Grid, Outline, Point
from gpusolve.geometry.grids.hexagon import Hexagon
from gpusolve.geometry.grids.square import Square
from gpusolve.geometry.grids.transforms import Transform, Vector, plus, times
from gpusolve.geometry.grids.triangle import Triangle
from gpusolve.model import Cell

End = Vector


class Sticks(Grid):
    """A stick's outline is the rhombus of the places nearest to it, which is what a pointer hits."""

    axes = "txy"
    sticks = True
    tiling: Grid
    sides: tuple[tuple[Cell, ...], ...]  # for each tile of the tiling at the origin, the sticks round it
    segments: tuple[tuple[End, End], ...]  # the ends of each stick at the origin
    breadth: float  # from the middle of a stick to the centre of a tile beside it

    def ends(self, cell: Cell) -> tuple[End, End]:
        tile, x, y = cell
        (a, b), (c, d) = self.segments[tile]
        return (3 * x + a, 3 * y + b), (3 * x + c, 3 * y + d)

    def meeting(self, end: End) -> list[Cell]:
        """The sticks that have this end, in their order round it."""
        (x, a), (y, b) = divmod(end[0], 3), divmod(end[1], 3)
        return [(tile, x + dx, y + dy) for tile, dx, dy in self._meetings[a, b]]

    def position(self, end: End) -> Point:
        """Where an end lies in the plane."""
        x, y, _ = self.place((end[0] / 3, end[1] / 3))
        return x, y

    def edges_of(self, tiles: Iterable[Cell]) -> tuple[Cell, ...]:
        """The sticks round some cells of the tiling, row by row."""
        split = map(self.tiling.split, tiles)
        edges = {self.shift(side, point) for tile, point in split for side in self.sides[tile]}
        return tuple(sorted(edges, key=lambda cell: cell[::-1]))

    @cached_property
    def steps(self) -> tuple[tuple[Cell, ...], ...]:  # type: ignore[override]
        return tuple(
            tuple(near for end in ends for near in self.meeting(end) if near != (tile, 0, 0))
            for tile, ends in enumerate(self.segments)
        )

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:  # type: ignore[override]
        return tuple(self._rhombus(self.position(a), self.position(b)) for a, b in self.segments)

    def list_transforms(self) -> list[Transform]:
        return [self._induced(each.matrix) for each in self.tiling.transforms]

    @cached_property
    def _meetings(self) -> dict[End, list[Cell]]:
        found: dict[End, list[tuple[float, Cell]]] = {}
        for tile, (first, second) in enumerate(self.segments):
            for (x, y), (u, v) in ((first, second), (second, first)):
                angle = math.atan2(*self.position((u - x, v - y)))
                found.setdefault((x % 3, y % 3), []).append((angle, (tile, -(x // 3), -(y // 3))))
        return {end: [cell for _, cell in sorted(arms)] for end, arms in found.items()}

    def _rhombus(self, a: Point, b: Point) -> Outline:
        scale = self.breadth / math.dist(a, b)
        x, y, dx, dy = (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[1] - b[1]) * scale, (b[0] - a[0]) * scale
        return a, (x + dx, y + dy), b, (x - dx, y - dy)

    def _induced(self, matrix: tuple[Vector, ...]) -> Transform:
        """What a turn or reflection about the origin does to sticks. The sum of its ends tells a stick."""
        near = product(range(len(self.segments)), (-1, 0, 1), (-1, 0, 1))
        by_sum = {plus(*self.ends(cell)): cell for cell in near}
        images = [by_sum[times(matrix, plus(a, b))] for a, b in self.segments]
        return Transform(matrix, tuple(cell[0] for cell in images), tuple(cell[1:] for cell in images))


class SquareSticks(Sticks):
    """Tile 0 is the top of a square, and tile 1 its left side."""

    name = "square-sticks"
    tiling = Square()
    sides = (((0, 0, 0), (1, 0, 0), (0, 0, 1), (1, 1, 0)),)
    segments = (((0, 0), (3, 0)), ((0, 0), (0, 3)))
    breadth = 0.5
    chessboard = Chessboard("colouring the level sticks dark and the upright ones light", (0, 1), (0, 0))
    magnification = 1.4


class TriangleSticks(Sticks):
    """Tiles 0, 1 and 2 lead from a lattice point to the right, down to the left and down to the right."""

    name = "triangle-sticks"
    basis = SKEWED_BASIS
    tiling = Triangle()
    sides = (((0, 0, 1), (1, 0, 0), (2, 0, 0)), ((0, 0, 0), (1, 1, 0), (2, 0, 0)))
    segments = (((0, 0), (3, 0)), ((0, 0), (0, 3)), ((0, 0), (3, 3)))
    breadth = math.sqrt(3) / 6
    magnification = 1.9


class HexagonSticks(Sticks):
    """Tiles 0, 1 and 2 are the left, upper right and upper left sides of a hexagon."""

    name = "hexagon-sticks"
    basis = SKEWED_BASIS
    tiling = Hexagon()
    sides = (((0, 0, 0), (1, 0, 0), (2, 0, 0), (0, 1, 0), (1, 0, 1), (2, 1, 1)),)
    segments = (((-2, -1), (-1, 1)), ((-1, -2), (1, -1)), ((-2, -1), (-1, -2)))
    breadth = 0.5
    magnification = 2.0
