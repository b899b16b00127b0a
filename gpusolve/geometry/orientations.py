"""The different ways in which a piece can be held.

In arrays a cell is always a row (t, x, y) or (t, x, y, z) of int64, with t = 0 on the grids that have no
tile index. An image is a shape after one transform: such rows in ascending order, normalised, each
with one more column for the number of its mark, 0 if it has none. Equal images have equal bytes.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from gpusolve.geometry.grids import GRIDS, Grid, Transform
from gpusolve.geometry.grids.transforms import times
from gpusolve.model import Array, Cell, Mobility, Piece, Shape
from gpusolve.model.allowance import reserve, tick


def orientations(grid: Grid | str, piece: Piece) -> list[Shape]:
    """The piece's distinct images, shape by shape and in the order of the grid's transforms.

    They are normalised, except those of a stationary piece, which stay where they are.
    """
    grid = GRIDS[grid] if isinstance(grid, str) else grid
    if piece.labelled:
        found = (
            image for shape in piece.shapes if shape.cells for image in _held(grid, shape, piece.mobility)
        )
        return list({_key(image): image for image in found}.values())
    numbers = mark_numbers(piece.shapes)
    names = ["", *numbers]
    shapes = []
    for image in images(grid, piece, numbers):
        cells = tuple(map(tuple, image[:, 1 - grid.first_axis : -1].tolist()))
        marks = {cell: names[number] for cell, number in zip(cells, image[:, -1].tolist()) if number}
        shapes.append(Shape(cells, marks))
    return shapes


def _held(grid: Grid, shape: Shape, mobility: Mobility) -> Iterator[Shape]:
    """A shape with its edges, under each transform that keeps it and their neighbours on the grid."""
    rows = cell_rows(grid, shape.cells)
    sides = [(cell, grid.neighbours(cell).index(near), label) for cell, near, label in shape.edges]
    for at, transform in enumerate(grid.allowed(mobility)):
        goes_to = turned_sides(grid, transform)
        if any(goes_to[grid.split(cell)[0]][side] < 0 for cell, side, _ in sides):
            continue
        for moved in [rows] if mobility == "stationary" else turned(grid, rows, mobility, slice(at, at + 1)):
            to = dict(zip(shape.cells, map(tuple, moved[:, 1 - grid.first_axis :].tolist())))
            edges = (
                (to[cell], grid.neighbours(to[cell])[goes_to[grid.split(cell)[0]][side]], label)
                for cell, side, label in sides
            )
            marks = {to[cell]: mark for cell, mark in shape.marks.items()}
            yield Shape(tuple(sorted(to.values())), marks, tuple(sorted(edges)))


def _key(image: Shape) -> tuple[object, ...]:
    return image.cells, frozenset(image.marks.items()), image.edges


@cache
def turned_sides(grid: Grid, transform: Transform) -> list[list[int]]:
    """For each tile, where each of its `steps` is among those of its image; -1 if it leaves the grid."""

    def image(tile: int, step: Cell) -> int:
        other, point = grid.split(step)
        moved = [value / transform.divisor for value in times(transform.matrix, point)]
        shift = [a + b - c for a, b, c in zip(moved, transform.offsets[other], transform.offsets[tile])]
        wanted = transform.tiles[other], tuple(shift)
        steps = grid.steps[transform.tiles[tile]]
        return next((at for at, each in enumerate(steps) if grid.split(each) == wanted), -1)

    return [[image(tile, step) for step in steps] for tile, steps in enumerate(grid.steps)]


def normalise(grid: Grid | str, shape: Shape) -> Shape:
    """Sort the cells, and shift the least x, y and z to 0. Spheres may have to start at x = 1."""
    found = orientations(grid, Piece("", (shape,), mobility="translate"))
    return found[0] if found else shape


def signature(grid: Grid, piece: Piece) -> tuple[object, ...]:
    """A value that two pieces share exactly when they have the same orientations."""
    if piece.labelled:
        return piece.mobility == "stationary", frozenset(map(_key, orientations(grid, piece)))
    numbers = mark_numbers(piece.shapes)
    return (
        piece.mobility == "stationary",
        *numbers,
        frozenset(i.tobytes() for i in images(grid, piece, numbers)),
    )


def mark_numbers(shapes: Iterable[Shape]) -> dict[str, int]:
    """Number the marks of some shapes, from 1."""
    marks = sorted({mark for shape in shapes for mark in shape.marks.values()})
    return {mark: number for number, mark in enumerate(marks, 1)}


def cell_rows(grid: Grid, cells: Sequence[Cell]) -> Array:
    rows = np.zeros((len(cells), len(grid.axes) + 1 - grid.first_axis), np.int64)
    if cells:
        rows[:, 1 - grid.first_axis :] = cells
    return rows


def mark_column(shape: Shape, cells: Sequence[Cell], numbers: Mapping[str, int]) -> Array:
    if not shape.marks:
        return np.zeros(len(cells), np.int64)
    return np.array([numbers.get(shape.marks.get(cell, ""), 0) for cell in cells], np.int64)


def images(grid: Grid, piece: Piece, numbers: Mapping[str, int]) -> list[Array]:
    """The piece's distinct images. An empty shape has none."""
    found: dict[bytes, Array] = {}
    for shape in piece.shapes:
        if not shape.cells:
            continue
        rows = cell_rows(grid, shape.cells)
        moved = rows[None] if piece.mobility == "stationary" else turned(grid, rows, piece.mobility)
        marked = np.empty((*moved.shape[:2], moved.shape[2] + 1), np.int64)
        marked[..., :-1] = moved
        marked[..., -1] = mark_column(shape, shape.cells, numbers)
        for image in marked[np.arange(len(moved))[:, None], ascending(moved)]:
            found.setdefault(image.tobytes(), image)
    return list(found.values())


