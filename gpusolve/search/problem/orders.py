"""Which order of the cells gives a sweep the fewest shapes."""

import numpy as np

from gpusolve.model import Array, Problem

AFFORDABLE = 20_000_000  # array elements that judging the orders may touch


def _log_shapes(problem: Problem, order: Array) -> float:
    """A guess at the logarithm of the number of shapes in a sweep.

    When the sweep stands at some cell, each later cell is covered about as often as its placements start
    before that cell. The entropies of those chances add up to the number of bits in a shape.
    """
    cells = problem.cells
    place = np.append(np.argsort(order), np.full(problem.items - cells, cells))[problem.covers]
    anchor = np.repeat(np.minimum.reduceat(place, problem.starts[:-1]), np.diff(problem.starts))
    lag = np.where(place < cells, place - anchor, 0)
    lags = int(lag.max()) + 1
    if lags * cells > AFFORDABLE // 8:
        return float(lags)
    starts = np.bincount(place * lags + lag, minlength=(cells + 1) * lags).reshape(-1, lags)[:cells]
    earlier = np.cumsum(starts[:, ::-1], axis=1)[:, ::-1]
    chance = np.clip(earlier[:, 1:] / np.maximum(earlier[:, :1], 1), 1e-9, 1 - 1e-9)
    entropy = -chance * np.log(chance) - (1 - chance) * np.log1p(-chance)
    standing = np.maximum(np.arange(cells)[:, None] - np.arange(lags - 1), 0)
    bits = np.bincount(standing.ravel(), entropy.ravel(), 1)
    return float(np.logaddexp.reduce(0.8 * bits))


def ranked_orders(problem: Problem) -> list[Array]:
    """The problem's cell orders, best first, without those that score the same as another, or far worse."""
    if problem.orders is None or not problem.placements:
        return [np.arange(problem.cells)]
    turns = np.arange(problem.cells)[None] if problem.symmetries is None else problem.symmetries
    unlike: dict[bytes, Array] = {}
    for order in problem.orders:  # two that a symmetry of the board relates are nearly always as good
        unlike.setdefault(min(image.tobytes() for image in turns[:, order]), order)
    orders = list(unlike.values())[: max(1, AFFORDABLE // len(problem.covers))]
    if len(orders) == 1:
        return [orders[0]]
    scored: dict[float, Array] = {}
    for order in orders:
        scored.setdefault(round(_log_shapes(problem, order), 6), order)
    return [scored[score] for score in sorted(scored) if score < min(scored) + 1.3]
