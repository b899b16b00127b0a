"""Matching edges against brute force: the whole race on each backend, and each method alone."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import count, islice
from random import Random

import brute
import pytest
from edge_cases import Brute, edge_case, edge_classes, key
from forcing import Trials, each_method
from ruled_puzzles import grids_for, rules_for, with_rules

from gpusolve.formats import parse
from gpusolve.formats.write import encode
from gpusolve.model import Placed
from gpusolve.solver import Solver
from gpusolve.tools.explain.reasons import proofs
from gpusolve.tools.hint import hint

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


def records(solution):
    return tuple(
        Placed(name, tuple(sorted(cells)), edges=tuple(sorted(edges))) for name, cells, edges in solution
    )


@cache
def ruled_case(seed):
    """Under one or two named rules, which forbid some of its solutions if that can be had."""
    rules = rules_for(seed)
    for attempt, plain in enumerate(edge_case(other % EVERY)[0] for other in count(seed)):
        if plain.grid in grids_for(rules):
            puzzle = with_rules(replace(plain, pieces=tuple(replace(p, low=0) for p in plain.pieces)), rules)
            if (every := Brute(puzzle).solutions()) is not None:
                kept = [each for each in every if brute.obeys(puzzle, records(each))]
                if 1 < len(kept) < len(every) or attempt > 8:
                    return puzzle, kept


@pytest.mark.slow
@each_method("count")
def test_with_other_rules(any_backend, method):
    trials = Trials(any_backend, method)
    for seed in range(21 if any_backend == "cpu" else 3):
        puzzle, solutions = ruled_case(seed)
        with trials.solver(f"ruled edges {seed}") as solver:
            assert solver().count(puzzle).count == len(solutions)
            if method is None:
                assert Counter(map(key, solver().solutions(puzzle))) == Counter(solutions)
    assert method or trials.answered


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_hints_and_proofs(cpu, seed):
    """Each is put to a position of two pieces from any two solutions."""
    (puzzle, solutions), dice, solver = edge_case(seed), Random(seed), Solver(cpu)
    assert not (solutions and proofs(puzzle, solver))
    parts = sorted({each for solution in solutions for each in records(solution)}, key=str)
    for _ in range(4 if len(parts) > 1 and not puzzle.placed else 0):
        a, b = dice.sample(parts, 2)
        placed = (a,) if a.piece == b.piece or set(a.cells) & set(b.cells) else (a, b)
        endings = [each for each in solutions if key(placed) <= each]
        found = hint(replace(puzzle, placed=placed), solver)
        assert found.possible == bool(endings)
        assert not endings or any(key(found.pieces) <= each for each in endings)
        for lifted in found.lifts:
            assert any(key(set(placed) - set(lifted)) <= each for each in solutions)
