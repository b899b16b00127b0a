"""Which order of the cells gives a sweep the fewest footprints."""

import numpy as np

from gpusolve.model import Array, Problem, allowance
from gpusolve.search import tuning
from gpusolve.search.presolve.cover_orders import cover_orders


def _log_footprints(problem: Problem, order: Array) -> float:
    """A guess at the logarithm of the number of footprints in a sweep.

    When the sweep stands at some cell, each later cell is covered about as often as its placements start
    before that cell. The entropies of those chances add up to the number of bits in a footprint. A secondary
    item adds about one bit from its first placement to its last.
    """
    allowance.tick()
    cells, covers = problem.cells, problem.covers
    place = np.append(np.argsort(order), np.full(problem.items - cells, cells)).take(covers)
    anchor = np.repeat(np.minimum.reduceat(place, problem.starts[:-1]), np.diff(problem.starts))
    lag = place - anchor if problem.items == cells else np.where(place < cells, place - anchor, 0)
    lags = int(lag.max()) + 1
    if lags * cells > tuning.ORDER_WORK // 8:
        return float(lags)
    counts = np.bincount(place * lags + lag)[: cells * lags]
    # A cell's chance changes only where some of its placements start, and holds until the next such place.
    cell, lag = np.divmod(met := np.flatnonzero(counts), lags)
    starts, shorter = counts[met], np.where(np.diff(cell, prepend=-1), 0, np.roll(lag, 1))
    totals = np.bincount(cell, starts)
    chance = np.minimum((totals.cumsum()[cell] - starts.cumsum() + starts) / totals[cell], 1 - 1e-9)
    entropy = -chance * np.log(chance) - (1 - chance) * np.log1p(-chance)
    rises, falls = (np.bincount(cell - back + 1, entropy, cells + 1) for back in (lag, shorter))
    bits: Array = np.cumsum(rises - falls)[:cells]
    if problem.items > cells:
        first, last = np.full(problem.items, cells), np.zeros(problem.items, np.intp)
        np.minimum.at(first, covers, anchor)
        np.maximum.at(last, covers, anchor)
        used = cells + np.flatnonzero(first[cells:] < last[cells:])
        changes = np.bincount(first[used], minlength=cells) - np.bincount(last[used], minlength=cells)
        bits = bits + 0.7 * np.cumsum(changes)[:cells]
    return float(np.logaddexp.reduce(0.8 * bits))


def best_order(problem: Problem) -> Array:
    """Of the orders that there is time to judge, the first that scores best."""
    affordable = tuning.ORDER_WORK // max(1, len(problem.covers))
    if not problem.placements or (problem.orders is None and (problem.cells < 3 or affordable < 10)):
        return np.arange(problem.cells)
    turns = np.arange(problem.cells)[None] if problem.symmetries is None else problem.symmetries
    unlike: dict[bytes, Array] = {}
    for order in cover_orders(problem) if problem.orders is None else problem.orders:
        # Two that a symmetry of the board relates are nearly always as good.
        starts = turns[:, order[0]]
        unlike.setdefault(min(image.tobytes() for image in turns[starts == starts.min()][:, order]), order)
    orders = list(unlike.values())[: max(1, affordable)]
    if len(orders) == 1:
        return orders[0]
    return min(orders, key=lambda order: round(_log_footprints(problem, order), 6))
