"""Sticks: published counts, and pieces that would cross. tests/oracle forces each method on such puzzles."""

import io
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import brute
import pytest

import gpusolve
from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.compile.validate import validate
from gpusolve.compile.verify.solution import verify
from gpusolve.formats import read
from gpusolve.formats.adjust import select
from gpusolve.formats.own.toml_read import from_keys
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Board, InputError, Piece, Placed, Puzzle, Shape
from gpusolve.search.presolve.needed import with_needed_pieces
from gpusolve.solver import Solver

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
slow = pytest.mark.slow

# The grid, the board, and Polyform Puzzler's count, which is of distinct solutions.
PUBLISHED = [
    ("square", "welded-4x4", 3),
    ("square", "welded-triangle", 9),
    ("square", "welded-trapezoid", 7),
    ("square", "clipped-1", 21),
    ("square", "clipped-2", 132),
    pytest.param("square", "aztec", 3, marks=slow),
    ("triangle", "parallelogram", 9),
    ("triangle", "trapezoid", 8),
    ("triangle", "heart", 50),
    pytest.param("triangle", "cuboid", 9, marks=slow),
    pytest.param("triangle", "hexagon", 1118, marks=slow),
    ("hexagon", "5x3", 194),
    ("hexagon", "triangle", 56),
    ("hexagon", "chevron", 115),
    ("hexagon", "trapezoid", 184),
    ("hexagon", "hex-1", 1175),
]


def board(grid, name):
    return select(read(Path(__file__).with_name(f"{grid}.toml")), name)[0]


def puzzle(grid, size, pieces, **keys):
    return from_keys({"grid": f"{grid}-sticks", "board": size, "pieces": pieces, **keys})[0]


@pytest.mark.parametrize(("grid", "name", "distinct"), PUBLISHED)
def test_published_counts(cpu, grid, name, distinct):
    assert Solver(cpu).count(board(grid, name), distinct=True).distinct == distinct


def test_a_published_count_that_holds_one_piece_too_firmly(cpu):
    """Puzzler states 2,019. It lets one piece take 3 of its 12 orientations, as if for four symmetries."""
    whole = board("hexagon", "hex-3")
    result = Solver(cpu).count(whole, distinct=True)
    assert (result.count, result.distinct, len(brute.board_symmetries(whole))) == (6528, 3264, 2)


@slow
def test_the_tetrasticks(cpu):
    (tetrasticks,) = read("tetrasticks")
    result = Solver(cpu).count(tetrasticks, distinct=True)
    assert (result.count, result.distinct) == (14_360, 1_795)
    names = {piece.name for piece in tetrasticks.pieces}
    solutions = Solver(cpu).solutions(tetrasticks, distinct=True)
    left_out = Counter(names.difference(placed.piece for placed in each).pop() for each in solutions)
    assert left_out == {"H": 72, "J": 382, "L": 607, "N": 530, "Y": 204}


def test_parity_shows_which_tetrasticks_are_needed():
    compiled = compile_puzzle(read("tetrasticks")[0])
    low = with_needed_pieces(compiled.problem).low
    assert [name for name, least in zip(compiled.names, low) if not least] == list("HJLNY")


@pytest.mark.parametrize("method", ["tightest", None])
def test_needed_pieces_change_no_answer(cpu, method, tmp_path):
    tetrominoes = {"set": "tetrominoes", "amount": [0, 1]}
    (some,) = from_keys({"board": ".###/#####/####/####", "pieces": tetrominoes})
    assert with_needed_pieces(compile_puzzle(some).problem).low.any()
    solver = Solver(cpu)
    solver.resources.only = method
    assert solver.count(some).count == len(list(solver.solutions(some))) == brute.count(some) > 0


