"""From a Puzzle or a Cover to a Problem, and from chosen placements back to a Solution.

Kind k is the puzzle's piece k. After those, each piece already placed is a kind with one placement.
Placements are listed kind by kind. A piece has none that overlap a placed piece, and none at all if no
copy of it is left.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache, partial

import numpy as np

from gpusolve.geometry.cover import clamp, cover_problem
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import cell_rows, images, mark_column, mark_numbers
from gpusolve.geometry.placements import Fit, board_order, finder
from gpusolve.geometry.sweeps import sweeps
from gpusolve.geometry.symmetries import symmetries
from gpusolve.geometry.validate import may_lie, validate
from gpusolve.model import Array, Cell, Cover, Piece, Placed, Problem, Puzzle, Solution, limits

REMEMBERED = 1 << 14  # placements whose records are kept, since a listing meets the same ones again and again


@dataclass(frozen=True, eq=False)
class Compiled:
    problem: Problem
    cells: tuple[Cell, ...]  # of each item; a Cover has none
    names: tuple[str, ...]  # of each kind
    describe: Callable[
        [int], tuple[int, int, Placed]
    ]  # a placement's record, after two numbers to sort it by

    def solution(self, placements: Iterable[int]) -> Solution:
        """The pieces in the puzzle's order, or the options in the cover's."""
        return tuple([placed for _, _, placed in sorted(map(self.describe, map(int, placements)))])


def compile_puzzle(puzzle: Puzzle | Cover) -> Compiled:
    return _compile_cover(puzzle) if isinstance(puzzle, Cover) else _compile_packing(puzzle)


def _compile_cover(cover: Cover) -> Compiled:
    problem, options, names = cover_problem(cover)

    @lru_cache(REMEMBERED)
    def describe(placement: int) -> tuple[int, int, Placed]:
        option = int(options[placement])
        words = [cover.items[item].name for item in cover.options[option]]
        if cover.colours:
            words = [f"{word}:{c}" if c else word for word, c in zip(words, cover.colours[option])]
        return option, 0, Placed(" ".join(words), (), option)

    return Compiled(problem, (), names, describe)


def _compile_packing(puzzle: Puzzle) -> Compiled:
    validate(puzzle)
    grid, board = GRIDS[puzzle.grid], puzzle.board
    whole = cell_rows(grid, board.shape.cells)
    order = board_order(whole)
    whole, every = whole[order], [board.shape.cells[i] for i in order.tolist()]
    opened = {board.labels[label] for label in board.opened}
    is_item = np.array([cell not in opened for cell in every], bool)
    required = np.array([not puzzle.gaps and cell not in board.optional for cell in every], bool)
    cells, rows = tuple(cell for cell in every if cell not in opened), whole[is_item]

    fits, bounds = _fit_pieces(puzzle, grid, cells, rows)
    starts, covers, colours = _lay_out([fit for kind in fits for fit in kind], puzzle.fits is not None)
    marks = mark_column(board.shape, every, mark_numbers([board.shape]))
    turns = symmetries(grid, whole, np.where(is_item, 2 * marks + required, -1))
    required = required[is_item]
    bounded = puzzle.max_gaps is not None and puzzle.max_gaps < len(cells) - int(required.sum())
    turns = (np.cumsum(is_item, dtype=np.int32) - 1)[turns[:, is_item]]
    problem = Problem(
        items=len(cells),
        required=required,
        starts=starts,
        covers=covers,
        kind=np.repeat(
            np.arange(len(fits), dtype=np.int32), [sum(fit.count for fit in kind) for kind in fits]
        ),
        uses=np.eye(len(fits), dtype=np.int32),
        low=np.array([low for low, _ in bounds], np.int64),
        high=np.array([high for _, high in bounds], np.int64),
        colours=colours,
        max_gaps=puzzle.max_gaps if bounded else None,
        orders=sweeps(grid, rows),
        symmetries=np.array(list({turn.tobytes(): turn for turn in turns}.values())),
    )
    names = tuple(piece.name for piece in puzzle.pieces) + tuple(placed.piece for placed in puzzle.placed)
    position = {piece.name: at for at, piece in enumerate(puzzle.pieces)}

    @lru_cache(REMEMBERED)
    def describe(placement: int) -> tuple[int, int, Placed]:
        name = names[problem.kind[placement]]
        items = covers[starts[placement] : starts[placement + 1]].tolist()
        return position[name], items[0], Placed(name, tuple([cells[item] for item in items]))

    return Compiled(problem, cells, names, describe)


def _fit_pieces(
    puzzle: Puzzle, grid: Grid, cells: tuple[Cell, ...], rows: Array
) -> tuple[list[list[Fit]], list[tuple[int, int]]]:
    """For each kind: the placements of each of its images, and its bounds."""
    index = {cell: item for item, cell in enumerate(cells)}
    placed = [np.array(sorted(index[cell] for cell in each.cells)) for each in puzzle.placed]
    free = np.ones(len(cells), bool)
    for items in placed:
        free[items] = False
    room = int(free.sum())
    numbers = mark_numbers(shape for piece in puzzle.pieces for shape in piece.shapes)
    allowed = _mark_rule(puzzle, cells, numbers, free)
    moving = finder(rows, grid.tiles, _reach(grid, puzzle.pieces), allowed) if room else None
    used = Counter(each.piece for each in puzzle.placed)
    fits: list[list[Fit]] = []
    bounds = []
    placements = entries = 0
    for piece in puzzle.pieces:
        low, high = max(piece.low - used[piece.name], 0), piece.high - used[piece.name]
        found: list[Fit] = []
        if moving and high:
            place = (
                partial(_fit_still, grid, index, allowed) if piece.mobility == "stationary" else moving.fit
            )
            for fit in map(place, images(grid, piece, numbers)):
                if fit and fit.count:
                    found.append(fit)
                    placements += fit.count
                    entries += fit.count * len(fit.marks)
                    limits.check("placements", placements, f"{puzzle.name}: at piece {piece.name}")
                    limits.check("placement cells", entries, f"{puzzle.name}: at piece {piece.name}")
        most = min(sum(fit.count for fit in found), room // min((len(fit.marks) for fit in found), default=1))
        fits.append(found)
        bounds.append(clamp(low, high, most))
    fits += [[_single(items, np.zeros_like(items))] for items in placed]
    return fits, bounds + [(1, 1)] * len(placed)


def _mark_rule(
    puzzle: Puzzle, cells: tuple[Cell, ...], numbers: Mapping[str, int], free: Array
) -> Callable[[int], Array]:
    """A function from the number of a piece's mark to bool[cells], where that mark may lie."""
    board_numbers = mark_numbers([puzzle.board.shape])
    under = mark_column(puzzle.board.shape, cells, board_numbers)
    names = ["", *numbers]

    @cache
    def allowed(number: int) -> Array:
        return np.array([may_lie(puzzle, names[number], mark) for mark in ("", *board_numbers)])[under] & free

    return allowed


