"""Every polyform of a family and an order: the connected shapes made of that many units.

A unit is one cell, except on the tan grid, where it is half a square: two neighbouring quarters. Shapes
with the same cells are one, however they were put together. The order of the list is part of the file
format, since a puzzle file can name a generated piece by its number.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from gpusolve.geometry.grids import GRIDS, Grid, Sticks
from gpusolve.geometry.orientations import orientations
from gpusolve.model import Array, Cell, Mobility, Piece, Shape
from gpusolve.model.allowance import tick

Cells = tuple[Cell, ...]
_RADIX = 32  # more than any coordinate of a normalised shape


@cache
def family(grid_name: str, order: int, mobility: Mobility) -> tuple[Cells, ...]:
    """One image of each polyform, with shapes that `mobility` makes equal listed once."""
    grid = GRIDS[grid_name]
    if order == 1:
        grown = list(grid.units((0,) * len(grid.axes)))
    else:
        smaller = family(grid_name, order - 1, mobility)
        grown = [cells + unit for cells in smaller for unit in _units_beside(grid, cells)]
    tick()
    return tuple(sorted(set(_least_images(grid, grown, mobility))))


def _units_beside(grid: Grid, cells: Cells) -> Iterator[Cells]:
    taken = set(cells)
    for near in {near for cell in cells for near in grid.neighbours(cell)} - taken:
        yield from filter(taken.isdisjoint, grid.units(near))


def _least_images(grid: Grid, shapes: Sequence[Cells], mobility: Mobility) -> list[Cells]:
    """For each of some shapes of one size, the first of its normalised images when they are sorted."""
    cells = np.array(shapes, np.int64)
    tiles = cells[..., 0] if grid.first_axis else np.zeros(cells.shape[:2], np.int64)
    points = cells[..., grid.first_axis :]
    sizes = (_RADIX,) * len(grid.axes)
    images: list[Array] = []
    for transform in grid.allowed(mobility):
        moved = points @ np.array(transform.matrix).T + np.array(transform.offsets)[tiles]
        columns = list((moved - moved.min(axis=1, keepdims=True)).transpose(2, 0, 1))
        columns = [np.array(transform.tiles)[tiles]] * grid.first_axis + columns
        images.append(np.sort(np.ravel_multi_index(columns, sizes), axis=1))
    codes = np.array(images)  # [transforms, shapes, cells]
    least = codes[np.lexsort(codes.transpose(2, 1, 0)[::-1])[:, 0], np.arange(len(shapes))]
    return [tuple(map(tuple, shape)) for shape in np.stack(np.unravel_index(least, sizes), axis=2).tolist()]


def mirror_image(grid: Grid, cells: Cells) -> Cells | None:
    """A flat shape turned over, or None if turning it in the plane gives the same."""
    turns, both = (orientations(grid, Piece("", (Shape(cells),), mobility=m)) for m in ("rotate", "mirror"))
    return min((image.cells for image in both[len(turns) :]), default=None)


def has_hole(grid: Grid, cells: Cells) -> bool:
    """Whether the shape cuts some empty cells off from the outside. Touching at a corner is enough."""
    if isinstance(grid, Sticks):  # only with a loop has a connected shape as many sticks as points
        return len(cells) >= len({end for cell in cells for end in grid.ends(cell)})
    taken = set(cells)
    unreached = {near for cell in cells for near in grid.neighbours(cell)} - taken
    # The outside of a connected shape can be walked round within one step of its bounding box.
    axes = list(zip(*cells))[grid.first_axis :]
    spans = [range(min(axis) - 1, max(axis) + 2) for axis in axes]
    reached = [unreached.pop()]
    taken.update(reached)
    for cell in reached:
        for near in grid.neighbours(cell):
            if near not in taken and all(map(range.__contains__, spans, near[grid.first_axis :])):
                taken.add(near)
                reached.append(near)
    return not unreached <= taken