@pytest.mark.parametrize("name", ["square-sticks", "triangle-sticks"])
def test_every_way_in_which_two_pieces_share_a_point(name):
    """The compiler, the verifier and the test of placed pieces each agree with brute force."""
    star, seen = brute.ROUND_A_POINT[name], Counter()
    for owners in product("AB.", repeat=len(star)):
        own = {piece: tuple(cell for cell, owner in zip(star, owners) if owner == piece) for piece in "AB"}
        if min(map(len, own.values())) < 2 or owners.index("A") > owners.index("B"):
            continue
        pieces = tuple(Piece(piece, (Shape(own[piece]),), mobility="stationary") for piece in own)
        two = Puzzle("star", name, Board(Shape(tuple(star))), pieces, gaps=True)
        laid, fits = tuple(Placed(*each) for each in own.items()), brute.count(two)
        bare = replace(two, board=Board(Shape(own["A"] + own["B"])))
        for problem in (compile_puzzle(two).problem, compile_puzzle(bare).problem):
            assert (len(set(problem.covers.tolist())) == len(problem.covers)) == fits
        if fits:
            verify(two, laid)
            validate(replace(two, placed=laid))
        else:
            with pytest.raises(AssertionError, match="crosses"):
                verify(two, laid)
            with pytest.raises(InputError, match="placed pieces A and B cross"):
                validate(replace(two, placed=laid))
        seen[fits] += 1
    assert seen[0] and seen[1]


@pytest.mark.parametrize(("grid", "size"), [("square", "3x2"), ("triangle", "2x2"), ("hexagon", "2x2")])
def test_each_backend_agrees_with_brute_force(any_backend, grid, size):
    family = {"square": "sticks", "triangle": "trigs", "hexagon": "twigs"}[grid]
    pieces = {"a": {"set": f"di{family}", "amount": "any"}, "b": {"set": f"mono{family}", "amount": [0, 1]}}
    each, solver = puzzle(grid, size, pieces), Solver(any_backend)
    total = brute.total(each, brute.kinds(each), 10**6)
    assert solver.count(each).count == total > 0
    verify(each, solver.solve(each))


def test_a_placed_piece_bars_those_that_would_cross_it():
    cross = "..+/..|/+-+-+/..|/..+"
    pieces = {"I": {"shape": "+-+-+", "amount": 2}}
    position = puzzle("square", cross, pieces, placed="..+/..|/+I+I+/..|/..+")
    assert gpusolve.count(position) == 0
    assert not gpusolve.hint(position).possible
    assert gpusolve.explain(position).status == "impossible"


@slow
@pytest.mark.parametrize(("grid", "size"), [("square", "3x3"), ("triangle", "3x2"), ("hexagon", "3x2")])
def test_generated_pieces_and_challenges_can_be_solved(grid, size):
    bare = puzzle(grid, size, ["1x1"])
    for seed in range(6):
        made = gpusolve.generate(bare, pieces=6, seed=seed)
        assert gpusolve.count(made.puzzle) > 0
        challenge = gpusolve.generate(made.puzzle, placed=2, seed=seed).puzzle
        assert len(challenge.placed) == 2 and gpusolve.count(challenge) > 0
        assert gpusolve.hint(challenge).possible


@pytest.mark.parametrize(("grid", "name"), [("square", "clipped-1"), ("triangle", "trapezoid")])
def test_an_exact_cover_keeps_the_pieces_from_crossing(grid, name):
    gpusolve.save(sticks := board(grid, name), file := io.BytesIO(), format="dlx")
    assert gpusolve.count(gpusolve.load(io.BytesIO(file.getvalue()))) == gpusolve.count(sticks)


@pytest.mark.parametrize("form", ["json", "xmpuzzle", "stl", "3mf"])
@pytest.mark.parametrize("grid", [name for name, grid in GRIDS.items() if grid.sticks])
def test_other_formats_refuse_sticks(form, grid):
    with pytest.raises(InputError, match=r"sticks|manifold3d"):
        gpusolve.save(puzzle(grid.removesuffix("-sticks"), "2x2", ["1x1"]), io.BytesIO(), format=form)


def test_sticks_do_not_wrap():
    with pytest.raises(InputError, match="square-sticks grid cannot wrap"):
        validate(puzzle("square", "3x3", "tristicks", wrap="x"))