def _reach(grid: Grid, pieces: Iterable[Piece]) -> int:
    """No image of a moving piece spans more than this along any axis."""
    reach = 0
    for shape in (shape for piece in pieces if piece.mobility != "stationary" for shape in piece.shapes):
        spans = [max(axis) - min(axis) for axis in list(zip(*shape.cells))[grid.first_axis :]]
        mixed = grid.skewed or grid.even  # whether a turn can add one axis to another
        reach = max(reach, (sum(spans) if mixed else max(spans, default=0)) + grid.first_axis)
    return reach


def _fit_still(
    grid: Grid, index: Mapping[Cell, int], allowed: Callable[[int], Array], image: Array
) -> Fit | None:
    items = [index.get(tuple(row), -1) for row in image[:, 1 - grid.first_axis : -1].tolist()]
    marks = image[:, -1]
    if any(item < 0 or not allowed(mark)[item] for item, mark in zip(items, marks.tolist())):
        return None
    order = np.argsort(items)
    return _single(np.array(items)[order], marks[order])


def _single(items: Array, marks: Array) -> Fit:
    return Fit(1, marks, lambda out: np.copyto(out, items))


def _lay_out(fits: list[Fit], coloured: bool) -> tuple[Array, Array, Array | None]:
    """`starts`, `covers` and `colours`. Only where marks may differ from the board's do they need colours."""
    sizes = np.repeat(np.array([len(fit.marks) for fit in fits], np.int64), [fit.count for fit in fits])
    starts = np.append(0, np.cumsum(sizes))
    covers = np.empty(starts[-1], np.int32)
    colours = np.empty_like(covers) if coloured and any(fit.marks.any() for fit in fits) else None
    at = 0
    for fit in fits:
        end = at + fit.count * len(fit.marks)
        fit.write(covers[at:end].reshape(fit.count, -1))
        if colours is not None:
            colours[at:end].reshape(fit.count, -1)[:] = fit.marks
        at = end
    return starts, covers, colours
