"""Cylinders and tori."""

from dataclasses import replace

import brute
import pytest
from random_puzzles import random_wrapped
from test_geometry import DOMINO, box, check_against_brute_force, check_the_verifier, seeds

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.wrapping import extent, surface
from gpusolve.model import ANY, Board, InputError, LimitError, Piece, Placed, Puzzle, Shape
from gpusolve.solver import Solver


def tiled(width, height, wrap, shape=DOMINO):
    return Puzzle("test", "square", Board(box(width, height), wrap=wrap), (Piece("D", (shape,), 0, ANY),))


@pytest.mark.parametrize("seed", seeds(60))
def test_placements_and_symmetries_match_brute_force(seed):
    check_against_brute_force(random_wrapped(seed), reflections=seed % 5 > 0)


@pytest.mark.parametrize("seed", seeds(24))
def test_the_verifier_passes_exactly_the_solutions(seed):
    check_the_verifier(random_wrapped(seed))


@pytest.mark.parametrize("seed", seeds(36))
def test_counts_match_brute_force(seed):
    puzzle = random_wrapped(seed)
    result = Solver(threads=1).count(puzzle, distinct=True)
    assert (result.count, result.distinct) == (brute.count(puzzle), brute.distinct(puzzle))


@pytest.mark.parametrize(
    ("width", "height", "wrap", "total"),
    [
        (4, 4, "xy", 272),
        (6, 6, "xy", 90_176),
        (6, 4, "x", 725),
        (4, 6, "y", 725),
        (2, 2, "xy", 2),
        (1, 4, "x", 1),
    ],
)
def test_known_counts_of_dominoes(width, height, wrap, total):
    assert Solver(threads=1).count(tiled(width, height, wrap)).count == total


def test_a_piece_may_go_round_but_not_onto_itself():
    counts = [compile_puzzle(tiled(width, 1, "x", box(4, 1))).problem.placements for width in (3, 4, 5)]
    assert counts == [0, 1, 5]


def test_a_placed_piece_may_cross_the_joined_edges():
    puzzle = replace(tiled(4, 1, "x"), placed=(Placed("D", ((3, 0), (0, 0))),))
    assert Solver(threads=1).count(puzzle).count == 1
    with pytest.raises(InputError, match="cannot take that shape"):
        compile_puzzle(replace(puzzle, placed=(Placed("D", ((2, 0), (0, 0))),)))


def test_a_part_of_a_board_wraps_as_the_whole_does():
    whole = tiled(6, 1, "x")
    part = Board(box(4, 1), wrap="x", extent=extent(GRIDS["square"], whole.board))
    assert compile_puzzle(replace(whole, board=part)).problem.placements == 3
    assert (5, 0) in surface(replace(whole, board=part)).neighbours((0, 0))


@pytest.mark.slow
def test_a_large_torus_lists_its_shifts_only_for_classes():
    assert len(compile_puzzle(tiled(30, 30, "xy")).problem.symmetries) == 8
    assert len(compile_puzzle(tiled(30, 30, "xy"), distinct=True).problem.symmetries) == 8 * 900
    with pytest.raises(LimitError, match="limit on symmetry cells"):
        compile_puzzle(tiled(100, 100, "xy"), distinct=True)


@pytest.mark.parametrize(
    ("grid", "board", "message"),
    [
        ("square", Board(Shape(box(3, 2).cells[1:]), wrap="x"), 'every cell of a size such as "3x2"'),
        ("square", Board(box(3, 2), wrap="z"), "wrap must be"),
        ("sphere", Board(Shape(((0, 0, 0),)), wrap="x"), "cannot wrap"),
    ],
)
def test_what_cannot_wrap_is_refused(grid, board, message):
    with pytest.raises(InputError, match=message):
        compile_puzzle(Puzzle("test", grid, board, ()))


def test_classes_use_all_the_shifts_where_a_total_does_not(monkeypatch):
    monkeypatch.setattr("gpusolve.compile.puzzle.SYMMETRY_CHECKS", 0)
    puzzle = replace(tiled(5, 5, "xy"), pieces=(Piece("D", (DOMINO,)),), gaps=True)
    assert len(compile_puzzle(puzzle).problem.symmetries) == 8
    result = Solver(threads=1).count(puzzle, distinct=True)
    assert (result.count, result.distinct) == (50, 1)