def ascending(rows: Array) -> Array:
    """For rows[n, cells, components], the order that sorts each of the n lists of cells."""
    return np.lexsort(rows.transpose(2, 0, 1)[::-1])


def turned(grid: Grid, rows: Array, mobility: Mobility, part: slice = slice(None)) -> Array:
    """Some cells under each allowed transform that keeps them on the grid, normalised but not sorted.

    `part` picks some of the transforms.
    """
    matrices, tiles, offsets, divisors = [table[part] for table in _tables(grid, mobility)]
    reserve(24 * len(matrices) * rows.size, "turning a shape")
    tick()
    points = (rows[:, 1:] - rows[0, 1:]) @ matrices
    if grid.even:
        whole = ~(points % divisors).any(axis=(1, 2))  # lengths are kept, so whole points have even sums
        points, tiles, offsets = (points // divisors)[whole], tiles[whole], offsets[whole]
    points += offsets[:, rows[:, 0]]
    points -= points.min(axis=1, keepdims=True)
    if grid.even:
        points[..., 0] += points.sum(axis=2) % 2
    return np.concatenate([tiles[:, rows[:, 0], None], points], axis=2)


def reach(grid: Grid, pieces: Iterable[Piece]) -> int:
    """No image of a moving piece spans more than this along any axis."""
    shapes = (shape for piece in pieces if piece.mobility != "stationary" for shape in piece.shapes)
    axes = (axis for shape in shapes for axis in list(zip(*shape.cells))[grid.first_axis :])
    stretch, slack = _growth(grid)
    return stretch * max((max(axis) - min(axis) for axis in axes), default=0) + slack


@cache
def _growth(grid: Grid) -> tuple[int, int]:
    """By what factor a transform can lengthen a span, and what the tiles' offsets can add to that."""
    matrices, _, offsets, divisors = _tables(grid, "mirror")
    stretch = -(-np.abs(matrices).sum(axis=1, keepdims=True) // divisors)
    return int(stretch.max()), int(np.ptp(offsets, axis=1).max())


@cache
def _tables(grid: Grid, mobility: Mobility) -> tuple[Array, Array, Array, Array]:
    transforms = grid.allowed(mobility)
    return (
        np.array([each.matrix for each in transforms], np.int64).transpose(0, 2, 1),
        np.array([each.tiles for each in transforms], np.int64),
        np.array([each.offsets for each in transforms], np.int64),
        np.array([each.divisor for each in transforms], np.int64)[:, None, None],
    )
