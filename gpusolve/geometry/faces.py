"""The faces of a grid's tiles, and which neighbour lies behind each."""

import math
from functools import cache
from typing import NamedTuple

from gpusolve.geometry.grids import Grid
from gpusolve.geometry.grids.base import Corner, normal
from gpusolve.model import Cell


class Face(NamedTuple):
    """One face of a tile at the origin."""

    corners: tuple[Corner, ...]  # the right-hand rule points out of the tile
    normal: Corner  # rounded, so that parallel faces have equal ones
    step: Cell | None  # the neighbour behind it; the top and bottom of a flat tile have none


@cache
def faces(grid: Grid) -> list[list[Face]]:
    """For each tile of a grid that is not round."""
    return [
        [_face(grid, tuple(solid.vertices[at] for at in face), steps) for face in solid.faces]
        for solid, steps in zip(grid.polyhedra, grid.steps)
    ]


def _face(grid: Grid, corners: tuple[Corner, ...], steps: tuple[Cell, ...]) -> Face:
    def shares(step: Cell) -> bool:
        theirs = grid.polyhedron(step).vertices
        return all(any(math.dist(corner, other) < 1e-9 for other in theirs) for corner in corners)

    x, y, z = (round(value, 12) for value in normal(corners))
    return Face(corners, (x, y, z), next(filter(shares, steps), None))
