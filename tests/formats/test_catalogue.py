"""Every catalogue entry against its known answer, and the commands that show the catalogue."""

import csv
import json
from pathlib import Path

import pytest

from gpusolve.formats import read
from gpusolve.formats.adjust import adjust, select
from gpusolve.formats.own import catalogue
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import signature
from gpusolve.solver import Solver

with (Path(catalogue.FOLDER) / "answers.tsv").open(encoding="utf-8") as file:
    ANSWERS = list(csv.DictReader(file, delimiter="\t"))

LABELLED = ("calendar", "calendar-weekdays", "genius-square")  # their answers are for chosen open cells


UNCOUNTED = [  # whole sets, with too many solutions to count
    "hexominoes-triangle",
    "one-sided-20x18",
    "heptominoes-107x7",
    "heptominoes-33x23",
    "heptiamonds-12x7",
    "pentahexes-11x10",
    "pentacubes-4x5x7",
]


def rows(speed):
    return [
        pytest.param(row, id=f"{row['puzzle']}:{row['board']}") for row in ANSWERS if row["speed"] == speed
    ]


def check(row, backend):
    (puzzle,) = select(read(row["puzzle"]), row["board"])
    result = Solver(backend).count(puzzle, distinct=row["distinct"] != "-")
    assert result.count == int(row["total"])
    assert row["distinct"] in ("-", str(result.distinct))


@pytest.mark.parametrize(
    "backend", ["cpu", pytest.param("numpy", marks=pytest.mark.slow), "cuda"], indirect=True
)
@pytest.mark.parametrize("row", rows("quick"))
def test_quick_answers(row, backend):
    check(row, backend)


@pytest.mark.parametrize("backend", ["cpu"], indirect=True)
@pytest.mark.parametrize("row", rows("slow"))
@pytest.mark.slow
def test_slow_answers(row, backend):
    check(row, backend)


@pytest.mark.parametrize(("month", "day", "total"), [("Jan", "1", 64), ("Jan", "25", 216), ("Oct", "6", 7)])
def test_the_calendar(backend, month, day, total):
    assert Solver(backend).count(adjust(read("calendar")[0], opened=[month, day])).count == total


@pytest.mark.parametrize(("name", "total"), [("white", 31_056), ("milk", 9_356), ("black", 180)])
def test_the_chocolates_with_flips(backend, name, total):
    assert Solver(backend).count(adjust(read(f"meiji-{name}")[0], flip=True)).count == total


@pytest.mark.slow
@pytest.mark.parametrize("name", UNCOUNTED)
def test_the_whole_sets_are_solved(cpu, cli, name):
    answer = json.loads(cli("solve", name, "--json", "--threads", 1, "--timeout", 120).stdout)
    (puzzle,) = read(name)
    covered = sorted(tuple(cell) for placed in answer["solutions"][0] for cell in placed["cells"])
    assert covered == sorted(puzzle.board.shape.cells) and len(answer["solutions"][0]) == len(puzzle.pieces)


@pytest.mark.slow
def test_every_board_has_an_answer():
    boards = {(name, each.board.name) for name in catalogue.names() for each in catalogue.load(name)}
    assert boards == {(row["puzzle"], row["board"]) for row in ANSWERS} | {
        (name, "1") for name in [*LABELLED, *UNCOUNTED]
    }
    assert {row["speed"] for row in ANSWERS} == {"quick", "slow", "stretch"}


def test_the_benchmark_entries_are_the_benchmark_puzzles(samples):
    """This also covers the two that are too long to count in a test."""

    def essence(puzzle):
        pieces = [(signature(GRIDS[puzzle.grid], piece), piece.low, piece.high) for piece in puzzle.pieces]
        return puzzle.grid, set(puzzle.board.shape.cells), len(pieces), set(pieces)

    cases = [path for path in (samples.parent / "cases").glob("*.json") if path.stem in catalogue.names()]
    assert len(cases) >= 14
    for path in cases:
        assert essence(read(path)[0]) == essence(read(path.stem)[0]), path.stem


@pytest.mark.slow
def test_list_names_only_puzzles_that_show_can_draw(cli):
    entries = [json.loads(line) for line in cli("list", "--json").stdout.splitlines()]
    names = [entry["puzzle"] for entry in entries]
    assert names == sorted([*catalogue.names(), "orchard"])
    assert [line.split()[0] for line in cli("list").stdout.splitlines()] == names
    for entry in entries:
        shown = cli("show", entry["puzzle"], "--brief").stdout
        assert f"board {entry['boards'][0]}: {entry['grid']} grid" in shown
        assert entry["description"]


def test_the_manual_lists_every_entry():
    manual = (Path(catalogue.FOLDER).parent / "docs" / "catalogue.md").read_text(encoding="utf-8")
    assert [name for name in catalogue.names() if f"`{name}`" not in manual] == []


def test_show_gives_each_orientation(cli):
    assert "X: 1 copy, 5 cells, turns and flips, 1 orientation\n" in cli("show", "pentominoes").stdout
    shown = json.loads(cli("show", "coincidix", "--board", "3", "--json").stdout)
    assert (shown["board"], len(shown["cells"]), len(shown["marks"])) == ("3", 36, 10)
    assert [len(piece["orientations"]) for piece in shown["pieces"]] == [8, 8, 8, 8, 8, 4, 8, 8, 8]
    every = cli("show", "coincidix", "--board", "all").stdout
    assert (every.count("coincidix, board"), every.count("L1: 1 copy")) == (38, 1)


def test_show_writes_a_picture_and_takes_an_exact_cover(cli, tmp_path):
    assert cli("show", "tangram", "-o", tmp_path / "box.svg").exit_code == 0
    assert b"<svg" in (tmp_path / "box.svg").read_bytes()
    assert "2 primary items, 1 secondary, 2 options" in cli("show", "-", input="p q | s\np s\nq\n").stdout


def test_show_keeps_control_characters_off_the_terminal(cli):
    text = 'name = "a\\u001b[2J"\ndescription = "\\u001b[2J"\nboard = "1x1"\npieces."\\u001b[2J" = "#"'
    output = cli("show", "-", "--format", "toml", input=text).output
    assert output.count("\\x1b[2J") == 3
    assert "\x1b" not in output


def test_a_file_wins_over_the_catalogue_and_a_near_name_is_suggested(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "soma").write_text("2x1\n\n##\n")
    (tmp_path / "tangram").mkdir()
    assert [read(name)[0].grid for name in ("soma", "tangram", "Tangram")] == ["square", "tan", "tan"]
    for source, message in (("coincidx", "did you mean 'coincidix'"), (tmp_path, "cannot read")):
        result = cli("show", source)
        assert (result.exit_code, message in result.stderr) == (2, True)
