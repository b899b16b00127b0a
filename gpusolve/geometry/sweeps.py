"""Orders of a board's cells in which a sweep might do well. The planner picks among them."""

from itertools import permutations, product

import numpy as np

from gpusolve.geometry.grids import Grid
from gpusolve.model import Array


def sweeps(grid: Grid, rows: Array) -> Array:
    """int32[n, cells]: different lists of all the cells. The first goes along the board's short side."""
    points = rows[:, 1:]
    widths = [len(set(column)) for column in points.T.tolist()]
    varying = sorted((axis for axis, width in enumerate(widths) if width > 1), key=lambda a: -widths[a])
    axes = list(np.eye(len(widths), dtype=np.int64)[varying or [0]])
    # A sweep sorts by some linear forms of the coordinates, the slowest first.
    bases = list(permutations(axes))
    if len(axes) == 2:
        a, b = axes
        slopes = [a - b, a + b, *([2 * a - b, a - 2 * b] if grid.skewed else [])]
        bases += [(slope, a) for slope in slopes]
    signs = np.array(list(product((1, -1), repeat=len(axes))))
    forms = (np.array(bases)[:, None] * signs[None, :, :, None]).reshape(-1, len(axes), len(widths))
    keys = list((forms @ points.T).transpose(1, 0, 2))
    if grid.tiles > 1:  # the tiles of one point go by their centres, and may lie in different strips
        within = (forms @ _centres(grid, len(widths)).T).round(6).transpose(1, 0, 2)[..., rows[:, 0]]
        keys = [key + np.floor(part).astype(np.int64) for key, part in zip(keys, within)] + list(within[::-1])
    orders = np.lexsort(keys[::-1]).astype(np.int32)
    return np.array(list({order.tobytes(): order for order in orders}.values()))


def _centres(grid: Grid, dimensions: int) -> Array:
    """The centre of each tile at the origin, along the grid's own axes."""
    centres = np.zeros((grid.tiles, dimensions))
    centres[:, :2] = [np.mean(outline, axis=0) for outline in grid.outlines]
    if grid.skewed:
        centres[:, 1] /= np.sqrt(3) / 2
        centres[:, 0] += centres[:, 1] / 2
    return centres
