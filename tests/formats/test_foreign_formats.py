"""The readers of other programs' formats, on files written for the purpose."""

import gzip
import re

import pytest
from conftest import ROOT, need
from foreign import DLX, EXAMPLES, HEXAGON, POLYCUBE, PSV, burrtools, polysolve, problem, read, voxel

import gpusolve
from gpusolve.formats import parse
from gpusolve.formats.adjust import select
from gpusolve.formats.detect import detect
from gpusolve.model import InputError
from gpusolve.solver import Solver


@pytest.fixture
def xml():
    need("defusedxml")


def total(text, suffix, **options):
    if suffix == "xmpuzzle":
        need("defusedxml")
    return gpusolve.count(read(text, suffix, **options))


def refused(text, suffix, *parts, **options):
    with pytest.raises(InputError) as caught:
        read(text, suffix, **options)
    assert all(part in str(caught.value) for part in (f"p.{suffix}", *parts)), caught.value


HABITS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace(" ", "\t"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n") + "\n\n",
    "no last newline": str.rstrip,
    "upper case": lambda text: text if "<" in text else text.upper(),
    "accents": lambda text: re.sub(r"bar|tray|Dominoes|colours", "Größe", text),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("suffix", EXAMPLES)
def test_files_as_people_save_them(suffix, habit):
    text, expected = EXAMPLES[suffix]
    assert total(HABITS[habit](text), suffix) == expected
    for name in ("-", f"P.{suffix.upper()}", "p.txt"):
        assert gpusolve.count(parse(HABITS[habit](text).encode(), name)[0]) == expected


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("a b\na\nb\n", "dlx"),
        ("0 1\n0\n1\n0 1\n", "dlx"),
        ("a b c\n\na b\n\nc\n", "dlx"),
        ("p q | s\np s\n", "dlx"),
        ("2|a\na\na\n", "dlx"),
        ("| board ((8x8)) to tile\nboard tile\nboard tile\n", "dlx"),
        ("3x2\n\n##\n\n##\n##\n", "text"),
        ("xxx\nxxx\n\nxxx\n\nxxx\n", "text"),
        ("X X\nX X\n\nX X\n\nX X\n", "text"),
        ("1 0\n1 1\n\n1 0\n1 1\n", "text"),
        ("# .\n# .\n\n# #\n", "text"),
        ("Board (8x8) to tile\n\n##\n\n##\n", "text"),
        ("A B puzzle\n2x1\n\nA\n\nB\n", "text"),
        ("not a puzzle at all", "text"),
        ("", "text"),
        ('# note\nboard = "2x1"\n[pieces]\nA = "##"\n', "toml"),
        ('{"grid": ', "polysolve"),
        ("Board (3,2)\ntile 3((0,0)(1,0))", "psv"),
    ],
)
def test_detection(text, form):
    assert detect(text, "p.txt") == detect(text.encode(), "-") == form


def test_content_beats_the_extension():
    assert detect(POLYCUBE, "p.dlx") == "polycube"
    assert detect(gzip.compress(b"<puzzle/>"), "p.json") == "burrtools"


# polysolve JSON

