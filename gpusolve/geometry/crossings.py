"""Whether pieces made of sticks cross: at a point that both pass through, their sticks alternate."""

from collections.abc import Hashable, Mapping
from itertools import combinations
from typing import TypeVar

from gpusolve.geometry.grids import Grid, Sticks
from gpusolve.model import Cell

Owner = TypeVar("Owner", bound=Hashable)


def crossed(grid: Grid, owners: Mapping[Cell, Owner], cell: Cell, owner: Owner) -> Owner | None:
    """A piece that `owner` would cross at an end of this cell, if it had the cell. Tiles cross none."""
    if not isinstance(grid, Sticks):
        return None
    for end in grid.ends(cell):
        ring = [owner if near == cell else owners.get(near) for near in grid.meeting(end)]
        for a, b, c, d in combinations([each for each in ring if each is not None], 4):
            if a == c != b == d and owner in (a, b):
                return b if a == owner else a
    return None
