"""Orders of a board's cells in which a sweep might do well. The planner picks among them.

Cylinders and tori get the same orders as other boards. Going round both ways at once, or along a spiral, was
no quicker. Going outward from one cell of a torus halved the time for dominoes, but was slower for trominoes.
"""

from itertools import permutations, product

import numpy as np

from gpusolve.geometry.grids import Grid
from gpusolve.model import Array
from gpusolve.model.allowance import tick


def sweeps(grid: Grid, rows: Array) -> Array:
    """int32[n, cells]: different lists of all the cells. The first goes along the board's short side."""
    return np.array(list({order.tobytes(): order for order in _orders(grid, rows)}.values()))


def _orders(grid: Grid, rows: Array) -> list[Array]:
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
    if not grid.pictured:  # tetrahedra are many, so judging an order is dear: only the slowest axis reverses
        signs = signs[(signs[:, 1:] == 1).all(axis=1)]
        bases = list({base[0].tobytes(): base for base in reversed(bases)}.values())[::-1]
    forms = (np.array(bases)[:, None] * signs[None, :, :, None]).reshape(-1, len(axes), len(widths))
    if grid.tiles == 1 and points.size < 4096:  # one call for all is quicker on a small board
        return list(np.lexsort((forms @ points.T).transpose(1, 0, 2)[::-1]).astype(np.int32))
    orders = []
    for form, centres in zip(forms, (forms @ _centres(grid, len(widths)).T).round(6)):
        tick()
        keys = list(form @ points.T)
        if grid.tiles > 1:  # the tiles of one point go by their centres, and may lie in different strips
            within = centres[:, rows[:, 0]]
            keys = [key + np.floor(part).astype(np.int64) for key, part in zip(keys, within)] + list(
                within[::-1]
            )
        orders.append(np.lexsort(keys[::-1]).astype(np.int32))
    return orders


def _centres(grid: Grid, dimensions: int) -> Array:
    """The centre of each tile at the origin, along the grid's own axes."""
    if grid.tiles == 1:
        return np.zeros((1, dimensions))
    centres = np.linalg.solve(np.transpose(grid.basis), np.transpose(grid.centres)).T[:, :dimensions]
    if dimensions == 3 and grid.pictured:  # its tiles are all as high as the layer, so z cannot order them
        centres[:, 2] = 0
    return centres
