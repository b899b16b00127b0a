"""Labelled edges as users meet them: in files, in solutions and in drawings."""

import json
import re
import tomllib
from dataclasses import replace
from itertools import product

import pytest
from conftest import ROOT, need

import gpusolve
from gpusolve.compile.verify.solution import verify
from gpusolve.formats import parse
from gpusolve.formats.write import encode
from gpusolve.model import InputError, LimitError, Placed
from gpusolve.render.figure import Labelling
from gpusolve.render.labels.styles import NAMED, styles
from gpusolve.render.terminal import draw_solution
from gpusolve.tools.explain.labels import counts

MANUAL = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "edges.md").read_text("utf-8"), re.DOTALL)
TILE = {"sides": list("abcd")}


def read(text):
    return parse(text.encode(), "p.toml")[0]


def tiles(board, pieces, **keys):
    return gpusolve.puzzle(board, pieces, **{"mobility": "rotate", **keys})


def test_the_manual_s_first_puzzle_has_one_solution_in_four_turns():
    puzzle = gpusolve.load(read(MANUAL[0]))
    assert (gpusolve.count(puzzle), gpusolve.count(puzzle, distinct=True)) == (4, 1)
    assert gpusolve.solve(gpusolve.load(read(MANUAL[1])))


def test_the_nine_fish_by_a_plain_search():
    pieces = tomllib.loads((ROOT / "puzzles" / "nine-fish.toml").read_text("utf-8"))["pieces"]

    def meet(a, b):
        return a != b and a.split()[0] == b.split()[0]

    def fill(laid, left):
        if not left:
            yield tuple(laid)
        for name, turn in product(left, range(4)):
            sides = (*pieces[name]["sides"][turn:], *pieces[name]["sides"][:turn])
            if (len(laid) % 3 == 0 or meet(laid[-1][1], sides[3])) and (
                len(laid) < 3 or meet(laid[-3][2], sides[0])
            ):
                yield from fill([*laid, sides], left - {name})

    def in_rows(solution):
        return tuple(each.sides for each in sorted(solution, key=lambda each: each.cells[0][::-1]))

    assert sorted(map(in_rows, gpusolve.solutions("nine-fish"))) == sorted(fill([], set(pieces)))


@pytest.mark.parametrize(
    ("grid", "neighbours"),
    [
        ("square", [(0, -1), (1, 0), (0, 1), (-1, 0)]),
        ("hexagon", [(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)]),
        ("triangle", [(1, 0, 0), (1, 0, 1), (1, -1, 0)]),
        ("octagon", [(0, 1, 0), (0, 1, 1), (0, 0, 1), (0, 0, 0)]),
        ("tan", [(3, 0, 0), (1, 0, 0), (2, -1, 0)]),
    ],
)
def test_sides_go_clockwise(grid, neighbours):
    (piece,) = tiles("2x2", [{"sides": list(range(len(neighbours)))}], grid=grid).pieces
    assert {int(label): near for _, near, label in piece.shapes[0].edges} == dict(enumerate(neighbours))


@pytest.mark.parametrize(
    ("sides", "mobility", "total", "distinct"),
    [("aaaa", "mirror", 1, 1), ("abab", "rotate", 2, 1), ("abcd", "rotate", 4, 1), ("abcd", "mirror", 8, 1)],
)
def test_placements_that_look_alike_are_one(sides, mobility, total, distinct):
    puzzle = tiles("1x1", [{"sides": list(sides)}], mobility=mobility)
    assert (gpusolve.count(puzzle), gpusolve.count(puzzle, distinct=True)) == (total, distinct)


