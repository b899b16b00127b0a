"""Other statements of a problem that are quicker to count."""

import math
from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.search.methods.space import TALLY_BITS
from gpusolve.search.problem.bounds import slack

MOST_CELLS = 600  # for which an order is worked out
MOST_ORDERINGS = 720  # of copies, for which it pays to tell them apart


def label_copies(problem: Problem) -> tuple[Problem, int]:
    """In a loose packing of a few pieces, tell the copies apart. Also returns how often each solution is met.

    The tightest rule can then place piece after piece, where it would otherwise decide cell by cell to
    leave most of the board empty.
    """
    copies = problem.high.tolist()
    few = sum(copies) <= 12 and np.array_equal(problem.low, problem.high)
    if not few or problem.max_gaps is not None or not np.array_equal(problem.uses, np.eye(len(copies))):
        return problem, 1
    orderings = math.prod(map(math.factorial, copies))
    if not 1 < orderings <= MOST_ORDERINGS or 3 * slack(problem) < problem.cells or problem.orders is None:
        return problem, 1
    mine = [np.flatnonzero(problem.kind == kind) for kind, amount in enumerate(copies) for _ in range(amount)]
    once = np.ones(len(mine), np.int64)
    kind = np.repeat(np.arange(len(mine), dtype=np.int32), [len(placements) for placements in mine])
    labelled = problem.select(np.concatenate(mine))
    return replace(labelled, kind=kind, uses=np.diag(once).astype(np.int32), low=once, high=once), orderings


def recast(problem: Problem) -> Problem:
    """Find the packing puzzle inside a plain exact cover, so that a sweep can group its states.

    Items that act as pieces become counters, and the others are given some orders. A problem
    that came from a grid has its orders already, and is returned as it is.
    """
    if problem.orders is not None or not problem.placements:
        return problem
    if not len(problem.low) and len(pieces := _piece_items(problem)):
        problem = _as_counters(problem, pieces)
    if not 2 < problem.cells <= MOST_CELLS or problem.placements * problem.items > 2 * 10**7:
        return problem
    along = _long_axis(problem)
    orders = [np.arange(problem.cells), along]
    return replace(problem, orders=np.stack([*orders, *(order[::-1] for order in orders)]))


def _piece_items(problem: Problem) -> Array:
    """The first or last few cells, if every placement has exactly one of them, and some other cell."""
    owner, is_cell = problem.owners(), problem.covers < problem.cells
    if np.bincount(owner[is_cell]).min() > 1:
        sizes = np.bincount(problem.covers, minlength=problem.items)
        for cells in (np.arange(problem.cells), np.arange(problem.cells)[::-1]):
            run = cells[: np.searchsorted(np.cumsum(sizes[cells]), problem.placements) + 1]
            met = np.bincount(owner[np.isin(problem.covers, run)], minlength=problem.placements)
            if 3 <= len(run) <= TALLY_BITS and (met == 1).all():
                return np.sort(run)
    return np.zeros(0, np.intp)


def _as_counters(problem: Problem, pieces: Array) -> Problem:
    names_piece = np.isin(problem.covers, pieces)
    rest = problem.covers[~names_piece]
    return replace(
        problem,
        items=problem.items - len(pieces),
        required=np.delete(problem.required, pieces),
        starts=problem.starts - np.arange(len(problem.starts)),
        covers=(rest - np.searchsorted(pieces, rest)).astype(np.int32),
        kind=np.searchsorted(pieces, problem.covers[names_piece]).astype(np.int32),
        uses=np.eye(len(pieces), dtype=np.int32),
        low=problem.required[pieces].astype(np.int64),
        high=np.ones(len(pieces), np.int64),
        colours=None if problem.colours is None else problem.colours[~names_piece],
    )


def _long_axis(problem: Problem) -> Array:
    """The cells by their Fiedler vector, which on a board runs along the longest side."""
    incidence = np.zeros((problem.placements, problem.items), np.float32)
    incidence[problem.owners(), problem.covers] = 1
    shared = incidence[:, : problem.cells].T @ incidence[:, : problem.cells]
    vector = np.linalg.eigh(np.diag(shared.sum(axis=1, dtype=float)) - shared)[1][:, 1]
    return np.argsort(np.round(vector * np.copysign(200, vector[0])), kind="stable")
