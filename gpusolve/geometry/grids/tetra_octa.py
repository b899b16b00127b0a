"""The grid of regular tetrahedra and octahedra, with each octahedron cut into eighths.

Each cube holds a regular tetrahedron, whose vertices are the cube's corners of even sum, and an eighth of an
octahedron at each corner of odd sum. Neighbouring cubes are mirror images, so a lattice point owns two:
tiles 0 to 4 are in the cube at (2x + y + z, y, z), and tiles 5 to 9 in the next one along x. In each, the
regular tetrahedron is first, and the corners follow in the order of their (x, y, z).
"""

from collections.abc import Sequence
from itertools import product

from gpusolve.geometry.grids.base import Chessboard, Corner
from gpusolve.geometry.grids.tetrahedra import CutCubes


class TetraOcta(CutCubes):
    name = "tetra-octa"
    basis = ((2, 0, 0), (1, 1, 0), (1, 0, 1))
    heights = (0.5,)
    block = 3
    chessboard = Chessboard(
        "colouring the tetrahedra dark and the octahedra light", (0, 1, 1, 1, 1) * 2, (0, 0, 0)
    )
    magnification = 1.9

    def coordinates(self, place: Sequence[float]) -> Corner:
        x, y, z = place
        return (x - y - z) / 2, y, z

    def tetrahedra(self) -> list[list[Corner]]:
        found = []
        for left in (0, 1):
            corners: list[Corner] = list(product((left, left + 1), (0, 1), (0, 1)))
            even = [corner for corner in corners if not sum(corner) % 2]
            found.append(even)
            for apex in (corner for corner in corners if sum(corner) % 2):
                found.append([apex, *(c for c in even if sum(p != q for p, q in zip(c, apex)) == 1)])
        return found
