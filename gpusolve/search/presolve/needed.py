"""Pieces that may be left out as the puzzle is stated, though no solution can do without them.

Of the 16 tetrasticks in 5x5, which has room for 15, parity lets only five be the one that is left over. The
tightest rule can branch on the other eleven, once it knows that, and then visits a twelfth of the nodes.
"""

from dataclasses import replace
from itertools import chain

import numpy as np

from gpusolve.model import Problem, allowance
from gpusolve.search.presolve.bounds import areas
from gpusolve.search.presolve.recast import label_copies

MOST_KINDS = 48  # the proofs for each kind go over all the others
MOST_ENTRIES = 1 << 21  # of the problem, times the kinds that are tried
SPARE_AREA = 1.25  # of all the pieces over the board's; with more, other pieces can make up for any one


def with_needed_pieces(problem: Problem) -> Problem:
    """The same solutions, with a least amount of 1 for each piece that a short proof shows to be needed."""
    kinds, optional = len(problem.uses), np.flatnonzero((problem.low == 0) & (problem.high == 1)).tolist()
    if problem.points is None or kinds > MOST_KINDS or not np.array_equal(problem.uses, np.eye(kinds)):
        return problem
    if not 0 < len(optional) * len(problem.covers) <= MOST_ENTRIES:
        return problem
    largest = np.zeros(kinds)
    np.maximum.at(largest, problem.kind, areas(problem))
    if largest @ problem.high > SPARE_AREA * problem.cells:
        return problem
    needed = [kind for kind in optional if _is_needed(problem, kind)]
    low = problem.low.copy()
    low[needed] = 1
    return replace(problem, low=low) if needed else problem


def _is_needed(problem: Problem, kind: int) -> bool:
    from gpusolve.search.presolve.proofs.prover import Proof, Prover

    allowance.tick()
    without = replace(problem, high=np.where(np.arange(len(problem.high)) == kind, 0, problem.high))
    prover = Prover(without, memory=0)  # these proofs ask for none
    steps = chain(prover.area(), prover.colourings(("tiles", "chessboard")))
    return any(isinstance(step, Proof) for step in steps)


def restated(problem: Problem) -> tuple[Problem, int]:
    """The problem as the tightest rule counts it, and how often that has each solution.

    Checkpoints name their ledgers by it.
    """
    narrowed = with_needed_pieces(problem)
    return label_copies(problem) if narrowed is problem else (narrowed, 1)
