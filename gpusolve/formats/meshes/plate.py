"""A puzzle's pieces as solids in millimetres, lying apart on a printer's plate, for STL and 3MF."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from gpusolve.compile.validate import validate
from gpusolve.geometry import meshes
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import normalise, signature
from gpusolve.geometry.position import connected
from gpusolve.model import Array, Cell, InputError, Piece, Puzzle, Shape, limits, printable

GAP = 5.0  # millimetres between pieces
SMALLEST, LARGEST = 1.0, 1000.0  # of a cell and of a flat piece's thickness, in millimetres


@dataclass(frozen=True, eq=False)
class Body:
    """One copy of a piece."""

    name: str
    colour: str | None
    vertices: Array  # float64[n, 3]
    triangles: Array  # int[m, 3], anticlockwise as seen from outside


def plate(puzzle: Puzzle, cell: float, clearance: float, thickness: float | None = None) -> list[Body]:
    """`cell` is a step of the lattice, or a sphere's diameter. Flat pieces are one cell thick by default."""
    validate(puzzle)
    grid = GRIDS[puzzle.grid]
    if grid.sticks:
        raise InputError("sticks cannot be printed; TOML and DLX can express them")
    scale = cell / (2 * grid.radius) if grid.round else cell
    _check_sizes(grid, cell, clearance, thickness, scale)
    wanted = [(piece, cells, copies) for piece in puzzle.pieces for cells, copies in _shapes(puzzle, piece)]
    if not wanted:
        raise InputError("there is no piece to print")
    limits.check("printed cells", sum(len(cells) for _, cells, _ in wanted), "different shapes")
    limits.check("printed pieces", sum(copies for _, _, copies in wanted))
    bodies, triangles = [], 0
    for piece, cells, copies in wanted:
        solid = meshes.solid(grid, cells, clearance / scale, (thickness or cell) / cell)
        if len(solid.decompose()) != 1:
            raise InputError(
                f"a clearance of {clearance:g} mm breaks piece {printable(piece.name)}; use less"
            )
        # Drawings have y down the page, and a printer has it up. This makes the pieces match their pictures.
        mesh = solid.mirror((0, 1, 0)).to_mesh64()
        vertices, faces = np.asarray(mesh.vert_properties) * scale, np.asarray(mesh.tri_verts, np.int64)
        limits.check("printed triangles", triangles := triangles + copies * len(faces))
        body = Body(piece.name, piece.colour, _resting(grid, vertices, faces), faces)
        bodies += (
            [replace(body, name=f"{piece.name} #{n + 1}") for n in range(copies)] if copies > 1 else [body]
        )
    return _spread(bodies)


def _check_sizes(grid: Grid, cell: float, clearance: float, thickness: float | None, scale: float) -> None:
    if thickness is not None and grid.solid:
        raise InputError(f"only flat pieces have a thickness, and the {grid.name} grid is solid")
    for name, size in (("cell", cell), ("thickness", cell if thickness is None else thickness)):
        if not SMALLEST <= size <= LARGEST:
            raise InputError(f"the {name} must be from {SMALLEST:g} to {LARGEST:g} mm, not {size:g}")
    most = min(meshes.depth(grid) * scale, (thickness or math.inf) / 2) / 2
    if not 0 <= clearance <= most:
        raise InputError(
            f"the clearance must be from 0 to {math.floor(100 * most) / 100:g} mm for these cells, "
            f"not {clearance:g}; larger cells allow more"
        )


def _shapes(puzzle: Puzzle, piece: Piece) -> Iterator[tuple[tuple[Cell, ...], int]]:
    """Each solid that a piece can be, and as many copies of it as a solution could use, but at least one."""
    grid, seen = GRIDS[puzzle.grid], set()
    for shape in piece.shapes if piece.high else ():
        plain = normalise(grid, Shape(shape.cells))
        form = signature(grid, Piece("", (plain,), mobility=grid.usual_mobility))
        if not plain.cells or form in seen:
            continue
        seen.add(form)
        if not connected(grid.name, plain.cells):
            raise InputError(f"piece {printable(piece.name)} is in separate parts, so it cannot be printed")
        yield (
            plain.cells,
            max(piece.low, min(piece.high, len(puzzle.board.shape.cells) // len(plain.cells)), 1),
        )


def _resting(grid: Grid, vertices: Array, triangles: Array) -> Array:
    """Turn a solid piece onto its largest flat side, or else so that it is as low as can be."""
    if not grid.solid:
        return vertices
    corners = vertices[triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)

    def steadiness(up: Array) -> tuple[float, float]:
        heights = corners @ up
        return round(areas[(heights < heights.min() + 1e-4).all(axis=1)].sum(), 2), -round(np.ptp(heights), 2)

    ways = (
        [way for way in product((0, 1, -1), repeat=3) if any(way)] if grid.round else meshes.directions(grid)
    )
    up = max((np.multiply(way, (1, -1, 1)) / np.linalg.norm(way) for way in ways), key=steadiness)
    across = np.cross(np.eye(3)[np.abs(up).argmin()], up)
    across /= np.linalg.norm(across)
    return vertices @ np.array([across, np.cross(up, across), up]).T


def _spread(bodies: list[Body]) -> list[Body]:
    """Put the bodies on z = 0 in rows, on about a square."""
    sizes = [np.ptp(body.vertices, axis=0)[:2] + GAP for body in bodies]
    width = 1.1 * math.sqrt(sum(x * y for x, y in sizes))
    placed = list(bodies)
    left = front = back = 0.0
    for at in sorted(range(len(bodies)), key=lambda at: -round(sizes[at][1], 3)):
        if left and left + sizes[at][0] > width:
            left, front = 0, back
        vertices = bodies[at].vertices
        placed[at] = replace(bodies[at], vertices=vertices - vertices.min(axis=0) + (left, front, 0))
        left, back = left + sizes[at][0], max(back, front + sizes[at][1])
    return placed
