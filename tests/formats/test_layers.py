"""Solids in plain text: one puzzle and one figure, typed and saved in many ways."""

import brute
import pytest

from gpusolve.formats import parse, read
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import normalise, signature
from gpusolve.model import InputError
from gpusolve.model.messages import message_of
from gpusolve.solver import Solver

BESIDE = "3x2x2\n\nxx x.\nx. ..\n\nxx .x\nx. ..\n\nxxx\n.x.\n"
PIECES = BESIDE.partition("\n\n")[2]
STACKED = "{0}\n{2}xx\nx.\n{4}{3}x.\n..\n\n{1}\n{2}xx\nx.\n{4}{3}.x\n..\n\nPiece C\nxxx\n.x.\n"
PUZZLES = {
    "beside": BESIDE,
    "wide gutters": BESIDE.replace(" ", "    "),
    "bars": BESIDE.replace(" ", "|"),
    "bars and spaces": "3x2x2\n\nxx | x\nx  |\n\nxx |  x\nx  |\n\nxxx\n x\n",
    "tabs between layers": BESIDE.replace(" ", "\t"),
    "commas between layers": BESIDE.replace(" ", ", "),
    "one line each": "3x2x2\nA: xx/x.|x./..\nB: xx/x. | .x/..\nC: xxx/.x.\n",
    "names in the margin": "3x2x2\nA: xx x.\n   x. ..\nB: xx .x\n   x. ..\nC: xxx\n   .x.\n",
    "spaces between cells": "3 x 2 x 2\n\nx x  x .\nx .  . .\n\nx x  . x\nx .  . .\n\nx x x\n. x .\n",
    "a spreadsheet": "3x2x2,,\n,,\nx,x,,x,.\nx,.,,.,.\n,,,,\nx,x,,.,x\nx,.,,.,.\n,,,,\nx,x,x,,\n.,x,.,,\n",
    "a quoted spreadsheet": '"3x2x2"\n""\n"1";"1";"";"1";"0"\n"1";"0";"";"0";"0"\n"";""\n'
    '"1";"1";"";"0";"1"\n"1";"0";"";"0";"0"\n"";""\n"1";"1";"1"\n"0";"1";"0"\n',
    "bare numbers": "3 2 2\n\n" + PIECES,
    "a size in words": "3 by 2 by 2\n\n" + PIECES,
    "rules": BESIDE.replace("\n\n", "\n-----\n"),
    "names": "Box: 3x2x2\n\ntripod\nxx x.\nx. ..\n\nleft screw\nxx .x\nx. ..\n\ntee\nxxx\n.x.\n",
    "a letter each": "3x2x2\n\nAA A.\nA. ..\n\nBB .B\nB. ..\n\nCCC\n.C.\n",
    "captions above frames": "3x2x2\n\nz=0 z=1\nxx  x.\nx.  ..\n\nz=0 z=1\nxx  .x\nx.  ..\n\nxxx\n.x.\n",
    "the top layer first": "3x2x2\n\ntop bottom\nx.  xx\n..  x.\n\ntop bottom\n.x  xx\n..  x.\n\nxxx\n.x.\n",
    "numbered layers": "3x2x2\n\n" + STACKED.format("Piece A", "Piece B", "layer 1\n", "layer 2\n", ""),
    "layers in comments": "3x2x2\n\n" + STACKED.format("", "", "# layer 0\n", "# layer 1\n", "\n"),
    "layers under one caption": "3x2x2\n\n" + STACKED.format("Piece A", "Piece B", "", "", "\n"),
    "a board in frames": "xxx xxx\nxxx xxx\n\n" + PIECES,
    "a board in frames, last": PIECES + "\nxxx xxx\nxxx xxx\n",
    "a board with bars": "xxx | xxx\nxxx | xxx\n\n" + PIECES,
    "a stacked board": "xxx\nxxx\n\nxxx\nxxx\n\n" + PIECES,
    "a stacked board with a caption": "Board:\nxxx\nxxx\n\nxxx\nxxx\n\nPieces:\n" + PIECES,
    "a board in numbered layers": "Level 1\nxxx\nxxx\nLevel 2\nxxx\nxxx\n\n" + PIECES,
} | {
    f"{cell} and {gap}": "3x2x2\n\n" + PIECES.replace("x", cell).replace(".", gap)
    for cell, gap in ("#.", "*-", "10", "X_", "█·", "o.", "■□", "🟥⬜")
}

