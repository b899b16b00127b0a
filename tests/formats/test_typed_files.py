"""Files laid out as other people's are. Each has one right answer, or is refused for the right reason."""

import json
import re
from pathlib import Path
from textwrap import dedent

import brute
import pytest

from gpusolve.formats import SAMPLE, parse, read
from gpusolve.formats.write import encode
from gpusolve.model import InputError
from gpusolve.model.messages import message_of
from gpusolve.solver import Solver

TYPED = Path(__file__).parent / "typed"
TOTALS = {
    "angle-brackets.xc": [3],
    "board-last-letters.txt": [6],
    "board-last-sheet.txt": [2],
    "board-last.txt": [2],
    "bracket-multiplicity.dlx": [3],
    "continuation.dlx": [2],
    "letters-no-blank-lines.txt": [2],
    "matrix-with-header.txt": [2],
    "matrix.txt": [2],
    "numbered-captions.txt": [2],
    "shapes-then-regions.txt": [2, 4, 0],
    "side-by-side.txt": [2],
    "size-two-lines.txt": [2],
    "size-with-space.txt": [2],
}
HABITS = {
    "crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank lines around": lambda text: f"\n\n{text}\n\n",
    "no last newline": lambda text: text.rstrip(),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "comment": lambda text: f"// from my notebook\n{text}",
}


def totals(text, name="p.txt"):
    return [Solver("numpy").count(puzzle).count for puzzle in parse(text.encode(), name)]


def notes(text):
    return " ".join(parse(text.encode(), "p.txt")[0].notes)


@pytest.mark.parametrize("name", TOTALS)
def test_typed_files(name, backend):
    assert [Solver(backend).count(puzzle).count for puzzle in read(TYPED / name)] == TOTALS[name]


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", TOTALS)
def test_typed_files_as_people_save_them_and_with_no_name_to_go_by(name, habit):
    assert totals(HABITS[habit]((TYPED / name).read_text()), "stdin") == TOTALS[name]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "total"), [("flat-pieces", 26_720), ("layers", 2_448)])
def test_pyramids_drawn_in_squares(name, total, cpu):
    (puzzle,) = read(TYPED / f"pyramid-{name}.toml")
    assert Solver(cpu).count(puzzle).count == total
    assert "square layers" in puzzle.notes[0]


@pytest.mark.parametrize(
    "layers",
    [
        '["###/###/###", "##/##", "#"]',
        '["3x3", "2x2", "1x1"]',
        '["# # #/# # #/# # #", " # #/ # #", "  #"]',
        '["###/###/###", "##./##./...", ".../.#./..."]',
    ],
)
def test_square_layers_of_spheres(layers):
    text = 'grid = "sphere"\npieces.A = "#"\nboard = '
    diagonal = '["..#../.#.#./#.#.#/.#.#./..#..", "...../..#../.#.#./..#..", "...../...../..#.."]'
    drawn, expected = (
        parse((text + board).encode(), "p.toml")[0].board.shape for board in (layers, diagonal)
    )
    assert set(drawn.cells) == set(expected.cells)


