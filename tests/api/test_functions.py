"""The public functions, used as a script would use them."""

import dataclasses
import io
import itertools
import pickle
import re
import time
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT

import gpusolve
from gpusolve import InputError

DOMINOES = {"D": {"shape": "##", "amount": "any"}}
COLOURED = [["p", "x:A"], ["q", "x:B"], ["r", "x"]]


def small(**keys):
    return gpusolve.puzzle("5x3", {"U": {"shape": "#.#/###", "amount": 2}, "X": ".#./###/.#."}, **keys)


def test_every_name_is_there_and_in_the_manual():
    manual = (ROOT / "docs/python.md").read_text()
    for name in gpusolve.__all__:
        assert getattr(gpusolve, name).__doc__ and re.search(rf"`(gpusolve\.)?{name}\b", manual), name
    assert not hasattr(gpusolve, "Call")


def test_puzzles_from_keys():
    assert gpusolve.count(gpusolve.puzzle(board=[(5, 7), (6, 7)], pieces={"D": {(0, 0), (0, 1)}})) == 1
    boards = {"narrow": "3x20", "wide": "3x2"}
    assert gpusolve.count(gpusolve.puzzle("wide", DOMINOES, boards=boards)) == 3
    assert gpusolve.count(gpusolve.puzzle(pieces="pentominoes", boards=boards), distinct=True) == 2


@pytest.mark.parametrize(
    ("size", "wrap", "total"), [("4x4", "xy", 272), ("6x6", "xy", 90176), ("6x4", "x", 725)]
)
def test_tori_and_cylinders(backend, size, wrap, total):
    assert gpusolve.count(gpusolve.puzzle(size, DOMINOES, wrap=wrap), backend=backend) == total


@pytest.mark.slow
def test_classes_under_rotations(backend):
    assert gpusolve.count("soma", symmetry="rotations", backend=backend) == 480
    assert len(list(gpusolve.solutions("soma", symmetry="rotations", backend=backend))) == 480


def test_a_puzzle_goes_through_a_file_in_memory():
    file = io.BytesIO()
    gpusolve.save(small(), file, format="toml")
    assert gpusolve.load(io.StringIO(file.getvalue().decode())) == small()


@pytest.mark.parametrize("text", ["\ufeff{}", "{}\r\n\r\n"])
def test_an_open_file_is_read_as_a_named_one_is(text):
    content = text.format('board = "3x2"\r\n[pieces]\r\nD = { shape = "##", amount = 3 }')
    for file in (io.StringIO(content, newline=""), io.BytesIO(content.encode())):
        assert gpusolve.count(gpusolve.load(file)) == 3


def test_load_changes_a_puzzle():
    assert gpusolve.count(gpusolve.load("pentominoes", size="5x3", only=["L", "Y", "T"])) == 4
    assert gpusolve.count(gpusolve.load(small(), placed="UU.../U..../UU...")) == 1
    assert [gpusolve.count(each) for each in gpusolve.load_all("dominoes")] == [36, 6728, 12988816]
    assert {"soma", "orchard"} < set(gpusolve.catalogue())


def test_exact_covers_with_colours_amounts_and_names(backend):
    assert gpusolve.count(gpusolve.exact_cover(COLOURED, optional=["x"]), backend=backend) == 0
    rows = {"first": {"p": None, "x": 1}, "second": {"q": None, "x": 1}, "third": {"q": None, "x": "1"}}
    cover = gpusolve.exact_cover(rows, optional="x")
    assert list(gpusolve.solutions(cover, backend=backend)) == [["first", "second"]]
    assert gpusolve.sample(gpusolve.load(cover), backend=backend) == ["first", "second"]
    for amount, total in ((2, 6), ((1, 2), 10), ("any", 16), ((3, "any"), 5)):
        assert (
            gpusolve.count(gpusolve.exact_cover([["a"]] * 4, amounts={"a": amount}), backend=backend) == total
        )
    matrix = gpusolve.exact_cover(np.array([[1, 0], [1, 1], [0, 1]]), amounts={0: 2}, names="uvw")
    assert gpusolve.solve(matrix, backend=backend) == ["u", "v"]
    assert gpusolve.count(gpusolve.exact_cover([["a"]], amounts={"b": 1}), backend=backend) == 0