S, Z = {"tiles": [[0, 1, 1], [1, 1]]}, {"tiles": [[1, 1], [0, 1, 1]]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (polysolve({"morphs": [S], "amount": 1}, board=Z), 0),
        (polysolve({"morphs": [S], "amount": 1, "mobility": "mirror"}, board=Z), 1),
        (polysolve({"mobility": "translate"}), 0),
        (polysolve({"amount": {"min": 0, "max": 10**12}}), 3),
        (polysolve({"amount": 10**12}), 0),
        (polysolve({"amount": 3.0, "name": 7, "color": [1, 2, 3]}, mode="x", maxHoles=2), 3),
        (polysolve({"morphs": [{"coords": []}, {"coords": [[], [1]]}, {"tiles": [[2], [5]]}]}), 3),
        (polysolve({"morphs": [{"tiles": [1]}, {"tiles": [1, 1]}], "amount": 4}), 11),
        (polysolve({"amount": 1}, board={"coords": [[-5, 10**12, 0], [-4, 10**12]]}), 1),
        (polysolve({"amount": 1}, board={"tiles": [[], [0, 1], [0, 1]]}), 1),
        (polysolve(grid="cube"), 3),
        (
            polysolve({"morphs": [{"tiles": [1, 1]}], "amount": 1}, grid="triangle", board={"tiles": [1, 1]}),
            1,
        ),
        (
            polysolve(
                {
                    "morphs": [{"tiles": [0, 1]}, {"tiles": [1]}, {"coords": [[9]]}],
                    "mobility": "stationary",
                    "amount": 2,
                },
                board={"tiles": [1, 1]},
            ),
            1,
        ),
    ],
)
def test_json_totals(text, expected):
    assert total(text, "json") == expected


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ('{\n"grid": }', ["line 2"]),
        ('{"grid": [1,\n]}', ["line 2", "remove the comma"]),
        ("{ // note\n}", ["line 1", "comments"]),
        ("[]", ["not known"]),
        ('{"board": {}, "shapes": []}', ['"grid" is missing']),
        (polysolve(grid="sphere"), ["grid", "'sphere'"]),
        (polysolve(shapes=[]), ["shapes", "empty"]),
        (polysolve(shapes=[3]), ["shapes[0]", "object"]),
        (polysolve({"morphs": []}), ["shapes[0].morphs", "empty"]),
        (polysolve(board={}), ["board", "exactly one"]),
        (polysolve(board={"coords": [], "tiles": []}), ["board", "exactly one"]),
        (polysolve(board={"coords": [[0], 1]}), ["board.coords[1]", "array"]),
        (polysolve(board={"coords": [[0], [0, 0]]}), ["board.coords", "twice"]),
        (polysolve(board={"coords": [[0, 0, 1]]}), ["board.coords[0]", "only x, y"]),
        (polysolve(board={"coords": [[0.5]]}), ["board.coords[0]", "0.5"]),
        (polysolve(board={"coords": [[0, "1"]]}), ["board.coords[0]", "'1'"]),
        (polysolve(board={"coords": [[4]]}, grid="tan"), ["tiles 0 to 3"]),
        (polysolve(board={"tiles": [[[[[1]]]]]}), ["board.tiles", "5 deep"]),
        (polysolve(board={"tiles": [[1], 1]}), ["board.tiles[1]", "unevenly"]),
        (polysolve(board={"tiles": [1, [1]]}), ["board.tiles[1]", "an array"]),
        (polysolve(board={"tiles": [[1, None]]}), ["board.tiles[0][1]", "null"]),
        (polysolve({"amount": {"min": 1}}), ["shapes[0].amount", '"max"']),
        (polysolve({"amount": -1}), ["shapes[0].amount", "negative"]),
        (polysolve({"amount": True}), ["shapes[0].amount", "true"]),
        (polysolve({"amount": {"min": 2, "max": 1}}), ["min 2 is more than max 1"]),
        (polysolve({"mobility": "flip"}), ["shapes[0].mobility", "mirror"]),
    ],
)
def test_json_errors(text, parts):
    refused(text, "json", *parts)


def test_json_placement():
    text = polysolve(placement=[{"id": 1, "position": [2, 0], "morph": 1, "orientation": 1}])
    assert (total(text, "json"), total(text, "json", placed=True)) == (3, 2)
    outside = polysolve(placement=[{"id": 1, "position": [2, 0]}])
    assert total(outside, "json") == 3
    refused(outside, "json", "placement[0]", "(3, 0)", "not on the board", placed=True)


def test_json_names_are_made_different_and_slips_are_noted():
    shapes = [{"morphs": [S], "name": name} for name in (None, "A", "A", ["x", "y"])]
    assert [p.name for p in read(polysolve(shapes=shapes), "json").pieces] == ["B", "A", "A (2)", "x"]
    assert "did you mean 'mobility'" in read(polysolve({"mobilty": "mirror"}), "json").notes[0]


