"""A set in place of a file's pieces, a choice among its pieces, and what may be written where."""

import os
from dataclasses import replace

import brute
import pytest
from conftest import need
from hypothesis import given, settings
from hypothesis import strategies as st
from random_puzzles import random_puzzle

import gpusolve
from gpusolve.formats.adjust import adjust
from gpusolve.formats.files import check_writable
from gpusolve.formats.own.sets import with_set
from gpusolve.formats.own.toml_read import from_keys, parse
from gpusolve.formats.write import encode, may_replace, write
from gpusolve.model import ANY, InputError

AMOUNTS = {"D": [0, 4], "O": [0, 2], "F": 3, "U": [1, "any"], "a*b": [0, 2], "two words": [0, 2]}
RANGES = from_keys({"board": "4x2", "pieces": {n: {"shape": "##", "amount": a} for n, a in AMOUNTS.items()}})[
    0
]


@pytest.mark.parametrize(
    ("only", "amounts"),
    [
        ("D", [(1, 1)]),
        ("D,D", [(2, 2)]),
        ("F,U", [(3, 3), (1, ANY)]),
        ("F*1, d * 4", [(4, 4), (1, 1)]),
        ("D*2,D,O*ANY", [(3, 3), (0, ANY)]),
        ("D,D*any", [(1, ANY)]),
        ("a*b,D", [(1, 1), (1, 1)]),
        ("a*b*2", [(2, 2)]),
        ("two words*2", [(2, 2)]),
    ],
)
def test_only_gives_amounts(only, amounts):
    assert [(piece.low, piece.high) for piece in adjust(RANGES, only=[only]).pieces] == amounts


def test_one_domino_of_a_range_fills_no_board():
    assert [brute.count(adjust(RANGES, only=[only])) for only in ("D", "D*4", "D*any")] == [0, 5, 5]


@pytest.mark.parametrize("only", ["D*", "D*-1", "D*two", "*2", "Q*2", "D*" + "9" * 5000], ids=range(6))
def test_only_refuses(only):
    with pytest.raises(InputError, match=r"amount of D|no piece is named"):
        adjust(RANGES, only=[only])


def test_only_keeps_the_copies_that_are_placed():
    (puzzle,) = from_keys(
        {"board": "4x1", "pieces": {"D": {"shape": "##", "amount": [0, 2]}}, "placed": "aabb"}
    )
    with pytest.raises(InputError, match="already placed"):
        adjust(puzzle, only=["D"])


@pytest.mark.parametrize(
    ("text", "name", "grid", "mobility"),
    [
        ('board = "20x3"', "Pentominoes", "square", "mirror"),
        ('board = "20x3"\nmobility = "rotate"', "pentominoes", "square", "rotate"),
        ('board = "3x4x5"', "pentominoes", "cube", "rotate"),
        ('board = ["3x3", "###/###/###", "3x3"]', "soma", "cube", "rotate"),
        ('board = "6x6"', "hexiamonds", "triangle", "mirror"),
    ],
)
def test_a_file_that_holds_only_a_board_takes_a_set(text, name, grid, mobility):
    (puzzle,) = parse(text, "p.toml", piece_set=name)
    assert (puzzle.grid, {piece.mobility for piece in puzzle.pieces}, puzzle.notes) == (grid, {mobility}, ())


def test_a_set_replaces_the_pieces_with_a_note():
    (read,) = parse('board = "4x2"\npieces.D = "##"\nplaced = "DD"', "p.toml", piece_set="tetracubes")
    for puzzle in (read, with_set(RANGES, "tetracubes")):
        assert (puzzle.grid, len(puzzle.pieces), puzzle.placed) == ("cube", 8, ())
        assert "replaces the file's own pieces" in puzzle.notes[0]
        assert gpusolve.count(puzzle) == 0


@pytest.mark.parametrize("grid", ["cube", "prism"])
def test_a_size_may_be_a_layer(grid):
    def cells(board):
        return set(from_keys({"grid": grid, "board": board, "pieces": ["#"]})[0].board.shape.cells)

    assert cells(["5x4", "5x4"]) == cells("5x4x2")
    assert cells(["5x4", "1x1", "#"]) - cells("5x4") == cells("1x1x2") - cells("1x1") | cells([".", ".", "#"])
    with pytest.raises(InputError, match="only a width and a height"):
        cells(["2x2x2", "2x2"])


@pytest.mark.parametrize("suffix", [".toml", ".json", ".xmpuzzle"])
def test_only_a_file_as_gpusolve_writes_it_may_be_replaced(suffix, tmp_path):
    need("tomli_w")
    path = tmp_path / f"p{suffix}"
    assert may_replace(path)
    write([adjust(RANGES, only=["D*4"])], path)
    assert may_replace(path)
    for own in (path.read_bytes() + b"\n# mine\n", b'board = "2x1"\npieces.A = "##"\n', b"unfinished"):
        path.write_bytes(own)
        assert not may_replace(path)


def test_a_path_is_checked_without_a_trace(tmp_path):
    (tmp_path / "old").write_text("kept")
    for name in ("old", "new"):
        check_writable(tmp_path / name)
    check_writable(os.devnull)
    for name in ("nodir/x.toml", "old/x.toml", ".", "x" * 300):
        with pytest.raises(InputError, match="cannot write"):
            check_writable(tmp_path / name)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"old": "kept"}


NAMES = st.text("a \t\r\n\"'\\\x00\x1b\x7f\x9b\u2028\u202e\U000e0001é", min_size=1) | st.sampled_from(
    ["set", "shape", "wrap", "holes", "name", "board"]
)


@pytest.mark.slow
@settings(max_examples=60)
@given(st.integers(0, 999), NAMES, NAMES)
def test_what_is_written_is_plain_text_that_reads_back(seed, name, other):
    need("tomli_w")
    puzzle = random_puzzle(seed)
    pieces = (replace(puzzle.pieces[0], name=other),)
    puzzle = replace(puzzle, name=name, board=replace(puzzle.board, name=name), pieces=pieces, placed=())
    text = encode([puzzle], "p.toml").decode()
    assert all(line.isprintable() for line in text.split("\n"))
    assert "\n" not in name or '"""' not in text.partition("grid")[0]
    (again,) = parse(text, "p.toml")
    assert (again.name, again.board.name, again.pieces[0].name) == (name, name, other)
    assert encode([again], "p.toml").decode() == text