@pytest.mark.parametrize(
    ("text", "total", "note"),
    [
        ("##\n#\n\n###\n###\n\n##\n.#\n", 2, "line 4 is read as the board"),
        ("##\n#\n\n##\n#\n\n3x2\n", 2, "line 7 is read as the board"),
        ("Pieces:\n##\n\n#\n\nBoard:\n###\n", 2, "line 7 is read as the board"),
        ("##  ##   ###\n#   #    ###\n", 2, "side by side"),
        ("###  ##\n###  #\n\n##\n#\n", 2, "side by side"),
        ("3x2\n\n##   ##\n#.   .#\n", 2, "side by side"),
        ("3x2\n\n##..##\n#....#\n", 2, "fits nowhere"),
        ("111\n111\n\n11011\n10001\n", 2, "fits nowhere"),
        ("3x2\n\n# #   # #\n#       #\n", 2, "side by side"),
        ("6x1\n\n## ###\n\n#\n", 2, "one piece in 2 separate parts"),
        ("6x2\n\n## ##\n#   #\n\n###\n###\n", 4, "side by side"),
        ("  b   bab   abba\n aa     a   baba   b\n", 1, "marks"),
        ("##  ##  ##  ###\n#   #       ###\n", 2, "left over"),
        ("3x2\nAAB\nABB\n", 2, "each letter"),
        ("###\n###\nA\nAA\nB\nBB\n", 2, "each letter"),
        ("3x2\n1\n11\n2\n22\n", 2, "each letter"),
        ("3x3\nA\nAA\nB\nBB\n", 0, "each letter"),
        *((f"3x2\n\n{a}\n##\n#\n\n{b}\n##\n#\n", 2, "") for a, b in [("1", "2"), ("1.", "2."), ("#1", "#2")]),
        ("3x2\nPiece #1\n##\n#\n2)\n##\n#\n", 2, ""),
        ("3x2\n1\n##\n#\n2\n##\n#\n", 2, ""),
        ("Board: ###/###\nA: ##/#.\nB: ##/.#\n", 2, ""),
        *((f"3x2\n\n{caption}\n##\n#\n", 2, "") for caption in ("x2", "2x", "Piece A (x2):", "2 copies")),
        ("3x2\n\n2\n##\n#\n", 2, "number of copies"),
        ("3x2\n\nx2\n##\n#\n\n##\n#\n", 2, ""),
        *(
            (f"{header}\n##\n#\n\n##\n#\n", 2, "are read as")
            for header in (
                "3,2",
                "3\t2",
                "2 3\n",
                "3 2 2",
                "3 2\n2",
                "2\n3 2",
                "3 by 2",
                "width: 3\nheight: 2",
            )
        ),
        ("Two bent pieces\n3 2\n\n##\n#\n\n##\n#\n", 2, "3 wide and 2 high"),
        ("2 3\n###\n###\n\n##\n#\n\n##\n#\n", 2, "the picture below"),
        ("2 2\n\n##\n\n##\n", 2, "2 wide and 2 high"),
        ("10 1\n\n#####\n\n#####\n", 1, "10 wide"),
        ("2 2 2\n" + "\n##\n" * 4, 9, "a box of 2x2x2"),
        ("3 2\n\n11\n10\n\n11\n01\n", 2, "3 wide"),
        ("3x2\n2\n\n##\n#\n\n##\n#\n", 2, "captions"),
        ("3x2\n\n1\n\n##\n#\n\n2\n\n##\n#\n", 2, "captions"),
        ("3x2\n\nA   B\n##  ##\n#   #\n", 2, "captions"),
        ("3x2\n\n0:  1:\n##  ##\n#   #\n", 2, "captions"),
        ("3x2\n\n1\n11\n10\n\n2\n11\n10\n", 2, "captions"),
        ("3 2\n##\n#\n---\n##\n#\n", 2, "a rule"),
        ("##\n#\n\n##\n#\n\n...\n...\n", 2, "dots"),
        ("3 3\n\n11\n11\n10\n\n01\n11\n\n1\n\n1\n", 0, "10 cells of pieces"),
        ("3 2\n\nAA   BB   CC\nA    B    C\n", 0, "9 cells of pieces"),
        ("22\n22\n\n11\n\n33\n", 2, ""),
        ("2 3 2\nDEFAULT\nA\nAA\n X\nXX\n", 2, "2 rows, 3 columns"),
        ("2 3 2\nCUSTOM\nXXX\nX..\nX\nBBB\n", 1, ""),
        ("2 2 2\nPYRAMID\nAA\nA\nBB\n", 4, ""),
    ],
)
def test_other_layouts_of_pictures(text, total, note):
    assert totals(text) == [total]
    assert note in notes(text)


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("3x2\n" + "\n##\n" * 4, 4),  # one too many
        ("####\n\n# #\n\n#  #\n", 2),  # Langford's pairs
        ("5x1\n\n##.##\n\n#\n\n#\n", 3),
        ("###  ###\n\n##\n\n##\n\n##\n", 3),
        ("2x2\n\n####\n", 1),
        ("1111\n\n1111\n\n1\n", 2),
    ],
)
def test_an_impossible_puzzle_is_not_read_as_another(text, pieces):
    (puzzle,) = parse(text.encode(), "p.txt")
    assert (sum(piece.low for piece in puzzle.pieces), brute.count(puzzle)) == (pieces, 0)


