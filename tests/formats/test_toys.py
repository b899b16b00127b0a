"""The catalogue's toys, and typing what is on the table: open cells, dates and a booklet's pictures."""

import json
from datetime import date

import pytest

from gpusolve.formats import read
from gpusolve.formats.adjust import adjust, select
from gpusolve.formats.own.position import with_placed
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import signature
from gpusolve.model import InputError
from gpusolve.operations.sketch import position_picture
from gpusolve.solver import open_groups


def opened(name, *words):
    return adjust(read(name)[0], opened=words)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "labels", "total"),
    [
        ("calendar-weekdays", "Dec,25,Fri", 765),
        ("genius-square", "A1,B1,C5,E1,F1,D4,E5", 2_155),
        ("genius-square", "A1,A2,A3,A4,A5,A6,B1", 100_593),  # no roll of the dice
    ],
)
def test_answers(name, labels, total, cli, cpu):
    assert cli("count", name, "--open", labels).stdout == f"{total:,} solutions in total\n"


@pytest.mark.parametrize(
    "words",
    [["Dec,25,Fri"], ["dec 25", "FRI"], ["December, 25th, Friday"], ["2026-12-25"], ["Dec;025", "Fri"]],
)
def test_ways_to_type_a_date(words):
    assert opened("calendar-weekdays", *words).board.opened == ("Dec", "25", "Fri")


def test_today():
    days = [date.today()]
    labels = opened("calendar-weekdays", "today").board.opened
    days.append(date.today())  # it may have been midnight
    assert labels in [(f"{day:%b}", str(day.day), f"{day:%a}") for day in days]
    assert opened("calendar", "2024-02-29").board.opened == ("Feb", "29")


@pytest.mark.parametrize(
    ("name", "word", "message"),
    [
        ("calendar", "1/2", "the day or the month first"),
        ("calendar", "2026-02-30", "not a date"),
        ("calendar", "todya", "did you mean 'today'"),
        ("genius-square", "today", "needs a calendar"),
        ("genius-square", "A1,C1,A2", "A1 and C1 are in one group.*name all 7, not 3"),
    ],
)
def test_wrong_open_cells(name, word, message):
    with pytest.raises(InputError, match=message):
        opened(name, word)


def test_the_dice_have_62208_rolls():
    sizes = [len(group) for group in open_groups(read("genius-square")[0])]
    assert sorted(sizes) == [2, 4, 6, 6, 6, 6, 6]


def test_kanoodle_has_the_same_colours_under_both_sets_of_letters():
    lettered, shaped = (
        {signature(GRIDS["square"], piece): piece.colour for piece in read(name)[0].pieces}
        for name in ("kanoodle", "kanoodle-5x11")
    )
    assert lettered == shaped and len(set(lettered.values())) == 12


def test_a_booklet_whose_letters_are_other_pieces(cli):
    picture = ".L........./LLL......../.L........./C........../CCCC......."
    position = with_placed(read("kanoodle-5x11")[0], picture, "")
    assert {placed.piece for placed in position.placed} == {"X", "L"}
    result = cli("hint", "kanoodle-5x11", "--placed", picture)
    assert "'L' is not piece L but piece X" in result.stderr


@pytest.mark.parametrize(
    "picture",
    ["00000/00KK0/00KK0", "ooooo/ooKKo/ooKKo", "/".join(["....."] * 2 + ["..KK."] * 2 + ["....."] * 7)],
)
def test_holes_drawn_as_rings_and_a_tray_held_upright(picture):
    (placed,) = with_placed(read("kanoodle")[0], picture, "").placed
    assert (placed.piece, set(placed.cells)) == ("K", {(2, 1), (3, 1), (2, 2), (3, 2)})


def test_a_pyramid_is_typed_in_square_layers_from_either_end():
    (pyramid,) = read("kanoodle-pyramid")
    layers = ["JJJJ./KK.../KK.../.F.../F....", "..../..../..../F...", "...", "..", "."]
    upwards, downwards = (with_placed(pyramid, "|".join(each), "").placed for each in (layers, layers[::-1]))
    assert upwards == downwards and {placed.piece for placed in upwards} == {"F", "J", "K"}
    assert position_picture(with_placed(pyramid, layers, "")).startswith(layers[0])


def test_katamino_with_chosen_pieces(cli):
    assert select(read("katamino"), "6")[0].board.name == "6"
    record = json.loads(cli("count", "katamino", "--board", "3", "--only", "L,y,T", "--json").stdout)
    assert record["count"] == 4


@pytest.mark.parametrize("name", ["IQ Puzzler Pro", "iq_puzzler_pro", "The Genius Square", "geniussquare"])
def test_names_as_the_box_writes_them(name):
    assert read(name)[0].name in ("iq-puzzler-pro", "genius-square")


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("katamnio", "did you mean 'katamino'"),
        ("iq", "did you mean 'iq-puzzler-pro' or 'iq-puzzler-pro-pyramid'"),
        ("genius", "did you mean 'genius-square'"),
        ("mine", "did you mean 'mine.toml'"),
        ("mien.toml", "did you mean 'mine.toml'"),
        ("heptominoes", "a set of pieces and has no board"),
    ],
)
def test_near_misses(name, advice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").touch()
    with pytest.raises(InputError, match=advice):
        read(name)
