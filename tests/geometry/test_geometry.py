"""Grids, orientations, compiling and verifying, with no search."""

import math
from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import brute
import numpy as np
import pytest
from random_puzzles import exchanges_pieces, random_cover, random_puzzle

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.compile.verify.solution import Verifier, verify
from gpusolve.formats.own.sets import SETS, piece_set
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import orientations, signature
from gpusolve.model import Board, Cover, InputError, Item, LimitError, Piece, Placed, Puzzle, Shape

DOMINO = Shape(((0, 0), (1, 0)))
SEEDS = range(240)


def seeds(count):
    """Only the first few are in the quick tier."""
    return [pytest.param(seed, marks=[pytest.mark.slow] * (seed >= 4)) for seed in range(count)]


def box(*sides):
    return Shape(tuple(product(*map(range, sides))))


def dominoes(board, amount, **more):
    return Puzzle("test", "square", Board(board), (Piece("D", (DOMINO,), amount, amount),), **more)


@pytest.mark.parametrize("name", [name for name in brute.FLAT if not GRIDS[name].sticks])
def test_neighbours_are_the_tiles_that_share_an_edge(name):
    grid = GRIDS[name]

    def polygon(cell):
        return [corner for corner in grid.polyhedron(cell).vertices if not corner[2]]

    cells = [grid.join(t, p) for t in range(grid.tiles) for p in product(range(-2, 3), repeat=2)]
    for cell in (grid.join(tile, (0, 0)) for tile in range(grid.tiles)):
        shared = {o: sum(math.dist(a, b) < 1e-9 for a in polygon(cell) for b in polygon(o)) for o in cells}
        assert sorted(grid.neighbours(cell)) == sorted(other for other in cells if shared[other] == 2)


@pytest.mark.parametrize(
    ("name", "turns"), list(zip(GRIDS, (4, 24, 6, 6, 4, 4, 120, 12, 24, 24, 4, 6, 6), strict=True))
)
def test_a_shape_with_no_symmetry_has_every_orientation(name, turns):
    grid = GRIDS[name]
    points = [(0, 0, 0), (6, 0, 0), (0, 18, 0), (6, 30, 48)]  # multiples of 6 survive the partial turns
    shape = Shape(tuple(grid.join(0, point[: 2 + grid.solid]) for point in points))
    found = [
        len(orientations(grid, Piece("", (shape,), mobility=m))) for m in ("mirror", "rotate", "translate")
    ]
    assert found == [2 * turns, turns, 1]


def test_orientations_are_numbered_as_other_programs_number_them():
    shapes = orientations("square", Piece("", (Shape(((5, 5), (6, 5), (7, 5), (5, 6))), DOMINO, DOMINO)))
    assert len(shapes) == 10
    assert shapes[1].cells == ((0, 0), (0, 1), (0, 2), (1, 2))  # (x, y) -> (y, -x)
    assert shapes[4].cells == ((0, 0), (1, 0), (2, 0), (2, 1))  # (x, y) -> (-x, y)
    assert shapes[8].cells == DOMINO.cells


@pytest.mark.parametrize(
    ("name", "pieces", "fixed"),  # the numbers of free and of fixed polyforms
    [
        ("trominoes", 2, 6),
        ("tetrominoes", 5, 19),
        ("pentominoes", 12, 63),
        ("one-sided-pentominoes", 18, 63),
        ("hexominoes", 35, 216),
        ("hexiamonds", 12, 94),
        ("tetrahexes", 7, 44),
        ("soma", 7, 92),
    ],
)
def test_named_sets_are_complete(name, pieces, fixed):
    grid = GRIDS[SETS[name].grids[0]]
    found = piece_set(name, grid)
    assert len({signature(grid, piece) for piece in found}) == len(found) == pieces
    assert sum(len(orientations(grid, piece)) for piece in found) == fixed
    for cells in (piece.shapes[0].cells for piece in found):
        joined = {cells[0]}
        for _ in cells:
            joined |= {n for cell in joined for n in grid.neighbours(cell) if n in cells}
        assert joined == set(cells)