# PolyForm Puzzle Solver


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t\nBoard((2,1)) tile 3((0,0)(1,0))", 3),
        ("t\ntile 9((0 0)(1 0)) BOARD((2,1))", 3),
        ("t\nBoard((2,1)) tile 9 4((0,0)(1,0))", 0),
        ("t\nBoard((2,1)) tile 1000000000000((0,0)(1,0)) place(999999999999(0,0|1))", 2),
        ("t\nBoard((1,0)(2,0)(3,0)(3,0)(3,0)) tile 2((0,0)(1,0))", 1),
        ("t\nBoard((0,1)) tile fixed((0,0)(1,0))", 0),
        ("t\nBoard((2,1)) tile 4 4((0,0)+(0,0)(1,0))", 11),
        ("t\nCube Board((1,1,1)) tile 4((0,0,0)(0,0,1))", 9),
        ("t\nOctagon Board((1,0:1)) tile 2((0,0)(0,0:1))", 1),
        ("t\nBoard((2,1)) tile 2((0,0)(1,0)) mode UseAll", 11),
        ("t\nBoard((2,1)) tile 3((0,0)(1,0)) mode Other solution() notes", 3),
        ("Board ((9,9)) # tile (\nBoard((2,1)) tile 3((0,0)(1,0))", 3),
        ("Hexagon\nBoard((2,1)) tile 3((0,0)(1,0))", 3),
        ("\nHexagon\nBoard((2,1)) tile 3((0,0)(1,0))", 3),
        ("\nHexagon\nBoard((0,0)(1,1)) tile((0,0)(1,0))", 1),
        ("Board (3,3;0,2;1,2;2,2)\ntile 3((0,0)(1,0))", 3),
        ("Square Board (3,2) tile 4((0,0);(0,0)(1,0))", 11),
        ("Board (3,2) tile 4((0,0)(1,0))", 0),
        ("Triangle\nBoard (2,1,2;0,0,0)\ntile ((0,0,0)(0,0,1))\ntile ((0,0,1))", 2),
        ("Cube\nBoard (2,2,2) tile 4((0,0,0)(0,0,1))", 9),
    ],
)
def test_psv_totals(text, expected):
    assert total(text, "psv") == expected


@pytest.mark.parametrize(
    ("old", "new", "parts"),
    [
        ("Square", "Drafter", ["line 2", "'Drafter'"]),
        ("(3,2))", "(3,2)", ["line 5", "')'", "'tile'"]),
        ("4 4", "3 4", ["line 5", "maximum comes first"]),
        ("(0,1)", "(1,0)", ["line 6", "twice"]),
        ("(0,1)", "(0,1,1)", ["line 6", "only x, y"]),
        ("(0,1)", "(0,1:1)", ["line 6", "no tile index"]),
        ("(0,1)", "(0,1.5)", ["line 6", "'1.5'"]),
        ("mode FillAll", "place (6 (0,0))", ["line 7", "no piece 6"]),
        ("mode FillAll", "place (1 (0,0|2))", ["line 7", "2 orientations"]),
        ("mode FillAll", "place (1 (0,0) 2 (1,0))", ["line 7", "covered twice"]),
        ("mode FillAll", "place (1 (2,2))", ["line 7", "not on the board"]),
        ("mode FillAll", "Board ((1,1))", ["line 7", "second board"]),
        ("mode FillAll", "fill", ["line 7", "'fill'"]),
        ("Board ( (3,2)(3,2))", "", ["no board"]),
    ],
)
def test_psv_errors(old, new, parts):
    refused(PSV.replace(old, new), "psv", *parts)


# Polycube

S_IN_Z = "D:xDim=3:yDim=2{}\nL:stationary=a\n. . a\na . .\n~L\nL\n. s s\ns s\n~L\n~D"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (S_IN_Z.format(""), 1),
        (S_IN_Z.format(":oneSide=0"), 1),
        (S_IN_Z.format(" : oneSide"), 0),
        ("D:xDim=3:yDim=2\nL\na a b\n\n. . b\nc c\n~L\nL\n. .\n~L\n~D", 3),
        ("D:xDim=2:yDim=2:zDim=2\nL\nL L, C C\nD D2, D D2\n~L\n~D", 9),
        ("D:xDim=2:yDim=1\nC:name=a:layout=7 7 7, 7 7 8\n~D", 1),
        ("D:xDim=3:yDim=1\nC:name=a:type=S:layout=1 0 0\nC:name=b:layout=0 0 0,1 0 0\n~D", 0),
    ],
)
def test_polycube_totals(text, expected):
    assert total(text, "txt") == expected


def test_polycube_rows_fall_and_a_file_holds_several_puzzles():
    first, second = parse((POLYCUBE + S_IN_Z.format("")).encode(), "p.txt")
    assert first.pieces[-1].shapes[0].cells == ((1, 1),)
    assert select((first, second), "2") == (second,)


