"""Matching edges against brute force: the whole race on each backend, and each method alone."""

from collections import Counter
from itertools import islice

import pytest
from edge_cases import edge_case, edge_classes, key
from forcing import Trials, each_method

from gpusolve.formats import parse
from gpusolve.formats.write import encode
from gpusolve.solver import Solver

QUICK, EVERY = 8, 70


def check_counts(solver, seed):
    puzzle, solutions = edge_case(seed)
    assert solver().count(puzzle).count == len(solutions)
    reflections = seed % 3 > 0
    if classes := edge_classes(seed, reflections):
        result = solver().count(puzzle, distinct=True, reflections=reflections)
        assert (result.count, result.distinct) == (len(solutions), len(set(classes.values())))


def check_listings(solver, seed):
    puzzle, solutions = edge_case(seed)
    left = set(solutions)
    for solution in solver().solutions(puzzle, seed=seed % 3 or None):
        left.remove(key(solution))
    assert not left
    if classes := edge_classes(seed, True):
        listed = Counter(classes[key(solution)] for solution in solver().solutions(puzzle, distinct=True))
        assert listed == Counter(set(classes.values()))


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[] if seed < QUICK else pytest.mark.slow) for seed in range(1, EVERY)]
)
def test_the_race(cpu, seed):
    check_counts(lambda: Solver(cpu), seed)
    check_listings(lambda: Solver(cpu), seed)


@pytest.mark.slow
@each_method("count")
def test_each_counter(any_backend, method):
    trials = Trials(any_backend, method)
    for seed in range(60 if any_backend == "cpu" else 10):
        with trials.solver(f"edges {seed}") as solver:
            check_counts(solver, seed)


@pytest.mark.slow
@each_method("solve")
def test_each_lister(any_backend, method):
    trials = Trials(any_backend, method)
    for seed in range(40 if any_backend == "cpu" else 6):
        with trials.solver(f"edges {seed}") as solver:
            check_listings(solver, seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_the_other_questions(cpu, seed):
    (puzzle, solutions), solver = edge_case(seed), Solver(cpu)
    for option in [("auto", None, False), ("tightest", None, True), ("pieces", None, True)]:
        assert solver.trace(puzzle, *option).count == len(solutions)
    assert {key(each) for each in islice(solver.draws(puzzle, seed), 5)} <= set(solutions)
    choices = Counter(frozenset(Counter(name for name, _, _ in each).items()) for each in solutions)
    assert {frozenset(choice.items()): total for choice, total in solver.count_by_pieces(puzzle)} == choices


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".toml", ".dlx"])
def test_written_files_have_the_same_total(cpu, suffix):
    for seed in range(40):
        puzzle, solutions = edge_case(seed)
        (read,) = parse(encode([puzzle], f"out{suffix}"), f"out{suffix}")
        assert Solver(cpu).count(read).count == len(solutions), seed
