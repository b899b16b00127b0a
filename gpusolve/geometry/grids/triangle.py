"""Triangles: the rhombus at each lattice point, split along its short diagonal."""

import math

from gpusolve.geometry.grids.base import SKEWED_BASIS, Chessboard, Grid, Stencil
from gpusolve.geometry.grids.transforms import SIXTH_TURN, Transform, in_the_plane

HEIGHT = math.sqrt(3) / 2


class Triangle(Grid):
    name = "triangle"
    axes = "txy"
    basis = SKEWED_BASIS
    steps = (((1, 0, 0), (1, -1, 0), (1, 0, 1)), ((0, 0, 0), (0, 1, 0), (0, 0, -1)))
    outlines = (((0, 0), (0.5, HEIGHT), (-0.5, HEIGHT)), ((0, 0), (1, 0), (0.5, HEIGHT)))
    stencil = Stencil(
        6,
        (-3, 3),
        4,
        (
            ((0, 2), ((0, 0, 3, 3), (0, 0, -3, 3), (-3, 3, 3, 3))),
            ((3, 1), ((0, 0, 3, 3), (6, 0, 3, 3), (0, 0, 6, 0))),
        ),
    )
    chessboard = Chessboard("chessboard colouring of the triangles", (0, 1), (0, 0))
    magnification = 1.45

    def list_transforms(self) -> list[Transform]:
        turn = Transform(SIXTH_TURN, (1, 0), ((-1, 0), (0, 0)))
        return in_the_plane(6, turn, Transform(((-1, 1), (0, 1)), (0, 1), ((0, 0), (-1, 0))))
