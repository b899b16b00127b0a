"""Small puzzles on which other solvers have failed their users, in what they read and how pieces lie."""

import json

import pytest

from gpusolve.formats import parse
from gpusolve.formats.adjust import adjust
from gpusolve.solver import Solver

TURNS = 'mobility = "rotate"\n'


def toml(board, *pieces, top=""):
    """A piece is a picture, or a picture and an amount."""
    entries = [(piece, 1) if isinstance(piece, str) else piece for piece in pieces]
    lines = [
        f'P{n} = {{ shape = "{shape}", amount = {amount} }}' for n, (shape, amount) in enumerate(entries)
    ]
    return f"{top}board = {json.dumps(board)}\n[pieces]\n" + "\n".join(lines)


def load(text):
    return parse(text.encode(), "case.toml")[0]


def named(board, only, amount=1):
    return f'board = "{board}"\npieces.S = {{ set = "{only[0]}", only = {only[1:]}, amount = {amount} }}'


@pytest.mark.parametrize(
    ("text", "total", "distinct"),
    [
        pytest.param(toml("3x2", ("##/#.", [0, 2]), ("###", [0, 2]), ("##/##", [0, 1])), 3, 2, id="optional"),
        pytest.param(
            toml("4x2", ("###/#..", [0, 2]), ("###/..#", [0, 2]), top=TURNS), 2, 1, id="mirror-pair"
        ),
        pytest.param(toml("4x2", ("###/#..", [0, 1]), ("###/..#", [0, 2]), top=TURNS), 1, 1, id="fewer-left"),
        pytest.param(
            toml("4x2", ("###/#..", [0, 2]), ("###/..#", [0, 1]), top=TURNS), 1, 1, id="fewer-right"
        ),
        pytest.param(named("4x4", ["tetrominoes", "t"], 4), 2, 1, id="four-T"),
        pytest.param(named("4x4", ["tetrominoes", "s"], 4), 0, 0, id="four-S"),
        pytest.param(toml("5x3", ("#.#/###", 2), ".#./###/.#."), 1, 1, id="UUX"),
        pytest.param(named("5x3", ["pentominoes", "L", "Y", "T"]), 4, 1, id="LYT"),
        pytest.param(toml("##./.##", ".##/##.", top=TURNS), 0, 0, id="needs-a-flip"),
        pytest.param(toml("##./.##", ".##/##."), 1, 1, id="has-a-flip"),
        pytest.param(toml(".###/####/####/###.", ("##", 7)), 0, 0, id="chessboard"),
        pytest.param(toml("3x2", "##/#.", "##", top="gaps = true\n"), 12, 3, id="gaps"),
        pytest.param(toml("3x2", ("##", 2), top="gaps = true\n"), 11, 5, id="gaps-are-alike"),
        pytest.param(toml("3x2", ("##", 10**12)), 0, 0, id="huge-amount"),
        pytest.param(toml("3x2", ("##", [0, 10**12])), 3, 2, id="huge-range"),
        pytest.param(toml("3x2", "####", ("##", 3)), 0, 0, id="fits-nowhere"),
        pytest.param(toml("2x1", "##", top='placed = "AA"\n'), 1, 1, id="all-placed"),
    ],
)
def test_counts(backend, text, total, distinct):
    result = Solver(backend).count(load(text), distinct=True)
    assert (result.count, result.distinct) == (total, distinct)


@pytest.mark.parametrize("cells", [[[5, 7], [6, 7]], [[-3, -9], [-3, -8]], [[10**12, 0], [10**12 + 1, 0]]])
def test_solutions_are_in_the_files_own_coordinates(cli, backend, cells):
    result = cli("solve", "-", "--json", "--backend", backend, input=toml(cells, "##"))
    assert json.loads(result.stdout)["solutions"] == [[{"piece": "P0", "cells": cells}]]


@pytest.mark.parametrize(("opened", "total"), [("abc", 3), ("aei", 0)])
def test_any_labelled_board_can_be_opened(backend, opened, total):
    puzzle = load(toml("3x3", ("##", 3), top='labels = "a b c/d e f/g h i"\n'))
    assert Solver(backend).count(adjust(puzzle, opened=opened)).count == total


def test_a_board_with_every_cell_open(backend):
    puzzle = adjust(load(toml("1x1", ("#", [0, 1]), top='labels = "a"\n')), opened="a")
    assert list(Solver(backend).solutions(puzzle)) == [()]


def test_a_missing_board_is_an_input_error(cli):
    result = cli("solve", "-", input='[pieces]\nA = "##"\n')
    assert (result.exit_code, result.stdout) == (2, "")
    assert "there is no board" in result.stderr
