"""The grids. Each is a subclass of `Grid` in a file of its own, and is listed here under its name."""

from gpusolve.geometry.grids.base import Grid
from gpusolve.geometry.grids.sticks import Sticks
from gpusolve.geometry.grids.transforms import Transform
from gpusolve.model.registry import Registry

__all__ = ["GRIDS", "Grid", "Sticks", "Transform"]

_PLACES = {
    "square": "square.Square",
    "cube": "cube.Cube",
    "hexagon": "hexagon.Hexagon",
    "triangle": "triangle.Triangle",
    "tan": "tan.Tan",
    "octagon": "octagon.Octagon",
    "sphere": "sphere.Sphere",
    "prism": "prism.Prism",
    "rhombic": "rhombic.Rhombic",
    "tetra-octa": "tetra_octa.TetraOcta",
    "square-sticks": "sticks.SquareSticks",
    "triangle-sticks": "sticks.TriangleSticks",
    "hexagon-sticks": "sticks.HexagonSticks",
}
GRIDS: Registry[Grid] = Registry(__name__, _PLACES, instances=True)
