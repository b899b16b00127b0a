"""Cubes: the grid of polycubes and burrs."""

from gpusolve.geometry.grids.base import Chessboard, Grid
from gpusolve.geometry.grids.square import SIDES, Square
from gpusolve.geometry.grids.transforms import (
    HALF,
    INVERSION,
    QUARTER,
    THIRD,
    Transform,
    cube_turns,
    with_inversions,
)


class Cube(Grid):
    name = "cube"
    axes = "xyz"
    steps = ((*((x, y, 0) for x, y in SIDES), (0, 0, 1), (0, 0, -1)),)
    outlines = Square.outlines
    stencil = Square.stencil
    chessboard = Chessboard("chessboard colouring", (0,), (1, 1, 1))
    slides = ((1, 0, 0), (0, 1, 0), (0, 0, 1))

    def list_transforms(self) -> list[Transform]:
        return with_inversions(cube_turns(THIRD, HALF, QUARTER), INVERSION)
