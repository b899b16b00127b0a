"""Close-packed spheres, centred on the points whose coordinates have an even sum."""

import math
from itertools import permutations

from gpusolve.geometry.grids.base import Grid, Stencil, ring
from gpusolve.geometry.grids.transforms import (
    HALF,
    INVERSION,
    QUARTER,
    THIRD,
    Transform,
    cube_turns,
    linear,
    with_inversions,
)


class Sphere(Grid):
    name = "sphere"
    axes = "xyz"
    even = True
    round = True
    radius = math.sqrt(2) / 2
    steps = (tuple(sorted({step for x in (1, -1) for y in (1, -1) for step in permutations((x, y, 0))})),)
    outlines = (ring(24, radius, 0),)
    centres = ((0, 0, 0),)
    stencil = Stencil(2, (0, 1), 2, (((0, 0), ()),))
    magnification = 0.72

    def list_transforms(self) -> list[Transform]:
        """The turns of a cube, alone and after a half turn about one of its diagonals."""
        whole = cube_turns(THIRD, HALF, QUARTER)
        halves = [
            linear(*(tuple(2 * d[i] * d[j] - 3 * (i == j) for j in range(3)) for i in range(3)), divisor=3)
            for d in ((1, 1, 1), (1, 1, -1), (1, -1, 1), (-1, 1, 1))
        ]
        return with_inversions(whole + [half.then(turn) for half in halves for turn in whole], INVERSION)
