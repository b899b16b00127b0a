"""The grids. Each is a subclass of `Grid` in a file of its own, and is listed here once."""

from gpusolve.geometry.grids.base import Grid
from gpusolve.geometry.grids.cube import Cube
from gpusolve.geometry.grids.hexagon import Hexagon
from gpusolve.geometry.grids.octagon import Octagon
from gpusolve.geometry.grids.prism import Prism
from gpusolve.geometry.grids.rhombic import Rhombic
from gpusolve.geometry.grids.sphere import Sphere
from gpusolve.geometry.grids.square import Square
from gpusolve.geometry.grids.sticks import HexagonSticks, SquareSticks, Sticks, TriangleSticks
from gpusolve.geometry.grids.tan import Tan
from gpusolve.geometry.grids.tetra_octa import TetraOcta
from gpusolve.geometry.grids.transforms import Transform
from gpusolve.geometry.grids.triangle import Triangle

__all__ = ["GRIDS", "Grid", "Sticks", "Transform"]

GRIDS: dict[str, Grid] = {
    grid.name: grid()
    for grid in (
        *(Square, Cube, Hexagon, Triangle, Tan, Octagon, Sphere, Prism, Rhombic, TetraOcta),
        *(SquareSticks, TriangleSticks, HexagonSticks),
    )
}