def test_states_merge():
    """With every tile of two labels, each edge of the board takes either."""
    pieces = [{"sides": list(sides), "amount": "any"} for sides in product("ab", repeat=4)]
    assert gpusolve.count(tiles("6x20", pieces, mobility="translate")) == 2 ** (6 * 21 + 7 * 20)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"pieces": [{"sides": ["a", "b"]}]}, "expected 4 labels, clockwise, not 2"),
        ({"pieces": [{"sides": "abcd"}]}, "a list of labels"),
        ({"pieces": [{"sides": [1.5, 1, 1, 1]}]}, "expected text"),
        ({"pieces": [TILE | {"shape": "##"}]}, "for a larger one, give edges"),
        ({"pieces": [TILE | {"edges": []}]}, "not both"),
        ({"pieces": [TILE | {"shapes": ["#"]}]}, "give each its own"),
        ({"pieces": [TILE], "grid": "cube", "board": "1x1x1"}, "sides is for flat tiles"),
        ({"pieces": [{"edges": []}]}, "there is no shape"),
        ({"pieces": [{"shape": "#", "edges": [[[0, 0], "a"]]}]}, "its neighbour outside"),
        ({"pieces": [{"shape": "#", "edges": [[[0, 0], [1, 1], "a"]]}]}, "joins no neighbours"),
        ({"pieces": [{"shape": "#", "edges": [[[1, 0], [0, 0], "a"]]}]}, "not a cell of the piece"),
        ({"pieces": [{"shape": "##", "edges": [[[0, 0], [1, 0], "a"]]}]}, "inside the piece"),
        ({"pieces": [{"shape": "#", "edges": [[[0, 0], [1, 0], label] for label in "ab"]}]}, "one label"),
        ({"matches": ["a", "b"]}, "a pair of labels"),
        ({"matches": [["a"]]}, "two labels"),
        ({"border": ["a"]}, "expected text"),
        ({"pieces": {"A": TILE, "border": "a"}}, "move border above"),
        ({"placed": [{"piece": "A", "cells": [[0, 0]], "sides": list("dcba")}]}, "cannot be turned so"),
    ],
)
def test_bad_input_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        tiles(**{"board": "2x2", "pieces": [TILE], **keys})


def test_too_many_labels_are_refused():
    pieces = [{"sides": [f"{piece} {side}" for side in range(6)]} for piece in range(700)]
    with pytest.raises(LimitError, match="labels of edges"):
        gpusolve.count(tiles("2x2", pieces, grid="hexagon"))


@pytest.mark.parametrize(
    ("keys", "note"),
    [
        ("", "may be turned over"),
        ('mobility = "rotate"\nborder = "A"', "border has the label 'A', which no piece has"),
        ('mobility = "rotate"\nmatches = [["a", "b"], ["c", "c"]]', "'d' is in no pair"),
        ('mobility = "mirror"', None),
    ],
)
def test_likely_slips_get_a_note(keys, note):
    notes = read(f'board = "1x1"\n{keys}\n[pieces]\nA = {{ sides = ["a", "b", "c", "d"] }}').notes
    assert [note in each for each in notes] == ([True] if note else [])


def test_pieces_may_still_have_the_names_of_the_new_keys():
    assert gpusolve.count(gpusolve.load(read('board = "3x1"\n[pieces]\nborder = "#"\nmatches = "##"'))) == 2


@pytest.mark.parametrize("name", ["nine-fish", "macmahon-triangles"])
def test_toml_keeps_the_labels_and_other_programs_formats_refuse_them(name):
    puzzle = gpusolve.load(name)
    puzzle = replace(puzzle, placed=gpusolve.solve(puzzle)[:2])
    again = read(encode([puzzle], "p.toml").decode())
    assert (again.matches, again.border, again.placed) == (puzzle.matches, puzzle.border, puzzle.placed)
    assert gpusolve.solve(gpusolve.load(again))[:2] == puzzle.placed
    for file in ("p.json", "p.xmpuzzle"):
        with pytest.raises(InputError, match="cannot express labelled edges"):
            encode([puzzle], file)


def test_the_verifier_reads_the_labels():
    puzzle = tiles("2x1", [TILE | {"amount": 2}])
    first, second = gpusolve.solve(puzzle)
    turned = next(each[1] for each in gpusolve.solutions(puzzle) if each[1] != second)
    with pytest.raises(AssertionError, match="meets the label"):
        verify(puzzle, (first, turned))
    with pytest.raises(AssertionError, match="on the border"):
        verify(replace(puzzle, border="a"), (first, second))
    with pytest.raises(AssertionError, match="has been turned"):
        verify(replace(puzzle, placed=(turned,)), (first, second))
    mirrored = tuple(
        (cell, near, {"a": "c", "c": "a"}.get(label, label)) for cell, near, label in second.edges
    )
    for edges in ((), mirrored):
        with pytest.raises(AssertionError, match="cannot lie"):
            verify(puzzle, (first, Placed("A", second.cells, edges=edges)))


def test_json_says_how_each_tile_lies(cli):
    (solution,) = json.loads(cli("solve", "nine-fish", "--json").stdout)["solutions"]
    for tile in solution:
        ((x, y),) = tile["cells"]
        assert len(tile["edges"]) == 4 and [[x, y], [x, y - 1], tile["sides"][0]] in tile["edges"]


