"""Tans: each square cut by both diagonals. Tiles 0 to 3 lie at its low x, high y, high x and low y."""

from gpusolve.geometry.grids.base import Chessboard, Grid, Stencil
from gpusolve.geometry.grids.transforms import NEGATE_X, QUARTER_TURN, Transform, in_the_plane
from gpusolve.model import Cell

CORNERS = ((0, 0), (0, 1), (1, 1), (1, 0))


def _stencil() -> Stencil:
    corners, centres = ((0, 0), (0, 4), (8, 4), (8, 0)), ((2, 2), (4, 3), (6, 2), (4, 1))
    sides = [(corners[t], corners[(t + 1) % 4]) for t in range(4)]
    tiles = [(centre, ((4, 2, *b), (4, 2, *a), (*a, *b))) for centre, (a, b) in zip(centres, sides)]
    return Stencil(8, (0, 4), 4, tuple(tiles))


class Tan(Grid):
    name = "tan"
    axes = "txy"
    steps = tuple(
        (((t + 1) % 4, 0, 0), ((t + 3) % 4, 0, 0), ((t + 2) % 4, *side))
        for t, side in enumerate(((-1, 0), (0, 1), (1, 0), (0, -1)))
    )
    outlines = tuple(((0.5, 0.5), CORNERS[t], CORNERS[(t + 1) % 4]) for t in range(4))
    stencil = _stencil()
    chessboard = Chessboard("chessboard colouring of the triangles", (0, 1, 0, 1), (0, 0))
    magnification = 1.9

    def units(self, cell: Cell) -> list[tuple[Cell, ...]]:
        """Polytans are made of half squares."""
        return [(cell, ((cell[0] + turn) % 4, *cell[1:])) for turn in (1, 3)]

    def list_transforms(self) -> list[Transform]:
        still = ((0, 0),) * 4
        turn, mirror = Transform(QUARTER_TURN, (1, 2, 3, 0), still), Transform(NEGATE_X, (2, 1, 0, 3), still)
        return in_the_plane(4, turn, mirror)