def test_letters_name_their_pieces_and_a_surplus_is_told():
    assert [piece.name for piece in parse(b"3x2\nP\nPPP\nQQ\n", "p.txt")[0].pieces] == ["P", "Q"]
    assert "8 cells of pieces, 6 of board" in notes("3x2\n" + "\n##\n" * 4)


def test_two_readings_that_cannot_be_told_apart_are_both_named(monkeypatch):
    monkeypatch.setattr("gpusolve.formats.text.choice.TRIES", 0)  # as if the puzzle were large
    with pytest.raises(InputError, match="4 pieces side by side, or 2 pieces in separate parts; put blank"):
        totals("8x1\n\n##  ##\n\n##  ##\n")


ROWS = ["110", "001", "100", "011"]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        *(("\n".join(map(between.join, ROWS)), 2) for between in ("", ",", ";", "\t", ", ")),
        ("\n\n".join(map(" ".join, ROWS)), 2),
        ("[[1, 1, 0],\n [0, 0, 1],\n [1, 0, 0],\n [0, 1, 1]]\n", 2),
        ("\n".join(" ".join(f"{int(bit):.18e}" for bit in row) for row in ROWS), 2),
        *(
            (f"{header}\n" + "\n".join(map(" ".join, ROWS)), 2)
            for header in ("4", "4 3", "3 4", "3\n", "a b c", "1 2 3", "My first matrix", "# four rows\n3")
        ),
        (",a,b,c\n" + "\n".join(f"row{n},{','.join(row)}" for n, row in enumerate(ROWS)), 2),
        ("3 1\n" + "\n".join(map(" ".join, ROWS)), 2),
        ("3 2 secondary\n0 0 1\n1 0 1\n", 2),
        ("3 1\n0 1 1\n", 1),
        ("pqrst\n11000\n00111\n10100 # my guess\n01011\n00100\n00011\n", 3),
        *(
            ("\n".join(row + remark for row in ROWS), 2)
            for remark in (
                " # a",
                "# 1 0",
                " // so",
                " % why",
                " -- yes",
                " (my guess)",
                " ; sure",
                "  first try",
            )
        ),
        ("# 3 columns\n#\na,b,c # names\n1,1,0 # x, y\n# 1,1,1\n0,0,1\n", 1),
        ("a | b c\n1 1 0\n1 0 0\n", 2),
        ("10\n" + "1 1 1 1 1 0 0 0 0 0\n0 0 0 0 0 1 1 1 1 1\n", 1),
        ("3\n0 1\n2\n0\n1 2\n", 2),
        ("3\n1 2\n3\n1\n2 3\n", 2),
        ("a b |c d\na c\nb d\n", 1),
        ("a b| c d\na c\nb d\n", 1),
        ("a b|c d\na c\nb d\n", 1),
        ("u v:1;2\nu v\nv\nu\n", 3),
        ("u v:2\nu v\nv\n", 1),
        ("u[0] u[1]\nu[0]\nu[1]\n", 1),
        ("# made by hand\nu v // the items\nu \\\n  v\n# the rest\nu\nv\n", 2),
        ("#a b\n#a\nb\n", 1),
        ("<p q r>[x y]\np q x y:1;\np r\nx:1 y; p x : 2;\nq x:1;\nr y:2", 1),
        ("< u v : 1 ; 2 >\nu v; v; u;", 3),
        ("c two options\np xcc 2 1\n2 3 -1 0\n1 3 -1 0\n1 3 -2 0\n", 1),
    ],
)
def test_other_notations_for_exact_covers(text, total):
    assert totals(text) == [total]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3 2\n1 1 0\n0 0 1\n", "write '2 3' for the one, or '3 2 secondary' for the other"),
        ("5\n1 1 0\n0 0 1\n", "line 1: '5' does not agree with 2 rows of 3 columns"),
        ("1 1 0\n0 0 1\n1 0 0 1\n", "line 3: this row of the matrix has 4 columns"),
        ("a,b,c\n1,NaN,0\n0,0,1\n1,0,0\n", "line 2: this row of the matrix holds more than 0 and 1"),
        ("1 1 0\n0 0 1\n1 0 0\n0 1 1\n0 2 0\n", "line 5: this row of the matrix holds more than 0 and 1"),
        ("a,b,c\n#DIV/0!,1,0\n0,0,1\n1,0,0\n", "line 2: this row of the matrix holds more than 0 and 1"),
        ("a,b,c\n1,1,\n0,1,\n", "line 1: there are 3 headings for 2 columns"),
        ("1,,1\n,1,1\n", "line 1: this row of the matrix has an empty field"),
        ("< u v >\nu;\n\nu w;\n", "line 4: 'w' is not in the line of items"),
        ("u \\\nv\nu \\\nw\n", "line 3: 'w' is not in the line of items"),
        ("p xc 2 0\n1 2\n", "does not end in 0"),
        ("0:\n##\n\n2x2: 1 1\n", "line 4: expected an amount for each of the 1 shapes"),
        ("2 3 3\nDEFAULT\nAAA\nBBB\n", "says 3 pieces, but 2 are drawn"),
        ('{"grid": "square", "board": {"tiles": [1, NaN]}, "shapes": [{"morphs": [{"tiles": [1]}]}]}', "NaN"),
    ],
)
def test_faults_name_their_true_cause(text, message):
    with pytest.raises(InputError, match=message):
        totals(text)


