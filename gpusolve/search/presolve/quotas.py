"""Secondary items that several placements may share: see `Problem.quotas`."""

from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem


def wanted_items(problem: Problem) -> Array:
    """Those that at least one placement must take."""
    return np.flatnonzero(problem.item_bounds()[0][problem.cells :]) + problem.cells


def capped_items(problem: Problem) -> Array:
    """Those that only a few placements may take."""
    low, high = problem.item_bounds()
    return np.flatnonzero((low == 0) & (high > 1))


def caps_as_counters(problem: Problem) -> tuple[Problem, Array]:
    """The same placements, with a further counter in place of each capped item, which is left unused.

    The placements that take such items get further kinds. Also returns the given kind behind each kind.
    A placement that lists one of the items twice adds two to its counter.
    """
    capped, kinds = capped_items(problem), np.arange(len(problem.uses))
    if problem.quotas is None or not len(capped):
        return problem, kinds
    counted = np.isin(problem.covers, capped)
    takers, row = np.unique(problem.owners()[counted], return_inverse=True)
    amounts = np.zeros((len(takers), len(capped)), np.int32)
    np.add.at(amounts, (row, np.searchsorted(capped, problem.covers[counted])), 1)
    kind = problem.kind.copy()
    kind[takers] = len(kinds) + np.arange(len(takers))
    given = np.append(kinds, problem.kind[takers])
    return replace(
        problem.with_entries(~counted),
        kind=kind,
        uses=np.hstack([problem.uses[given], np.pad(amounts, ((len(kinds), 0), (0, 0)))]),
        low=np.pad(problem.low, (0, len(capped))),
        high=np.append(problem.high, problem.item_bounds()[1][capped]),
        quotas=problem.quotas[~np.isin(problem.quotas[:, 0], capped)],
    ), given
