"""The eight grids, as data.

A cell is a lattice point (x, y) or (x, y, z), preceded by a tile index t on the grids that have several
tiles to a point. A translation moves the point and keeps t. A turn or reflection multiplies the point
by a matrix, and then changes the tile and adds an offset, both of which depend on the old tile alone.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from gpusolve.model import Cell, Mobility

Vector = tuple[int, ...]
Point = tuple[float, float]


@dataclass(frozen=True)
class Transform:
    """Tile t at point p goes to tile `tiles[t]` at point `matrix @ p / divisor + offsets[t]`."""

    matrix: tuple[Vector, ...]
    tiles: Vector
    offsets: tuple[Vector, ...]
    divisor: int = 1  # 3 for the partial turns of spheres, which take only some shapes back to the grid

    def then(self, other: "Transform") -> "Transform":
        columns = list(zip(*self.matrix))
        return Transform(
            tuple(_times(columns, row) for row in other.matrix),
            tuple(other.tiles[tile] for tile in self.tiles),
            tuple(_plus(_times(other.matrix, o), other.offsets[t]) for t, o in zip(self.tiles, self.offsets)),
            self.divisor * other.divisor,
        )


@dataclass(frozen=True)
class Grid:
    name: str
    axes: str  # what the components of a cell are: "xy", "xyz", "txy" or "txyz"
    rotations: int  # this many of `transforms`, the first half, are not reflections
    steps: tuple[tuple[Cell, ...], ...]  # for each tile, its neighbours when it lies at the origin
    outlines: tuple[tuple[Point, ...], ...]  # for each tile at the origin, its corners as seen along z
    list_transforms: Callable[[], list[Transform]]  # called on first use, to keep start-up short
    skewed: bool = False  # x and y are 120 degrees apart
    even: bool = False  # cells and translations have an even sum

    @cached_property
    def transforms(self) -> tuple[Transform, ...]:
        """Every orientation, in the order that numbers them in other programs' files."""
        return tuple(self.list_transforms())

    @cached_property
    def tiles(self) -> int:
        """How many tiles a lattice point has."""
        return len(self.steps)

    @cached_property
    def first_axis(self) -> int:
        """Where x is in a cell: 1 if a tile index comes before it, else 0."""
        return self.axes.index("x")

    @property
    def solid(self) -> bool:
        return "z" in self.axes

    def allowed(self, mobility: Mobility) -> tuple[Transform, ...]:
        """The orientations that a piece may take."""
        return self.transforms[: {"mirror": None, "rotate": self.rotations}.get(mobility, 1)]

    def split(self, cell: Cell) -> tuple[int, Vector]:
        """The tile index, 0 on a grid without one, and the lattice point."""
        return (cell[0], cell[1:]) if self.first_axis else (0, cell)

    def join(self, tile: int, point: Sequence[int]) -> Cell:
        return (tile, *point) if self.first_axis else tuple(point)

    def holds(self, cell: Cell) -> bool:
        """Whether these numbers are a cell of this grid."""
        if len(cell) != len(self.axes):
            return False
        return 0 <= self.split(cell)[0] < self.tiles and not (self.even and sum(cell) % 2)

    def shift(self, cell: Cell, by: Sequence[int]) -> Cell:
        tile, point = self.split(cell)
        return self.join(tile, _plus(point, by))

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells that share an edge or a face with this one, or that touch this sphere."""
        tile, point = self.split(cell)
        return [self.shift(step, point) for step in self.steps[tile]]

    def polygon(self, cell: Cell) -> list[Point]:
        """The corners of a flat tile, in order; of a solid one, its outline as seen along z."""
        tile, (x, y, *_) = self.split(cell)
        left, top = _skew(x, y) if self.skewed else (x, y)
        return [(left + dx, top + dy) for dx, dy in self.outlines[tile]]


def _times(matrix: Sequence[Vector], vector: Vector) -> Vector:
    return tuple([sum(map(int.__mul__, row, vector)) for row in matrix])


def _plus(a: Sequence[int], b: Sequence[int]) -> Vector:
    return tuple([x + y for x, y in zip(a, b)])


def _skew(x: int, y: int) -> Point:
    return x - y / 2, y * math.sqrt(3) / 2


def _linear(*matrix: Vector, divisor: int = 1) -> Transform:
    return Transform(matrix, (0,), ((0,) * len(matrix),), divisor)


def _powers(turn: Transform, count: int) -> list[Transform]:
    axes, tiles = range(len(turn.matrix)), len(turn.tiles)
    unit = tuple(tuple(int(i == j) for j in axes) for i in axes)
    powers = [Transform(unit, tuple(range(tiles)), ((0,) * len(axes),) * tiles)]
    while len(powers) < count:
        powers.append(powers[-1].then(turn))
    return powers


def _flat(count: int, turn: Transform, mirror: Transform) -> list[Transform]:
    turns = _powers(turn, count)
    return turns + [mirror.then(each) for each in turns]


def _cube_turns() -> list[Transform]:
    thirds = _powers(_linear((0, 0, 1), (1, 0, 0), (0, 1, 0)), 3)
    halves = _powers(_linear((1, 0, 0), (0, -1, 0), (0, 0, -1)), 2)
    quarters = _powers(_linear((0, 1, 0), (-1, 0, 0), (0, 0, 1)), 4)
    return [third.then(half).then(quarter) for third in thirds for half in halves for quarter in quarters]


def _with_inversions(turns: list[Transform]) -> list[Transform]:
    negated = ([tuple(-entry for entry in row) for row in turn.matrix] for turn in turns)
    return turns + [_linear(*matrix, divisor=turn.divisor) for matrix, turn in zip(negated, turns)]


def _sphere_turns() -> list[Transform]:
    """The turns of a cube, alone and after a half turn about one of its diagonals."""
    whole = _cube_turns()
    halves = [
        _linear(*(tuple(2 * d[i] * d[j] - 3 * (i == j) for j in range(3)) for i in range(3)), divisor=3)
        for d in ((1, 1, 1), (1, 1, -1), (1, -1, 1), (-1, 1, 1))
    ]
    return whole + [half.then(turn) for half in halves for turn in whole]


def _triangle_transforms() -> list[Transform]:
    turn = Transform(_SIXTH, (1, 0), ((-1, 0), (0, 0)))
    return _flat(6, turn, Transform(((-1, 1), (0, 1)), (0, 1), ((0, 0), (-1, 0))))


def _prism_transforms() -> list[Transform]:
    """A reflection of the triangles is a turn of the prisms if it also turns them upside down."""
    return [
        Transform(
            (*((*row, 0) for row in flat.matrix), (0, 0, hand if k < 6 else -hand)),
            flat.tiles,
            tuple((*offset, 0) for offset in flat.offsets),
        )
        for hand in (1, -1)
        for k, flat in enumerate(_triangle_transforms())
    ]


def _ring(corners: int, radius: float, degrees: float) -> tuple[Point, ...]:
    angles = (math.radians(degrees + 360 * k / corners) for k in range(corners))
    return tuple((radius * math.cos(angle), radius * math.sin(angle)) for angle in angles)


_QUARTER = ((0, 1), (-1, 0))
_SIXTH = ((1, -1), (1, 0))
_ACROSS = ((-1, 0), (0, 1))
_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_CORNERS = ((0, 0), (0, 1), (1, 1), (1, 0))
_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))
_TRIANGLES = ((_skew(0, 0), _skew(1, 1), _skew(0, 1)), (_skew(0, 0), _skew(1, 0), _skew(1, 1)))
_TRIANGLE_STEPS = (((1, 0, 0), (1, -1, 0), (1, 0, 1)), ((0, 0, 0), (0, 1, 0), (0, 0, -1)))
_CUT = 1 - 1 / math.sqrt(2)  # what an octagon lacks of its square, along each side
_REST = 1 - _CUT

GRIDS = {
    grid.name: grid
    for grid in (
        Grid(
            "square", "xy", 4, (_SIDES,), (_SQUARE,), lambda: _flat(4, _linear(*_QUARTER), _linear(*_ACROSS))
        ),
        Grid(
            "cube",
            "xyz",
            24,
            steps=((*((x, y, 0) for x, y in _SIDES), (0, 0, 1), (0, 0, -1)),),
            outlines=(_SQUARE,),
            list_transforms=lambda: _with_inversions(_cube_turns()),
        ),
        Grid(
            "hexagon",
            "xy",
            6,
            steps=((*_SIDES, (1, 1), (-1, -1)),),
            outlines=(_ring(6, 1 / math.sqrt(3), 30),),
            list_transforms=lambda: _flat(6, _linear(*_SIXTH), _linear((0, 1), (1, 0))),
            skewed=True,
        ),
        Grid("triangle", "txy", 6, _TRIANGLE_STEPS, _TRIANGLES, _triangle_transforms, skewed=True),
        Grid(
            "tan",
            "txy",
            4,
            steps=tuple(
                (((t + 1) % 4, 0, 0), ((t + 3) % 4, 0, 0), ((t + 2) % 4, *side))
                for t, side in enumerate(((-1, 0), (0, 1), (1, 0), (0, -1)))
            ),
            outlines=tuple(((0.5, 0.5), _CORNERS[t], _CORNERS[(t + 1) % 4]) for t in range(4)),
            list_transforms=lambda: _flat(
                4,
                Transform(_QUARTER, (1, 2, 3, 0), ((0, 0),) * 4),
                Transform(_ACROSS, (2, 1, 0, 3), ((0, 0),) * 4),
            ),
        ),
        Grid(
            "octagon",
            "txy",
            4,
            steps=(
                (*((0, x, y) for x, y in _SIDES), *((1, -x, -y) for x, y in _CORNERS)),
                tuple((0, x, y) for x, y in _CORNERS),
            ),
            outlines=(
                ((_CUT, 0), (_REST, 0), (1, _CUT), (1, _REST), (_REST, 1), (_CUT, 1), (0, _REST), (0, _CUT)),
                ((1 + _CUT, 1), (1, 1 + _CUT), (_REST, 1), (1, _REST)),
            ),
            list_transforms=lambda: _flat(
                4,
                Transform(_QUARTER, (0, 1), ((0, 0), (0, -1))),
                Transform(_ACROSS, (0, 1), ((0, 0), (-1, 0))),
            ),
        ),
        Grid(
            "sphere",
            "xyz",
            120,
            steps=(
                tuple(sorted({step for x in (1, -1) for y in (1, -1) for step in permutations((x, y, 0))})),
            ),
            outlines=(_ring(24, math.sqrt(2) / 2, 0),),
            list_transforms=lambda: _with_inversions(_sphere_turns()),
            even=True,
        ),
        Grid(
            "prism",
            "txyz",
            12,
            steps=tuple(
                (*((*step, 0) for step in steps), (t, 0, 0, 1), (t, 0, 0, -1))
                for t, steps in enumerate(_TRIANGLE_STEPS)
            ),
            outlines=_TRIANGLES,
            list_transforms=_prism_transforms,
            skewed=True,
        ),
    )
}
