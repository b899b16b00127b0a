"""TOML files, pictures of placed pieces, and the options that alter a puzzle."""

import json
import re
from pathlib import Path

import brute
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_puzzles import TILINGS

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.formats import parse, read
from gpusolve.formats.adjust import adjust, select
from gpusolve.formats.own.picture import cell_at, spot_of
from gpusolve.formats.own.position import with_placed
from gpusolve.formats.own.toml_shapes import FILE_KEYS, PIECE_KEYS
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import InputError, LimitError

MANUAL = (Path(__file__).parents[2] / "docs" / "puzzle-files.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
DOMINOES = 'pieces = { D = { shape = "##", amount = [0, 9] } }\n'
CUPS = 'board = "5x3"\n[pieces]\nU = { shape = "#.#/###", amount = 2 }\nX = ".#./###/.#."\n'


def load(text):
    return parse(text.encode(), "p.toml")[0]


def test_the_examples_in_the_manual():
    puzzles = list(map(load, EXAMPLES))
    assert len(puzzles.pop(1).pieces) == 12
    puzzles[3] = adjust(puzzles[3], opened="abc")
    assert list(map(brute.count, puzzles)) == [8, 1, 1, 3, 9]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ('board = "3x2"\n' + DOMINOES, 3),
        ('\ufeffVERSION = 1\r\nGrid = "Square"\r\nboard = """\r\n\t###\r\n\t###  \r\n"""\r\n' + DOMINOES, 3),
        ("board = [[5, 7], [6, 7]]\n" + DOMINOES, 1),
        ('board = "##?"\n' + DOMINOES, 1),
        ('board = { shape = "3x1", optional = [[0, 0], [2, 0]] }\n' + DOMINOES, 2),
        ('board = "2x2"\ngaps = true\n' + DOMINOES, 7),
        ('board = "2x2"\nmax_gaps = 2\n' + DOMINOES, 6),
        ('board = "2x2"\nmax_gaps = 2\ngaps = false\n' + DOMINOES, 2),
        ('board = "2x2"\nmobility = "translate"\n' + DOMINOES, 1),
        ('board = "3x2"\nplaced = "D../D.."\n' + DOMINOES, 2),
        ('board = "3x2"\nplaced = [{ piece = "D", cells = [[0, 0], [1, 0]] }]\n' + DOMINOES, 1),
        ('board = "3x1"\nlabels = { 1 = [0, 0] }\nopen = [1]\n' + DOMINOES, 1),
        ('grid = "cube"\nboard = ["##/##", "##/##"]\n' + DOMINOES, 9),
        ('grid = "triangle"\nboard = "###/###"\npieces.A = "##"\npieces.B = "###/#"', 6),
        ('grid = "prism"\nboard = ["##", "##"]\npieces.A = { shape = "##", amount = 2 }', 1),
        ('board = "2x2x2"\n' + DOMINOES, 9),
        ('grid = "tan"\nboard = "1x1"\n' + DOMINOES, 2),
        ('grid = "octagon"\nboard = "###"\npieces = { A = "##", B = "#" }', 2),
        ('grid = "sphere"\nboard = "2x2x2"\npieces.A = { shape = "#./.#", amount = 2 }', 3),
        ('board = "3x1"\npieces.A = { shapes = ["#", "##"], amount = 2 }', 2),
        ('board = "3x1"\npieces = { A = { shapes = ["#", ".#"], mobility = "stationary" }, B = "##" }', 1),
        ('board = "#r"\nfits = []\npieces.A = "#g"', 1),
        ('board = "#r"\nfits = [["g", "r"]]\npieces.A = "#g"', 2),
        (
            'board = { shape = "2x1", marks.r = [[0, 0]] }\npieces.A = { shape = "##", marks.r = [[1, 0]] }',
            1,
        ),
        ('board = "4x4"\npieces.T = { set = "tetrominoes", only = "t", amount = 4 }', 2),
        ('board = "3x2"\npieces.D = { shape = "##", amount = [0, 1000000000000] }', 3),
    ],
)
def test_each_key(text, total):
    assert brute.count(load(text)) == total


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DOMINOES, "there is no board"),
        ('board = "3x2"', "there are no pieces"),
        ('board = "..."\n' + DOMINOES, "board: the picture has no cells"),
        ('bord = "3x2"\n' + DOMINOES, "unknown key 'bord'; did you mean 'board'"),
        (
            'board = "3x2"\n[pieces]\nA = { shape = "#", amont = 2 }',
            "pieces.A: unknown key 'amont'.*'amount'",
        ),
        ('board = "3x2"\n[pieces]\nA = "##"\ngaps = true', "pieces.gaps: move gaps above"),
        ('version = 2\nnovelty = 1\nboard = "3x2"', "reads version 1, not 2"),
        ('grid = "hexagons"', "did you mean 'hexagon'"),
        ('board = "3x2"\npieces = "pentominos"', "did you mean 'pentominoes'"),
        ('grid = "square"\nboard = "3x2"\npieces = "soma"', 'needs grid = "cube"'),
        ('board = "3x2"\npieces = ["pentominoes", "kanoodle"]', "two pieces are named 'L'"),
        ('board = "xo"\npieces.A = "xO"', "mark 'O', which no board has; did you mean 'o'"),
        ('board = "3x2"\npieces.A = "#?"', "only a board can have one"),
        ('board = "3x2"\npieces.A = "#/#1"', "pieces.A, row 2, column 2: '1' means nothing"),
        ('board = "3x2"\npieces.A = ["##", "#."]', "the square grid has no layers"),
        ('board = "3x2"\npieces.A = { shape = "#", amount = [2, 1] }', r"pieces.A.amount: .*\[least, most\]"),
        ('board = "3x2"\npieces.A = { shape = "#", amount = true }', "expected a whole number"),
        ('board = "3x2"\npieces.A = { shape = "#", amount = -1 }', "expected 0 or more"),
        ("board = [[0, 0], [0, 0]]\n" + DOMINOES, r"cell \[0, 0\] is given twice"),
        ("board = [[0, 0.5]]\n" + DOMINOES, r"board\[0\]: expected a cell"),
        ('grid = "tan"\nboard = [[4, 0, 0]]\n' + DOMINOES, "with t from 0 to 3"),
        ('grid = "sphere"\nboard = "#.#./.#.#/#.##"\n' + DOMINOES, "with an even sum"),
        ('grid = "sphere"\nboard = ["##/##", "##/##"]\n' + DOMINOES, "unclear in which hollows"),
        ('grid = "hexagon"\nboard = "##"\n' + DOMINOES, "draw hexagons with a space between them"),
        ('labels = "a a"\nboard = "2x1"\n' + DOMINOES, "2 cells are labelled 'a'"),
        ('labels = "a b"\nopen = "c"\nboard = "2x1"\n' + DOMINOES, "no cell is labelled c"),
        ("board = 3x2\n", "not valid TOML.*line 1.*'board = 3x2'"),
    ],
)
def test_faults_name_the_file_the_place_and_the_cause(text, message):
    with pytest.raises(InputError, match=f"^p.toml.*{message}"):
        load(text)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        pytest.param('board = "1000000x1000000"', "cells", id="size"),
        pytest.param(f'board = "{"#" * 20_001}"', "cells", id="picture"),
        pytest.param(f"board = {[[x, 0] for x in range(20_001)]}", "cells", id="list"),
        pytest.param("board = [[10000000000000000, 0]]", "coordinate", id="coordinate"),
        pytest.param("board = " + "[" * 5000, "nesting", id="brackets"),
        pytest.param("a." * 50_000 + "a = 1", "nesting", id="dots"),
        pytest.param(
            'board = "1x1"\n' + "".join(f'pieces.{n} = "#"\n' for n in range(1001)), "kinds", id="kinds"
        ),
    ],
)
def test_limits(text, limit):
    with pytest.raises(LimitError, match=f"limit on {limit}"):
        load(text)