def check_against_brute_force(puzzle, reflections=True):
    compiled = compile_puzzle(puzzle, reflections, distinct=True)
    problem, cells = compiled.problem, compiled.cells
    found = Counter()
    for kind, a, b in zip(problem.kind, problem.starts, problem.starts[1:]):
        assert (np.diff(problem.covers[a:b]) > 0).all()
        colours = None if problem.colours is None else tuple(problem.colours[a:b])
        found[kind, frozenset(cells[item] for item in problem.covers[a:b]), colours] += 1
    assert set(found.values()) <= {1}
    table = brute.kinds(puzzle)
    expected = Counter((k, frozenset(c for c, _ in spot)) for k, row in enumerate(table) for spot in row[1])
    assert Counter(key[:2] for key in found) == expected
    assert all(sorted(order) == list(range(len(cells))) for order in problem.orders.tolist())
    assert len(np.unique(problem.orders, axis=0)) == len(problem.orders)
    assert problem.symmetries[0].tolist() == list(range(len(cells)))
    turns = sorted([cells[item] for item in turn] for turn in problem.symmetries)
    assert turns == sorted(
        [turn[cell] for cell in cells] for turn in brute.board_symmetries(puzzle, reflections)
    )


@pytest.mark.parametrize("seed", seeds(len(SEEDS)))
def test_placements_and_symmetries_match_brute_force(seed):
    check_against_brute_force(random_puzzle(seed))


@pytest.mark.parametrize("seed", seeds(32))
def test_without_reflections_only_turns_are_symmetries(seed):
    check_against_brute_force(random_puzzle(seed), reflections=False)


@pytest.mark.parametrize("seed", seeds(48))
def test_far_apart_parts_cost_only_their_cells(seed):
    puzzle = random_puzzle(seed)
    grid, board = GRIDS[puzzle.grid], puzzle.board
    # Too far for brute force's floats to turn, so the long piece only shifts and symmetries are left out.
    far = [grid.shift(cell, (10**13, -(10**12), 6)) for cell in board.shape.cells]
    board = replace(board, shape=Shape((*board.shape.cells, *far), board.shape.marks))
    bridge = Piece("bridge", (Shape((board.shape.cells[0], far[0])),), mobility="translate")
    for pieces in (puzzle.pieces, (*puzzle.pieces, bridge)):
        wide = replace(puzzle, board=board, pieces=pieces)
        compiled = compile_puzzle(wide)
        found = Counter(brute.key(compiled.solution([p])) for p in range(compiled.problem.placements))
        table = brute.kinds(wide)
        spots = [(kind, spot) for kind, row in enumerate(table) for spot in row[1]]
        assert found == Counter(brute.key(brute.as_solution(table, [spot])) for spot in spots)


@pytest.mark.slow
def test_the_random_puzzles_are_varied_and_mostly_solvable():
    puzzles = list(map(random_puzzle, SEEDS))
    counts = [(brute.count(puzzle), brute.distinct(puzzle)) for puzzle in puzzles]
    assert sum(total > 0 for total, _ in counts) > 0.75 * len(counts)
    assert sum(total > distinct > 1 for total, distinct in counts) > 0.2 * len(counts)
    assert sum(map(exchanges_pieces, puzzles)) >= 0.2 * len(puzzles)
    for feature in ("placed", "gaps", "fits", "max_gaps"):
        assert sum(bool(getattr(puzzle, feature)) for puzzle in puzzles) >= 10


def test_brute_force_knows_published_counts():
    assert (brute.count(dominoes(box(4, 4), 8)), brute.distinct(dominoes(box(4, 4), 8))) == (36, 9)
    assert brute.count(dominoes(box(3, 2), 2, gaps=True)) == 11


def test_the_first_sweep_goes_along_the_short_side():
    for sides, start in (((5, 2), [(0, 0), (0, 1), (1, 0)]), ((2, 5), [(0, 0), (1, 0), (0, 1)])):
        compiled = compile_puzzle(dominoes(box(*sides), 5))
        assert [compiled.cells[item] for item in compiled.problem.orders[0, :3]] == start
        assert len(compiled.problem.orders) > 8  # the diagonals too


def test_huge_amounts_become_small_bounds_that_mean_the_same():
    for (low, high), expected in (((0, 10**12), (0, 3)), ((10**20, 10**20), (4, 4)), ((2, 2), (2, 2))):
        puzzle = Puzzle("test", "square", Board(box(3, 2)), (Piece("D", (DOMINO,), low, high),))
        problem = compile_puzzle(puzzle).problem
        assert (problem.low[0], problem.high[0]) == expected


