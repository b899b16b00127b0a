"""Generated puzzles are what was asked for, and depend on the seed alone."""

from dataclasses import replace
from random import Random

import brute
import pytest
from conftest import need
from random_puzzles import random_puzzle
from slips import UUX, copies, records, toml

from gpusolve.compile.verify.solution import verify
from gpusolve.formats import parse, read
from gpusolve.geometry.position import connected
from gpusolve.model import InputError
from gpusolve.solver import Solver
from gpusolve.tools.generate import difficulty as measuring
from gpusolve.tools.generate import puzzles as generating
from gpusolve.tools.generate import tilings
from gpusolve.tools.generate.difficulty import difficulty
from gpusolve.tools.generate.puzzles import generate

LYT = 'board = "5x3"\npieces = { s = { set = "pentominoes", only = ["L", "Y", "T"] } }'


class Shuffled(Solver):
    """Meets the solutions in another order, as another backend might."""

    def solutions(self, puzzle, distinct=False, seed=None):
        return super().solutions(puzzle, distinct, 7)


@pytest.mark.parametrize(
    ("name", "kind", "number"),
    [("coincidix", "board", None), ("soma", "pieces", 5), ("meiji-white", "challenge", None)],
)
@pytest.mark.slow
def test_the_seed_alone_decides(name, kind, number, backend):
    def made(solver, seed=3):
        return generate(read(name)[0], solver, seed, kind, number=number, unique=True)

    first = made(Solver(backend, threads=1))
    assert first == made(Shuffled(threads=2))
    assert first[0].puzzle.pieces != (other := made(Solver(), 4)[0].puzzle).pieces or (
        (first[0].puzzle.board, first[0].puzzle.placed) != (other.board, other.placed)
    )
    assert Solver().count(first[0].puzzle, distinct=True).distinct == 1


def test_a_new_coincidix_board(cli, tmp_path):
    need("tomli_w")
    result = cli("generate", "coincidix", "--unique", "--seed", 1, "-o", tmp_path / "new.toml")
    assert result.exit_code == 0
    assert "Difficulty" in result.stdout
    (new,) = read(tmp_path / "new.toml")
    assert (len(new.board.shape.cells), len(new.board.shape.marks)) == (36, 10)
    assert new.pieces == tuple(
        replace(p, shapes=q.shapes) for p, q in zip(read("coincidix")[0].pieces, new.pieces)
    )
    assert all(new.board.shape.marks != old.board.shape.marks for old in read("coincidix"))
    assert brute.distinct(new) == 1
    assert "seed 1" in new.description
    assert cli("generate", "coincidix", "--unique", "--seed", 1).stdout == (tmp_path / "new.toml").read_text()


def test_solved_is_not_unique(backend):
    """L, Y and T fill 5x3 in four ways, which are one distinct solution; dominoes need a piece placed."""
    assert tilings.count_up_to(toml(UUX), 9, Solver(backend)) == 1
    (made,) = generate(toml(LYT), Solver(backend), 1, "challenge", unique=True)
    assert (made.puzzle.placed, made.difficulty.solutions) == ((), 4)
    (made,) = generate(copies("4x3", "##", 6), Solver(backend), 1, "challenge", unique=True)
    assert made.puzzle.placed
    assert brute.distinct(made.puzzle) == 1
    for placed in made.puzzle.placed:
        assert brute.distinct(replace(made.puzzle, placed=tuple(set(made.puzzle.placed) - {placed}))) > 1


@pytest.mark.slow
def test_random_solutions(monkeypatch):
    monkeypatch.setattr(tilings, "FEW", 1)
    for seed in range(40):
        puzzle = random_puzzle(seed)
        solution = tilings.random_solution(puzzle, Random(seed), Solver())
        assert solution == tilings.random_solution(puzzle, Random(seed), Shuffled())
        assert (solution is None) == (brute.count(puzzle) == 0)
        if solution is not None:
            verify(puzzle, (*puzzle.placed, *solution))


def with_marked_pieces(puzzle):
    def marked(shape):
        return replace(shape, marks=shape.marks or dict.fromkeys(shape.cells[:1], "a"))

    return replace(
        puzzle,
        pieces=tuple(replace(p, shapes=tuple(map(marked, p.shapes))) for p in puzzle.pieces),
        placed=(),
    )


