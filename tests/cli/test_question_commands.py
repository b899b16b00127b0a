"""`count` over sizes and by pieces, and `solve --random` and `--fullest`."""

import json

import pytest

DOMINO = '[pieces]\nD = { shape = "##", amount = "any" }\n'
CROSS = 'board = "7x7"\n[pieces]\nX = { shape = ".#./###/.#.", amount = "any" }\n'


def lines(result, status=0):
    assert result.exit_code == status, result.stderr
    return list(map(json.loads, result.stdout.splitlines()))


def test_a_line_for_each_size_and_the_recurrence_on_the_last(cli):
    found = lines(cli("count", "-", "--size", "4x1..12", "--recurrence", "--json", input=DOMINO))
    assert [(line["size"], line["count"]) for line in found[:3]] == [("4x1", 1), ("4x2", 5), ("4x3", 11)]
    assert (len(found), found[-1]["recurrence"], found[-1]["proved"]) == (12, [1, 5, 1, -1], True)
    last = lines(cli("count", "-", "--size", "4x1..6", "--recurrence", "--json", input=DOMINO))[-1]
    assert (last["recurrence"], last["proved"]) == (None, False)


def test_b_files(cli):
    assert cli("count", "-", "--size", "3..5x2", "--b-file", input=DOMINO).stdout == "3 3\n4 5\n5 8\n"
    assert (
        cli("count", "-", "--size", "2x3..5", "--b-file", "--distinct", input=DOMINO).stdout
        == "3 2\n4 4\n5 5\n"
    )
    printed = cli("count", "-", "--size", "2x1..6", "--b-file", "--recurrence", input=DOMINO).stdout
    assert "6 13\n# a(n) = a(n-1) + a(n-2)\n# Proved" in printed


def test_fixed_amounts_get_a_note(cli):
    result = cli("count", "dominoes", "--size", "4x3..4", "--b-file")
    assert result.stdout == "3 0\n4 36\n" and 'amount = "any"' in result.stderr


@pytest.mark.slow
def test_a_range_out_of_time_keeps_its_terms(cli):
    found = lines(cli("count", "-", "--size", "1..50x1..50", "--timeout", 1, "--json", input=DOMINO), 3)
    assert len(found) == 50 and found[1]["count"] == 2
    assert (found[-1]["status"], found[-1]["size"]) == ("timeout", "50x50") and "count" not in found[-1]


def test_by_pieces(cli):
    text = 'board = "3x2"\n' + DOMINO + 'L = { shape = "##/#.", amount = [0, 2] }\n'
    (line,) = lines(cli("count", "-", "--by", "pieces", "--json", input=text))
    assert line["groups"] == [{"pieces": {"D": 3}, "count": 3}, {"pieces": {"L": 2}, "count": 2}]
    printed = cli("count", "-", "--by", "pieces", input=text).stdout
    assert printed == "D*3  3\nL*2  2\n5 solutions in total, over 2 choices of pieces\n"


def test_rotations_alone(cli):
    arguments = "pentominoes", "--board", "3x20", "--symmetry", "rotations", "--json"
    assert lines(cli("count", *arguments))[0]["distinct"] == 4
    assert len(lines(cli("solve", *arguments, "--all"))[0]["solutions"]) == 4


@pytest.mark.slow
def test_rotations_agree_with_the_figure_in_a_burrtools_file(cli, samples):
    (path,) = samples.rglob("SolidSixPieceBurrs.xmpuzzle")
    assert lines(cli("count", path, "--symmetry", "rotations", "--json"))[0]["distinct"] == 1063


@pytest.mark.parametrize("command", ["count", "solve"])
def test_an_exact_cover_has_no_classes(cli, command):
    assert "no symmetry" in cli(command, "-", "--distinct", input="a b\na\nb\n").stderr


@pytest.mark.slow
def test_the_real_dates_are_marked(cli):
    (line,) = lines(cli("count", "calendar", "--json"))
    assert (
        len(line["unreal"]) == 6
        and ["Feb", "30"] in line["unreal"]
        and line["real"] == 24405
        and line["plan"]
    )
    assert "24,405 for the 366 real challenges" in cli("count", "calendar").stdout


def test_the_reported_seed_repeats_a_draw(cli):
    arguments = "solve", "dominoes", "--board", "6x6", "--random", "--limit", 5, "--json"
    (first,) = lines(cli(*arguments))
    (again,) = lines(cli(*arguments, "--seed", first["seed"], "--backend", "numpy"))
    assert len(first["solutions"]) == 5 and again["solutions"] == first["solutions"]
    assert (
        lines(cli("solve", "-", "--size", "3x3", "--random", "--json", input=DOMINO), 1)[0]["solutions"] == []
    )


def test_fullest(cli, tmp_path):
    (line,) = lines(cli("solve", "-", "--fullest", "--json", "-o", tmp_path / "x.svg", input=CROSS))
    assert (line["status"], line["gaps"], line["proved"], len(line["solutions"][0])) == (
        "solved",
        19,
        True,
        6,
    )
    assert "19 cells empty: proved the fewest." in (tmp_path / "x.svg").read_text()
    (line,) = lines(cli("solve", "pentominoes", "--size", "5x5", "--fullest", "--json"), 1)
    assert (line["status"], line["gaps"], line["solutions"]) == ("impossible", None, [])


@pytest.mark.slow
def test_fullest_out_of_time(cli):
    (line,) = lines(
        cli("solve", "-", "--size", "40x40", "--fullest", "--timeout", 1, "--json", input=CROSS), 3
    )
    assert (line["status"], line["proved"]) == ("timeout", False)
    assert line["gaps"] == 1600 - 5 * len(line["solutions"][0])


@pytest.mark.parametrize(
    "arguments",
    [
        "count dominoes --recurrence",
        "count dominoes --size 4x1..3 --b-file --json",
        "count dominoes --size 4x1..3 --by pieces",
        "count dominoes --size 4x0..3",
        "count dominoes --size 4x..3",
        "count calendar --by pieces",
        "solve dominoes --seed 1",
        "solve dominoes --random --all",
        "solve dominoes --random --fullest",
        "solve dominoes --fullest --limit 2",
    ],
)
def test_options_that_do_not_go_together(cli, arguments):
    result = cli(*arguments.split())
    assert (result.exit_code, result.stdout) == (2, "") and "Error" in result.stderr
