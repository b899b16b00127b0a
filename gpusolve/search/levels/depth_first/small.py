"""The count of a small problem, which is over before the race's methods could be imported."""

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Problem
from gpusolve.model.problem import padded_lists
from gpusolve.search.levels.depth_first.sieve import MOST_COUNTERS, Sieve
from gpusolve.search.presolve.bounds import ruled_out
from gpusolve.search.presolve.symmetry import hold_piece, symmetries

MOST_ENTRIES, MOST_ITEMS = 8_000, 256  # larger problems are seldom quick
MOST_NODES = 50_000  # a few milliseconds, which are lost if they are not enough


def _suits(problem: Problem) -> bool:
    small = 0 < len(problem.covers) <= MOST_ENTRIES and problem.items + len(problem.low) <= MOST_ITEMS
    plain = problem.features <= {"secondary items"} and problem.weights is None and not problem.limits_gaps
    return small and plain and problem.uses.max(initial=0) <= 1 and problem.high.min(initial=1) >= 1


def small_total(problem: Problem, backend: CompiledBackend) -> int | None:
    """By a sieve, with one piece held to use the symmetry. None if that cannot do it at once."""
    if not _suits(problem) or ruled_out(problem):
        return None
    high = np.minimum(problem.high, np.maximum(problem.low, problem.cells))
    several, once = high > 1, high == 1
    if several.sum() > MOST_COUNTERS:
        return None
    covers = np.zeros((problem.placements, problem.items), bool)
    covers[problem.owners(), problem.covers] = True
    uses = problem.uses[problem.kind] > 0
    takes = np.hstack([uses[:, several], covers, uses[:, once]])
    spare = np.zeros(problem.items - problem.cells, bool)
    needed = np.concatenate([np.zeros(several.sum(), bool), problem.required, spare, problem.low[once] > 0])
    if not takes[:, needed].any(axis=1).all():
        return None
    items = len(needed)
    lists = padded_lists(takes.nonzero()[1].astype(np.int32), takes.sum(axis=1), items)
    leeway = (high - problem.low)[several].astype(np.int32)
    sieve = Sieve(lists, np.full((items, 1), items, np.int32), needed, leeway, problem.cells)

    hold = hold_piece(problem, symmetries(problem))
    used, weights = np.zeros((1, items), bool), [1]
    if len(hold.rivals):
        weight = hold.weights(problem, np.arange(problem.cells))
        held = hold.rivals[weight[hold.rivals] > 0]
        used, weights = takes[held], weight[held].tolist()
    found, left, spent = np.zeros(len(used), np.uint64), np.tile(high[several], (len(used), 1)), 0
    for nodes in sieve.count(backend, used, left, found, lambda: MOST_NODES // 4):
        if (spent := spent + nodes) > MOST_NODES:
            return None
    return sum(map(int.__mul__, weights, found.tolist()))
