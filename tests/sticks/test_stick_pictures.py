"""Sticks as people type them, and as they are drawn."""

import random
import re
from dataclasses import replace

import pytest
from conftest import need

from gpusolve.formats import read
from gpusolve.formats.own.position import with_placed
from gpusolve.formats.own.toml_read import from_keys, parse
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import normalise
from gpusolve.model import InputError
from gpusolve.operations.sketch import position_picture
from gpusolve.render.pictures import picture
from gpusolve.render.terminal import draw_board, draw_solution
from gpusolve.solver import Solver

FAMILY = {"square": "sticks", "triangle": "trigs", "hexagon": "twigs"}


def dumps(puzzles):
    need("tomli_w")
    from gpusolve.formats.own import toml_write

    return toml_write.dumps(puzzles)


def puzzle(grid, board, pieces=("1x1",), **keys):
    return from_keys({"grid": f"{grid}-sticks", "board": board, "pieces": pieces, **keys})[0]


def outline(grid, board):
    return normalise(f"{grid}-sticks", puzzle(grid, board).board.shape)


@pytest.mark.parametrize(("grid", "sticks"), [("square", 17), ("triangle", 23), ("hexagon", 27)])
def test_a_size_is_all_the_edges_of_so_many_tiles(grid, sticks):
    assert len(outline(grid, "3x2").cells) == sticks


@pytest.mark.parametrize(
    ("grid", "typed"),
    [
        ("square", "+-+-+/| | |/+-+-+"),
        ("square", "\n  +-+-+\n  | | |\n  +-+-+\n"),
        ("square", ["+-+-+", "| | |", "+-+-+"]),
        ("square", " - -\n| | |\n - -"),
        ("square", "+--+--+\n|  |  |\n+--+--+"),
        ("square", "+ - + - +\n|   |   |\n+ - + - +"),
        ("square", "+---+---+\n|   |   |\n|   |   |\n+---+---+"),
        ("square", "┌─┬─┐\n│ │ │\n└─┴─┘"),
        ("square", "##"),
        ("triangle", "  +---+---+\n / \\ / \\ /\n+---+---+"),
        ("triangle", "    -   -\n / \\ / \\ /\n --- ---"),
        ("hexagon", " / \\ / \\\n|   |   |\n \\ / \\ /"),
        ("hexagon", "./.\\./.\\;|...|...|;.\\./.\\./"),
        ("hexagon", "# #"),
    ],
)
def test_ways_to_draw_two_tiles(grid, typed):
    assert outline(grid, typed) == outline(grid, "2x1")


@pytest.mark.parametrize(
    ("grid", "typed", "message"),
    [
        ("square", "+-+\n |\n+-+", r"row 2, column 2: '\|' is out of line"),
        ("square", "---", "out of line"),
        ("square", "+-+--+", "out of line"),
        ("square", " _\n|_|", "'_' is no stick"),
        ("square", "+ +", "no sticks"),
        ("square", "+1+", "draw marks with letters"),
        ("square", "a", "letters alone"),
        ("triangle", "+---+\n / \\", "out of line"),
        ("hexagon", "-", "is no stick"),
    ],
)
def test_slips_in_a_picture(grid, typed, message):
    with pytest.raises(InputError, match=message):
        outline(grid, typed)


def test_a_piece_drawn_as_tiles_is_refused():
    with pytest.raises(InputError, match="draw a piece of sticks with strokes"):
        puzzle("square", "2x2", {"I": "####"})


def test_a_backslash_in_the_wrong_quotes():
    with pytest.raises(InputError, match="between ''' and '''"):
        parse('grid = "hexagon-sticks"\nboard = """\n / \\ / \\\n|   |   |\n"""', "typed.toml")


def test_marks_and_optional_sticks():
    board = puzzle("square", "+-a-+-?-+\nb\n+", ["+a+b+"]).board
    assert (board.shape.marks, board.optional) == ({(0, 0, 0): "a", (1, 0, 0): "b"}, {(0, 1, 0)})


def test_a_set_of_sticks_takes_the_edges_of_a_board_of_tiles():
    (drawn,), (sized,) = read("###/###", piece_set="tristicks"), read("3x2", piece_set="tritwigs")
    assert (drawn.grid, drawn.board.shape) == ("square-sticks", puzzle("square", "3x2").board.shape)
    assert (sized.grid, sized.board.shape) == ("hexagon-sticks", puzzle("hexagon", "3x2").board.shape)


def test_a_loop_is_a_hole():
    names = [piece.name for piece in puzzle("square", "2x2", {"set": "tetrasticks", "holes": False}).pieces]
    assert "".join(names) == "FHIJLNPRTUVWXYZ"


@pytest.mark.parametrize("grid", FAMILY)
def test_toml_is_written_with_sizes_and_strokes(grid):
    whole = puzzle(grid, "3x2", f"tetra{FAMILY[grid]}")
    text = dumps([whole])
    assert 'board = "3x2"' in text and "[[" not in text and "\\\\" not in text
    (again,) = parse(text, "again.toml")
    assert [normalise(whole.grid, piece.shapes[0]) for piece in again.pieces] == [
        normalise(whole.grid, piece.shapes[0]) for piece in whole.pieces
    ]


@pytest.mark.parametrize("grid", FAMILY)
def test_a_position_is_typed_back_and_drawn(grid):
    empty = puzzle(grid, "2x2", {n: {"set": f"{n}-{FAMILY[grid]}", "amount": "any"} for n in "13"})
    solution = next(Solver("numpy").solutions(empty, seed=1))
    position = replace(empty, placed=tuple(random.Random(0).sample(solution, 3)))
    line = position_picture(position)
    assert "\n" not in line  # a hint prints it as an option
    typed = with_placed(empty, line, "typed")
    assert {(p.piece, frozenset(p.cells)) for p in typed.placed} == {
        (p.piece, frozenset(p.cells)) for p in position.placed
    }
    assert len(set(re.sub(r"\W", "", draw_board(position).split(" = ")[0]))) >= 3
    assert picture(".svg", position).count(b"<circle") == 3
    assert draw_board(empty).strip()


def test_a_position_must_show_the_whole_board():
    with pytest.raises(InputError, match="draw all of its 12 sticks"):
        puzzle("square", "2x2", {"I": "+-+-+"}, placed="+I+I+")


def test_the_terminal_joins_the_sticks_of_a_piece():
    bends = {"A": "+-+/|/+", "B": "+-+/|/+"}
    position = puzzle("square", "..+/..|/+-+-+/..|/..+", bends, placed="..+/..A/+A+B+/..B/..+")
    assert draw_solution(position, position.placed).split("\n") == [
        "      │",
        "      A",
        "      │",
        "──A───╱───B──",
        "      │",
        "      B",
        "      │",
    ]


@pytest.mark.parametrize("grid", FAMILY)
def test_neighbours_share_an_end(grid):
    sticks = GRIDS[f"{grid}-sticks"]
    cells = puzzle(grid, "4x4").board.shape.cells
    for cell in ((tile, 2, 2) for tile in range(sticks.tiles)):
        touching = [other for other in cells if len({*sticks.ends(cell), *sticks.ends(other)}) == 3]
        assert sorted(sticks.neighbours(cell)) == sorted(touching)
