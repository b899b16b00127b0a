"""BurrTools keeps the shapes of every grid in boxes of voxels. This relates those voxels to our cells."""

import math
from functools import cached_property
from itertools import product

from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.grids.tetrahedra import CutCubes
from gpusolve.model import Cell

Voxel = tuple[int, int, int]


class Voxels:
    """Cubes, where a voxel is a cell. The other grids differ from them."""

    name = "cube"  # of our grid
    flat: str | None = "square"  # the grid that one layer is
    period = (1, 1, 1)  # a shift by any multiple of these leaves each voxel the same kind of cell

    def cell(self, x: int, y: int, z: int) -> Cell | None:
        """None for a voxel that the grid does not use."""
        return x, y, z

    def voxel(self, cell: Cell) -> Voxel:
        x, y, z = cell
        return x, y, z

    def no_cell(self, voxel: Voxel) -> str:
        return f"the {self.name} grid has no cell at {voxel}"


class Prisms(Voxels):
    """x runs along a row of triangles, which point up where x + y is even."""

    name = "prism"
    flat = "triangle"
    period = (2, 2, 1)

    def cell(self, x: int, y: int, z: int) -> Cell | None:
        return 1 - (x + y) % 2, (x + y + 1) // 2, y, z

    def voxel(self, cell: Cell) -> Voxel:
        tile, x, y, z = cell
        return 2 * x - y + tile - 1, y, z


class Spheres(Voxels):
    name = "sphere"
    flat = None
    period = (2, 2, 2)

    def cell(self, x: int, y: int, z: int) -> Cell | None:
        return None if (x + y + z) % 2 else (x, y, z)

    def no_cell(self, voxel: Voxel) -> str:
        return f"no sphere can lie at {voxel}, whose sum is odd"


class Tetrahedra(Voxels):
    """Each cube is a block of voxels, and a tetrahedron is the voxel that holds its centre."""

    flat = None

    def __init__(self, name: str, cubes: int) -> None:
        """The pattern of tetrahedra repeats after so many cubes along each axis."""
        grid = GRIDS[name]
        assert isinstance(grid, CutCubes)
        self.name, self.grid, self.cubes = name, grid, cubes
        self.period = (grid.block * cubes,) * 3

    @cached_property
    def _pattern(self) -> dict[Voxel, Cell]:
        """The cells of one period."""
        points = product(range(-self.cubes, self.cubes), repeat=3)
        cells = [(tile, *point) for point in points for tile in range(self.grid.tiles)]
        return {
            v: c for c, v in zip(cells, map(self.voxel, cells)) if min(v) >= 0 and max(v) < self.period[0]
        }

    def cell(self, x: int, y: int, z: int) -> Cell | None:
        side = self.period[0]
        cell = self._pattern.get((x % side, y % side, z % side))
        by = self.grid.coordinates([value // side * self.cubes for value in (x, y, z)])
        return cell and self.grid.shift(cell, list(map(round, by)))

    def voxel(self, cell: Cell) -> Voxel:
        x, y, z = (math.floor(self.grid.block * value) for value in self.grid.centre(cell))
        return x, y, z


# In the order of BurrTools' numbers for them.
GRID_TYPES = (Voxels(), Prisms(), Spheres(), Tetrahedra("rhombic", 1), Tetrahedra("tetra-octa", 2))
