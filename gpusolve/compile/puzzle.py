"""From a Puzzle or a Cover to a Problem, and from chosen placements back to a Solution.

Kind k is the puzzle's piece k. After those, each piece already placed is a kind with one placement, or
with one for each way in which its labels may lie.
Placements are listed kind by kind. A piece has none that overlap a placed piece, and none at all if no
copy of it is left.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache, partial
from itertools import compress

import numpy as np

from gpusolve.compile.cover import clamp, cover_problem
from gpusolve.compile.validate import validate
from gpusolve.geometry.edges import Looks, sides_of
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import cell_rows, reach
from gpusolve.geometry.placements import Allowed, Fit, board_order, listed
from gpusolve.geometry.sweeps import sweeps
from gpusolve.model import Array, Cell, Cover, Mobility, Placed, Problem, Puzzle, Shape, Solution, limits
from gpusolve.model.allowance import reserve, tick
from gpusolve.model.record import record
from gpusolve.rules import rules_of
from gpusolve.rules.base import Ground, Rule
from gpusolve.rules.edges import placed_ways

REMEMBERED = 1 << 14  # placements whose records are kept, since a listing meets the same ones again and again
# The search checks each symmetry against every cell of every placement. Past this many such checks, a
# subgroup will do, unless classes are wanted.
SYMMETRY_CHECKS = 1 << 22


@record
class Compiled:
    problem: Problem
    cells: tuple[Cell, ...]  # of each item; a Cover has none
    names: tuple[str, ...]  # of each kind
    # A placement's record, after two numbers to sort it by.
    describe: Callable[[int], tuple[int, int, Placed]]

    def solution(self, placements: Iterable[int]) -> Solution:
        """The pieces in the puzzle's order, or the options in the cover's."""
        return tuple([placed for _, _, placed in sorted(map(self.describe, map(int, placements)))])


def compile_puzzle(puzzle: Puzzle | Cover, reflections: bool = True, distinct: bool = False) -> Compiled:
    """Without `reflections`, the board's symmetries are its turns alone, so that mirror images differ.

    Say `distinct` if solutions are to be sorted into classes. Otherwise the Problem may have only some of the
    symmetries of a board that has very many, such as a torus.
    """
    if isinstance(puzzle, Cover):
        return _compile_cover(puzzle)
    return _compile_packing(puzzle, "mirror" if reflections else "rotate", distinct)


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


def _compile_packing(puzzle: Puzzle, turning: Mobility, distinct: bool) -> Compiled:
    validate(puzzle)
    rules, ground = rules_of(puzzle), Ground(GRIDS[puzzle.grid])
    whole = cell_rows(ground.grid, puzzle.board.shape.cells)
    order = board_order(whole)
    whole, every = whole[order], [puzzle.board.shape.cells[i] for i in order.tolist()]
    usable, traits = np.ones(len(every), bool), np.zeros(len(every), np.int64)
    for rule in rules:
        rule.turning = turning
        usable &= rule.usable(every)
        ground = rule.ground(ground)
        own = rule.traits(every)
        traits = traits * (own.max(initial=0) + 1) + own
    cells, rows = tuple(compress(every, usable.tolist())), whole[usable]

    coloured = any(rule.tells_marks_apart for rule in rules)
    looks = Looks(puzzle)
    fits, bounds = _fit_pieces(puzzle, rules, ground, cells, rows, looks)
    starts, covers, colours = _lay_out([fit for kind in fits for fit in kind], coloured)
    most = None if distinct else SYMMETRY_CHECKS // max(len(covers) + 16 * len(every), 1)
    turns = ground.symmetries(whole, np.where(usable, traits, -1), turning, most)
    if len(cells) < len(every):
        turns = (np.cumsum(usable, dtype=np.int32) - 1)[turns[:, usable]]
        turns = np.array(list({turn.tobytes(): turn for turn in turns}.values()))
    counts = [sum(fit.count for fit in kind) for kind in fits]
    problem = Problem(
        items=len(cells),
        required=np.ones(len(cells), bool),
        starts=starts,
        covers=covers,
        kind=np.repeat(np.arange(len(fits), dtype=np.int32), counts),
        uses=np.eye(len(fits), dtype=np.int32),
        low=np.array([low for low, _ in bounds], np.int64),
        high=np.array([high for _, high in bounds], np.int64),
        colours=colours,
        orders=sweeps(ground.grid, rows),
        symmetries=turns,
        points=rows,
    )
    for rule in rules:
        problem = rule.constrain(problem, cells)
    names = tuple(piece.name for piece in puzzle.pieces) + tuple(placed.piece for placed in puzzle.placed)
    position = {piece.name: at for at, piece in enumerate(puzzle.pieces)}

    @lru_cache(REMEMBERED)
    def describe(placement: int) -> tuple[int, int, Placed]:
        name = names[problem.kind[placement]]
        entries = slice(problem.starts[placement], problem.starts[placement + 1])
        items = problem.covers[entries].tolist()
        own = tuple([cells[i] for i in items if i < len(cells)])
        edges = () if problem.colours is None else looks.edges(own, problem.colours[entries].tolist())
        return position[name], items[0], Placed(name, own, None, edges, sides_of(ground.grid, own, edges))

    return Compiled(problem, cells, names, describe)


def _fit_pieces(
    puzzle: Puzzle, rules: list[Rule], ground: Ground, cells: tuple[Cell, ...], rows: Array, looks: Looks
) -> tuple[list[list[Fit]], list[tuple[int, int]]]:
    """For each kind: the placements of each of its images, and its bounds."""
    grid, index = ground.grid, dict(zip(cells, range(len(cells))))
    placed = [np.array([sorted(index[cell] for cell in each.cells)]) for each in puzzle.placed]
    free = np.ones(len(cells), bool)
    for items in placed:
        free[items] = False
    room = int(free.sum())

    @cache
    def accepted(mark: str) -> Array:
        return np.logical_and.reduce([free, *(rule.accepts(mark, cells) for rule in rules)])

    def allowed(number: int) -> Array:
        return accepted(looks.all[number].mark)

    entry_bytes = (8 if any(rule.tells_marks_apart for rule in rules) else 4) + ground.entry_bytes
    span = reach(grid, puzzle.pieces)
    moving = ground.finder(rows, span, allowed) if room else None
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
            where = f"{puzzle.name}: at piece {piece.name}"
            for fit in map(place, looks.images(piece)):
                tick()
                if fit and fit.count:
                    found.append(fit)
                    placements += fit.count
                    entries += fit.count * fit.size
                    limits.check("placements of pieces", placements, where)
                    limits.check("placement cells", entries, where)
            reserve(20 * placements + entry_bytes * entries, "placing the pieces")
        found = ground.tidied(found, span)
        most = min(sum(fit.count for fit in found), room // min((fit.size for fit in found), default=1))
        fits.append(found)
        bounds.append(clamp(low, high, most))
    for each, items in zip(puzzle.placed, placed):
        own = tuple(cells[item] for item in items[0])
        ways = (Shape(own, edges=edges) for edges in placed_ways(puzzle, each))
        fits.append([listed(items, np.array(looks.of(way, own))) for way in ways])
    return fits, bounds + [(1, 1)] * len(placed)


def _fit_still(grid: Grid, index: Mapping[Cell, int], allowed: Allowed, image: Array) -> Fit | None:
    items = [index.get(tuple(row), -1) for row in image[:, 1 - grid.first_axis : -1].tolist()]
    marks = image[:, -1]
    if any(item < 0 or not allowed(mark)[item] for item, mark in zip(items, marks.tolist())):
        return None
    order = np.argsort(items)
    return listed(np.array([items])[:, order], marks[order])


def _lay_out(fits: list[Fit], coloured: bool) -> tuple[Array, Array, Array | None]:
    """`starts`, `covers` and `colours`. Only where marks may differ from the board's do they need colours."""
    sizes = np.array([0, *(fit.size for fit in fits)], np.int64)
    starts = np.repeat(sizes, [1, *(fit.count for fit in fits)]).cumsum()
    covers = np.empty(starts[-1], np.int32)
    colours = np.empty_like(covers) if coloured and any(fit.marks.any() for fit in fits) else None
    at = 0
    for fit in fits:
        tick()
        end = at + fit.count * fit.size
        fit.write(covers[at:end].reshape(fit.count, -1))
        if colours is not None:
            colours[at:end].reshape(fit.count, -1)[:] = fit.marks
        at = end
    return starts, covers, colours
