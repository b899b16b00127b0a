"""Large boxes that are built of small ones. The solver checks each solution against the rules."""

import pytest

import gpusolve
from gpusolve.search.race.race import NoAnswerError
from gpusolve.solver import Solver


def solved(board, *shapes, amount="any", **keys):
    pieces = {f"P{n}": {"shape": shape, "amount": amount} for n, shape in enumerate(shapes)}
    solver = Solver()
    solver.resources.only = "blocks"
    return solver.solve(gpusolve.puzzle(board, pieces, **keys))


@pytest.mark.parametrize(
    ("board", "shapes", "keys", "pieces"),
    [
        ("30x30", ["####/.#.."], {}, 180),
        ("20x20", ["###/.#."], {"amount": 100}, 100),
        ("21x17", ["##/#."], {}, 119),
        ("8x8x10", ["1x2x4"], {"grid": "cube"}, 80),
        ("12x9", ["##"], {"grid": "triangle"}, 108),
        ("15x15", ["###"], {"wrap": "xy"}, 75),
    ],
)
def test_a_box_is_filled(board, shapes, keys, pieces):
    assert len(solved(board, *shapes, **keys)) == pieces


def test_boxes_of_two_sizes_are_joined():
    assert {placement.piece for placement in solved("24x29", "2x2", "3x3")} == {"P0", "P1"}


@pytest.mark.parametrize(
    ("board", "shapes", "keys"),
    [
        ("17x17", ["##", "2x2"], {}),
        ("12x18", ["###", "##/#."], {"amount": 36}),
        ("/".join(["." + "#" * 12, *["#" * 13] * 12]), ["##"], {}),
    ],
)
def test_it_leaves_other_puzzles_undecided(board, shapes, keys):
    with pytest.raises(NoAnswerError):
        solved(board, *shapes, **keys)
