"""What every grid tells about its cells must agree with their solids."""

import math
from itertools import product

import brute
import numpy as np
import pytest
from random_puzzles import random_puzzle
from test_geometry import box, check_against_brute_force, check_the_verifier

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.geometry.faces import faces
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Board, Cover, Item, LimitError, Piece, Puzzle, SearchTimeout
from gpusolve.model.allowance import limited_by
from gpusolve.solver import Solver

FACETED = [name for name, grid in GRIDS.items() if not grid.round]


def at_origin(grid):
    return [grid.join(tile, (0, 0, 0)[: 2 + grid.solid]) for tile in range(grid.tiles)]


def volume(solid):
    """Positive only if every face goes round the right way."""
    corners = np.array(solid.vertices)
    fans = [[face[0], *face[k : k + 2]] for face in solid.faces for k in range(1, len(face) - 1)]
    return np.linalg.det(corners[fans]).sum() / 6


def area(outline):
    return abs(sum(a * d - b * c for (a, b), (c, d) in zip(outline, (*outline[1:], outline[0])))) / 2


@pytest.mark.parametrize("name", FACETED)
def test_the_tiles_fill_space_and_every_cut(name):
    grid = GRIDS[name]
    room = np.linalg.det(grid.basis)
    assert sum(
        volume(grid.polyhedron(grid.shift(cell, (3, -2, 1)))) for cell in at_origin(grid)
    ) == pytest.approx(room)
    for cut in grid.cuts:
        assert sum(map(area, cut.outlines.values())) == pytest.approx(room)
    assert {tile for cut in grid.cuts for tile in cut.outlines} == set(range(grid.tiles))


@pytest.mark.parametrize("name", [name for name in FACETED if not GRIDS[name].sticks])
def test_each_neighbour_lies_behind_one_face(name):
    grid = GRIDS[name]
    for cell, own in zip(at_origin(grid), faces(grid)):
        assert sorted(face.step for face in own if face.step) == sorted(grid.neighbours(cell))
        assert sum(face.step is None for face in own) == (0 if grid.solid else 2)
        assert all(cell in grid.neighbours(near) for near in grid.neighbours(cell))


@pytest.mark.parametrize("name", FACETED)
def test_transforms_keep_distances_and_the_first_half_are_turns(name):
    grid = GRIDS[name]
    cells = [*at_origin(grid), *grid.neighbours(at_origin(grid)[0])]
    for number, transform in enumerate(grid.transforms):
        moved = [
            grid.join(transform.tiles[t], (np.dot(transform.matrix, p) + transform.offsets[t]).tolist())
            for t, p in map(grid.split, cells)
        ]
        before, after = (np.array([grid.centre(cell) for cell in each]) for each in (cells, moved))
        assert np.allclose(*(np.linalg.norm(each[:, None] - each, axis=2) for each in (before, after)))
        assert round(np.linalg.det(transform.matrix)) == (1 if number < grid.rotations else -1)


@pytest.mark.parametrize("name", [name for name, grid in GRIDS.items() if grid.chessboard])
def test_a_chessboard_has_both_colours(name):
    grid = GRIDS[name]
    cells = [grid.split(cell) for home in at_origin(grid) for cell in (home, *grid.neighbours(home))]
    assert {(grid.chessboard.tiles[t] + np.dot(grid.chessboard.axes, p)) % 2 for t, p in cells} == {0, 1}


def test_spheres_touch_their_neighbours():
    grid = GRIDS["sphere"]
    distances = [math.dist(grid.centre((2, 0, 0)), grid.centre(near)) for near in grid.neighbours((2, 0, 0))]
    assert distances == pytest.approx([2 * grid.radius] * 12)


@pytest.mark.parametrize(("name", "seed"), list(product(brute.TETRAHEDRA, range(12))))
@pytest.mark.slow
def test_tetrahedra_match_brute_force(name, seed):
    puzzle = random_puzzle(seed, name)
    check_against_brute_force(puzzle)
    check_the_verifier(puzzle)
    result = Solver(threads=1).count(puzzle, distinct=True)
    assert (result.count, result.distinct) == (brute.count(puzzle), brute.distinct(puzzle))


LARGE = [
    Puzzle("flat", "square", Board(box(100, 100)), (Piece("A", (box(20, 10),)),)),
    Puzzle("torus", "square", Board(box(100, 100), wrap="xy"), (Piece("A", (box(20, 10),)),)),
    Cover("cover", (Item("a"), Item("b")), ((0, 1),) * 200_000),
]


@pytest.mark.parametrize("puzzle", LARGE, ids=lambda puzzle: puzzle.name)
def test_time_and_memory_run_out_while_placing(puzzle):
    with limited_by(lambda: None, 8 << 20), pytest.raises(LimitError, match="memory budget is 8 MB"):
        compile_puzzle(puzzle)
    ticks = iter(range(6))

    def clock():
        if next(ticks, None) is None:
            raise SearchTimeout

    with limited_by(clock, 1 << 30), pytest.raises(SearchTimeout):
        compile_puzzle(puzzle)


def test_each_grid_is_listed_under_its_name():
    assert [grid.name for grid in GRIDS.values()] == list(GRIDS)
