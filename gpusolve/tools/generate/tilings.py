"""A random solution that depends on the seed alone.

Which solution a search meets first depends on the backend and its threads. So the solver is only asked
things that have one answer: all the solutions, if they are few, or else that they are many.
"""

from itertools import islice
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.geometry.position import finished, remainder
from gpusolve.model import Placed, Puzzle, Solution

if TYPE_CHECKING:
    from gpusolve.solver import Solver

FEW = 16


def count_up_to(puzzle: Puzzle, most: int, solver: "Solver") -> int:
    """The distinct solutions, or `most` if there are more."""
    return sum(1 for _ in islice(solver.solutions(puzzle, distinct=True), most))


def random_solution(puzzle: Puzzle, random: Random, solver: "Solver") -> Solution | None:
    """The pieces that finish the puzzle, without those already placed. Not all are equally likely."""
    rest, chosen = remainder(puzzle), list[Placed]()
    found = list(islice(solver.solutions(rest), FEW + 1))
    if not found:
        return None
    while len(found) > FEW:
        if chosen and finished(rest):
            return tuple(chosen)
        choices = _choices(rest)
        random.shuffle(choices)
        for placed in choices:
            if found := list(islice(solver.solutions(smaller := remainder(rest, [placed])), FEW + 1)):
                chosen.append(placed)
                rest = smaller
                break
    endings = sorted(sorted((each.piece, tuple(sorted(each.cells))) for each in ending) for ending in found)
    return (*chosen, *(Placed(*each) for each in random.choice(endings)))


def _choices(rest: Puzzle) -> list[Placed]:
    """Placements of which every solution has one: those of the tightest required cell, where there is one."""
    compiled = compile_puzzle(rest)
    problem = compiled.problem
    if problem.required.any():
        holders = np.bincount(problem.covers, minlength=problem.cells)
        cell = np.where(problem.required, holders, problem.placements + 1).argmin()
        placements = problem.owners()[problem.covers == cell]
    elif problem.low.any():
        placements = np.flatnonzero(problem.kind == problem.low.nonzero()[0][0])
    else:
        placements = np.arange(problem.placements)
    return [compiled.solution([placement])[0] for placement in placements]