LOW, HIGH = "*****\n*****\n*****\n*****\n", "**.**\n.***.\n.....\n.....\n"
FIGURE = f"{LOW}\n{HIGH}"


def beside(between, start=""):
    return "".join(f"{start}{low}{between}{high}\n" for low, high in zip(LOW.split(), HIGH.split()))


FIGURES = {
    "stacked": FIGURE,
    "gaps as spaces": f"{LOW}\n** **\n ***\n",
    "spaces between cells": "\n".join(map(" ".join, FIGURE.split("\n"))),
    "a spreadsheet": "\n".join(map(",".join, FIGURE.split("\n"))),
    "a spreadsheet with empty fields": "\n".join(map("\t".join, FIGURE.split("\n"))).replace(".", ""),
    "indented in steps": f"{LOW}\n" + "".join(f"  {row}\n" for row in HIGH.split()),
    "a size above": f"5x4x2\n\n{FIGURE}",
    "numbers above": f"5 4 2\n{FIGURE}",
    "remarks": "# The bench\n" + FIGURE.replace("\n", "  # the back row\n", 1),
    "a solution in letters": "aaabb\nccdbb\neeeef\nffggg\n\ncd.df\n.cdg.\n.....\n.....\n",
    "rows after slashes": "/FIGURE 12\n" + beside("/", "/"),
    "all on one line": "/".join(LOW.split()) + "|" + "/".join(HIGH.split()) + "\n",
    "names beside the rows": LOW.replace("\n", "   z=0\n", 1) + "\n" + HIGH.replace("\n", "   (top)\n", 1),
    "captions above frames": "z=0     z=1\n" + beside("   "),
    "the top layer first": f"Top:\n{HIGH}\nBottom:\n{LOW}",
    **{
        f"beside, with {between!r}": beside(between)
        for between in (" ", "   ", "|", " | ", "\t", " / ", ", ")
    },
    **{f"a rule of {rule}": f"{LOW}{rule}\n{HIGH}" for rule in ("-----", "==========", "--", "-", "/")},
    **{
        f"under {caption!r}": f"{caption.format(1)}\n{LOW}{caption.format(2)}\n{HIGH}"
        for caption in (
            "layer {}",
            "Layer {}:\n",
            "z={}",
            "z = {}",
            "--- Level {} ---",
            "# slice {}",
            "{}",
            "{}:",
            "[{}]",
            "L{}",
            "Ebene {}",
            "Layer {}\n-------",
        )
    },
    **{
        f"{cell} and {gap}": FIGURE.replace("*", cell).replace(".", gap)
        for cell, gap in ("#.", "X-", "10", "o.", "█░")
    },
    "0 and 1 side by side": beside(" ").replace("*", "1").replace(".", "0"),
}

HABITS = {
    "clean": lambda text: text.encode(),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "indented": lambda text: ("    " + text.replace("\n", "\n    ")).encode(),
    "indented by a tab": lambda text: ("\t" + text.replace("\n", "\n\t")).encode(),
    "a title": lambda text: f"Zoë's puzzle, no. 12\n========\n\n{text}".encode(),
    "more blank lines": lambda text: ("\n\n" + text.replace("\n\n", "\n\n \n\n") + "\n\n").encode(),
    "from a web page": lambda text: f"```\n{text}```\n".replace(" ", "\xa0").encode(),
}


def one(text, **options):
    (puzzle,) = parse(text if isinstance(text, bytes) else text.encode(), "p.txt", **options)
    return puzzle


def essence(puzzle):
    pieces = [(signature(GRIDS[puzzle.grid], piece), piece.low, piece.high) for piece in puzzle.pieces]
    return puzzle.grid, normalise(puzzle.grid, puzzle.board.shape), pieces


