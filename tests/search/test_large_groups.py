"""Boards that wrap have thousands of symmetries. Their use is checked against a table of every image."""

import tracemalloc

import numpy as np
import pytest

import gpusolve
from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.formats.own.toml_read import from_keys
from gpusolve.model import SearchTimeout, allowance
from gpusolve.search.methods.backtrack.method import Backtrack
from gpusolve.search.presolve.burnside import alike_symmetries, fixed_by
from gpusolve.search.presolve.images import Orbits, Representatives
from gpusolve.search.presolve.symmetry import Action, hold_cell, hold_piece, symmetries
from gpusolve.solver import Solver

DOMINOES = {"D": {"shape": "##", "amount": "any"}}
ONE_SIDED = {"L": "###/#..", "J": "###/..#", "O": "2x2", **DOMINOES}
HEXES = {"M": "#", "D": {"shape": "# #", "amount": "any"}}
SMALL = {
    "ring": {"board": "12x2", "wrap": "x", "pieces": DOMINOES},
    "torus": {"board": "4x4", "wrap": "xy", "pieces": DOMINOES},
    "pieces that swap": {"board": "4x4", "wrap": "xy", "pieces": ONE_SIDED, "mobility": "rotate"},
    "no mirror": {
        "board": "4x4",
        "wrap": "xy",
        "mobility": "rotate",
        "pieces": {"L": {"shape": "###/#..", "amount": 4}},
    },
    "hexagons": {"board": "3x3", "wrap": "xy", "grid": "hexagon", "pieces": HEXES},
    "cube": {"board": "2x2x2", "pieces": {"O": "2x2", **DOMINOES}},
}


NAMES = [name if name in ("ring", "cube") else pytest.param(name, marks=pytest.mark.slow) for name in SMALL]


def problem_of(keys):
    return compile_puzzle(from_keys(keys)[0], distinct=True).problem


def table_of(problem, group):
    """The image of each placement under each symmetry, from the cells alone."""
    rows = list(zip(problem.kind.tolist(), np.split(problem.covers, problem.starts[1:-1])))
    number = {(kind, frozenset(cells.tolist())): at for at, (kind, cells) in enumerate(rows)}
    return np.array(
        [[number[g.kinds[kind], frozenset(g.cells[cells].tolist())] for kind, cells in rows] for g in group]
    )


def solutions_of(problem):
    batches = Backtrack(problem, Solver().resources, listing=True).run(np.inf)
    return {frozenset(row) - {-1} for batch in batches for row in batch.tolist()}


@pytest.mark.parametrize("name", NAMES)
def test_alike_symmetries_fix_as_many_solutions_as_all_do(name):
    problem = problem_of(SMALL[name])
    group, solutions = symmetries(problem), solutions_of(problem)
    table = table_of(problem, group)
    assert np.array_equal(Action(group).images(np.arange(problem.placements)), table)
    fixed = sum(frozenset(row[list(each)].tolist()) == each for row in table[1:] for each in solutions)
    alike = alike_symmetries(group)
    assert sum(size for _, size in alike) == len(group) - 1
    assert sum(size * len(solutions_of(fixed_by(problem, each))) for each, size in alike) == fixed > 0


@pytest.mark.parametrize("hold_by", [hold_piece, hold_cell])
@pytest.mark.parametrize("name", NAMES)
def test_a_hold_and_its_images_give_each_solution_once(name, hold_by):
    problem = problem_of(SMALL[name])
    group, solutions = symmetries(problem), solutions_of(problem)
    hold = hold_by(problem, group)
    weights, width = hold.weights(problem, np.arange(problem.cells)), max(map(len, solutions))
    kept = [sorted(each) for each in solutions if weights[list(each)].all()]
    assert sum(weights[each].prod() for each in kept) == len(solutions)
    batch = np.array([each + [-1] * (width - len(each)) for each in kept], np.int32)
    listed = [frozenset(row) - {-1} for rows in (batch, *Orbits(hold).others(batch)) for row in rows.tolist()]
    assert len(listed) == len(solutions) and set(listed) == solutions
    table = table_of(problem, group)
    least = sorted({min(map(tuple, np.sort(table[:, each]).tolist())) for each in kept})
    assert (
        sorted(tuple(row[row >= 0]) for row in Representatives(group, weights).least(batch, once=True))
        == least
    )


def test_a_ring_needs_a_count_for_each_divisor_and_not_for_each_shift():
    group = symmetries(problem_of({"board": "120x2", "wrap": "x", "pieces": DOMINOES}))
    # Each of the 16 divisors of 120 with and without a flip, less the identity; and 4 classes of reflections.
    assert len(group) == 480 and len(alike_symmetries(group)) <= 2 * 16 - 1 + 4


@pytest.mark.slow
def test_bars_round_a_torus_have_one_class():
    bars = gpusolve.puzzle("30x30", {"I": {"shape": "30x1", "amount": "any"}}, wrap="xy")
    result = Solver().count(bars, distinct=True)
    assert (result.count, result.distinct) == (2, 1)


@pytest.mark.slow
def test_no_table_has_every_image_of_every_placement():
    problem = problem_of({"board": "16x16", "wrap": "xy", "pieces": "pentominoes", "gaps": True})
    tracemalloc.start()
    try:
        group = symmetries(problem)
        weights = hold_piece(problem, group).weights(problem, np.arange(problem.cells))
        Representatives(group, weights).least(np.arange(12, dtype=np.int32)[None], once=True)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(group) == weights.max() * 8 == 2048 and peak < len(group) * problem.placements // 2


def test_the_classes_of_a_group_keep_to_the_time_limit():
    def out_of_time():
        raise SearchTimeout("Out of time.")

    group = symmetries(problem_of(SMALL["torus"]))
    with allowance.limited_by(out_of_time, 1 << 30), pytest.raises(SearchTimeout):
        alike_symmetries(group)
