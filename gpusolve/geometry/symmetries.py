"""The turns and reflections that map a board to itself."""

import numpy as np

from gpusolve.geometry.grids import Grid
from gpusolve.geometry.orientations import ascending, turned
from gpusolve.model import Array


def symmetries(grid: Grid, rows: Array, traits: Array) -> Array:
    """int32[n, cells]: the image of each cell, under each different symmetry, the identity first.

    A cell must land on one with the same number in `traits`.
    """
    if not len(rows):
        return np.zeros((1, 0), np.int32)
    moved = turned(grid, rows, "mirror")
    sums = moved.sum(axis=1)  # a quick test that spares most of the sorting; wrapping does it no harm
    moved = moved[(sums == sums[0]).all(axis=1)]
    orders = ascending(moved)
    home = moved[0, orders[0]]
    found: dict[bytes, Array] = {}
    for image, order in zip(moved, orders):
        permutation = np.empty(len(rows), np.int32)
        permutation[order] = orders[0]
        if (image[order] == home).all() and (traits[permutation] == traits).all():
            found.setdefault(permutation.tobytes(), permutation)
    if grid.even:
        _close(found)
    return np.array(list(found.values()))


def _close(found: dict[bytes, Array]) -> None:
    """Add all products. The partial turns of spheres are no group, so those that keep a board need not be."""
    generators = list(found.values())
    queue = list(generators)
    while queue:
        last = queue.pop()
        for product in (generator[last] for generator in generators):
            if found.setdefault(product.tobytes(), product) is product:
                queue.append(product)
