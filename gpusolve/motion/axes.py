"""The grids on which pieces can be taken apart, and the lines along which their cells slide."""

from collections.abc import Sequence

import numpy as np

from gpusolve.model import Array, Cell, Cover, InputError, LimitError, Puzzle
from gpusolve.motion.tensors import FARTHEST, Axes
from gpusolve.rules import Opening, Wrapping
from gpusolve.rules.opening import lifted

# For each step: u, v and p as factors of (tile, x, y, z). Prisms' two tiles alternate along a level line.
_VIEWS = {
    "cube": {
        (1, 0, 0): ((0, 0, 1, 0), (0, 0, 0, 1), (0, 1, 0, 0)),
        (0, 1, 0): ((0, 1, 0, 0), (0, 0, 0, 1), (0, 0, 1, 0)),
        (0, 0, 1): ((0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)),
    },
    "prism": {
        (1, 0, 0): ((0, 0, 1, 0), (0, 0, 0, 1), (1, 2, 0, 0)),
        (0, 1, 0): ((0, 1, 0, 0), (0, 0, 0, 1), (-1, 0, 2, 0)),
        (1, 1, 0): ((1, 1, -1, 0), (0, 0, 0, 1), (0, 1, 1, 0)),
        (0, 0, 1): ((1, 2, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)),
    },
}


_VIEWS["square"] = _VIEWS["cube"]  # in a tray, whose floor and lid keep the pieces flat


def can_take_apart(puzzle: Puzzle | Cover) -> bool:
    if isinstance(puzzle, Cover) or puzzle.grid not in _VIEWS or Wrapping.applies(puzzle):
        return False
    return puzzle.grid != "square" or Opening.applies(puzzle)


def can_turn(puzzle: Puzzle | Cover) -> bool:
    return isinstance(puzzle, Puzzle) and can_take_apart(puzzle) and puzzle.grid in ("cube", "square")


def require_sliding(puzzle: Puzzle | Cover) -> Puzzle:
    """The puzzle, or an InputError that says why it cannot be taken apart."""
    if isinstance(puzzle, Cover):
        raise InputError(f"{puzzle.name}: an exact cover has no pieces to take apart")
    if not can_take_apart(puzzle):
        what = "its board wraps" if Wrapping.applies(puzzle) else f"it is on the {puzzle.grid} grid"
        raise InputError(
            f"{puzzle.name}: {what}, and only solids of cubes or prisms can be taken apart, "
            "or squares in a tray with an opening"
        )
    span = max((max(axis) - min(axis) for axis in zip(*puzzle.board.shape.cells)), default=0)
    if span >= FARTHEST:
        raise LimitError(
            f"{puzzle.name}: the board is {span + 1:,} cells long, "
            f"and the limit for taking apart is {FARTHEST}"
        )
    return puzzle


def axes_of(grid: str) -> Axes:
    return Axes(np.array(list(_VIEWS[grid])), np.array(list(_VIEWS[grid].values())))


def as_rows(cells: Sequence[Cell]) -> Array:
    """int64[cells, 4]: tile, x, y and z, moved so that the least x, y and z are 0."""
    rows = np.zeros((len(cells), 4), np.int64)
    if cells:
        cells = lifted(cells)
        rows[:, 4 - len(cells[0]) :] = cells
        rows[:, 1:] -= rows[:, 1:].min(axis=0)
    return rows
