"""What every grid tells about itself.

A cell is a lattice point (x, y) or (x, y, z), preceded by a tile index t on the grids that have several
tiles to a point. A translation moves the point and keeps t. A turn or reflection multiplies the point
by a matrix, and then changes the tile and adds an offset, both of which depend on the old tile alone.

A `Point` or a `Corner` is a place in the plane or in space, on square axes. `Grid.basis` leads there from the
lattice. Drawings show x to the right, y down the page and z towards the viewer.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from gpusolve.geometry.grids.transforms import Transform, Vector, plus
from gpusolve.model import Cell, Mobility

Point = tuple[float, float]
Corner = tuple[float, float, float]
Outline = tuple[Point, ...]

SQUARE_BASIS: tuple[Corner, ...] = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
SKEWED_BASIS: tuple[Corner, ...] = ((1, 0, 0), (-0.5, math.sqrt(3) / 2, 0), (0, 0, 1))


class Polyhedron(NamedTuple):
    """A convex solid. Each face lists its vertices so that the right-hand rule points out of the solid."""

    vertices: Sequence[Corner]
    faces: Sequence[tuple[int, ...]]


class Cut(NamedTuple):
    """A level cut through a layer, and the outline of each tile that it meets, for the point (0, 0, 0)."""

    height: float
    outlines: Mapping[int, Outline]


class Stencil(NamedTuple):
    """Where tiles and walls lie among the characters of a terminal, as (column, row).

    Each tile has a centre, and a line (x0, y0, x1, y1) for each of its neighbours in the layer, in the order
    of `Grid.steps`. A grid whose tiles have no lines is drawn with letters alone.
    """

    across: int  # columns for a step in x
    down: tuple[int, int]  # columns and rows for a step in y
    room: int  # the distance between the walls on either side of a centre, in columns
    tiles: tuple[tuple[tuple[int, int], tuple[tuple[int, int, int, int], ...]], ...]
    joints: bool = True  # whether the ends of lines are drawn
    up: int = 0  # columns for a step in z


class Chessboard(NamedTuple):
    """A grid's familiar colouring: a cell is dark if `tiles[t] + axes . point` is even."""

    name: str  # completes "by ..." in a proof
    tiles: Vector
    axes: Vector


