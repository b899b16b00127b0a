"""Other statements of a problem that are quicker to count. Checkpoints name their ledgers by these."""

import math
from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem, allowance
from gpusolve.search import tuning
from gpusolve.search.presolve.bounds import slack

MOST_ORDERINGS = 720  # of copies, for which it pays to tell them apart
FEWEST_PIECES, MOST_PIECES = 3, 22  # that a grouped sweep can keep in its tallies
MOST_TRIES = 300  # in looking for them


def label_copies(problem: Problem) -> tuple[Problem, int]:
    """In a loose packing of a few pieces, tell the copies apart. Also returns how often each solution is met.

    The tightest rule can then place piece after piece, where it would otherwise decide cell by cell to
    leave most of the board empty.
    """
    copies = problem.high.tolist()
    few = sum(copies) <= 12 and np.array_equal(problem.low, problem.high)
    if not few or problem.limits_gaps or not np.array_equal(problem.uses, np.eye(len(copies))):
        return problem, 1
    orderings = math.prod(map(math.factorial, copies))
    loose = 3 * slack(problem) >= problem.cells
    if not 1 < orderings <= MOST_ORDERINGS or not loose or problem.orders is None:
        return problem, 1
    mine = [np.flatnonzero(problem.kind == kind) for kind, amount in enumerate(copies) for _ in range(amount)]
    once = np.ones(len(mine), np.int64)
    kind = np.repeat(np.arange(len(mine), dtype=np.int32), [len(placements) for placements in mine])
    labelled = problem.select(np.concatenate(mine))
    return replace(labelled, kind=kind, uses=np.diag(once).astype(np.int32), low=once, high=once), orderings


def find_pieces(problem: Problem, most: int = MOST_PIECES) -> Problem:
    """Find the packing puzzle inside a plain exact cover, so that a sweep can group its states.

    Items that act as pieces become counters: every placement that uses no counter has exactly one of them,
    and some other cell. The placements keep their order.
    """
    if problem.orders is not None or not problem.placements:
        return problem
    uncounted = ~problem.uses.any(axis=1)[problem.kind]
    areas = np.bincount(problem.owners()[problem.covers < problem.cells], minlength=problem.placements)
    if not uncounted.any() or areas[uncounted].min() < 2:
        return problem
    pieces = _pieces_at_an_end(problem, most) if not len(problem.low) else np.zeros(0, np.intp)
    pieces = pieces if len(pieces) else _pieces_anywhere(problem, uncounted, most)
    return _as_counters(problem, pieces) if len(pieces) else problem


def _pieces_at_an_end(problem: Problem, most: int) -> Array:
    """The first or last few cells, where authors mostly list the pieces."""
    owner, sizes = problem.owners(), np.bincount(problem.covers, minlength=problem.items)
    for cells in (np.arange(problem.cells), np.arange(problem.cells)[::-1]):
        run = cells[: np.searchsorted(np.cumsum(sizes[cells]), problem.placements) + 1]
        if FEWEST_PIECES <= len(run) <= most:
            met = np.bincount(owner[np.isin(problem.covers, run)], minlength=problem.placements)
            if (met == 1).all():
                return np.sort(run)
    return np.zeros(0, np.intp)


def _pieces_anywhere(problem: Problem, uncounted: Array, most: int) -> Array:
    """Cells that between them are in each of these placements once: a small exact cover in its own right."""
    owner, covers, cells = problem.owners(), problem.covers, problem.cells
    sizes = np.bincount(covers, minlength=problem.items)
    able = np.arange(problem.items) < cells
    able[covers[~uncounted[owner]]] = False
    most_counters = most if not len(problem.low) else max(most, 64)
    tries = [(able, uncounted, list[int](), owner, covers)]
    for _ in range(min(MOST_TRIES, tuning.ORDER_WORK // len(problem.covers) + most)):
        allowance.tick()
        if not tries:
            break
        able, left, chosen, owner, covers = tries.pop()
        if chosen:
            taken = np.zeros(problem.placements, bool)
            taken[owner[covers == chosen[-1]]] = True
            able, left = able.copy(), left & ~taken
            able[covers[taken[owner]]] = False
        if not left.any():
            if len(chosen) + len(problem.low) >= FEWEST_PIECES:
                return np.sort(chosen)
            continue
        if np.sort(sizes[able])[::-1][: most_counters - len(chosen)].sum() < left.sum():
            continue
        relevant = able.take(covers)  # the first choice rules out most items, so later tries are short
        owner, covers = owner[relevant], covers[relevant]
        tightest = np.where(left, np.bincount(owner, minlength=problem.placements), cells + 1).argmin()
        items = sorted(covers[owner == tightest], key=sizes.__getitem__)
        tries += [(able, left, [*chosen, item], owner, covers) for item in items]
    return np.zeros(0, np.intp)


def _as_counters(problem: Problem, pieces: Array) -> Problem:
    names_piece = np.isin(problem.covers, pieces)
    rest, holders = problem.covers[~names_piece], problem.owners()[names_piece]
    kept = problem.uses if len(problem.low) else problem.uses[:0]
    uses = np.zeros((len(kept) + len(pieces), len(problem.low) + len(pieces)), np.int32)
    uses[: len(kept), : len(problem.low)], uses[len(kept) :, len(problem.low) :] = kept, np.eye(len(pieces))
    kind = problem.kind.copy()
    kind[holders] = len(kept) + np.searchsorted(pieces, problem.covers[names_piece])
    return replace(
        problem,
        items=problem.items - len(pieces),
        required=np.delete(problem.required, pieces),
        starts=problem.starts - np.searchsorted(holders, np.arange(len(problem.starts))),
        covers=(rest - np.searchsorted(pieces, rest)).astype(np.int32),
        kind=kind,
        uses=uses,
        low=np.append(problem.low, problem.required[pieces]).astype(np.int64),
        high=np.append(problem.high, np.ones(len(pieces))).astype(np.int64),
        colours=None if problem.colours is None else problem.colours[~names_piece],
    )
