"""Boards that differ only in length, as the start of one endless strip."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import ANY, Array, LimitError, Problem, Puzzle
from gpusolve.rules import are_local, rules_of

SPARE_COLUMNS = 2  # beyond the longest piece, for the look-ahead


def strip(board: Callable[[int], Puzzle], axis: int) -> tuple[Problem, int] | None:
    """The first few columns of the strip, and the cells in each; or None if the boards form no strip.

    `board(n)` is the puzzle whose board is n long on this axis. The problem's one order goes column by
    column. Every placement that starts in its first column is there, and its bounds are the puzzle's own.
    Where a rule gives placements further items, the columns are cut from the middle of a longer board, so
    that their items owe nothing to its ends.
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
    # A placement may share an item with one that starts where it ends.
    margin, columns = (
        (0, reach + SPARE_COLUMNS) if are_local(puzzle) else (reach + 1, 2 * reach + SPARE_COLUMNS)
    )
    try:
        compiled = compile_puzzle(board(columns + 2 * margin))
    except LimitError:
        return None
    problem, cells = compiled.problem, np.array(compiled.cells)
    along, width = grid.first_axis + axis, len(puzzle.board.shape.cells)
    across = sorted(set(range(grid.first_axis, cells.shape[1])) - {along}, key=lambda a: np.ptp(cells[:, a]))
    order = np.lexsort(cells.T[[*range(grid.first_axis), *across, along]])
    if not problem.placements or len(cells) != width * (columns + 2 * margin):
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
    if (moves := _moves(problem.bare(), order, width)) is None:
        return None
    middle = _middle(problem, moves, order[margin * width :][: columns * width]) if margin else problem
    return None if middle is None else (middle, width)


def _middle(problem: Problem, moves: Array, cells: Array) -> Problem | None:
    """The problem on just these cells, in this order; or None if its items do not repeat along the strip."""
    number = np.full(problem.items, -1)
    number[cells] = np.arange(len(cells))
    bare, (least, most) = problem.bare(), problem.item_bounds()
    inside = np.flatnonzero(np.minimum.reduceat(number[bare.covers], bare.starts[:-1]) >= 0)
    part, before = problem.select(inside), problem.select(moves[inside])
    wanted = np.flatnonzero(least[problem.cells :]) + problem.cells
    if not np.array_equal(part.starts, before.starts) or not np.isin(wanted, problem.covers).all():
        return None
    earlier = np.full(problem.items, -1)
    earlier[part.covers] = before.covers  # a rule numbers its items in an order that a shift keeps
    if not np.array_equal(earlier[part.covers], before.covers):
        return None
    kept = np.union1d(part.covers[part.covers >= problem.cells], earlier[np.intersect1d(wanted, part.covers)])
    number[kept] = len(cells) + np.arange(len(kept))
    shared, covers = kept[most[kept] > 1], number[part.covers]
    entries = np.lexsort((covers, part.owners()))
    return replace(
        part,
        items=len(cells) + len(kept),
        required=problem.required[cells],
        covers=covers[entries].astype(np.int32),
        colours=None,
        orders=np.arange(len(cells))[None],
        points=None,
        quotas=np.column_stack([number[shared], least[shared], most[shared]]),
        earlier=np.append(np.full(len(cells), -1), np.append(number, -1)[earlier[kept]]),
    )


def _moves(problem: Problem, order: Array, width: int) -> Array | None:
    """Each placement moved back by one column, or -1 in the first; or None if the columns are not alike."""
    if problem.required.any() != problem.required.all():
        return None
    places, starts = np.argsort(order)[problem.covers], problem.starts[:-1]
    random = np.random.default_rng(0).integers(2**63, size=problem.cells + width).astype(np.uint64)
    colours = 1 if problem.colours is None else 2 * problem.colours.astype(np.uint64) + 1

    def hashes(shift: int, chosen: Array) -> Array:
        sums = np.add.reduceat(random[places + shift] * colours, starts)
        return (sums + problem.kind.astype(np.uint64))[chosen]

    early = np.flatnonzero(np.maximum.reduceat(places, starts) < problem.cells - width)
    late = np.flatnonzero(np.minimum.reduceat(places, starts) >= width)
    moved, own, moves = hashes(width, early), hashes(0, late), np.full(problem.placements, -1)
    if not np.array_equal(np.sort(moved), np.sort(own)):
        return None
    moves[late[np.argsort(own)]] = early[np.argsort(moved)]
    return moves