@pytest.mark.parametrize(
    "text",
    [
        "tile,col,row\n1,0,0\n1,1,0\n2,0,0\n2,0,1\n2,0,2\n3,0,0\n",
        "Toy,Paint,Cubes\ntripod,green,000-100-010-001\ntee,black,000-100-200-110\n",
        "piece;x;y\nA;0;0\nA;1;0\n",
        "name,shape\nL,##/#.\nI,###\n",
        "A: (0,0) (1,0) (2,0)\nB: (0,0) (0,1)\n",
        "0 0\n1 0\n2 0\n\n0 0\n0 1\n2 1\n",
        "board: 3x2\npieces:\n  - [[0,0],[1,0]]\n  - [[0,0],[0,1]]\n",
        '[{"id": "p0", "shape": [[0, 0], [1, 0]]}]',
        '{"board": {"width": 3, "height": 2}, "pieces": [{"id": "p0", "shape": [[0, 0], [1, 0]]}]}',
    ],
)
@pytest.mark.parametrize("size", [None, "3x2"])
def test_a_private_format_is_called_unknown_and_one_of_ours_is_shown(text, size):
    with pytest.raises(InputError, match="is not known") as caught:
        parse(text.encode(), "p.csv", size=size)
    assert message_of(caught.value).kind == "example"


def test_the_samples_that_are_shown_can_be_read():
    _, text, toml = map(dedent, re.split(r"(?m)^In .*\n", SAMPLE))
    assert (totals(text), totals(toml)) == ([4], [4])


@pytest.mark.parametrize("form", [None, "json"])
def test_json_is_ours_or_polysolves_by_its_keys(form):
    ours = {"board": "2x1", "pieces": {"A": {"shapes": ["##"]}}}
    theirs = {
        "grid": "square",
        "board": {"tiles": [1, 1]},
        "shapes": [{"morphs": [{"tiles": [1, 1]}]}],
        "pieces": 1,
    }
    puzzles = [parse(json.dumps(keys).encode("utf-16"), "p.txt", form)[0] for keys in (ours, theirs)]
    assert [puzzle.pieces[0].mobility for puzzle in puzzles] == ["mirror", "rotate"]


@pytest.mark.parametrize(
    "captions",
    [
        ("sea green", "brick red", "sky blue"),
        ("red", "dark red", "orange"),
        ("L", "U", "I"),
        ("ell", "P5", "I (long)"),
    ],
)
def test_captions_on_some_pieces_are_not_blamed_for_a_surplus(captions):
    text = "{}\nxxx\nx\n\nxxx\nxx\n\n{}\nx x\nxxx\n\nxx\nx\n\n{}\nxxxx\n".format(*captions)
    (puzzle,) = parse(text.encode(), "p.txt", size="5x4")
    assert [len(piece.shapes[0].cells) for piece in puzzle.pieces] == [4, 5, 5, 3, 4]
    assert "21 cells of pieces, 20 of board" in notes(f"5x4\n\n{text}")


def test_cells_named_by_zeros_and_ones_are_no_matrix():
    data = encode(parse(b"2x2\n\n##\n\n##\n", "p.txt"), "p.dlx")
    assert totals(data.decode(), "p.dlx") == totals(data.decode().partition("\n")[2]) == [2]
