"""The colourings of a board that are worth trying in a proof, from the coordinates of its cells."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gpusolve.model import Array

LONGEST_PERIOD = 8


class Colouring(NamedTuple):
    pattern: str  # such as "tiles", "chessboard", "stripes", "dots" or "diagonals"
    name: str  # completes "by ..." in a proof
    shades: Array  # int8[cells]: 1 for dark, -1 for light, 0 for neither


def colourings(points: Array, sizes: set[int]) -> Iterator[Colouring]:
    """For `Problem.points` and pieces of these sizes. The familiar ones are first."""
    tile, coordinates = points[:, 0], points[:, 1:]
    axes, total = dict(zip("xyz", coordinates.T)), coordinates.sum(axis=1)

    def halves(pattern: str, where: str, dark: Array) -> Colouring:
        name = f"colouring {'in stripes, ' if pattern == 'stripes' else ''}dark where {where}"
        return Colouring(pattern, name, np.where(dark, 1, -1).astype(np.int8))

    if tile.any():
        yield halves("tiles", f"t{' + z' if 'z' in axes else ''} is even", (tile + axes.get("z", 0)) % 2 == 0)
    yield halves("chessboard", f"{' + '.join(axes)} is even", total % 2 == 0)
    for name, axis in axes.items():
        yield halves("stripes", f"{name} is even", axis % 2 == 0)
    for parity, word in enumerate(("even", "odd")):
        yield halves("dots", f"{' and '.join(axes)} are {word}", (coordinates % 2 == parity).all(axis=1))
    diagonals = {" + ".join(axes): total, " + ".join(axes).replace("+ y", "- y"): total - 2 * axes["y"]}
    for period in sorted(size for size in sizes | {3, 4} if 2 < size <= LONGEST_PERIOD):
        for name, values in diagonals.items():
            for dark, light in combinations(range(period), 2):
                rule = f"dark where ({name}) mod {period} is {dark} and light where it is {light}"
                shades = (values % period == dark).astype(np.int8) - (values % period == light)
                yield Colouring("diagonals", f"colouring {rule}", shades)