def test_layers_side_by_side_are_one_piece_and_a_note_says_so():
    puzzle = one(BESIDE)
    assert brute.count(puzzle) == 8
    assert "read as the layers of one shape" in puzzle.notes[0]
    for pieces in (PIECES, PIECES.replace("x", "1").replace(".", "0")):
        assert essence(one(pieces, size="3x2x2")) == essence(puzzle)


@pytest.mark.parametrize("way", PUZZLES)
def test_a_solid_puzzle_however_it_is_typed_and_saved(way):
    expected = essence(one(BESIDE))
    assert [habit for habit, save in HABITS.items() if essence(one(save(PUZZLES[way]))) != expected] == []


def test_a_figure_takes_the_pieces_of_a_set():
    assert Solver("numpy").count(one(FIGURE, piece_set="soma")).count == 16


@pytest.mark.parametrize("way", FIGURES)
def test_a_figure_however_it_is_typed_and_saved(way):
    boards = {habit: one(save(FIGURES[way]), piece_set="soma").board for habit, save in HABITS.items()}
    expected = one(FIGURE, piece_set="soma").board
    assert [habit for habit, board in boards.items() if board != expected] == []


def test_a_figure_that_is_double_spaced():
    assert one(FIGURE.replace("\n", "\n\n"), piece_set="soma").board == one(FIGURE, piece_set="soma").board


def test_a_flat_board_and_a_size_take_a_set():
    flat = one("####\n####\n" * 2 + "####\n", piece_set="tetrominoes")
    assert (flat.grid, len(flat.board.shape.cells), len(flat.pieces)) == ("square", 20, 5)
    assert one("#########\n" * 3, piece_set="soma").grid == "cube"
    assert essence(read("3x3x3", piece_set="soma")[0]) == essence(one("3x3x3\n", piece_set="soma"))


@pytest.mark.parametrize(
    "text", [FIGURE, f"{HIGH}\n{LOW}", "###\n###\n\n" * 3, beside("|"), beside(" "), "3x3x3\n"]
)
def test_a_figure_with_no_set_is_told_to_name_one(text):
    try:
        said = one(text).notes
    except InputError as error:
        said = [error]
    assert "set" in [message_of(each).kind for each in said]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BESIDE, "holds only a board"),
        (FIGURE.replace(".", "@"), "mixes '.' and '@'"),
        ("## | #\n##\n", "the columns do not line up"),
        ("    ##\n\t##\n", "the columns do not line up"),
    ],
)
def test_what_is_no_figure_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        one(text, piece_set="soma")


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("2x2x2\n\n## ## ## ##\n", 4),  # more frames than the box has layers
        ("2x2x2\n\n##  ##\n##  #.\n\n#\n", 2),  # one frame
        ("2x2x2\n\n##  ##  #\n##  #\n", 3),
        ("2x2x2\n\nAA BB\nAA BB\n", 2),
        ("4x2\n\n## ##\n## ##\n", 2),  # a flat board
    ],
)
def test_which_pictures_side_by_side_stay_separate_pieces(text, pieces):
    assert sum(piece.high for piece in one(text).pieces) == pieces


def test_a_solid_piece_is_not_mirrored_nor_cut_up_to_fit():
    left, right = "## .#\n#. ..\n", "## ..\n#. #.\n"
    assert brute.count(one(f"2x2x2\n\n{left}\n{left}")) > 0
    assert brute.count(one(f"2x2x2\n\n{left}\n{right}")) == 0


def test_layers_that_nothing_joins_are_separate_pieces_and_a_note_says_so():
    puzzle = one("2x2x1\n\n##\n#.\n\n#.\n..\n")
    assert len(puzzle.pieces) == 2 and "put '|' between layers" in puzzle.notes[0]


def test_letters_in_layers_are_pieces():
    puzzle = one("2x2x2\n\nAA | AB\nAB | BB\n")
    assert (puzzle.pieces[0].high, brute.count(puzzle)) == (2, 4)
