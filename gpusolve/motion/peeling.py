"""Sliding pieces straight out of an assembly, one at a time. It needs no search, so it suits large sets.

A set of pieces is a bitmask of their indices.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from gpusolve.model import Placed, Solution
from gpusolve.model.allowance import tick
from gpusolve.motion.axes import as_rows, axes_of

MOST_PEELED = 8_192  # pieces; the tables grow with the square of their number


def peel(grid: str, pieces: Sequence[Placed], fixed: Sequence[Placed] = ()) -> tuple[Solution, Solution]:
    """The pieces that cannot be slid out while the `fixed` ones stay; and the others, in an order to go in.

    That order is as near to the given one as it can be. No other order would free more pieces, since taking
    one out never blocks another.
    """
    if len({cell[-1] for placed in (*fixed, *pieces) for cell in placed.cells}) <= 1:
        return (), tuple(pieces)  # from a single layer, each lifts out
    if len(pieces) + len(fixed) > MOST_PEELED:
        return tuple(pieces), ()
    obstacles = list(_obstacles(grid, [*pieces, *fixed]))
    present, waiting, gone = (1 << len(pieces) + len(fixed)) - 1, dict(enumerate(pieces)), list[Placed]()
    while True:
        tick()
        free = (piece for piece in reversed(waiting) if any(not met[piece] & present for met in obstacles))
        if (piece := next(free, None)) is None:
            return tuple(waiting.values()), tuple(reversed(gone))
        gone.append(waiting.pop(piece))
        present ^= 1 << piece


def _obstacles(grid: str, pieces: Sequence[Placed]) -> Iterator[list[int]]:
    """For each direction, the set that each piece would meet if it slid that way for ever."""
    rows = as_rows([cell for placed in pieces for cell in placed.cells])
    owners = np.repeat(np.arange(len(pieces)), [len(placed.cells) for placed in pieces])
    for view in axes_of(grid).views:
        tick()
        u, v, position = view @ rows.T
        order = np.lexsort((position, v, u))
        cells = list(zip(u[order].tolist(), v[order].tolist(), owners[order].tolist()))
        yield _earlier_on_lines(cells, len(pieces))
        yield _earlier_on_lines(reversed(cells), len(pieces))


def _earlier_on_lines(cells: Iterable[tuple[int, int, int]], count: int) -> list[int]:
    """For each piece, the others that come before it on some line. A cell is a line (u, v) and a piece."""
    earlier, line, seen = [0] * count, None, 0
    for u, v, piece in cells:
        if (u, v) != line:
            line, seen = (u, v), 0
        earlier[piece] |= seen
        seen |= 1 << piece
    return [others & ~(1 << piece) for piece, others in enumerate(earlier)]
