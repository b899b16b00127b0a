"""Octagons, which are tile 0, and the small squares between them, which are tile 1."""

import math

from gpusolve.geometry.grids.base import Chessboard, Grid, Stencil
from gpusolve.geometry.grids.square import SIDES
from gpusolve.geometry.grids.tan import CORNERS
from gpusolve.geometry.grids.transforms import NEGATE_X, QUARTER_TURN, Transform, in_the_plane

CUT = 1 - 1 / math.sqrt(2)  # what an octagon lacks of its square, along each side
REST = 1 - CUT


def _stencil() -> Stencil:
    sides = ((12, 2, 12, 4), (0, 2, 0, 4), (4, 6, 8, 6), (4, 0, 8, 0))
    cuts = ((12, 4, 8, 6), (8, 0, 12, 2), (4, 0, 0, 2), (0, 4, 4, 6))
    diamond = ((12, 4, 8, 6), (8, 6, 12, 8), (16, 6, 12, 8), (12, 4, 16, 6))
    return Stencil(12, (0, 6), 8, (((6, 3), sides + cuts), ((12, 6), diamond)))


class Octagon(Grid):
    name = "octagon"
    axes = "txy"
    steps = (
        (*((0, x, y) for x, y in SIDES), *((1, -x, -y) for x, y in CORNERS)),
        tuple((0, x, y) for x, y in CORNERS),
    )
    outlines = (
        ((CUT, 0), (REST, 0), (1, CUT), (1, REST), (REST, 1), (CUT, 1), (0, REST), (0, CUT)),
        ((1 + CUT, 1), (1, 1 + CUT), (REST, 1), (1, REST)),
    )
    stencil = _stencil()
    chessboard = Chessboard("colouring the octagons dark and the squares light", (0, 1), (0, 0))
    magnification = 1.6

    def list_transforms(self) -> list[Transform]:
        turn = Transform(QUARTER_TURN, (0, 1), ((0, 0), (0, -1)))
        return in_the_plane(4, turn, Transform(NEGATE_X, (0, 1), ((0, 0), (-1, 0))))
