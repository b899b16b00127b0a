"""Prices, by which a search of a loose packing sees early that too little room is left.

In a loose packing nothing fails until the last piece has nowhere to go. So each item, and each unit of a
counter's most, gets a price; and each thing that a solution must have gets a worth: a unit of a counter's
least, a required cell, and a cell towards the area that the limit on gaps demands. No placement is worth more
than it costs. A solution can then waste only the total of the prices less the total of the worths. It wastes
the excess of its placements' cost over their worth, and the price of each item that it leaves unused.

Any prices give right answers. Good ones solve a linear program, and these come near to that by repeated
scaling: items grow dear where the best bargains crowd.
"""

from collections.abc import Generator

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.record import record
from gpusolve.search import tuning
from gpusolve.search.presolve.bounds import areas

ROUNDS = 120
SHARPNESS = 8.0, 60.0  # of the preference for the best bargains, in the first round and in the last
MOMENTUM = 0.8
TOTAL = 1 << 24  # of the prices, which are whole numbers


@record
class Prices:
    items: Array  # int64[items + counters]
    excess: Array  # int64[placements], never negative
    allowance: int  # the most that a solution wastes; negative if there is none
    pace: int  # an even share of that for each placement of a solution


class _Market:
    """Arrays of prices and of worths have the items, then the counters, and last the area."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.areas, self.sizes = problem, areas(problem), np.diff(problem.starts)
        least, most = problem.item_bounds()
        area = problem.cells - problem.most_gaps if problem.limits_gaps else 0
        self.demand = np.concatenate([least, problem.low, [area]])
        supply, takers = np.concatenate([most, problem.high, [0]]), self.use(np.ones(problem.placements))
        if problem.colours is not None:
            supply[problem.covers[(problem.colours != 0) & (problem.covers >= problem.cells)]] = 0
        self.supply = np.where(supply < takers, supply, 0)  # what cannot run short is free
        self.demand[takers == 0] = 0

    def use(self, amounts: Array) -> Array:
        """How much of everything these amounts of the placements take."""
        problem = self.problem
        items = np.bincount(problem.covers, amounts.repeat(self.sizes), problem.items)
        counters = np.bincount(problem.kind, amounts, len(problem.uses)) @ problem.uses
        return np.concatenate([items, counters, [amounts @ self.areas]])

    def sums(self, values: Array) -> Array:
        """For each placement, the values of all that it takes."""
        problem = self.problem
        sums = (problem.uses @ values[problem.items : -1])[problem.kind] + values[-1] * self.areas
        if values[: problem.items].any():
            sums += np.add.reduceat(values.take(problem.covers), problem.starts[:-1])
        return sums


def find_prices(problem: Problem) -> Generator[float, None, Prices | None]:
    """Yields its work. None if nothing is demanded, or nothing is scarce."""
    market = _Market(problem)
    bounds = np.stack([market.supply, market.demand])
    if not bounds.any(axis=1).all():
        return None
    values, drift = (bounds > 0) / np.maximum(bounds, 1) ** 0.5, np.zeros(bounds.shape)
    for sharpness in np.geomspace(*SHARPNESS, ROUNDS).tolist():
        yield 2 * tuning.ARRAY_CALL + 2 * tuning.ARRAY_ENTRY * len(problem.covers)
        values /= (values * bounds).sum(axis=1, keepdims=True)
        cost, worth = map(market.sums, values)
        bargain = worth / np.maximum(cost, 1e-12)
        use = market.use(np.exp(sharpness * (bargain / bargain.max() - 1)) / np.maximum(cost, 1e-12))
        strain = use / np.maximum(bounds, 1) / (values @ use)[:, None]
        drift = MOMENTUM * drift + np.log(strain.clip(0.05, 20)) * [[1], [-1]] / sharpness
        values *= np.exp(drift)
    prices = np.floor(values[0] * (TOTAL / (values[0] @ market.supply))).astype(np.int64)
    cost, worth = market.sums(prices), market.sums(values[1])
    scale = (cost[worth > 0] / worth[worth > 0]).min() * (1 - 1e-9)
    worths = np.floor(np.minimum(values[1] * scale, TOTAL)).astype(np.int64)
    excess, allowance = cost - market.sums(worths), int(prices @ market.supply - worths @ market.demand)
    assert excess.min() >= 0
    return Prices(
        prices[:-1],
        excess,
        allowance,
        int(allowance * min(1, worth[worth > 0].mean() / (values[1] @ market.demand))),
    )
