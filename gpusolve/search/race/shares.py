"""How the race shares out its work. These functions run no search, so the choice can be tested alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gpusolve.search import tuning


@dataclass(frozen=True)
class Standing:
    """What is known of one entrant. All work is in seconds."""

    prior: float  # its claim before there is any evidence
    spent: float = 0.0
    remaining: float | None = None  # its own forecast, if it has one
    rate: float = 0.0  # solutions listed in a second, lately


def _normalised(standings: Sequence[Standing], merits: list[float]) -> list[float]:
    """Merits run from 0 to 1. No entrant's share falls to nothing."""
    weights = [each.prior * max(merit, tuning.LEAST_SHARE) for each, merit in zip(standings, merits)]
    return [weight / sum(weights) for weight in weights]


def trusted(standing: Standing, elapsed: float) -> float:
    """A forecast, as far as it can be believed.

    One that lies far beyond the work done so far says only "long", and one that keeps saying "soon" is
    believed less and less.
    """
    horizon = tuning.HORIZON * max(elapsed, tuning.SHORTEST_TURN)
    return (
        horizon if standing.remaining is None else min(horizon, max(standing.remaining, standing.spent / 2))
    )


def by_forecast(standings: Sequence[Standing], elapsed: float) -> list[float]:
    """For a count: the sooner an entrant should finish, the more it gets. Each first has a short trial."""
    horizon = tuning.HORIZON * max(elapsed, tuning.SHORTEST_TURN)
    beyond = [max(1.0, (each.remaining or 0.0) / horizon) ** tuning.BEYOND_HORIZON for each in standings]
    # An entrant with no forecast is taken to be as far off as the nearest that has one.
    usual = min((far for far, each in zip(beyond, standings) if each.remaining is not None), default=1.0)
    ends = [
        max(trusted(each, elapsed), 1e-9) * (usual if each.remaining is None else far)
        for each, far in zip(standings, beyond)
    ]
    chances = [
        tuning.PLANNING_CHANCE if each.remaining is None else tuning.FIRST_CHANCE for each in standings
    ]
    untried = [each.spent < chance * each.prior for each, chance in zip(standings, chances)]
    return _normalised(standings, [1.0 if new else (min(ends) / end) ** 2 for end, new in zip(ends, untried)])


def _before_solutions(standings: Sequence[Standing], elapsed: float) -> list[float]:
    """By the priors. But there may be no solution, so the search that is nearest its end gets up to half."""
    lengths = [math.inf if each.remaining is None else each.spent + each.remaining for each in standings]
    shares, shortest = by_priors(standings, elapsed), min(lengths)
    extra = min(1.0, tuning.NEAR_END * elapsed / max(shortest, 1e-9)) ** 2 if elapsed > tuning.DOUBT else 0.0
    shares[lengths.index(shortest)] += extra
    return [share / (1 + extra) for share in shares]


def by_solutions(standings: Sequence[Standing], elapsed: float) -> list[float]:
    """For a listing: once there are solutions, by who gives them fastest.

    An entrant that has hardly run has not had its chance yet.
    """
    best = max(each.rate for each in standings)
    if not best:
        return _before_solutions(standings, elapsed)
    untried = [each.spent < elapsed / 8 / len(standings) * each.prior for each in standings]
    merits = [1.0 if fresh else (each.rate / best) ** 4 for each, fresh in zip(standings, untried)]
    return _normalised(standings, merits)


def by_priors(standings: Sequence[Standing], elapsed: float) -> list[float]:
    return _normalised(standings, [1.0] * len(standings))
