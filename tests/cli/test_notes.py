"""What is said beside an answer reaches the user by every route, and a user's text stays text."""

import io
import json
import warnings

import pytest

import gpusolve
from gpusolve.api.call import REMEDIES as IN_PYTHON
from gpusolve.cli import main
from gpusolve.cli.remedies import REMEDIES
from gpusolve.model.messages import Kind

TOO_MANY = 'board = "3x2"\npieces.D = { shape = "##", amount = 4 }\n'
TOO_FEW = 'grid = "cube"\nboard = "2x2x2"\npieces.D = { shape = "##", amount = 3 }\n'
SOLID = TOO_FEW.replace("amount = 3", "amount = 4")
CAGED = """grid = "cube"
board = "3x3x3"
pieces.core = "#"
pieces.shell = { shape = ["###/###/###", "###/#.#/###", "###/###/###"] }
"""
FORGED = "x\\n7 solutions in total\\n\\u009b31m\\u001b[2J"


def record(cli, *args, **more):
    result = cli(*args, "--json", **more)
    return json.loads(result.stdout), result


def warned(function, *args, **more):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = function(*args, **more)
    assert all((each.category, each.filename) == (gpusolve.NoteWarning, __file__) for each in caught)
    return result, [str(each.message) for each in caught]


def loaded(text, **changes):
    return gpusolve.load(io.StringIO(text), **changes)


def test_every_remedy_has_words():
    assert set(REMEDIES) == set(Kind.__args__) == {*IN_PYTHON, "force"}


@pytest.mark.parametrize("command", ["count", "solve", "trace", "show", "hint", "explain"])
def test_json_has_the_notes_of_standard_error(cli, command):
    line, result = record(cli, command, "dominoes")
    assert line["notes"] == result.stderr.splitlines() and "--board" in line["notes"][0]


def test_a_note_on_reading_is_a_warning_once():
    puzzle, notes = warned(gpusolve.load, "dominoes")
    assert len(notes) == 1 and "board=" in notes[0] and "--" not in notes[0]
    assert warned(gpusolve.count, "dominoes") == (36, notes)
    assert warned(gpusolve.count, puzzle) == (36, [])
    assert warned(gpusolve.load, puzzle, gaps=True)[1] == []


def test_an_error_has_each_front_ends_remedy(cli):
    assert "--size 10x6" in cli("count", "hexominoes").stderr
    with pytest.raises(gpusolve.InputError, match=r'load\("hexominoes", size="10x6"\)'):
        gpusolve.count("hexominoes")
    assert "--merge-depth: expected a whole number" in cli("trace", "soma", "--merge-depth", -1).stderr


@pytest.mark.parametrize(
    "args",
    [["count"], ["count", "--by", "pieces"], ["trace"], ["solve"], ["solve", "--random"], ["apart"]],
    ids=" ".join,
)
def test_a_command_gives_the_reason_for_a_zero(cli, args):
    line, _ = record(cli, *args, "-", input=TOO_FEW)
    assert line["reasons"] == line["notes"] and "6 cells of pieces, 8 of board" in line["notes"][0]
    assert cli(*args, "-", input=TOO_FEW).output.count("6 cells of pieces") == 1


@pytest.mark.parametrize("name", ["count", "count_by_pieces", "trace", "solve", "sample", "apart"])
def test_python_gives_the_reason_for_a_zero(name):
    assert "6 cells of pieces, 8 of board" in warned(getattr(gpusolve, name), loaded(TOO_FEW))[1][0]


def test_a_reason_stays_with_its_board(cli):
    text = 'pieces.D = { shape = "##", amount = 3 }\n[boards]\nwide = "4x2"\nright = "3x2"\n'
    first, second = map(
        json.loads, cli("count", "-", "--board", "all", "--json", input=text).stdout.splitlines()
    )
    assert (len(first["notes"]), second["notes"]) == (1, [])


def test_a_range_and_a_calendar_give_reasons_too(cli):
    assert "3x2: 8 cells of pieces" in cli("count", "-", "--size", "3x1..2", input=TOO_MANY).stderr
    board = {"labels": "a b c\nd e f", "groups": [["a", "b"]]}
    counts, notes = warned(gpusolve.count_each, gpusolve.puzzle(board, {"D": "##"}))
    assert set(counts.values()) == {0} and "2 cells of pieces, 5 of board" in notes[0]