@pytest.mark.parametrize(
    ("old", "new", "parts"),
    [
        ("C:", "Q:", ["line 3", "'Q'"]),
        ("type=M", "kind=M", ["line 3", "'kind'"]),
        ("type=M", "name=x", ["line 3", "twice"]),
        ("type=M", "type", ["line 3", "no value"]),
        ("type=M", "type=X", ["line 3", "M or S"]),
        ("name=bar", "name=el", ["line 4", "'el' is defined twice"]),
        ("0 1 0", "0 0 0", ["line 3", "twice"]),
        ("0 1 0", "0 1", ["line 3", "three"]),
        ("=*", "=* q", ["line 8", "'q'"]),
        (". * .", ". . . *", ["line 8", "outside the box"]),
        ("zDim=1", "zDim=2:oneSide", ["line 2", "oneSide"]),
        ("xDim=3", "xDim=0", ["line 2", "at least 1"]),
        ("xDim=3:", "", ["line 2", "xDim is missing"]),
        ("~D", "", ["line 2", "before ~D"]),
        ("~D", "D:xDim=1:yDim=1", ["line 12", "second D"]),
        ("~D", "~D\nL", ["line 13", "outside a puzzle"]),
    ],
)
def test_polycube_errors(old, new, parts):
    refused(POLYCUBE.replace(old, new), "txt", *parts)


# BurrTools

ONE = '<shape id="1"/>'
RANGE = '<shape id="1" min="0" max="9"/>'
LOOSE = [voxel("3x2x1", "++++++"), voxel("2x1x1", "##")]
PAINTED = [voxel("2x1x1", "#1#12"), voxel("2x1x1", "#1#")]
CHIRAL = [voxel("2x2x2", "##_#___#"), voxel("2x2x2", "###___#_")]


@pytest.mark.parametrize(
    ("voxels", "only", "expected"),
    [
        (LOOSE, problem(RANGE), 1 + 7 + 11 + 3),
        (LOOSE, problem(RANGE, more='maxHoles="2"'), 11 + 3),
        (LOOSE, problem(RANGE, more='maxHoles="0"'), 3),
        (LOOSE, problem(ONE, more='maxHoles="0"'), 7),
        (LOOSE, problem('<shape id="1" min="2" max="2"/>', more='maxHoles="1"'), 11),
        (LOOSE, problem('<shape id="1" max="3"/>'), 7),
        (LOOSE, problem('<shape id="1" min="0" max="1000000000000"/>'), 22),
        (None, problem(ONE * 3), 18),
        (PAINTED, problem(ONE), 0),
        (PAINTED, problem(ONE, pairs=[(0, 0)]), 1),
        (PAINTED, problem(ONE, pairs=[(0, 0), (0, 11)]), 2),
        (PAINTED, problem(ONE, pairs=[(11, 0)]), 0),
        ([voxel("2x1x1", "##"), PAINTED[1]], problem(ONE), 2),
        ([PAINTED[0], voxel("1x1x2", "##"), voxel("1x1x1", "junk")], problem(ONE), 1),
        (CHIRAL, problem(ONE), 0),
        (CHIRAL, problem('<shape id="0"/>'), 1),
    ],
)
def test_burrtools_totals(voxels, only, expected):
    assert total(burrtools(voxels, [only]), "xmpuzzle") == expected


def test_burrtools_prisms_and_spheres(xml):
    assert total(HEXAGON, "xmpuzzle") == 2
    assert read(HEXAGON, "xmpuzzle").board.shape.cells[:2] == ((0, 1, 0, 0), (1, 1, 0, 0))
    pairs = burrtools([voxel("2x2x2", "#__#_##_"), voxel("2x2x1", "#__#")], [problem(RANGE)], grid=2)
    assert total(pairs, "xmpuzzle") == 3
    refused(burrtools(grid=2), "xmpuzzle", "line 5", "odd")


def test_burrtools_storage(xml):
    text = burrtools().replace("<shapes>\n", "<later><voxel/></later><shapes>\n").replace('"2">', '"1">', 1)
    assert total(gzip.compress(text.encode()), "xmpuzzle") == 3
    assert total(text.replace('<gridType type="0"/>', ""), "xmpuzzle") == 3
    named = burrtools(problems=[problem(more='name="Götz"')])
    for encoding in ("latin-1", "utf-8"):  # BurrTools declares neither
        assert total(named.encode(encoding), "xmpuzzle") == 3
        assert read(named.encode(encoding), "xmpuzzle").board.name == "Götz"
    for encoding in ("utf-8", "iso-8859-1", "utf-16"):
        declared = named.replace("?>", f' encoding="{encoding}"?>').encode(encoding)
        assert read(declared, "xmpuzzle").board.name == "Götz"
    refused(gzip.compress(text.encode())[:-20], "xmpuzzle", "gzip")


