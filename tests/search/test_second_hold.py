"""Holding two pieces changes no total."""

from dataclasses import replace
from itertools import permutations

import brute
import numpy as np
import pytest
from random_puzzles import random_puzzle

import gpusolve
from gpusolve.model import SearchTimeout
from gpusolve.search import tuning
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.counting.method import Counting, Outset, Stored
from gpusolve.search.levels.encoding.plan import tightest_plan
from gpusolve.search.levels.space import open_space
from gpusolve.search.methods.tightest import counter
from gpusolve.search.presolve.bounds import single
from gpusolve.search.presolve.second_hold import hold_two, second_piece
from gpusolve.search.presolve.symmetry import symmetries
from gpusolve.solver import Solver

pytestmark = pytest.mark.slow

SMALL = {"M": "#", "D": "##", "V": "##/#.", "O": "2x2", "T": "###/.#."}
ONE_SIDED = {"M": "#", "D": "##", "L": "###/#..", "J": "###/..#", "O": "2x2"}
PUZZLES = [
    ("3x3", {"M": "#", "N": "#", "V": "##/#.", "D": {"shape": "##", "amount": 2}}, {}),
    ("5x3", ONE_SIDED, {"mobility": "rotate"}),
    ("4x4", ONE_SIDED, {"mobility": "rotate", "max_gaps": 1}),
    (".###./#####/#####/.###.", SMALL, {"gaps": True}),
    ("3x3x1", {"M": "#", "D": "##", "I": "###", "V": "##/#."}, {"grid": "cube"}),
    ("2x2x3", {"M": "#", "V": "##/#.", "O": "2x2", "T": "###/.#."}, {"grid": "cube"}),
    ("4x3", {"D": "##", "I": "###", "V": "##/#.", "O": "2x2"}, {"wrap": "xy"}),
]


def held_total(problem, first, second, resources):
    plan = replace(tightest_plan(problem, np.arange(problem.cells)), held=(first, second), below=(1.0,))
    plan = replace(plan, first_item=open_space(problem, plan, resources).piece_bits[first])
    stored = Stored(Job(problem, plan, resources).start(), None)
    count = Counting(problem, resources, Outset(problem, 1, plan, stored))
    list(count.run(np.inf))
    return count.total


@pytest.mark.parametrize(("board", "pieces", "keys"), PUZZLES)
def test_every_pair_of_pieces(any_backend, board, pieces, keys):
    puzzle, solver = gpusolve.puzzle(board, pieces, **keys), Solver(any_backend)
    problem, total = solver.compile(puzzle).problem, brute.count(puzzle)
    pairs = list(permutations(np.flatnonzero(single(problem)).tolist(), 2))
    assert total and {held_total(problem, *pair, solver.resources) for pair in pairs} == {total}
    assert any(hold_two(problem, symmetries(problem), *pair)[0].items > problem.items for pair in pairs)


def test_random_puzzles():
    solver, tried = Solver(), 0
    for seed in range(200):
        problem = solver.compile(puzzle := random_puzzle(seed)).problem
        group = symmetries(problem)
        for first in np.flatnonzero(single(problem)).tolist():
            if len(group) > 1 and (second := second_piece(problem, group, first)) >= 0:
                assert held_total(problem, first, second, solver.resources) == brute.count(puzzle), seed
                tried += 1
    assert tried > 5


def test_a_count_that_holds_two_pieces_resumes(tmp_path, monkeypatch, cpu):
    def start_with_a_piece(self, space, sizes):
        """The starts sample much alike here, and only a piece can be held."""
        yield 0.0
        return space.piece_bits[10], sizes

    monkeypatch.setattr(counter.Tightest, "_best_start", start_with_a_piece)
    monkeypatch.setattr(counter, "WORTH_CHOOSING", 0)
    monkeypatch.setattr(counter, "WORTH_HOLDING", 0)
    monkeypatch.setattr(counter, "UNMERGED", 0)
    monkeypatch.setattr(tuning, "DIVE_NODES", 20_000)
    puzzle, path = gpusolve.load("pentominoes-3x4x5"), tmp_path / "c"

    def stop(progress):
        if (progress.fraction or 0) > 0.2:
            raise SearchTimeout

    first, second = Solver(cpu, 1, progress=stop), Solver(cpu, 1)
    first.resources.only = second.resources.only = "tightest"
    with pytest.raises(SearchTimeout), first.checkpoint(path, [puzzle]):
        first.count(puzzle)
    with second.checkpoint(path, [puzzle]):
        ((stored,),) = [record.ledgers for record in second._checkpoint.records.values()]
        assert len(stored.ledger.plan.held) == 2 and stored.ledger.total
        assert second.count(puzzle).count == 8 * 3940