@pytest.mark.parametrize("kind", ["board", "pieces", "challenge"])
@pytest.mark.parametrize("unique", [False, True])
@pytest.mark.slow
def test_every_grid_and_feature(kind, unique, monkeypatch):
    need("tomli_w")
    from gpusolve.formats.own.toml_write import dumps

    monkeypatch.setitem(generating.TRIES, kind, 8)
    grids = set()
    for seed in range(40):
        puzzle = with_marked_pieces(random_puzzle(seed)) if kind == "board" else random_puzzle(seed)
        try:
            (made,) = generate(puzzle, Solver(), seed, kind, unique=unique)
        except InputError:
            continue
        (new,) = parse(dumps([made.puzzle]).encode(), "new.toml")
        assert made.difficulty.solutions == brute.count(new) > 0, seed
        assert not unique or brute.distinct(new) == 1, seed
        grids.add(new.grid)
    assert len(grids) >= 7


@pytest.mark.parametrize("board", ["6x5", "3x3x3", "####/####/##..", "###.###/###.###"])
def test_pieces_for_a_bare_board(cli, board):
    need("tomli_w")
    new = toml(cli("generate", board, "--pieces", 4, "--seed", 5, "--no-flip").stdout)
    assert sum(piece.low for piece in new.pieces) == 4
    assert all(connected(new.grid, p.shapes[0].cells) and p.mobility == "rotate" for p in new.pieces)
    assert Solver().solve(new)


def test_free_pieces_have_the_area_but_may_not_fit(cli):
    need("tomli_w")
    rows = records(cli("generate", "4x4", "--pieces", 4, "--any", "--seed", 1, "--count", 20, "--json"))
    assert {row["status"] for row in rows} == {"solved", "impossible"}
    for row in rows:
        new = toml(row["toml"])
        assert sum(piece.low * len(piece.shapes[0].cells) for piece in new.pieces) == 16
        assert row["count"] == brute.count(new)


@pytest.mark.slow
def test_challenges(cli):
    need("tomli_w")
    text = cli("generate", "meiji-white", "--placed", 3, "--unique", "--count", 3, "--seed", 2).stdout
    boards = parse(text.encode(), "new.toml")
    assert len({frozenset(each.placed) for each in boards}) == 3
    assert all(len(each.placed) == 3 and brute.distinct(each) == 1 for each in boards)
    assert len(toml(cli("generate", "calendar", "--seed", 2).stdout).board.opened) == 2


def test_difficulty_falls_as_pieces_are_placed(monkeypatch):
    puzzle = read("coincidix")[2]
    solution = Solver().solve(puzzle)
    states = [difficulty(replace(puzzle, placed=solution[:n]), Solver()).states for n in (0, 2, 8)]
    assert states[0] > states[1] > states[2] == 1
    monkeypatch.setattr(measuring, "MOST_STATES", 5)
    assert str(difficulty(puzzle, Solver())) == "Difficulty: large, with a search of more than 5 states."


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["2x2", "--pieces", 5], "1 to 4 pieces"),
        (["2x1", "--pieces", 1, "--count", 2], "no further set of pieces"),
        (["soma", "--placed", 7], "7 pieces to place"),
        (["soma", "--placed", 1, "--pieces", 3], "make the pieces first"),
        (["coincidix-faulty", "--challenge"], "cannot fill the board"),
        (["coincidix", "--board", "all"], "one board"),
        (["coincidix", "-o", "new.gif"], "must end in"),
        (["999x999"], "limit on cells"),
    ],
)
def test_what_cannot_be_made(cli, args, message):
    result = cli("generate", *args, "--seed", 1)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_timeout_writes_nothing(cli, tmp_path):
    result = cli("generate", "coincidix", "--timeout", 0, "--json", "-o", tmp_path / "new.toml")
    assert (result.exit_code, records(result)[0]["status"]) == (3, "timeout")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_pieces_for_a_calendar_leave_a_date_open():
    [made] = generate(read("calendar")[0], Solver(threads=1), 1, "pieces", number=8)
    assert sum(len(piece.shapes[0].cells) * piece.high for piece in made.puzzle.pieces) == 41
    assert len(made.puzzle.board.opened) == 2
    assert made.difficulty.solutions == Solver(threads=1).count(made.puzzle).count > 0


def test_a_name_cannot_forge_a_line_of_the_description():
    (made,) = generate(replace(toml(UUX), name="a\n7 solutions\x9b"), Solver(), 1, "challenge", number=1)
    assert made.puzzle.description.split("\n")[0] == r"Generated from a\n7 solutions\x9b with seed 1."
