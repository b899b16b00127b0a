"""The turns and reflections that map a board to itself."""

import numpy as np

from gpusolve.geometry.grids import Grid
from gpusolve.geometry.orientations import ascending, turned
from gpusolve.geometry.placements import BLOCK
from gpusolve.model import Array, Mobility
from gpusolve.model.allowance import tick


def symmetries(grid: Grid, rows: Array, traits: Array, mobility: Mobility = "mirror") -> Array:
    """int32[n, cells]: the image of each cell under each different symmetry, the identity first.

    They form a group. A cell must land on one with the same number in `traits`. With the mobility "rotate",
    reflections are left out.
    """
    if not len(rows):
        return np.zeros((1, 0), np.int32)
    home = turned(grid, rows, "translate")
    home_order = ascending(home)[0]
    found: dict[bytes, Array] = {}
    step = max(BLOCK // rows.size, 1)
    for first in range(0, len(grid.allowed(mobility)), step):
        moved = turned(grid, rows, mobility, slice(first, first + step))
        # Equal sums are a quick test that spares most of the sorting. Overflow does it no harm.
        moved = moved[(moved.sum(axis=1) == home.sum(axis=1)).all(axis=1)]
        for image, order in zip(moved, ascending(moved)):
            permutation = np.empty(len(rows), np.int32)
            permutation[order] = home_order
            if (image[order] == home[0, home_order]).all() and (traits[permutation] == traits).all():
                found.setdefault(permutation.tobytes(), permutation)
    if grid.even:
        _close(found)
    return np.array(list(found.values()))


def _close(found: dict[bytes, Array]) -> None:
    """Add all products. The partial turns of spheres are no group, so those that keep a board need not be."""
    generators = list(found.values())
    queue = list(generators)
    while queue:
        tick()
        last = queue.pop()
        for product in (generator[last] for generator in generators):
            if found.setdefault(product.tobytes(), product) is product:
                queue.append(product)
