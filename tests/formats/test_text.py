"""Plain text, as people draw it."""

import brute
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.formats import parse
from gpusolve.model import InputError, LimitError

CLEAN = "***\n***\n\n**\n\n *\n**\n\n*\n"
SIZED = CLEAN.replace("***\n***", "3x2")


def read(text, form=None, **options):
    (puzzle,) = parse(text.encode(), "p.txt", form, **options)
    return puzzle


def essence(puzzle):
    return puzzle.grid, puzzle.board, puzzle.pieces


def test_the_clean_file():
    puzzle = read(CLEAN)
    assert [(piece.name, piece.shapes[0].cells) for piece in puzzle.pieces] == [
        ("A", ((0, 0), (1, 0))),
        ("B", ((1, 0), (0, 1), (1, 1))),
        ("C", ((0, 0),)),
    ]
    assert (puzzle.name, puzzle.notes, brute.count(puzzle)) == ("p", (), 12)


@pytest.mark.parametrize(
    "text",
    [
        SIZED,
        *(
            SIZED.replace("3x2", size)
            for size in ("3 x 2", "3X2", "3×2", "Board: 3x2", "3x2 board", "3x2 # the tray")
        ),
        SIZED.replace("3x2\n", "3x2"),
        *(text.replace("*", symbol) for symbol in "#xX█o@10■🟥" for text in (CLEAN, SIZED)),
        *(CLEAN.replace(" ", gap) for gap in ".-_·□0\t\xa0"),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", " \n", "\t\n")),
        *(title + text for text in (CLEAN, SIZED) for title in ("My puzzle\n", "Box\n\n", "Tiny\n====\n\n")),
        "Pièces de Zoë, 3x2\nA second line about it\n\n" + SIZED,
        "\ufeff" + SIZED,
        "\n\n" + CLEAN.replace("\n\n", "\n \n\n\t\n").rstrip(),
        "```text\n" + SIZED + "```\n",
        *(margin + CLEAN.replace("\n", "\n" + margin) for margin in ("\t", "    ")),
        "***/***\n\n**\n\n.*/**\n\n*",
        "***. / ***.\n\n**\n\n.* / **\n\n*",
        SIZED.replace("\n\n", "\n\n-----\n\n"),
        "3x2\n\nAA\n\n B\nBB\n\nC\n",
        "111\n111\n\n11\n\n01\n11\n\n1\n",
        "000\n000\n\n11\n\n01\n11\n\n1\n",
        "1 1 1\n1 1 1\n\n1 1\n\n0 1\n1 1\n\n1\n",
        "1,1,1\n1,1,1\n,,\n1,1,\n,,\n0,1,\n1,1,\n,,\n1,,\n",
        "*\t*\t*\n*\t*\t*\n\t\t\n*\t*\t\n\t\t\n\t*\t\n*\t*\t\n\t\t\n*\t\t\n",
        "* * *\n* * *\n\n* *\n\n  *\n* *\n\n*\n",
        "3x2\n\nA A\n\n. B\nB B\n\nC\n",
        "# # #\n# # #\n\n##\n\n #\n##\n\n#\n",
        "3x2\n\n████\n\n  ██\n████\n\n██\n",
        "Board:\n***\n***\n\nPieces:\n**\n\n# the bent one\n *\n**\nPiece C\n*\n",
    ],
)
def test_other_ways_to_draw_it(text):
    assert essence(read(text)) == essence(read(CLEAN))


def test_pieces_of_one_shape_are_copies_and_a_note_says_so():
    puzzle = read("3x2\n\n##\n#\n\n.#\n##\n")
    assert [(piece.name, piece.low, piece.high) for piece in puzzle.pieces] == [("A", 2, 2)]
    assert "2 copies of A" in puzzle.notes[0]
    assert brute.count(puzzle) == 2


def test_marks_and_optional_cells():
    puzzle = read("xxo\nox?\n\nxo\n\nox\n\nx\n")
    assert puzzle.board.shape.marks == {(2, 0): "o", (0, 1): "o"}
    assert puzzle.board.optional == {(2, 1)}
    assert (puzzle.pieces[0].high, brute.count(puzzle)) == (2, 2)


@pytest.mark.parametrize("board", ["rgb\nbgr", "rgb/bgr"])
def test_a_row_of_marks_is_no_title(board):
    assert brute.count(read(f"{board}\n\nrgb\n\nbgr\n")) == 1


@pytest.mark.parametrize("text", ["3x1\n\n#.#\n\n#\n", "3x1\n\n# #\n\n#\n", "4x1\n\n#  #\n\n##\n"])
def test_a_piece_in_separate_parts(text):
    puzzle = read(text)
    assert brute.count(puzzle) == 1
    assert "2 separate parts" in puzzle.notes[0]


def test_a_box_holds_flat_pieces():
    puzzle = read("2x2x2\n" + "\n##\n" * 4)
    assert (puzzle.grid, brute.count(puzzle)) == ("cube", 9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "p.txt: there is no board"),
        ("3x2\n", "line 1: there is only one picture"),
        ("0x2\n\n#\n", "line 1: a side of 0"),
        ("...\n...\n\n##\n", "line 1: this picture has no cells"),
        ("3x2\n\n##\n\nxo\n", "line 5: this picture mixes 'o' and 'x'"),
        ("3x2\n\nAAB\n", "line 3: this picture mixes 'A' and 'B'"),
        ("#@\n##\n\n##\n", "line 1: this picture mixes '#' and '@'"),
        ("xo\n\nAA\n", "line 3: the board has marks, so 'A' is read as one"),
        ("2x1\n\n#?\n", "line 3: '.' is a cell that may stay empty"),
        ("3x2\n\n##\t##\n", "line 3: the columns do not line up"),
        ("3x2\n\n## / ##\n", "line 3: a space beside '/'"),
    ],
)
def test_faults_and_ambiguities_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_text_that_is_not_utf8_names_its_line():
    with pytest.raises(InputError, match="line 2: this is not UTF-8"):
        parse("Title\nZoë\n".encode("latin-1") + SIZED.encode(), "p.txt")


@pytest.mark.parametrize(
    "text",
    ["1000000000000x2\n\n#", "9" * 5000 + "x1\n\n#", "#" * 20_001 + "\n\n#", "#\n\n" * 20_002],
    ids=["size", "digits", "picture", "pieces"],
)
@pytest.mark.slow
def test_limits(text):
    with pytest.raises(LimitError, match="limit on cells"):
        read(text)


PARTS = [
    *"#*xXo?.AB01█ \t\n\n\n/,;-:\r\x00\x1b²",
    "\n\n",
    "3x2",
    "2x2x2",
    "Title",
    "# ",
    " / ",
    "```",
    "board",
    "|",
    "layer 1\n",
    "z=0 z=1",
    "---",
    "2 2",
    "x2",
]


@settings(max_examples=600)
@given(
    st.one_of(st.lists(st.sampled_from(PARTS), max_size=40).map("".join), st.text(max_size=30)),
    st.booleans(),
    st.sampled_from([{}, {"size": "2x2x2"}, {"piece_set": "soma"}]),
)
@pytest.mark.slow
def test_any_text_gives_a_puzzle_or_our_own_error(text, sized, options):
    try:
        puzzle = read(("2x2\n\n" if sized else "") + text, "text", **options)
    except InputError as error:
        assert str(error).startswith("p.txt")
    else:
        assert compile_puzzle(puzzle).problem.cells == len(puzzle.board.shape.cells) > 0
