"""The batch verifier passes and fails just what the verifier of single solutions does."""

import random

import numpy as np
import pytest
from random_puzzles import random_cover, random_puzzle

from gpusolve.compile.verify.batch import BatchVerifier
from gpusolve.compile.verify.solution import Verifier
from gpusolve.solver import Solver


def passes(check, argument):
    try:
        check(argument)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("make", [random_puzzle, random_cover])
@pytest.mark.parametrize("seed", range(25))
def test_both_verifiers_agree_on_damaged_solutions(make, seed):
    puzzle, dice = make(seed), random.Random(seed)
    compiled, batches = Solver().batches(puzzle)
    placements = compiled.problem.placements
    one, many = Verifier(puzzle), BatchVerifier(puzzle, placements, compiled.describe)
    good = [p for p in next(batches, [[]])[0] if p >= 0]
    others = [dice.randrange(placements) for _ in range(6 * bool(placements))]
    rows = [good, good[1:], good + good[:1], *([*good, p] for p in others), *([*good[1:], p] for p in others)]
    for row in rows:
        verdict = passes(one, tuple(compiled.describe(p)[2] for p in row))
        assert passes(many, np.array([[*row, -1]], np.int32)) == verdict
        if verdict:
            assert many.solution(many(np.array([[-1, *row]], np.int32))[0].tolist()) == compiled.solution(row)