@pytest.mark.parametrize("name", TILINGS)
def test_a_cell_and_its_spot_in_a_picture_are_inverses(name):
    grid = GRIDS[name]
    for cell in grid.neighbours((0,) * len(grid.axes)):
        assert cell_at(grid, *spot_of(grid, cell)) == cell


@pytest.mark.parametrize(
    "picture",
    [
        "UU.../U..../UU...",
        "UU\nU\nUU\n",
        "UU###/U####/UU###",
        "U U . . .\nU . . . .\nU U . . .",
        "uu/u/uu",
        "11/1/11",
    ],
)
def test_a_picture_of_placed_pieces(picture):
    (placed,) = with_placed(load(CUPS), picture, "hint").placed
    assert (placed.piece, set(placed.cells)) == ("U", {(0, 0), (1, 0), (0, 1), (0, 2), (1, 2)})


def test_copies_may_share_a_letter_and_earlier_pieces_may_be_drawn_again():
    first = with_placed(load(CUPS), "UU/U/UU", "hint")
    assert [placed.piece for placed in with_placed(first, "UUXUU/UXXXU/UUXUU", "hint").placed] == [
        "U",
        "U",
        "X",
    ]
    assert len(with_placed(load(CUPS), "UU.UU/U...U/UU.UU", "hint").placed) == 2


def test_an_unknown_letter_is_one_piece_rather_than_several_and_goes_by_its_initial():
    puzzle = load('board = "2x1"\npieces = { dot = { shape = "#", amount = 2 }, bar = "##", plank = "##" }')
    for picture, name in (("QQ", "bar"), ("PP", "plank")):
        assert [placed.piece for placed in with_placed(puzzle, picture, "").placed] == [name]


