"""A solid as the arrays with which a backend designs pieces for it."""

from collections.abc import Collection, Sequence

import numpy as np

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Array, Cell
from gpusolve.model.allowance import reserve
from gpusolve.motion.axes import as_rows, axes_of
from gpusolve.motion.tensors import Target

MARGIN = 2  # steps for which two pieces may stay joined although their copies of the solid are clear
# The temperature, in levels. Cold keeps an easy design from melting back to level 1, and a hard one needs
# more heat to leave its dead end: at a fixed 0.2, chains on 5x5x5 stopped climbing within a second.
# The best warming for each level fell with the size, from 0.035 on 4x4x4 to 0.01 on 6x6x6.
COLDEST, WARMING = 0.1, 2.3  # the second is divided by the number of cells
# Large pieces that change freely grow so many teeth that no one change can free them, so their faces are kept
# smooth. Of 1, 0.75 and 0.55, the best chance of accepting a further face was 1 at 18 cells to a piece, 0.75
# at 43, and 0.55 at 85 and 250.
SMOOTHED_FROM, SMOOTHING, SMOOTHEST = 32, 0.5, 0.5


def make_target(
    grid_name: str,
    cells: Sequence[Cell],
    may_be_hole: Collection[Cell],
    pieces: int,
    holes: int,
    goal: int,
    box: Sequence[Cell] = (),
) -> Target:
    """The cells of a `box` come last, and are one more piece. With no neighbours, they never change."""
    grid, rows = GRIDS[grid_name], as_rows([*cells, *box])
    # The centres of prisms lie at thirds of a step: tile 0 at (1, 2), and tile 1 at (2, 1).
    scale = np.array([3, 3, 1] if grid.tiles > 1 else [1, 1, 1])

    def centres(rows: Array) -> Array:
        return rows[..., 1:] * scale + rows[..., :1] * (1, -1, 0)

    inside = np.ptp(centres(rows), axis=0) + MARGIN * scale
    sides = 2 * (inside + scale) + 1
    reserve(int(sides.prod()), "designing pieces")
    border = np.pad(np.zeros(2 * inside + 1, np.uint8), np.column_stack([scale, scale]), constant_values=1)
    strides = np.array([sides[1] * sides[2], sides[2], 1])
    home, slides = grid.join(0, (0, 0, 0)), []
    for step in axes_of(grid_name).steps:
        passed = set(grid.neighbours(home)) & set(grid.neighbours(grid.shift(home, step.tolist())))
        slides.append([step * scale @ strides, centres(np.array(min(passed))) @ strides if passed else 0])
    index = {cell: at for at, cell in enumerate(cells)}
    neighbours = np.full((len(rows), 6), len(rows), np.int32)
    for at, cell in enumerate(cells):
        near = [index.get(each, len(rows)) for each in grid.neighbours(cell)]
        neighbours[at, : len(near)] = near
    chances = np.exp(-1 / (COLDEST + WARMING / len(cells) * np.arange(goal + 1)))
    rough = min(1, max(SMOOTHEST, (SMOOTHED_FROM * pieces / len(cells)) ** SMOOTHING))
    return Target(
        pieces=pieces + 1 if box else pieces,
        least=max(1, (len(cells) - holes) // (2 * pieces)),
        spot=(centres(rows) @ strides).astype(np.int32),
        neighbours=neighbours,
        may_be_hole=np.array([cell in may_be_hole for cell in (*cells, *box)], np.uint8),
        border=border.ravel(),
        slides=np.array(slides, np.int32),
        rough=int(rough * 2**16) << 16,
        downhill=(chances * 2**16).astype(np.uint32) << 16,  # rounded, so that every machine has the same
    )
