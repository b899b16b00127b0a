"""Squares: the grid of polyominoes."""

from gpusolve.geometry.grids.base import Chessboard, Grid, Stencil
from gpusolve.geometry.grids.transforms import NEGATE_X, QUARTER_TURN, Transform, in_the_plane, linear

SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))


class Square(Grid):
    name = "square"
    axes = "xy"
    steps = (SIDES,)
    outlines = (((0, 0), (1, 0), (1, 1), (0, 1)),)
    stencil = Stencil(2, (0, 2), 2, (((1, 1), ((2, 0, 2, 2), (0, 0, 0, 2), (0, 2, 2, 2), (0, 0, 2, 0))),))
    chessboard = Chessboard("chessboard colouring", (0,), (1, 1))

    def list_transforms(self) -> list[Transform]:
        return in_the_plane(4, linear(*QUARTER_TURN), linear(*NEGATE_X))
