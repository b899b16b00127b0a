"""The rhombic grid, on which rhombic dodecahedra and diagonally cut cubes are built.

Each cube is cut into 24 tetrahedra, each spanned by the cube's centre, the centre of a face and an edge of
that face. Tile t lies on face t // 4, in the order low x, high x, low y, high y, low z, high z. Its edge is
number t % 4 of that same order, once the face and its opposite are left out.
"""

from itertools import product

from gpusolve.geometry.grids.base import Corner
from gpusolve.geometry.grids.tetrahedra import CutCubes


class Rhombic(CutCubes):
    name = "rhombic"
    heights = (0.25, 0.75)
    block = 5
    magnification = 2.6

    def tetrahedra(self) -> list[list[Corner]]:
        def corner(fixed: dict[int, int]) -> Corner:
            return fixed.get(0, 0.5), fixed.get(1, 0.5), fixed.get(2, 0.5)

        sides = list(product(range(3), (0, 1)))
        return [
            [corner({}), corner({a: face}), *(corner({a: face, b: edge, 3 - a - b: end}) for end in (0, 1))]
            for a, face in sides
            for b, edge in sides
            if b != a
        ]
