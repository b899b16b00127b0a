"""The backtracker and its restarts, against brute force."""

import json
from collections import Counter
from dataclasses import replace
from itertools import islice

import brute
import numpy as np
import pytest
from random_puzzles import random_cover, random_puzzle
from sketches import dominoes, problem_of, sketch

import gpusolve
from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.model import Cover, Item, Placed
from gpusolve.search.methods.backtrack.corner import Corner
from gpusolve.search.methods.backtrack.method import Backtrack
from gpusolve.search.methods.backtrack.restarts import Restarts
from gpusolve.search.methods.runs import luby
from gpusolve.search.resources import Resources

CASES = [pytest.param(random_puzzle, seed, id=f"puzzle-{seed}") for seed in range(60)]
CASES += [pytest.param(random_cover, seed, id=f"cover-{seed}") for seed in range(60)]


@pytest.fixture(params=["numpy", "cpu"])
def resources(request):
    return Resources(request.getfixturevalue("cpu") if request.param == "cpu" else "numpy", threads=3)


def finish(method, turn=1.0):
    """Each solution that it lists, as sorted placements."""
    listed = []
    while not method.ended:
        listed += [tuple(sorted(row[row >= 0].tolist())) for batch in method.run(turn) for row in batch]
    return listed


def queens(n):
    items = [
        Item(f"{kind}{i}", secondary=kind in "ab") for kind in "rcab" for i in range(n << (kind in "ab"))
    ]
    options = [(r, n + c, 2 * n + r + c, 5 * n + r - c) for r in range(n) for c in range(n)]
    return Cover("queens", tuple(items), tuple(options))


@pytest.mark.parametrize(("make", "seed"), CASES)
@pytest.mark.slow
def test_it_counts_and_lists_what_brute_force_does(resources, make, seed):
    compiled, every = compile_puzzle(make(seed)), Counter(map(brute.key, brute.solutions(make(seed))))
    counting = Backtrack(compiled.problem, resources)
    assert finish(counting) == [] and counting.total == every.total()
    listed = finish(Backtrack(compiled.problem, resources, listing=True))
    assert Counter(brute.key(compiled.solution(row)) for row in listed) == every
    restarts = Restarts(compiled.problem, resources, seed)
    again = finish(restarts)
    assert set(again) == set(listed) and (len(again) == len(listed) or not restarts.exhaustive)
    assert listed or restarts.exhaustive


@pytest.mark.parametrize("seed", range(40))
def test_a_placement_may_add_several_to_a_counter(resources, seed):
    random, problem = (
        np.random.default_rng(seed),
        problem_of(sketch("3x3", ("##", [0, 4]), top="gaps = true")),
    )
    uses, kind = random.integers(0, 4, (3, 2), np.int32), random.integers(0, 3, problem.placements, np.int32)
    low = random.integers(0, 6, 2)
    problem = replace(problem, uses=uses, kind=kind, low=low, high=low + random.integers(0, 4, 2))
    free = replace(problem, uses=uses[:, :0], low=low[:0], high=low[:0])
    packings = finish(Backtrack(free, resources, listing=True))
    assert len(packings) == 131  # the matchings of a 3x3 grid
    sums = [uses[kind[list(row)]].sum(axis=0) for row in packings]
    wanted = [row for row, used in zip(packings, sums) if ((low <= used) & (used <= problem.high)).all()]
    assert sorted(finish(Backtrack(problem, resources, listing=True))) == sorted(wanted)


PAUSED = {
    "queens": (lambda: queens(7), 40),
    "dominoes": (lambda: dominoes(4, 5), 95),
    "gaps": (lambda: sketch("3x3", ("##", [0, 4]), top="gaps = true"), 131),
}


@pytest.mark.parametrize("name", PAUSED)
def test_saved_work_is_finished_by_any_backend(cpu, monkeypatch, name):
    monkeypatch.setattr("gpusolve.search.methods.backtrack.method.ALONE", 0)
    make, expected = PAUSED[name]
    problem, saved, total, done = problem_of(make()), None, 0, []
    while saved != []:
        compiled = len(done) % 2 == 0
        method = Backtrack(problem, Resources(cpu if compiled else "numpy", threads=3), saved=saved)
        for _ in range(3):
            list(method.run(4e-6 if compiled else 1e-3))
        saved, total = json.loads(json.dumps(method.save())), total + method.total
        done.append(method.done)
    assert total == expected and len(done) > 2
    assert np.all(np.diff(done) > -1e-9) and done[-1] == 1


def test_threads_share_a_count(cpu):
    method = Backtrack(problem_of(queens(11)), Resources(cpu, threads=4))
    most = 0
    while not method.ended:
        list(method.run(1e-3))
        most = max(most, len(method.save()))
    assert (method.total, most) == (2680, 4)


@pytest.mark.parametrize(
    "path", [[0, 1], [36, 1, 1], [-1, 1, 1], [0, 3, 1], [0, 1, 0], [0, 0, 2] * 2, [0.0, 1, 1]]
)
def test_a_path_of_another_problem_is_refused(path):
    with pytest.raises(ValueError, match="does not belong"):
        Backtrack(problem_of(queens(6)), Resources("numpy"), saved=[path])


def test_tables_past_the_memory_budget_are_not_made(resources):
    resources.memory = 10_000
    with pytest.raises(MemoryError):
        finish(Backtrack(problem_of(gpusolve.load("soma")), resources))


def test_restarts_place_sixty_queens(resources):
    compiled = compile_puzzle(queens(60))
    row = next(Restarts(compiled.problem, resources).run(5))[0]
    spots = [divmod(placed.option, 60) for placed in compiled.solution(row[row >= 0])]
    assert all(len({a * r + b * c for r, c in spots}) == 60 for a, b in [(1, 0), (0, 1), (1, 1), (1, -1)])


def test_weights_find_a_small_contradiction_behind_many_choices(resources):
    # Twenty items with two options each, and four pigeons (items 20 to 23) for three holes.
    items = tuple(Item(str(n), secondary=n >= 24) for n in range(27))
    options = [(n,) for n in range(20)] * 2 + [(p, hole) for p in range(20, 24) for hole in range(24, 27)]
    method = Restarts(problem_of(Cover("pigeons", items, tuple(options))), resources)
    assert list(method.run(1e-3 * (1 if resources.backend.teams else 300))) == []
    assert method.ended and method.exhaustive


def test_luby():
    assert list(islice(luby(), 15)) == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]


def test_a_loose_packing_is_found_in_a_corner(resources):
    puzzle = sketch("40x40", ("###/#..", 3), "##/##", "#####", top="gaps = true")
    problem = problem_of(replace(puzzle, placed=(Placed("P1", ((38, 38), (38, 39), (39, 38), (39, 39))),)))
    [found] = finish(Corner(problem, resources))
    chosen = problem.select(np.array(found))
    assert sorted(chosen.kind.tolist()) == [0, 0, 0, 2, 3] and len(set(chosen.covers.tolist())) == 21
    assert np.sort(problem.points[chosen.covers, 1:].max(axis=1))[-5] < 12
