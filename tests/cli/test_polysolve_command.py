"""gpusolve polysolve, as a script written for polysolve sees it."""

import re
from collections import Counter

import pytest
from foreign import DLX, polysolve


def piece_lines(result):
    return [line for line in result.stdout.splitlines() if ": (" in line]


def test_count_timings_and_solution(cli):
    result = cli("polysolve", input=polysolve({"amount": 1}, board={"coords": [[5, -7], [6, -7]]}))
    assert (result.exit_code, result.stderr) == (0, "")
    assert re.sub(r"\d+\.\d+ms", "T", result.stdout).splitlines() == [
        "parse time=T",
        "build time=T",
        "solve time=T",
        "number of solutions = 1",
        "piece 1 #1: (5,-7,0,0) (6,-7,0,0)",
        "total solve time: T",
    ]


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        (None, ["piece 1 #1", "piece 1 #2", "piece 1 #3"]),
        ("D", ["D", "piece D #2", "piece D #3"]),
        (["p", "q\x1b"], ["p", "q\\x1b", "piece p #3"]),
    ],
)
def test_labels(cli, name, labels):
    result = cli("polysolve", input=polysolve({"name": name}))
    assert [line.partition(":")[0] for line in piece_lines(result)] == labels


def test_the_tile_index_comes_first(cli):
    text = polysolve({"morphs": [{"tiles": [1]}], "amount": 1}, grid="tan", board={"coords": [[3, 1, 2]]})
    assert piece_lines(cli("polysolve", input=text)) == ["piece 1 #1: (3,1,2,0)"]


@pytest.mark.parametrize(
    "flags",
    [
        "-pl 0",
        "-pl 3 -nt 0",
        "--parallel-level 2 --num-threads 2",
        "--reduction",
        "--percent",
        "-i",
        "--info",
    ],
)
def test_flags_keep_the_count(cli, flags):
    result = cli("polysolve", *flags.split(), input=polysolve())
    assert result.exit_code == 0
    assert "number of solutions = 3\n" in result.stdout
    assert result.stdout.startswith("FILE=stdin\n") == (flags in ("-i", "--info"))
    assert bool(re.search(r"progress: 100% remaining time: 0s", result.stderr)) == (flags == "--percent")


def test_no_solution_is_printed_when_discarded_or_absent(cli):
    for args, amount, total in ((["--discard-solution"], 3, 3), ([], 2, 0)):
        result = cli("polysolve", *args, input=polysolve({"amount": amount}))
        assert (result.exit_code, piece_lines(result)) == (0, [])
        assert f"number of solutions = {total}\n" in result.stdout


@pytest.mark.parametrize("flag", ["-h", "--help", "-v", "--version"])
def test_help_and_version(cli, flag):
    result = cli("polysolve", flag)
    assert result.exit_code == 0
    assert "polysolve" in result.stdout


@pytest.mark.parametrize("flags", ["--nonsense", "-x", "-nt", "-nt many", "-pl -1"])
def test_a_bad_flag_is_status_1(cli, flags):
    result = cli("polysolve", *flags.split(), input=polysolve())
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: ")


@pytest.mark.parametrize("bad", [None, "{", DLX])
def test_a_bad_file_is_status_1_and_later_files_are_solved(cli, tmp_path, bad):
    first, second = tmp_path / "first", tmp_path / "second.json"
    if bad:
        first.write_text(bad)
    second.write_text(polysolve())
    result = cli("polysolve", "-i", first, second)
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: ") and str(first) in result.stderr
    assert re.findall(r"FILE=.*|number.*", result.stdout) == [
        f"FILE={first}",
        f"FILE={second}",
        "number of solutions = 3",
    ]


@pytest.mark.slow
def test_each_solution_is_picked_equally_often(cli):
    """Choosing evenly at each step of the search would give one of these three half of the time."""
    picks = Counter(tuple(piece_lines(cli("polysolve", input=polysolve()))) for _ in range(900))
    assert len(picks) == 3
    assert all(215 < times < 385 for times in picks.values())  # six standard deviations