def test_placed_pieces_by_word_by_marks_in_layers_and_away_from_the_origin():
    marked = load('board = "xox/xxx"\npieces = { L1 = "x/xx", L2 = "o/xx", L3 = "x/ox" }')
    assert [placed.piece for placed in with_placed(marked, "x L2 x/L2 L2 x", "").placed] == ["L2"]
    assert [placed.piece for placed in with_placed(marked, "AAx/Axx", "").placed] == ["L2"]
    solid = load('grid = "cube"\nboard = "2x2x2"\n' + DOMINOES)
    for picture in ("D./..\n\nD./..", "D.|D.", ["D", "D"]):
        assert with_placed(solid, picture, "").placed[0].cells == ((0, 0, 0), (0, 0, 1))
    far = load("board = [[5, -7], [6, -7], [7, -7]]\n" + DOMINOES)
    assert with_placed(far, ".DD", "").placed[0].cells == ((6, -7), (7, -7))


@pytest.mark.parametrize(
    ("text", "picture", "message"),
    [
        (CUPS, "UU/U", "piece U does not fit the 3 cells"),
        (CUPS, "QQ", "no piece fits the 2 cells drawn as 'Q'"),
        (CUPS, "....UU", "row 1, column 6: this is outside the board"),
        ('board = "2x2"\n' + DOMINOES, "DD/DD", "give each its own letter"),
        ('board = "2x2"\npieces.D = "##"', "AA/BB", "placed 2 times, but its amount is 1"),
    ],
)
def test_a_wrong_picture_of_placed_pieces(text, picture, message):
    with pytest.raises(InputError, match=message):
        with_placed(load(text), picture, "hint")


def test_choosing_a_board():
    puzzles = parse((DOMINOES + '[boards]\nwide = "4x1"\n1 = "2x1"\nLast = "2x2"').encode(), "p.toml")
    for word, names in (("all", "wide 1 Last"), ("1", "1"), ("3", "Last"), ("last", "Last"), (None, "wide")):
        assert [puzzle.board.name for puzzle in select(puzzles, word)] == names.split()
    assert "3 boards" in select(puzzles, None)[0].notes[0]
    with pytest.raises(InputError, match="did you mean 'wide'"):
        select(puzzles, "wid")


def test_flips_gaps_and_open_cells():
    puzzle = load('mobility = "rotate"\nboard = "##./.##"\npieces.S = ".##/##."')
    flipped = adjust(puzzle, flip=True)
    assert list(map(brute.count, (puzzle, flipped, adjust(flipped, flip=False)))) == [0, 1, 0]
    assert brute.count(adjust(load('board = "3x1"\npieces.D = "##"'), gaps=True)) == 2
    (calendar,) = read("calendar")
    assert adjust(calendar, opened=["jan", "05", "Jan"]).board.opened == ("Jan", "5")
    with pytest.raises(InputError, match="did you mean 'Sep'"):
        adjust(calendar, opened=["Sept"])
    with pytest.raises(InputError, match="no labelled cells"):
        adjust(puzzle, opened=["a"])


WORDS = [
    "##",
    "#o/?.",
    "2x2",
    "2x1x2",
    "",
    "A",
    "AA",
    "a b",
    "cube",
    "tan",
    "rotate",
    "stationary",
    "soma",
    "\t#",
]
KEYS = st.sampled_from([*FILE_KEYS, *PIECE_KEYS, "A", "o", "piece", "cells"])
VALUES = st.recursive(
    st.one_of(st.sampled_from(WORDS), st.integers(-1, 3), st.booleans(), st.just(10**20), st.just(0.5)),
    lambda inner: st.one_of(st.lists(inner, max_size=3), st.dictionaries(KEYS, inner, max_size=3)),
    max_leaves=8,
)


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {inline(each)}" for key, each in value.items()) + "}"
    return "[" + ", ".join(map(inline, value)) + "]" if isinstance(value, list) else json.dumps(value)


def puzzle_or_error(data):
    try:
        puzzles = parse(data, "p.toml", "toml")
    except InputError as error:
        assert str(error).startswith("p.toml")
    else:
        assert all(compile_puzzle(puzzle).names for puzzle in puzzles)


@settings(max_examples=500)
@given(st.sampled_from(["file", "board", "piece"]), KEYS, VALUES)
@pytest.mark.slow
def test_any_value_under_any_key_gives_a_puzzle_or_our_own_error(table, key, value):
    tables = {"board": {"shape": "2x2"}, "piece": {"shape": "##"}}
    tables["file"] = {"board": tables["board"], "pieces": {"A": tables["piece"]}}
    tables[table][key] = value
    puzzle_or_error("\n".join(f"{key} = {inline(each)}" for key, each in tables["file"].items()).encode())


@settings(max_examples=400)
@given(st.sampled_from(EXAMPLES), st.integers(0, 300), st.integers(0, 4), st.binary(max_size=2))
@pytest.mark.slow
def test_any_damage_gives_a_puzzle_or_our_own_error(example, at, cut, added):
    data = example.encode()
    at %= len(data)
    puzzle_or_error(data[:at] + added + data[at + cut :])