@pytest.mark.slow
def test_the_stated_limits_are_accepted_and_no_more():
    dots = tuple(Piece(f"P{n}", (box(1, 1),)) for n in range(1001))
    assert (
        compile_puzzle(Puzzle("t", "square", Board(box(200, 100)), dots[:500])).problem.placements
        == 10_000_000
    )
    assert len(compile_puzzle(Puzzle("t", "square", Board(box(2, 2)), dots[:1000])).names) == 1000
    for board, pieces, limit in (
        (box(200, 100), dots[:501], "placements of pieces"),
        (box(2, 2), dots, "kinds of piece"),
        (box(20_001, 1), dots[:1], "cells"),
        (box(200, 100), tuple(Piece(f"P{n}", (box(100, 50),)) for n in range(9)), "placement cells"),
        (Shape(((10**30, 0),)), dots[:1], "coordinate"),
    ):
        with pytest.raises(LimitError, match=f"limit on {limit},"):
            compile_puzzle(Puzzle("t", "square", Board(board), pieces))


@pytest.mark.parametrize(
    ("placed", "message"),
    [
        ([("E", (0, 0), (1, 0))], "not one of the pieces"),
        ([("D", (2, 0), (3, 0))], r"\[3, 0\] is not on the board"),
        ([("D", (0, 0), (1, 0)), ("D", (1, 0), (1, 1))], "already covered by D"),
        ([("D", (0, 0), (1, 1))], "cannot take that shape"),
        ([("D", (0, 0))], "covers 1 cells, but the piece has 2"),
        ([("D", (2, 0), (2, 1))], "marks do not agree"),
        ([("D", (x, 0), (x, 1)) for x in range(3)], "placed 3 times, but its amount is 2"),
    ],
)
def test_placed_pieces_are_checked(placed, message):
    board = Shape(box(3, 2).cells, {(2, 1): "o"})
    with pytest.raises(InputError, match=message):
        compile_puzzle(
            dominoes(board, 2, placed=tuple(Placed(name, tuple(cells)) for name, *cells in placed))
        )


@pytest.mark.parametrize(
    ("options", "colours", "message"),
    [
        (((0, 0),), (), "has p twice"),
        (((2,),), (), "does not exist"),
        (((0,),), (("r",),), "takes no colour"),
    ],
)
def test_a_faulty_cover_is_refused(options, colours, message):
    with pytest.raises(InputError, match=message):
        compile_puzzle(Cover("c", (Item("p"), Item("s", secondary=True)), options, colours))


def passes(check, solution):
    try:
        check(solution)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("seed", seeds(120))
def test_the_verifier_passes_exactly_the_solutions(seed):
    check_the_verifier(random_puzzle(seed))


def check_the_verifier(puzzle):
    solutions, check = brute.solutions(puzzle), Verifier(puzzle)
    right = set(map(brute.key, solutions))
    for solution in solutions:
        check(solution)
    for solution in solutions[:3]:
        for at, placed in enumerate(solution):
            rest = solution[:at] + solution[at + 1 :]
            assert not passes(check, (*solution, placed))
            changes = [rest, *((*rest, replace(placed, piece=piece.name)) for piece in puzzle.pieces)]
            changes += [
                (*rest, replace(placed, cells=(*placed.cells[1:], c))) for c in puzzle.board.shape.cells
            ]
            for changed in changes:
                whole = all(len(set(each.cells)) == len(each.cells) for each in changed)
                once = len(brute.key(changed)) == len(changed)
                assert passes(check, changed) == (whole and once and brute.key(changed) in right)


@pytest.mark.parametrize("seed", seeds(30))
def test_the_verifier_passes_exactly_the_covers(seed):
    cover = random_cover(seed)
    right, check = set(brute.covers(cover)), Verifier(cover)
    for chosen in (c for size in range(6) for c in combinations(range(len(cover.options)), size)):
        assert passes(check, tuple(Placed("", (), option) for option in chosen)) == (chosen in right)


def test_verify_names_the_fault():
    with pytest.raises(AssertionError, match=r"cell \(0, 1\) is not covered"):
        verify(dominoes(box(2, 2), 1), (Placed("D", DOMINO.cells),))
