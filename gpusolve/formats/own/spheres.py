"""Spheres drawn as people see them: each layer a square lattice, lying in the hollows of the one below.

The sphere grid has that lattice standing on a corner, so that its cells have whole coordinates.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from gpusolve.model import Cell, InputError

Spot = tuple[int, int, int]  # column, row, layer
Frame = tuple[int, int, int, int]  # of a layer: its first column and row, and its width and height


def stacked(spots: Iterable[Spot]) -> list[Cell]:
    """The cells of spheres whose layers each start half a step right of and below the one before."""
    return _cells([(2 * column + layer, 2 * row + layer, layer) for column, row, layer in spots])


def centred(spots: Collection[Spot], frames: Sequence[Frame], where: str) -> list[Cell]:
    """The cells of layers that are centred on each other: by their frames, or else by their spheres."""
    for boxes in (frames, bounding_frames(spots, len(frames))):
        if all((a[2] - b[2]) % 2 and (a[3] - b[3]) % 2 for a, b in pairwise(boxes)):
            corners = [
                (2 * x + width - boxes[0][2], 2 * y + height - boxes[0][3]) for x, y, width, height in boxes
            ]
            return _cells([(2 * c - corners[z][0], 2 * r - corners[z][1], z) for c, r, z in spots])
    raise InputError(
        f"{where}: it is unclear in which hollows the layers lie; they are centred on each other, so draw "
        "each one column and one row smaller or larger than the one before, with '.' for no sphere"
    )


def bounding_frames(spots: Iterable[Spot], layers: int) -> list[Frame]:
    by_layer: list[list[Spot]] = [[] for _ in range(layers)]
    for spot in spots:
        by_layer[spot[2]].append(spot)
    axes = (tuple(zip(*layer or [(0, 0, 0)])) for layer in by_layer)
    return [(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1) for xs, ys, _ in axes]


def _cells(halves: list[Spot]) -> list[Cell]:
    """From positions in half steps along the rows and columns."""
    cells = [((x + y) // 2, (y - x) // 2, z) for x, y, z in halves]
    left, top, _ = map(min, zip(*cells))
    left -= (left + top) % 2
    return [(x - left, y - top, z) for x, y, z in cells]


def square_spots(cells: Collection[Cell]) -> dict[Spot, Cell]:
    """Where each sphere is in a picture whose layers are squares that start at their own top left corner."""
    lowest = min(cell[2] for cell in cells)
    spots = [((x - y - z) // 2, (x + y - z) // 2, z - lowest) for x, y, z in cells]
    corners: dict[int, tuple[int, int]] = {}
    for column, row, layer in spots:
        left, top = corners.get(layer, (column, row))
        corners[layer] = min(left, column), min(top, row)
    return {(c - corners[z][0], r - corners[z][1], z): cell for (c, r, z), cell in zip(spots, cells)}


def side_by_side(spots: Collection[Spot]) -> bool:
    """Whether most spheres are drawn right next to another, as none are in the grid's own coordinates."""
    steps = ((1, 0), (-1, 0), (0, 1), (0, -1))
    return 2 * sum(any((c + dc, r + dr, z) in spots for dc, dr in steps) for c, r, z in spots) > len(spots)
