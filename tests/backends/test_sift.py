"""Every build of kernels/levels/sift.h counts what the level loop counts in NumPy."""

from dataclasses import replace

import numpy as np
import pytest
from random_puzzles import random_puzzle
from sketches import dominoes, problem_of, sketch

import gpusolve
from gpusolve.backends.cpu import BUILDS, CpuBackend, runnable_builds
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.depth_first import sieve
from gpusolve.search.levels.encoding.plan import sweep_plan, tightest_plan
from gpusolve.search.levels.space import open_space
from gpusolve.search.presolve.bounds import ruled_out
from gpusolve.search.resources import Resources

PUZZLES = {
    "soma": lambda: gpusolve.load("soma"),
    "two words": lambda: gpusolve.load("pentominoes", board="3x20"),
    "ranges": lambda: sketch("4x5", ("##", [1, 4]), ("##/#.", [2, 5]), ("###", [0, 3]), top="gaps = true"),
    "copies": lambda: dominoes(4, 6),
    # These have so many placements that nodes get smaller sieves of their own.
    "narrowed, with copies": lambda: gpusolve.puzzle("5x8", {"set": "tetrominoes", "amount": 2}),
    "narrowed, with ranges": lambda: gpusolve.puzzle("4x9", {"set": "tetrominoes", "amount": [1, 3]}),
    "narrowed, with spare pieces": lambda: gpusolve.puzzle("5x6", {"set": "pentominoes", "amount": [0, 1]}),
    "narrowed, with gaps": lambda: gpusolve.puzzle("3x9", "tetrominoes", gaps=True),
    "several blocks of placements": lambda: sketch("1515x1", *(("#" * n, 1) for n in range(301, 306))),
    **{
        f"{cells} cells": lambda cells=cells: sketch(
            f"{cells}x1", ("#" * 19, [1, 4]), ("#" * 22, [0, 30]), ("#", [0, 2])
        )
        for cells in (61, 62, 63, 64, 65, 125, 126, 127, 128, 190, 254, 255, 340)
    },
    **{f"random {seed}": lambda seed=seed: random_puzzle(seed) for seed in range(300, 330)},
}


@pytest.fixture(params=BUILDS)
def resources(request, cpu):
    if request.param not in runnable_builds():
        pytest.skip(f"the {request.param} build does not run here")
    resources = Resources(cpu)
    resources.use(CpuBackend(2, request.param))
    return resources


def total(problem, plan, resources):
    job = Job(problem, plan, resources)
    ledger = job.start()
    list(job.run(ledger))
    return ledger.total


@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.slow
def test_a_sift_that_is_often_paused_counts_and_decides(resources, name):
    problem = problem_of(PUZZLES[name]())
    order = problem.orders[0]
    expected = 0 if ruled_out(problem) else total(problem, sweep_plan(problem, order), Resources("numpy"))
    space = open_space(problem, tightest_plan(problem, order), resources)
    assert space.sift or name.startswith("random")
    keys = np.repeat(space.layout.root, 3, axis=0)
    for first in (False, True):
        found = np.zeros(3, np.uint64)
        list(space.finish(keys, found, lambda: 1e-5, first))
        assert (found > 0).tolist() == [expected > 0] * 3 and (first or found.tolist() == [expected] * 3)


@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.slow
def test_a_sift_lists_what_a_dive_lists(resources, name):
    problem = problem_of(PUZZLES[name]())
    space = open_space(problem, tightest_plan(problem, problem.orders[0]), resources)
    if not space.sift or total(problem, space.plan, resources) > 200_000:
        return pytest.skip("no sift can list it")

    def listed(lister, room, nodes):
        batches = (np.sort(rows).tolist() for _, rows, _ in lister.solutions(room, lambda: nodes))
        return sorted(row for batch in batches for row in batch)

    assert listed(space.sift, 70, 300) == listed(space.dive, 10_000, 10**6)


@pytest.mark.parametrize("seed", range(3))
def test_neighbours_only_guide_the_search(resources, seed):
    problem = problem_of(PUZZLES["narrowed, with copies"]())
    space = open_space(problem, tightest_plan(problem, problem.orders[0]), resources)
    items = len(space.sift.sieve.neighbours)
    wrong = np.random.default_rng(seed).integers(0, items + 1, (items, 1 + 2 * seed), np.int32)
    space.sift.sieve, found = replace(space.sift.sieve, neighbours=wrong), np.zeros(1, np.uint64)
    list(space.finish(space.layout.root[:1], found, lambda: 1.0))
    assert found.tolist() == [3106]


@pytest.mark.parametrize(
    "name", [name for name in PUZZLES if name.startswith(("narrowed", "several", "340"))]
)
@pytest.mark.slow
def test_a_thread_stays_within_its_arena(resources, name, monkeypatch):
    problem, backend = problem_of(PUZZLES[name]()), resources.backend
    space = open_space(problem, tightest_plan(problem, problem.orders[0]), resources)
    stated, pack, arenas = sieve.arena_words, backend.args, []
    monkeypatch.setattr(sieve, "arena_words", lambda *sizes: 2 * stated(*sizes))

    def mark_spare_half(kernel, values):
        if not arenas:
            arenas.append(values["arena"][0, values["arena_words"] // 2 :])
            arenas[0][:] = 12345
        return pack(kernel, values)

    monkeypatch.setattr(backend, "args", mark_spare_half)
    list(space.finish(space.layout.root[:1], np.zeros(1, np.uint64), lambda: 1.0))
    assert (arenas[0] == 12345).all()


def test_few_blanks_reach_the_placements_that_lie_wholly_on_optional_cells(backend):
    puzzle = sketch("6x4", ("##/#.", [4, 6]), ("###", [0, 2]))
    optional = frozenset(cell for cell in puzzle.board.shape.cells if cell[0] > 3)
    problem = problem_of(replace(puzzle, board=replace(puzzle.board, optional=optional)))
    resources, order = Resources(backend), problem.orders[0]
    plan = tightest_plan(problem, order)
    few, every = (open_space(problem, replace(plan, few_blanks=flag), resources) for flag in (True, False))
    assert problem.placements < few.layout.placements < every.layout.placements
    totals = {total(problem, each, resources) for each in (plan, replace(plan, below=(1.0,), symmetries=2))}
    assert totals == {total(problem, sweep_plan(problem, order), resources)}
