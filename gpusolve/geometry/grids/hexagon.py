"""Hexagons, each centred on its lattice point."""

import math

from gpusolve.geometry.grids.base import SKEWED_BASIS, Grid, Stencil, ring
from gpusolve.geometry.grids.square import SIDES
from gpusolve.geometry.grids.transforms import SIXTH_TURN, Transform, in_the_plane, linear

WALLS = ((2, -1, 2, 1), (-2, -1, -2, 1), (-2, 0, 0, 2), (0, -2, 2, 0), (2, 0, 0, 2), (0, -2, -2, 0))


class Hexagon(Grid):
    name = "hexagon"
    axes = "xy"
    basis = SKEWED_BASIS
    steps = ((*SIDES, (1, 1), (-1, -1)),)
    outlines = (ring(6, 1 / math.sqrt(3), 30),)
    stencil = Stencil(4, (-2, 2), 4, (((0, 0), WALLS),), joints=False)
    magnification = 1.05

    def list_transforms(self) -> list[Transform]:
        return in_the_plane(6, linear(*SIXTH_TURN), linear((0, 1), (1, 0)))
