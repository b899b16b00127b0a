"""Each backend against brute force, on seeded random puzzles and exact covers."""

from collections import Counter

import brute
import pytest
from random_puzzles import random_cover, random_puzzle

from gpusolve.solver import Solver

# The quick tier has each of eight grids five times, once with a symmetry that exchanges pieces.
CASES = [
    pytest.param(make, seed, id=f"{name}-{seed}", marks=[] if seed < quick else pytest.mark.slow)
    for name, make, quick, every in [("puzzle", random_puzzle, 40, 160), ("cover", random_cover, 30, 60)]
    for seed in range(every)
]


@pytest.mark.parametrize(("make", "seed"), CASES)
def test_counts_and_listings(backend, make, seed):
    puzzle, solver = make(seed), Solver(backend)
    classes = [list(map(brute.key, orbit)) for orbit in brute.classes(puzzle)]
    every = Counter(key for orbit in classes for key in orbit)

    assert solver.count(puzzle).count == every.total()
    assert Counter(map(brute.key, solver.solutions(puzzle))) == every
    first = solver.solve(puzzle)
    assert brute.key(first) in every if every else first is None

    result = solver.count(puzzle, distinct=True)
    assert (result.count, result.distinct) == (every.total(), len(classes))
    # Solutions that differ only in how a piece's marks lie share a key, so classes go by their keys.
    class_of = {key: frozenset(orbit) for orbit in classes for key in orbit}
    listed = Counter(class_of[brute.key(solution)] for solution in solver.solutions(puzzle, distinct=True))
    assert listed == Counter(map(frozenset, classes))