class Grid:
    """A subclass sets the attributes that have no default, and writes `list_transforms`."""

    name: str
    axes: str  # what the components of a cell are: "xy", "xyz", "txy" or "txyz"
    steps: tuple[tuple[Cell, ...], ...]  # for each tile, its neighbours when it lies at the origin
    outlines: tuple[Outline, ...]  # for each tile at the origin, its corners as seen along z
    stencil: Stencil

    basis = SQUARE_BASIS  # the step in space for each axis of the lattice
    even = False  # cells and translations have an even sum
    round = False  # cells are balls of `radius`, and have no polyhedron
    radius = 0.0
    sticks = False  # cells are the edges of a tiling, and have no stencil; see `Sticks`
    pictured = True  # one flat picture for each layer shows every cell, so people can type and edit shapes
    chessboard: Chessboard | None = None
    slides: tuple[Vector, ...] = ()  # the directions, up to sign, in which pieces slide apart
    magnification = 1.0  # at which a drawing gives the smaller tiles room for a letter

    def list_transforms(self) -> list[Transform]:
        """The turns, the identity first, and then as many reflections."""
        raise NotImplementedError

    @cached_property
    def transforms(self) -> tuple[Transform, ...]:
        """Every orientation, in the order that numbers them in other programs' files."""
        return tuple(self.list_transforms())

    @property
    def rotations(self) -> int:
        """How many of `transforms` are not reflections."""
        return len(self.transforms) // 2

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

    @property
    def skewed(self) -> bool:
        """Whether x and y are 120 degrees apart."""
        return self.basis == SKEWED_BASIS

    @property
    def spaced(self) -> bool:
        """Whether a typed picture has a space between cells, each row being offset by half a cell."""
        return self.skewed and self.tiles == 1

    @property
    def usual_mobility(self) -> Mobility:
        """What a hand can do. It turns a flat piece over, which in space is a turn, and mirrors no solid."""
        return "rotate" if self.solid else "mirror"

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
        return self.join(tile, plus(point, by))

    def neighbours(self, cell: Cell) -> list[Cell]:
        """The cells that share an edge or a face with this one, or that touch this sphere or this stick."""
        tile, point = self.split(cell)
        return [self.shift(step, point) for step in self.steps[tile]]

    def units(self, cell: Cell) -> list[tuple[Cell, ...]]:
        """The units that hold this cell. A grid's polyforms are made of these, and usually one is a cell."""
        return [(cell,)]

    def place(self, point: Sequence[float]) -> Corner:
        """Where a lattice point, or a translation, lies in space."""
        x = y = z = 0.0
        for amount, (dx, dy, dz) in zip(point, self.basis):
            x, y, z = x + amount * dx, y + amount * dy, z + amount * dz
        return x, y, z

    @cached_property
    def cuts(self) -> tuple[Cut, ...]:
        """Enough cuts through a layer to meet every tile."""
        return (Cut(0.5, dict(enumerate(self.outlines))),)

    @cached_property
    def polyhedra(self) -> tuple[Polyhedron, ...]:
        """Each tile at the origin. By default that is its outline, raised to a height of 1."""
        return tuple(map(_raised, self.outlines))

    @cached_property
    def centres(self) -> tuple[Corner, ...]:
        """The centre of each tile at the origin."""
        return tuple(mean(solid.vertices) for solid in self.polyhedra)

    def polyhedron(self, cell: Cell) -> Polyhedron:
        tile, point = self.split(cell)
        (x, y, z), solid = self.place(point), self.polyhedra[tile]
        return Polyhedron([(x + dx, y + dy, z + dz) for dx, dy, dz in solid.vertices], solid.faces)

    def centre(self, cell: Cell) -> Corner:
        tile, point = self.split(cell)
        (x, y, z), (dx, dy, dz) = self.place(point), self.centres[tile]
        return x + dx, y + dy, z + dz


def ring(corners: int, radius: float, degrees: float) -> Outline:
    """A regular polygon round the origin, with its first corner in this direction."""
    angles = (math.radians(degrees + 360 * k / corners) for k in range(corners))
    return tuple((radius * math.cos(angle), radius * math.sin(angle)) for angle in angles)


def mean(corners: Sequence[Sequence[float]]) -> Corner:
    x, y, z = (sum(axis) / len(corners) for axis in zip(*corners))
    return x, y, z


def normal(corners: Sequence[Corner]) -> Corner:
    """The unit vector that the right-hand rule gives for a face."""
    (a, b, c), (d, e, f) = ([q - p for p, q in zip(corners[0], corner)] for corner in corners[1:3])
    x, y, z = b * f - c * e, c * d - a * f, a * e - b * d
    length = math.hypot(x, y, z)
    return x / length, y / length, z / length


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return sum([p * q for p, q in zip(a, b)])


def convex(vertices: Sequence[Corner], faces: Sequence[tuple[int, ...]]) -> Polyhedron:
    """A polyhedron from faces that may go round either way."""

    def outward(face: tuple[int, ...]) -> tuple[int, ...]:
        away = normal([vertices[at] for at in face])
        return face if dot(away, vertices[face[0]]) > dot(away, mean(vertices)) else face[::-1]

    return Polyhedron(vertices, [outward(face) for face in faces])


def _raised(outline: Outline) -> Polyhedron:
    n = len(outline)
    walls = [(k, (k + 1) % n, (k + 1) % n + n, k + n) for k in range(n)]
    vertices: list[Corner] = [(x, y, z) for z in (0, 1) for x, y in outline]
    return convex(vertices, [*walls, tuple(range(n)), tuple(range(n, 2 * n))])
