"""Hints come from one solution, and a dead end names the pieces that are in the way."""

from dataclasses import replace

import brute
import pytest
from conftest import need
from random_puzzles import random_cover, random_puzzle
from slips import UUX, copies, records, slipped, toml

from gpusolve.compile.verify.solution import verify
from gpusolve.formats import read
from gpusolve.model import Placed
from gpusolve.operations.sketch import position_picture
from gpusolve.solver import Solver
from gpusolve.tools.hint import hint


def without(puzzle, pieces):
    return replace(puzzle, placed=tuple(each for each in puzzle.placed if each not in pieces))


def follow(puzzle, solver):
    while (found := hint(puzzle, solver)).pieces:
        assert len(found.pieces) == 1
        puzzle = replace(puzzle, placed=(*puzzle.placed, *found.pieces))
    assert found.possible
    return puzzle.placed


def test_one_piece_at_a_time(backend):
    puzzle = toml(UUX)
    placed = follow(puzzle, Solver(backend))
    assert [each.piece for each in placed] == ["U", "X", "U"]
    verify(puzzle, placed)


def test_x_off_centre_cannot_be_finished(backend):
    found = hint(toml('placed = ".X.../XXX../.X..."\n' + UUX), Solver(backend))
    assert (found.possible, found.pieces) == (False, ())
    assert found.text == "This position cannot be finished. Lift X at (1,0)."


def test_two_pieces_in_the_way():
    found = hint(copies("8x1", "##", 4, 'placed = ".AA..BB."'), Solver())
    assert found.text == "This position cannot be finished. Lift 2 pieces: D at (1,0) and D at (5,0)."


def test_lifting_cannot_help():
    found = hint(copies("3x2", "##", 4, 'placed = "AA./..."'), Solver())
    assert (found.lifts, found.reasons) == ((), ("8 cells of pieces, 6 of board",))
    assert "even with every piece lifted" in found.text


@pytest.mark.slow
def test_random_positions():
    lifted = 0
    for seed in range(120):
        puzzle, solvable = slipped(seed)
        found = hint(puzzle, Solver())
        assert found.possible == solvable, seed
        if solvable:
            verify(puzzle, follow(puzzle, Solver()))
        elif not found.lifts:
            assert not brute.count(without(puzzle, puzzle.placed)), seed
        for pieces in found.lifts:
            assert brute.count(without(puzzle, pieces)), seed
            assert not any(brute.count(without(puzzle, set(pieces) - {spared})) for spared in pieces), seed
            lifted += 1
    assert lifted


def test_positions_on_every_grid_have_a_picture():
    grids = set()
    for puzzle in map(random_puzzle, range(64)):
        if (solutions := brute.solutions(puzzle)) and position_picture(replace(puzzle, placed=solutions[0])):
            grids.add(puzzle.grid)
    assert len(grids) == 8


def test_an_exact_cover_gives_an_option():
    for cover in map(random_cover, range(40)):
        found, solutions = hint(cover, Solver()), list(map(brute.key, brute.solutions(cover)))
        assert found.possible == bool(solutions)
        assert not solutions or any(brute.key(found.pieces) <= each for each in solutions)


@pytest.mark.parametrize("name", ["coincidix", "soma", "blocks-2", "tangram", "tetrahexes", "lonpos-pyramid"])
@pytest.mark.slow
def test_each_hint_prints_the_position_for_the_next(cli, name):
    (row,) = records(cli("hint", name, "--json"))
    seen = row["hint"]
    while row["left"]:
        (row,) = records(cli("hint", name, "--placed", row["placed"], "--json"))
        seen += row["hint"]
    verify(read(name)[0], tuple(Placed(each["piece"], tuple(map(tuple, each["cells"]))) for each in seen))
    assert "already solved" in cli("hint", name, "--placed", row["placed"]).stdout


def test_the_command(cli, tmp_path):
    first = cli("hint", "-", input=UUX)
    assert first.stdout.startswith("Place U at (0,0).\n")
    assert "X" not in first.stdout
    assert first.stdout.endswith("2 to go. For the next hint: --placed UU.../U..../UU...\n")
    (tmp_path / "now.txt").write_bytes(b"\xef\xbb\xbf.X...\r\nXXX..\r\n.X...\r\n")
    stuck = cli("hint", "-", "--placed", tmp_path / "now.txt", input=UUX)
    assert stuck.exit_code == 1
    assert "cannot be finished" in stuck.stdout


def test_a_saved_position_goes_on(cli, tmp_path):
    need("tomli_w")
    cli("hint", "-", "--count", 2, "-o", tmp_path / "now.toml", input=UUX)
    assert cli("hint", tmp_path / "now.toml").stdout.endswith("That solves it.\n")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--placed", "XX.../....."], "piece X does not fit"),
        (["--placed", "......X"], "outside the board"),
        (["--placed", "nowhere.txt"], "nowhere.txt: cannot read"),
        (["-o", "next.gif"], "must end in"),
    ],
)
def test_bad_input(cli, args, message):
    result = cli("hint", "-", *args, input=UUX)
    assert result.exit_code == 2
    assert message in result.stderr


def test_timeout(cli):
    result = cli("hint", "bedlam", "--timeout", 0, "--json")
    assert (result.exit_code, records(result)[0]["status"]) == (3, "timeout")