def test_the_terminal_shows_each_label_at_its_side():
    puzzle = tiles("1x1", [{"sides": ["red", "b", "", "d"]}], mobility="translate")
    solution = gpusolve.solve(puzzle)
    plain = draw_solution(puzzle, solution)
    assert plain == "┌───────┐\n│   r   │\n│ d A b │\n│       │\n└───────┘\nr = red"
    coloured = draw_solution(puzzle, solution, True)
    assert re.sub("\x1b\\[[\\d;]*m", "", coloured) == plain
    assert len(set(re.findall(r"48;5;(\d+)m", coloured))) == 4


def test_tags_differ_and_are_safe_to_print():
    labels = ("\x1b[2J", "a", "ab", "abc", "abd", "<b>", "魚", "魚の頭", " ")
    tags = [style.tag for style in styles(Labelling(labels)).values()]
    assert len(set(tags)) == len(labels) and all(tag.isprintable() and tag.strip() for tag in tags)


@pytest.mark.slow
def test_pictures_have_the_colours_that_the_labels_name():
    need("PIL")
    for thing in (gpusolve.solve("macmahon-triangles"), gpusolve.load("macmahon-triangles")):
        picture = gpusolve.draw(thing)
        assert picture.png and all(
            f'fill="{NAMED[each]}"' in picture.svg for each in ("red", "green", "blue")
        )


def test_hints_lead_to_a_solution_through_a_saved_position(cli, tmp_path):
    first = cli("hint", "nine-fish", "-o", tmp_path / "a.toml").stdout
    assert "clockwise from the top" in first and "--placed" not in first
    assert "That solves it" in cli("hint", tmp_path / "a.toml", "--count", 8).stdout


def test_a_hint_names_the_labels_that_clash(cli, tmp_path):
    placed = [{"piece": "A", "cells": [[x, 0]], **TILE} for x in range(2)]
    gpusolve.save(tiles("2x1", [TILE | {"amount": 2}], placed=placed), tmp_path / "a.toml")
    result = cli("hint", tmp_path / "a.toml")
    assert result.exit_code == 1 and "'b' on A at (0,0) meets 'd' on A at (1,0)" in result.stdout


@pytest.mark.slow
def test_explain_finds_a_mistyped_label(cli, tmp_path):
    text = (ROOT / "puzzles" / "nine-fish.toml").read_text("utf-8")
    (tmp_path / "a.toml").write_text(text.replace('E = { sides = ["blue tail"', 'E = { sides = ["red tail"'))
    assert (
        "change 'red tail' to 'blue tail' on side 1 of piece E"
        in cli("explain", tmp_path / "a.toml", "--limit", 99).stdout
    )


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"6x4"', '"12x2"\nwrap = "y"', None),
        (
            'border = "blue"',
            'border = "blue"\nmatches = [["red", "red"], ["blue", "yellow"]]',
            "32 of 'yellow' for 12 of 'blue'",
        ),
        ('rrrr = { sides = ["red"', 'rrrr = { sides = ["yellow"', "'red' is on an odd number"),
        ('"6x4"', '"24x1"', "the border needs 50 of 'blue', and the pieces have 32"),
    ],
)
def test_labels_that_do_not_add_up(old, new, reason):
    text = (ROOT / "puzzles" / "macmahon-squares.toml").read_text("utf-8")
    assert [reason in each for each in counts(read(text.replace(old, new)))] == ([True] if reason else [])


@pytest.mark.slow
def test_a_challenge_keeps_the_way_that_its_tiles_lie(cli, tmp_path):
    assert cli("generate", "nine-fish", "--seed", 1, "-o", tmp_path / "a.toml").exit_code == 0
    puzzle = gpusolve.load(tmp_path / "a.toml")
    assert all(each.edges for each in puzzle.placed) and gpusolve.count(puzzle) == 1


def test_a_plan_for_labelled_cubes_keeps_their_labels(cli, tmp_path):
    cube = {"shape": [[0, 0, 0]], "edges": [[[0, 0, 0], [1, 0, 0], "a"]], "amount": 2}
    gpusolve.save(tiles("2x1x1", [cube], grid="cube"), tmp_path / "a.toml")
    plan = json.loads(cli("apart", tmp_path / "a.toml", "--json").stdout)["plans"][0]
    assert all(len(each["edges"]) == 1 for each in plan["solution"])