def test_what_is_easily_misunderstood_gets_a_warning():
    with pytest.warns(UserWarning, match="'x:A' is taken as a plain item") as caught:
        assert gpusolve.count(COLOURED, optional=["x"]) == 1
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="no symmetry"):
        assert gpusolve.count([["a"], ["a"]], distinct=True) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gpusolve.load({"board": "2x2"}), r"gpusolve.puzzle\(\*\*keys\)"),
        (lambda: gpusolve.load(None), "the name of a file"),
        (lambda: gpusolve.load("a\0b"), "the name of a file"),
        (lambda: gpusolve.load("soma", size=(3, 3)), "such as"),
        (lambda: gpusolve.load("soma", gap=True), "no keyword 'gap'"),
        (lambda: gpusolve.puzzle("3x2"), "no pieces"),
        (lambda: gpusolve.puzzle(pieces=DOMINOES), "no board"),
        (lambda: gpusolve.puzzle("3x2", DOMINOES, warp="x"), "wrap"),
        (lambda: gpusolve.count(7), "expected a puzzle"),
        (lambda: gpusolve.count(small(), symmetry="turns"), '"rotations"'),
        (lambda: gpusolve.count(small(), time_out=1), "timeout"),
        (lambda: gpusolve.count(small(), backend=[]), "numpy"),
        (lambda: gpusolve.count(small(), checkpoint=3), "checkpoint"),
        (lambda: gpusolve.sample(small(), seed="a"), "whole number"),
        (lambda: gpusolve.trace(small(), merge_depth="a"), "whole number"),
        (lambda: gpusolve.fullest([[1]]), "not an exact cover"),
        (lambda: gpusolve.sequence(small(), range(3)), "4x1..30"),
        (lambda: gpusolve.sequence(small(), "4x9..3"), "upwards"),
        (lambda: gpusolve.sequence(small(), "1..3x1..4"), "equally long"),
        (lambda: gpusolve.sequence(small(), "4x1..999999999"), "limit"),
        (lambda: gpusolve.recurrence([1.5]), "whole numbers"),
        (lambda: gpusolve.draw(None), "expected a puzzle"),
        (lambda: gpusolve.draw(small(), "a.gif"), ".svg or .png"),
        (lambda: gpusolve.save("soma", "a.toml"), "expected a puzzle"),
        (lambda: gpusolve.save(small(), io.StringIO(), format="toml"), "bytes"),
        (lambda: gpusolve.exact_cover([["p", "q:A"], ["q"]]), "must be in `optional`"),
        (lambda: gpusolve.exact_cover([{"p": "red"}]), "must be in `optional`"),
        (lambda: gpusolve.exact_cover([["p"]], amounts={"p": (2, 1)}), "least, most"),
        (lambda: gpusolve.exact_cover([["p"]], names="ab"), "one for each row"),
        (lambda: gpusolve.design("4x4x4", pieces=3, level="most"), '"max" or a whole number'),
    ],
)
def test_wrong_arguments_say_what_was_expected(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_limits_hold_while_rows_are_read():
    def slow_rows():
        for row in itertools.count():
            time.sleep(0.0001)
            yield [row % 100, "a"]

    with pytest.raises(gpusolve.SearchTimeout):
        gpusolve.count(slow_rows(), timeout=0.05)
    with pytest.raises(InputError, match="memory"):
        gpusolve.count(np.broadcast_to(True, (5000, 1000)), memory=2**24)


@pytest.mark.slow
def test_a_sequence_out_of_time_keeps_its_terms():
    def stall(size, term):
        time.sleep(0.5 * (size == "2x3"))

    gpusolve.sequence(gpusolve.puzzle("2x2", DOMINOES), "2x1..2")  # the imports are not to take the time
    with pytest.raises(gpusolve.SearchTimeout) as caught:
        gpusolve.sequence(gpusolve.puzzle("2x2", DOMINOES), "2x1..50", timeout=0.5, on_term=stall)
    assert caught.value.partial.b_file == "1 1\n2 2\n3 3\n"


def test_progress_goes_to_a_function():
    stages = []
    gpusolve.count("dominoes", progress=lambda stage, fraction: stages.append(stage))
    assert "counting" in stages


def test_results_draw_themselves_and_can_be_pickled(tmp_path):
    solution, levels = gpusolve.solve(small(name="<&>")), gpusolve.trace(small())
    assert isinstance(solution, tuple) and isinstance(levels, list) and solution == tuple(solution)
    cover = gpusolve.exact_cover([["<a>"]])
    for each in (small(), cover, solution, levels, gpusolve.fullest(small()), gpusolve.hint(small())):
        assert ElementTree.fromstring(pickle.loads(pickle.dumps(each))._repr_svg_()).tag.endswith("svg")
        assert str(gpusolve.draw(each)).strip()
    sheet = gpusolve.draw(gpusolve.solutions("dominoes"), tmp_path / "sheet.svg")
    assert (tmp_path / "sheet.svg").read_text() == sheet.svg and ">36<" in sheet.svg


@pytest.mark.slow
def test_challenges():
    counts = gpusolve.count_each(gpusolve.load("calendar", open="Jan"))
    assert (counts["Jan", "1"], counts["Jan", "25"], len(counts)) == (64, 216, 31)
    keys = {"labels": "a b c\nd e f\ng h i", "groups": [["a", "b"]]}
    assert gpusolve.solve_each(gpusolve.puzzle(keys, DOMINOES)) == {("a",): True, ("b",): False}


def test_hints_lead_to_a_solution():
    first = gpusolve.hint(small())
    last = gpusolve.hint(first.puzzle, count=2)
    assert (first.left, last.left) == (2, 0) and set(last.puzzle.placed) == set(gpusolve.solve(small()))


@pytest.mark.slow
def test_repairs_are_puzzles():
    found = gpusolve.explain(gpusolve.puzzle("##./.##", {"S": ".##/##."}, mobility="rotate"))
    assert found.status == "impossible" and found.repairs[0].kind == "allow-flips"
    assert gpusolve.solve(found.repairs[0].puzzle) == found.repairs[0].solution
    assert [each.status for each in gpusolve.explain([small(), small()])] == ["solved"] * 2


@pytest.mark.slow
def test_new_puzzles():
    made = gpusolve.generate("4x4", pieces=3, unique=True, seed=1)
    assert gpusolve.count(made.puzzle, distinct=True) == 1 and made.seed == 1 and made.grade
    assert gpusolve.count(gpusolve.orchard()) == 1


@pytest.mark.slow
def test_designing_and_taking_apart():
    made = gpusolve.design("4x4x4", pieces=3, level=2, seed=1)
    found = gpusolve.apart(made.puzzle)
    assert found.level >= made.level >= 2
    plan = found.plans[0]
    assert "<svg" in plan._repr_svg_() and str(gpusolve.draw(plan)).count("\n") == len(plan.moves) - 1
    assert gpusolve.apart(plan.solution).level == plan.level


def test_records_are_values_that_cannot_be_changed():
    puzzle = gpusolve.load("soma")
    placed = gpusolve.solve(puzzle)[0]
    assert pickle.loads(pickle.dumps((puzzle, placed))) == (
        gpusolve.load("soma"),
        dataclasses.replace(placed),
    )
    assert len({placed, dataclasses.replace(placed), dataclasses.replace(placed, piece="other")}) == 2
    assert repr(placed).startswith(f"Placed(piece={placed.piece!r}, cells=")
    for record, name in ((puzzle, "gaps"), (placed, "cells"), (gpusolve.exact_cover([[1]]), "items")):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(record, name, ())
        with pytest.raises(dataclasses.FrozenInstanceError):
            delattr(record, name)