def test_burrtools_problems_keep_their_positions_beside_an_unfinished_one(xml, cli):
    problems = [problem(result=4294967295), problem(more='name="1"'), problem(ONE, more='name="few"')]
    puzzles = parse(burrtools(problems=problems).encode(), "p.xmpuzzle")
    assert [Solver().count(select(puzzles, board)[0]).count for board in ("2", "3", "few")] == [3, 0, 0]
    with pytest.raises(InputError, match="no result shape"):
        select(puzzles, "1")


@pytest.mark.parametrize(
    ("old", "new", "parts"),
    [
        ('Type type="0"', 'Type type="3"', ["line 5", "rhombic grid has no cell"]),
        ('Type type="0"', 'Type type="5"', ["line 3", "unknown grid"]),
        ('version="2"', 'version="3"', ["line 2", "version 3"]),
        (' version="2"', "", ["line 2", "version"]),
        (">##<", ">#+<", ["line 6", "variable"]),
        (">##<", ">#x<", ["line 6", "'x'"]),
        (">##<", ">#_1<", ["line 6", "'1'"]),
        (">##<", ">##64<", ["line 6", "63"]),
        (">##<", ">###<", ["line 6", "2 cells", "3 are given"]),
        ('x="2"', 'x="two"', ["line 6", "'two'"]),
        ('shape id="1"', 'shape id="2"', ["line 9", "no shape 2"]),
        ('count="3"', 'min="3" max="2"', ["line 9", "min 3"]),
        ('result id="0"', 'result id="4294967295"', ["line 9", "no result"]),
        ("</problems>", "", ["line 11", "XML"]),
        ("problems>", "other>", ["no problem"]),
        ("puzzle", "svg", ["not a BurrTools file"]),
        ("?>", ' encoding="none"?>', ["encoding"]),
    ],
)
def test_burrtools_errors(xml, old, new, parts):
    refused(burrtools().replace(old, new), "xmpuzzle", *parts)


# DLX


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p q | s\np s\nq s\np\nq\n", 3),
        ("a\na\na\n", 2),
        ("a b\na\n", 0),
        ("a 0:1|b\na\n", 1),
        ("a | x\na\nx\n", 1),
        ("a 0:1|x\na\nx\n", 2),
        ("a b | s\na s:r\nb s:r\nb s\nb s:g\n", 1),
        ("2|a\na\na\na\n", 3),
        ("1:1000000000000|a\na\na\na\n", 7),
        ("1000000000000|a\na\n", 0),
        ("// note\n  0 00 longer_than_eight | e\n0 e:red\n  | note\n00 longer_than_eight e:red\n", 1),
    ],
)
def test_dlx_totals(text, expected, backend):
    assert Solver(backend).count(read(text, "dlx")).count == expected


def test_dlx_warns_of_an_option_with_no_primary_item():
    assert "line 3" in read("a | x\na\nx\n", "dlx").notes[0]


@pytest.mark.parametrize(
    ("old", "new", "parts"),
    [
        ("x 1", "x x 1", ["line 2", "twice"]),
        ("| s", "| s |", ["line 2", "second |"]),
        ("| s", "| 2|s", ["line 2", "secondary"]),
        ("1:2|y", "2:1|y", ["line 2", "lower bound"]),
        ("1:2|y", "0|y", ["line 2", "zero"]),
        ("1:2|y", "1:|y", ["line 2", "bounds"]),
        ("1:2|y", "1:2|", ["line 2", "empty"]),
        ("x s:g", "x t", ["line 4", "'t'"]),
        ("x s:g", "x s s:g", ["line 4", "twice"]),
        ("x s:g", "x y s x y s", ["line 4", "twice"]),
        ("x s:g", "x:g", ["line 4", "primary"]),
        ("x s:g", "x s:", ["line 4", "colour"]),
        (DLX, "| only a comment", ["no line of items"]),
    ],
)
def test_dlx_errors(old, new, parts):
    refused(DLX.replace(old, new), "dlx", *parts)


def test_the_examples_in_the_manual():
    blocks = re.findall(
        r"```(json|text|python)\n(.*?)```", (ROOT / "docs" / "formats.md").read_text(), re.DOTALL
    )
    assert [total(text, "txt") for kind, text in blocks if kind != "python"] == [3, 3, 2, 3]
    exec(next(text for kind, text in blocks if kind == "python"), {})
