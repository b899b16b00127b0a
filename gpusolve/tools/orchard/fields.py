"""Dr Wood's Orchard: varieties of tree that each stand in n lines of n - 1, packed into one field.

With only n(n - 1)/2 trees, each two lines must cross at a tree of their own. So a pattern is n lines
whose crossings are different points of the field, and the patterns are the shapes of an ordinary piece.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import combinations, compress, product
from operator import or_

import numpy as np

from gpusolve.model import Board, Cell, Cover, InputError, Item, LimitError, Piece, Puzzle, Shape
from gpusolve.model.allowance import tick
from gpusolve.model.record import value_record
from gpusolve.solver import Solver

Line = tuple[Cell, ...]

LARGEST_FIELD = 20
MOST_LINES = 20
MOST_PLACEMENTS = 50_000


@value_record
class Orchard:
    puzzle: Puzzle  # in which varieties may share a pattern
    size: int
    varieties: int
    lines: int
    house: tuple[Cell, ...]
    patterns: int  # up to turning, flipping and shifting
    placements: int


@value_record
class Packings:
    count: int
    distinct: int
    example: list[list[Line]]  # the lines of each variety in one of them


def orchard_puzzle(size: int, varieties: int, lines: int, house: bool | None, different: bool) -> Puzzle:
    puzzle = orchard(size, varieties, lines, house).puzzle
    grass = len(puzzle.board.shape.cells) - varieties * math.comb(lines, 2)
    if not different or grass < 0:
        return puzzle
    # Amounts cannot say "four of these five". Filling all the other cells with grass does.
    patterns = (Piece(f"pattern {n}", (shape,), 0, 1) for n, shape in enumerate(puzzle.pieces[0].shapes, 1))
    return replace(puzzle, pieces=(*patterns, Piece("grass", (Shape(((0, 0),)),), grass, grass)), gaps=False)


def pack(field: Orchard, different: bool, solver: Solver) -> Packings:
    if different:
        count, distinct, trees = _pack_different(field, solver)
    else:
        result = solver.count(field.puzzle, distinct=True)
        count, distinct = result.count, result.distinct or 0
        trees = [placed.cells for placed in solver.solve(field.puzzle) or ()] if count else []
    return Packings(count, distinct, [lines_through(each, field.lines - 1) for each in trees])


def _pack_different(field: Orchard, solver: Solver) -> tuple[int, int, list[tuple[Cell, ...]]]:
    """As an exact cover with an item for each pattern, which is far quicker than laying grass.

    A symmetry cannot exchange varieties whose patterns differ. So the packings that it fixes, which
    Burnside's lemma needs, are those made of placements that it fixes one by one.
    """
    compiled = solver.compile(field.puzzle)
    problem, numbers = compiled.problem, dict[tuple[Cell, ...], int]()
    if not problem.placements:
        return 0, 0, []
    rows = problem.covers.reshape(problem.placements, -1)
    trees = [tuple(compiled.cells[item] for item in row) for row in rows.tolist()]
    patterns = [numbers.setdefault(_pattern(each), len(numbers)) for each in trees]
    items = (
        *(Item(str(cell), 0, 1, secondary=True) for cell in compiled.cells),
        Item("varieties", field.varieties, field.varieties),
        *(Item(f"pattern {number}", 0, 1) for number in range(len(numbers))),
    )
    options = [(*row, problem.cells, problem.cells + 1 + n) for row, n in zip(rows.tolist(), patterns)]
    assert problem.symmetries is not None
    kept = [(np.sort(turn[rows]) == rows).all(axis=1) for turn in problem.symmetries]  # the identity is first
    covers = [Cover("orchard", items, tuple(compress(options, fixed))) for fixed in kept]
    counts = [solver.count(cover).count for cover in covers]
    example = (solver.solve(covers[0]) or ()) if counts[0] else ()
    return counts[0], sum(counts) // len(counts), [trees[each.option or 0] for each in example]


def orchard(
    size: int, varieties: int, lines: int, house: bool | None, check: Callable[[], None] = tick
) -> Orchard:
    """Derive the puzzle. With `house` None, only Dr Wood's 8x8 field has one. `check` may raise to stop."""
    for name, value, least, most in (("size", size, 2, LARGEST_FIELD), ("lines", lines, 3, MOST_LINES)):
        if not least <= value <= most:
            raise InputError(f"orchard: the limit on {name} is from {least} to {most}, not {value}")
    if varieties < 1:
        raise InputError("orchard: there must be at least one variety")
    built = size == 8 if house is None else house
    home = tuple(product((size // 2 - 1, size // 2), (size - 2, size - 1))) if built else ()
    field = tuple((x, y) for y in range(size) for x in range(size) if (x, y) not in home)
    placements: set[tuple[Cell, ...]] = set()
    for trees in _arrangements(field, size, lines, check):
        placements.add(trees)
        if len(placements) > MOST_PLACEMENTS:
            raise LimitError(
                f"orchard: this is past the limit on placements of a variety, which is {MOST_PLACEMENTS:,}"
            )
    shapes = tuple(map(Shape, sorted(set(map(_pattern, set(map(_to_corner, placements)))))))
    pieces = (Piece("trees", shapes, varieties, varieties),)
    description = f"Varieties of tree, {varieties:,} in all, each in {lines} lines of {lines - 1}"
    puzzle = Puzzle("orchard", "square", Board(Shape(field)), pieces, gaps=True, description=description)
    return Orchard(puzzle, size, varieties, lines, home, len(shapes), len(placements))


def lines_through(trees: Sequence[Cell], length: int) -> list[Line]:
    """The straight lines that hold at least `length` of the trees."""
    lines = {
        tuple(sorted((x, y) for x, y in trees if (x - a) * (d - b) == (y - b) * (c - a)))
        for (a, b), (c, d) in combinations(trees, 2)
    }
    return sorted(line for line in lines if len(line) >= length)


def _field_lines(field: Sequence[Cell], size: int, length: int) -> Iterator[list[int]]:
    """Each line with at least `length` points of the field, as their indices. A line may pass the house."""
    reach = (size - 1) // (length - 1)
    for dx, dy in product(range(reach + 1), range(-reach, reach + 1)):
        if math.gcd(dx, dy) == 1 and (dx, dy) > (0, 0):
            parallel: dict[int, list[int]] = {}
            for point, (x, y) in enumerate(field):
                parallel.setdefault(x * dy - y * dx, []).append(point)
            yield from (points for points in parallel.values() if len(points) >= length)


def _arrangements(
    field: Sequence[Cell], size: int, count: int, check: Callable[[], None]
) -> Iterator[tuple[Cell, ...]]:
    """The crossings of each `count` lines that all cross at different points. Sets are bits of integers."""
    lines = sorted(_field_lines(field, size, count - 1), key=len)
    points = [sum(1 << point for point in line) for line in lines]
    through = [0] * len(field)
    for number, line in enumerate(lines):
        for point in line:
            through[point] |= 1 << number

    @cache
    def crossing(number: int) -> int:
        return reduce(or_, (through[point] for point in lines[number]))

    def extend(chosen: list[int], trees: list[int], candidates: int) -> Iterator[tuple[Cell, ...]]:
        if len(chosen) == count:
            yield tuple(sorted(field[tree] for tree in trees))
            return
        check()
        while len(chosen) + candidates.bit_count() >= count:
            number = candidates.bit_length() - 1
            candidates ^= 1 << number
            new = [(points[number] & points[other]).bit_length() - 1 for other in chosen]
            onward = candidates & crossing(number)
            for tree in new:  # no third line may pass through a crossing
                onward &= ~through[tree]
            if len(chosen) + 1 + onward.bit_count() >= count:
                yield from extend([*chosen, number], trees + new, onward)

    return extend([], [], (1 << len(lines)) - 1)


def _to_corner(trees: Sequence[Cell]) -> tuple[Cell, ...]:
    left, top = map(min, zip(*trees))
    return tuple(sorted((x - left, y - top) for x, y in trees))


def _pattern(trees: Sequence[Cell]) -> tuple[Cell, ...]:
    """The same for all turns, flips and shifts."""
    images = ([(a * x, b * y)[::step] for x, y in trees] for a, b, step in product((1, -1), repeat=3))
    return min(map(_to_corner, images))
