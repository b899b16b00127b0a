"""Plain exact cover through the public functions."""

import numpy as np
import pytest

import gpusolve
from gpusolve.formats.covers.matrix import cover_of
from gpusolve.model import InputError, LimitError

ROWS = [[1, 1, 0], [0, 0, 1], [1, 0, 0]]
STORAGE = {
    "lists": ROWS,
    "tuples": tuple(map(tuple, ROWS)),
    "list of arrays": list(np.array(ROWS)),
    "C order": np.array(ROWS, np.uint8),
    "Fortran order": np.asfortranarray(ROWS),
    "strided": np.repeat(np.repeat(ROWS, 2, axis=0), 3, axis=1)[::2, ::3],
    "reversed": np.array(ROWS[::-1])[::-1],
    "bool": np.array(ROWS, bool),
    "int64": np.array(ROWS, np.int64),
    "big-endian": np.array(ROWS, ">i4"),
    "float": np.array(ROWS, float),
    "object": np.array(ROWS, object),
    "items": [["a", "b"], ["c"], ["a"]],
    "numbered items": [[0, 1], [2], [0]],
    "sets": [{(0, 0), None}, {1}, {(0, 0)}],
}


def answers(matrix, **options):
    listed = sorted(gpusolve.solutions(matrix, **options))
    assert gpusolve.count(matrix, **options) == len(listed)
    assert gpusolve.solve(matrix, **options) in (listed or [None])
    return listed


def test_row_zero_is_a_row(backend):
    assert answers([[0, 0, 1], [1, 1, 0]], backend=backend) == [[0, 1]]


@pytest.mark.parametrize("storage", STORAGE)
def test_storage_changes_nothing(storage, backend):
    assert answers(STORAGE[storage], backend=backend) == [[0, 1]]


def test_optional_items(backend):
    expected = [[0, 3], [1, 2], [2, 3]]
    assert answers([["p", "s"], ["q", "s"], ["p"], ["q"]], optional=["s"], backend=backend) == expected
    matrix = np.array([[1, 0, 1], [0, 1, 1], [1, 0, 0], [0, 1, 0]])
    for optional in ([2], np.array([2]), [False, False, True]):
        assert answers(matrix, optional=optional, backend=backend) == expected


def test_a_row_with_no_required_item_is_never_chosen(backend):
    assert answers([[0, 0], [0, 1], [1, 0]], optional=[1], backend=backend) == [[2]]


def test_empty_problems(backend):
    assert answers(np.zeros((0, 2)), backend=backend) == []
    assert answers(np.zeros((2, 0)), backend=backend) == [[]]
    assert answers([[1, 0]], backend=backend) == []


def test_eight_queens(backend):
    rows = [[("rank", r), ("file", f), ("up", r + f), ("down", r - f)] for r in range(8) for f in range(8)]
    diagonals = [(way, n) for way in ("up", "down") for n in range(-7, 15)]
    assert gpusolve.count(rows, optional=diagonals, backend=backend) == 92


def test_listing_is_lazy(backend):
    rows = [{item} for item in range(70) for _ in range(2)]
    assert len(next(iter(gpusolve.solutions(rows, backend=backend)))) == 70
    assert gpusolve.count(rows, backend=backend) == 2**70


def test_lists_of_zeros_and_ones_are_a_matrix_but_sets_and_mappings_are_items():
    assert cover_of([[0], [1]]).options == ((), (0,))
    assert cover_of([{0}, {1}]).options == cover_of({"a": [0], "b": [1]}).options == ((0,), (1,))


@pytest.mark.parametrize(
    ("matrix", "optional", "message"),
    [
        (np.array([[1, 0], [0, 2]]), (), "row 1, column 1 holds 2"),
        (np.array([[np.nan]]), (), "holds nan"),
        (np.array([["1"]]), (), "holds '1'"),
        (np.ones(3), (), "rows and columns"),
        ([[1, 0, 0], [0, 1]], (), "row 0 lists the item 0 twice"),
        ([1, 0], (), "row 0 must be a list"),
        (["110", "001"], (), "row 0 must be a list"),
        ([[[1]]], (), "hashable"),
        (ROWS, [3], "3 is not a column"),
        (ROWS, ["s"], "'s' is not a column"),
        (None, (), "not NoneType"),
    ],
)
def test_errors(matrix, optional, message):
    with pytest.raises(InputError, match=message):
        cover_of(matrix, optional)


@pytest.mark.parametrize(
    ("shape", "limit"),
    [((1, 10**12), "cells"), ((10**12, 1), "placements"), ((10**6, 10**4), "placement cells")],
)
def test_a_view_past_a_limit_is_refused(shape, limit):
    with pytest.raises(LimitError, match=f"limit on {limit},"):
        cover_of(np.broadcast_to(True, shape))
