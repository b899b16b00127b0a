"""A random cut of a solid that nearly always comes apart: each piece is lifted straight off the rest."""

from collections.abc import Iterable
from random import Random

from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.position import parts
from gpusolve.model import Cell
from gpusolve.model.allowance import tick
from gpusolve.motion.axes import as_rows, axes_of

TRIES = 12  # for each piece, before its size is halved


def peel(grid: str, cells: Iterable[Cell], count: int, random: Random) -> list[list[Cell]] | None:
    """Connected pieces, of equal size where the solid allows. None if this attempt found no way."""
    rest, pieces = sorted(cells), []
    for left in range(count, 1, -1):
        share = len(rest) // left
        for attempt in range(TRIES * (share.bit_length() + 1)):
            tick()
            lifted = _lift(grid, rest, size := max(1, share >> attempt // TRIES), random)
            # Scraps that the piece cuts off go with it.
            others = max(parts(grid, sorted(set(rest).difference(lifted))), key=len, default=[])
            if size * 3 // 4 <= len(rest) - len(others) <= share * 5 // 4:
                break
        else:
            return None
        pieces.append(sorted(set(rest).difference(others)))
        rest = sorted(others)
    return [*pieces, rest]


def _lift(grid: str, cells: list[Cell], size: int, random: Random) -> list[Cell]:
    """Up to so many connected cells that, in one direction, have none of the others in their way."""
    views = axes_of(grid).views
    seen = (as_rows(cells) @ views[random.randrange(len(views))].T * random.choice((1, -1))).tolist()
    lines: dict[tuple[int, int], list[Cell]] = {}
    for (u, v, _), cell in sorted(zip(seen, cells)):
        lines.setdefault((u, v), []).append(cell)
    line_of = {cell: line for line in lines.values() for cell in line}
    piece: list[Cell] = []
    edge = [random.choice(list(lines.values()))[-1]]
    while edge and len(piece) < size:
        cell = edge.pop(random.randrange(len(edge)))
        if line_of.get(cell, [])[-1:] == [cell]:
            piece.append(line_of[cell].pop())
            edge += GRIDS[grid].neighbours(cell)
    return piece
