"""Boards that differ only in length, as the start of one endless strip."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import ANY, Array, LimitError, Problem, Puzzle
from gpusolve.rules import rules_of

SPARE_COLUMNS = 2  # beyond the longest piece, for the look-ahead


def strip(board: Callable[[int], Puzzle], axis: int) -> tuple[Problem, int] | None:
    """The first few columns of the strip, and the cells in each; or None if the boards form no strip.

    `board(n)` is the puzzle whose board is n long on this axis. The problem's one order goes column by
    column. Every placement that starts in its first column is there, and its bounds are the puzzle's own.
    """
    puzzle = board(1)
    grid = GRIDS[puzzle.grid]
    if puzzle.placed or puzzle.board.labels:
        return None
    if any(piece.mobility == "stationary" for piece in puzzle.pieces):
        return None
    shapes = [np.array(shape.cells) for piece in puzzle.pieces for shape in piece.shapes if shape.cells]
    spans = [np.ptp(cells[:, grid.first_axis :], axis=0) for cells in shapes]
    # On grids other than these two, a turn can add one axis to another.
    square = puzzle.grid in ("square", "cube")
    reach = max((int(span.max() + 1 if square else span.sum() + 3) for span in spans), default=1)
    columns = reach + SPARE_COLUMNS
    try:
        compiled = compile_puzzle(board(columns))
    except LimitError:
        return None
    problem, cells = compiled.problem, np.array(compiled.cells)
    along, width = grid.first_axis + axis, len(puzzle.board.shape.cells)
    across = sorted(set(range(grid.first_axis, cells.shape[1])) - {along}, key=lambda a: np.ptp(cells[:, a]))
    order = np.lexsort(cells.T[[*range(grid.first_axis), *across, along]])
    if not problem.placements or len(cells) != width * columns or not _repeats(problem, order, width):
        return None
    low, high = (
        np.array([min(getattr(piece, end), ANY) for piece in puzzle.pieces], np.int64)
        for end in ("low", "high")
    )
    problem = replace(problem, low=low, high=high, orders=order[None], symmetries=None)
    for rule in rules_of(puzzle):
        if (endless := rule.on_strip(problem, axis)) is None:
            return None
        problem = endless
    return problem, width


def _repeats(problem: Problem, order: Array, width: int) -> bool:
    """Whether moving a placement by one column always gives another, short of the ends."""
    if problem.required.any() != problem.required.all():
        return False
    places, starts = np.argsort(order)[problem.covers], problem.starts[:-1]
    random = np.random.default_rng(0).integers(2**63, size=problem.cells + width).astype(np.uint64)
    colours = 1 if problem.colours is None else 2 * problem.colours.astype(np.uint64) + 1

    def hashes(shift: int, chosen: Array) -> Array:
        sums = np.add.reduceat(random[places + shift] * colours, starts)
        return np.sort((sums + problem.kind.astype(np.uint64))[chosen])

    moved = hashes(width, np.maximum.reduceat(places, starts) < problem.cells - width)
    return np.array_equal(moved, hashes(0, np.minimum.reduceat(places, starts) >= width))
