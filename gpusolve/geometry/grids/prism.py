"""Triangular prisms: layers of the triangle grid."""

from gpusolve.geometry.grids.base import Chessboard, Grid
from gpusolve.geometry.grids.transforms import Transform
from gpusolve.geometry.grids.triangle import Triangle


class Prism(Grid):
    name = "prism"
    axes = "txyz"
    basis = Triangle.basis
    steps = tuple(
        (*((*step, 0) for step in steps), (t, 0, 0, 1), (t, 0, 0, -1))
        for t, steps in enumerate(Triangle.steps)
    )
    outlines = Triangle.outlines
    stencil = Triangle.stencil
    chessboard = Chessboard("chessboard colouring of the triangles", (0, 1), (0, 0, 1))
    slides = ((1, 0, 0), (0, 1, 0), (1, 1, 0), (0, 0, 1))
    magnification = Triangle.magnification

    def list_transforms(self) -> list[Transform]:
        """A reflection of the triangles is a turn of the prisms if it also turns them upside down."""
        return [
            Transform(
                (*((*row, 0) for row in flat.matrix), (0, 0, hand if k < 6 else -hand)),
                flat.tiles,
                tuple((*offset, 0) for offset in flat.offsets),
            )
            for hand in (1, -1)
            for k, flat in enumerate(Triangle().transforms)
        ]