@pytest.mark.parametrize("args", [["count"], ["solve", "--all"], ["solve", "--random"]], ids=" ".join)
def test_assemblies_are_called_so(cli, args):
    line, _ = record(cli, *args, "-", input=SOLID)
    assert len(line["notes"]) == 1 and "assemblies" in line["notes"][0] and "separable" not in line
    assert record(cli, *args, "-", "--size", "4x2x1", input=SOLID)[0]["notes"] == []


def test_one_solution_of_a_solid_says_whether_it_comes_apart(cli):
    line, _ = record(cli, "solve", "-", input=SOLID)
    assert (line["separable"], line["notes"], len(line["solutions"][0])) == (True, [], 4)
    line, result = record(cli, "solve", "-", input=CAGED)
    assert (line["separable"], result.exit_code) == (False, 0) and "straight slides" in line["notes"][0]
    solution, notes = warned(gpusolve.solve, loaded(CAGED))
    assert (solution.separable, notes[0]) == (False, line["notes"][0])
    assert "turns=True" in notes[1] and "--turns" in line["notes"][1]
    assert "separable" not in record(cli, "solve", "dominoes")[0]
    assert "does not come apart by straight slides" in cli("apart", "-", input=CAGED).stdout


def test_a_set_of_pieces_and_amounts(cli):
    board = 'grid = "cube"\nboard = "3x3x3"\n'
    assert record(cli, "count", "-", "--set", "soma", input=board)[0]["count"] == 11520
    assert gpusolve.count(loaded(board, set="soma")) == 11520
    ranged = 'board = "4x2"\npieces.D = { shape = "##", amount = [0, 4] }\n'
    for only, total in (("D", 0), ("D*4", 5), ("D*any", 5)):
        assert record(cli, "count", "-", "--only", only, input=ranged)[0]["count"] == total
        assert gpusolve.count(loaded(ranged, only=only)) == total


@pytest.mark.parametrize(
    ("source", "sizes", "formula", "start"),
    [
        ('pieces.D = { shape = "##", amount = 8 }', "4x1..12", "a(n) = 0 for n >= 5", 5),
        ('pieces.D = { shape = "##", amount = "any" }', "2x4..12", "a(n) = a(n-1) + a(n-2) for n >= 6", 6),
    ],
)
def test_a_formula_says_from_where_it_holds(cli, source, sizes, formula, start):
    args = "count", "-", "--size", sizes, "--recurrence"
    assert f"\n# {formula}\n" in cli(*args, "--b-file", input=source).stdout
    assert json.loads(cli(*args, "--json", input=source).stdout.splitlines()[-1])["start"] == start
    found = gpusolve.recurrence(gpusolve.sequence(loaded(source, size="2x2"), sizes))
    assert (found.start, str(found).split("\n")[0]) == (start, formula)


def test_a_b_file_has_line_feeds_where_text_has_not(monkeypatch):
    windows = io.TextIOWrapper(written := io.BytesIO(), newline="\r\n")
    monkeypatch.setattr("sys.stdout", windows)
    main(["count", "dominoes", "--size", "4x1..12", "--b-file", "--recurrence"], standalone_mode=False)
    windows.flush()
    assert b"4 36\n" in written.getvalue() and b"\r" not in written.getvalue()


@pytest.mark.parametrize(
    "args",
    [
        ["count"],
        ["count", "--board", "all", "--by", "pieces"],
        ["count", "--board", "none"],
        ["count", "--size", "2x1..2"],
        ["count", "--only", "none"],
        ["solve", "--board", "all", "--all"],
        ["solve", "--fullest"],
        ["trace", "--order", "pieces", "--board", "all"],
        ["show", "--board", "all"],
        ["hint", "--board", "all"],
        ["explain", "--size", "3x1"],
        ["apart", "--size", "2x1x1"],
        ["polysolve"],
        ["generate", "--placed", "1", "-o", "made.toml"],
        ["generate", "--placed", "1"],
    ],
    ids=" ".join,
)
def test_names_stay_text(cli, args, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (
        f'name = "{FORGED}"\n[boards]\n"{FORGED}" = "2x1"\nb = "1x2"\n[pieces]\n"{FORGED}" = "#"\nB = "#"\n'
    )
    printed = cli(args[0], "-", *args[1:], input=text).output
    assert printed.replace("\n", "").isprintable() and "\n7 solutions" not in printed
    assert "7 solutions" in printed
