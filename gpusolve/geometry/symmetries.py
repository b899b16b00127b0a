"""The turns and reflections that map a board to itself, and on a cylinder or a torus the shifts too.

Each function gives int32[n, cells]: the image of each cell under each different symmetry, the identity
first. They form a group. A cell must land on one with the same number in `traits`.
"""

import numpy as np

from gpusolve.geometry.grids import Grid
from gpusolve.geometry.orientations import ascending, turned
from gpusolve.geometry.placements import BLOCK, WrappedIndex
from gpusolve.geometry.wrapping import Surface
from gpusolve.model import Array, Mobility, limits
from gpusolve.model.allowance import reserve, tick


def symmetries(grid: Grid, rows: Array, traits: Array, mobility: Mobility = "mirror") -> Array:
    """Those of a board that does not wrap. With the mobility "rotate", reflections are left out."""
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


def wrapped_symmetries(
    surface: Surface, rows: Array, traits: Array, mobility: Mobility, most: int | None
) -> Array:
    """Those of a cylinder or a torus. If there may be more than `most`, only those that fix one cell."""
    index = WrappedIndex(surface, rows)
    kept = [surface.keeps(transform) for transform in surface.grid.allowed(mobility)]
    moved = turned(surface.grid, rows, mobility)[kept]
    moved[..., 1:] += rows[:, 1:].min(axis=0)
    # A symmetry is settled by its turn and by where one cell goes, so follow a cell of the rarest trait.
    _, firsts, sizes = np.unique(traits, return_index=True, return_counts=True)
    cell = firsts[sizes.argmin()]
    fixed = np.array(index.periods) == 0
    gaps = rows[traits == traits[cell]][None] - moved[:, cell, None]
    turns, targets = np.nonzero(~gaps[..., fixed].any(axis=2))
    if most is not None and len(turns) > most:
        turns, targets = turns[targets == 0], targets[targets == 0]
    limits.check("symmetry cells", len(turns) * len(rows), "the board's symmetries times its cells")
    reserve(16 * len(turns) * len(rows), "listing the board's symmetries")
    found: dict[bytes, Array] = {}
    for turn, target in zip(turns, targets):
        tick()
        permutation = index.locate(moved[turn] + gaps[turn, target])
        if permutation.min() >= 0 and (traits[permutation] == traits).all():
            found.setdefault(permutation.tobytes(), permutation)
    return np.array(list(found.values()))
