"""JSON that has the keys of our TOML."""

import json

import brute
import pytest

from gpusolve.formats.own.json_read import EXAMPLE, parse
from gpusolve.model import InputError, LimitError
from gpusolve.model.messages import message_of

CELLS = [
    [[0, 0], [1, 0], [2, 0], [0, 1]],
    [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1]],
    [[0, 0], [2, 0], [0, 1], [1, 1], [2, 1]],
    [[0, 0], [1, 0], [0, 1]],
    [[0, 0], [1, 0], [2, 0]],
]
ROWS = [[[1, 1, 1], [1, 0, 0]], [[1, 1, 1], [1, 1, 0]], [[1, 0, 1], [1, 1, 1]], [[1, 1], [1, 0]], [[1, 1, 1]]]
CORNER = [[[1, 1], [1, 0]], [[1, 0], [0, 0]]]


def load(keys, **options):
    return parse(keys if isinstance(keys, str) else json.dumps(keys), "p.json", **options)[0]


@pytest.mark.parametrize(
    ("keys", "total"),
    [
        (EXAMPLE, 12),
        ({"board": "5x4", "pieces": CELLS, "max_gaps": None}, 32),
        ({"board": "5x4", "pieces": ROWS}, 32),
        ({"board": "2x2", "pieces": [{"shape": [[0.0, 0.0], [1.0, 0.0]], "amount": 2.0}]}, 2),
        ({"Board": [[1] * 5] * 4, "Pieces": dict(zip("abcde", ROWS))}, 32),
        ({"boards": {"a": {"shape": "5x4", "pieces": [{"shapes": [{"shape": s}]} for s in ROWS]}}}, 32),
        ({"board": "2x2", "pieces": [{"shape": [[True, True]], "amount": 2}]}, 2),
        ({"board": "2x2x2", "pieces": [{"shape": CORNER, "amount": 2}]}, 4),
        ({"board": [[[1, 1]] * 2] * 2, "pieces": [{"shape": CORNER, "amount": 2}]}, 4),
        ({"board": [[0, 0, 0], [0, 0, 1], [0, 0, 2]], "pieces": [[[0, 0, 0], [1, 0, 0]], "#"]}, 2),
        ({"board": [[1, 1, 1], [1, 1, 0]], "pieces": [[[1, 1, 1]], [[1, 1]]]}, 1),
    ],
)
def test_shapes_as_coordinates_or_as_rows(keys, total):
    assert brute.count(load(keys)) == total


def test_a_shape_that_could_be_either_goes_with_the_others_and_a_note_says_so():
    either = [[1, 1], [1, 0]]
    alone, beside = (load({"board": "3x2", "pieces": pieces}) for pieces in ([either], [either, [[1, 1, 1]]]))
    assert [len(puzzle.pieces[0].shapes[0].cells) for puzzle in (alone, beside)] == [2, 3]
    assert "as the coordinates" in alone.notes[0]
    assert "as rows" in beside.notes[0]
    assert load({"board": "5x4", "pieces": CELLS}).notes == ()


def test_only_shapes_are_ever_rows():
    puzzle = load({"board": [[1, 1, 1]], "optional": [[0, 0], [1, 0]], "pieces": [[[1]]]})
    assert puzzle.board.optional == {(0, 0), (1, 0)}


@pytest.mark.parametrize(
    "keys",
    [
        {"board": {"width": 5, "height": 4}, "pieces": [{"id": "p0", "shape": CELLS[0]}]},
        {"board": "5x4", "pieces": [{"id": "p0", "cells": CELLS[0]}]},
        {"width": 5, "height": 4, "pieces": CELLS},
        {"board": [5, 4], "pieces": CELLS},
        {"board": "5x4", "pieces": [[{"x": 0, "y": 0}]]},
        {"board": "5x4", "pieces": 5},
        {"grid": [5, 4], "pieces": ROWS},
        CELLS,
    ],
)
def test_another_format_is_named_as_unknown_with_an_example_of_ours(keys):
    with pytest.raises(InputError, match=r"^p\.json: the format of this JSON is not known") as error:
        load(keys)
    assert message_of(error.value).values == {"lines": EXAMPLE}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"board": "5x4", "pieces": [CELLS[0], ROWS[0]]}, "all of the shapes in one way"),
        ('{"board": "2x1", "pieces": {"A": "#", "A": "#"}}', "'A' is given twice"),
        ({"board": "2x1", "pieces": [{"shape": "#", "amout": 2}]}, "did you mean 'amount'"),
        ('{"board": "2x1", "pieces": ["##"],}', "comma"),
    ],
)
def test_faults(keys, message):
    with pytest.raises(InputError, match=message):
        load(keys)


def test_rows_keep_to_the_limits():
    with pytest.raises(LimitError, match="limit on cells"):
        load({"board": [[1] * 150] * 150, "pieces": ["#"]})


def test_half_a_surrogate_pair_is_replaced():
    assert (
        load(r'{"name": "\ud83d\ude00 \ud83d \\ud83d", "board": "#", "pieces": ["#"]}').name == "😀 ? \\ud83d"
    )
