"""Wrapping, endless amounts, colours and groups; drafts; keys from Python; and files of the first release."""

from pathlib import Path

import brute
import numpy as np
import pytest
from conftest import need

from gpusolve.formats import parse, read
from gpusolve.formats.own.toml_read import from_keys
from gpusolve.model import ANY, Board, InputError, Piece, Puzzle, Shape
from gpusolve.solver import Solver

STORED = Path(__file__).parent / "stored"  # written by `gpusolve convert` of version 0.1.0


def load(text, **options):
    return parse(text.encode(), "p.toml", **options)[0]


def dumps(*puzzles, **options):
    need("tomli_w")
    from gpusolve.formats.own import toml_write

    return toml_write.dumps(puzzles, **options)


@pytest.mark.parametrize(
    ("keys", "field", "value"),
    [
        ('amount = "any"', "high", ANY),
        ('amount = [2, "any"]', "low", 2),
        ('colour = "#FF8000"', "colour", "#ff8000"),
        ('color = "dark blue"', "colour", "#00008b"),
        ("amount = 3, group = 2", "together", ((2, 3),)),
        ("amount = 3, groups = { 1 = 2, 4 = 1 }", "together", ((1, 2), (4, 1))),
    ],
)
def test_keys_of_a_piece_are_read_and_written(keys, field, value):
    need("PIL")
    puzzle = load(f'board = "4x1"\npieces.A = {{ shape = "##", {keys} }}')
    assert getattr(puzzle.pieces[0], field) == value
    assert load(dumps(puzzle)) == puzzle


def test_a_torus_and_dates_that_do_not_exist_are_read_and_written():
    torus = load('board = "4x4"\nwrap = "xy"\npieces.D = { shape = "##", amount = "any" }')
    assert Solver("numpy").count(load(dumps(torus))).count == 272
    (calendar,) = read("calendar")
    assert load(dumps(calendar)).board.unreal == calendar.board.unreal
    assert 12 * 31 - len(calendar.board.unreal) == 366


def test_a_set_without_its_holes_and_with_colours():
    puzzle = load(
        'board = "1x1"\npieces.all = { set = "heptominoes", holes = false, colour.O7-1 = "#102030" }'
    )
    assert [piece.colour for piece in puzzle.pieces] == ["#102030", *[None] * 106]


def test_the_table_of_pieces_may_be_one_set():
    assert len(load('board = "1x1"\npieces = { set = "heptominoes", holes = false }').pieces) == 107
    doubled = load('board = "1x1"\n[pieces]\nset = "trominoes"\namount = 2')
    assert [(piece.name, piece.high) for piece in doubled.pieces] == [("I3", 2), ("V3", 2)]
    named = load('board = "3x1"\npieces = { set = "##", holes = "#" }')
    assert [piece.name for piece in named.pieces] == ["set", "holes"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('wrap = "z"\npieces.A = "#"', "unknown wrap 'z'"),
        ('[pieces]\nA = "#"\nwrap = "x"', "move wrap above"),
        ('pieces.A = { shape = "#", amount = "many" }', 'or "any", not .many.'),
        ('pieces.A = { shape = "#", colour = "oragne" }', "did you mean 'orange'"),
        ('pieces.A = { shape = "#", colour = "\\"><script>" }', "unknown colour"),
        ('pieces.A = { shape = "#", holes = false }', "holes goes only with set"),
        ('pieces.A = { shape = "#", group = 0 }', "numbered from 1"),
        ('pieces = "nonominoes"', "past the limit"),
    ],
)
def test_faults_in_these_keys(text, message):
    need("PIL")
    with pytest.raises(InputError, match=message):
        load('board = "2x2"\n' + text)


def test_keys_from_python_may_be_tuples_sets_and_arrays():
    keys = {"board": {(0, 0), (1, 0), (2, 0)}, "pieces": [np.array([[0, 0], [0, 1]]), "#"], "max_gaps": None}
    (puzzle,) = from_keys(keys)
    assert ([piece.name for piece in puzzle.pieces], brute.count(puzzle)) == (["A", "B"], 2)


SQUARE, DOT = Shape(((0, 0), (1, 0), (0, 1), (1, 1))), Piece("A", (Shape(((0, 0),)),))


@pytest.mark.parametrize(
    ("board", "pieces", "message"),
    [
        (Shape(()), (DOT,), "board.*no cells"),
        (SQUARE, (), "no pieces"),
        (Shape(()), (), "no cells"),
        (SQUARE, (Piece("B", (Shape(()),)),), "no pieces"),
    ],
)
def test_a_draft_reopens_and_commands_say_what_it_lacks(board, pieces, message):
    draft = Puzzle("draft", "square", Board(board), pieces)
    assert load(dumps(draft, draft=True), draft=True) == draft
    with pytest.raises(InputError, match=message):
        load(dumps(draft, draft=True))


@pytest.mark.parametrize(
    ("shape", "total", "note"),
    [(Shape(()), 1, "B is not yet drawn"), (Shape(((0, 0),), {(0, 0): "o"}), 0, "'o', which no board has")],
)
def test_a_draft_that_the_page_can_count_gives_the_same_count(shape, total, note):
    draft = Puzzle("draft", "square", Board(SQUARE), (Piece("A", (SQUARE,)), Piece("B", (shape,))))
    text = dumps(draft, draft=True)
    assert load(text, draft=True) == draft
    assert brute.count(load(text)) == total
    assert note in load(text).notes[0]
    with pytest.raises(InputError, match=r"pieces\.B.*no cells|no board has"):
        load(text.replace("version = 1", ""))


@pytest.mark.parametrize(
    ("name", "totals"),
    [
        ("names", [40, 40]),
        ("rules", [34]),
        ("calendar", [7]),
        ("tangram", [8]),
        ("hexagons", [18]),
        ("marks", [1]),
        ("cubes", [11_520]),
        pytest.param("pyramid", [2_448], marks=pytest.mark.slow),
    ],
)
def test_files_of_the_first_release_open_whole(name, totals, cpu):
    path = STORED / f"{name}-1.toml"
    puzzles = read(path)
    assert [Solver(cpu).count(puzzle).count for puzzle in puzzles] == totals
    if name == "names":  # these are keys now, so they are written in another way
        assert [puzzle.board.name for puzzle in puzzles] == ["wrap", "unreal"]
        assert [piece.name for piece in puzzles[0].pieces] == ["wrap", "unreal", "colour", "any"]
    else:
        assert dumps(*puzzles) == path.read_text(encoding="utf-8")
