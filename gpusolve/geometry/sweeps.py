"""Orders of a board's cells in which a sweep might do well. The planner picks among them."""

from itertools import permutations, product

import numpy as np

from gpusolve.geometry.grids import Grid
from gpusolve.geometry.wrapping import Surface
from gpusolve.model import Array
from gpusolve.model.allowance import tick


def sweeps(surface: Surface, rows: Array) -> Array:
    """int32[n, cells]: different lists of all the cells. The first goes along the board's short side."""
    orders = _folded_sweeps(surface, rows) if surface.wraps else []
    orders += _straight_sweeps(surface.grid, rows)
    return np.array(list({order.tobytes(): order for order in orders}.values()))


def _straight_sweeps(grid: Grid, rows: Array) -> list[Array]:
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


def _folded_sweeps(surface: Surface, rows: Array) -> list[Array]:
    """Sweeps that go round both ways at once, so that cells which touch stay close in the order.

    Going round leaves two fronts open, so an axis that wraps counts as half as long.
    """
    wrapped = np.array([*surface.periods, 0][: rows.shape[1] - 1])
    points = rows[:, 1:] - rows[:, 1:].min(axis=0, initial=np.iinfo(np.int64).max)
    folded = np.where(wrapped > 0, np.minimum(2 * points, 2 * (wrapped - points) - 1), points)
    fronts = [
        (1 + (period > 0)) / (len(set(column)) or 1) for period, column in zip(wrapped, points.T.tolist())
    ]
    return [
        np.lexsort((rows[:, 0], *(points[:, axis] for axis in others[::-1]), folded[:, slowest])).astype(
            np.int32
        )
        for slowest, *others in permutations(np.argsort(fronts, kind="stable"))
    ]
