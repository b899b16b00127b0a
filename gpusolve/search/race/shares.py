"""How the race shares out its work. These functions run no search, so the choice can be tested alone."""

import math
from collections.abc import Sequence

from gpusolve.search.entrant import Standing

HORIZON = 20  # times the work so far. Forecasts beyond it count for little, to bound the harm of a wrong one
BEYOND_HORIZON = 0.1  # the power to which their excess is raised
LEAST_SHARE = 0.02  # of an entrant's prior, however badly it does
NEAR_END = 3  # times the work so far. Until a listing has a solution, a search no longer than this gets half
DOUBT = 0.12  # but not before so much work, or its own length: by then most puzzles have given a solution
FIRST_CHANCE = 0.025  # times its prior: the work that an entrant gets before its forecast counts
PLANNING_CHANCE = 0.12  # the same while it has none, since planning can use up the first
SHORTEST_TURN = 2e-3  # a shorter one would waste calls


def _normalised(standings: Sequence[Standing], merits: list[float]) -> list[float]:
    """Merits run from 0 to 1. No entrant's share falls to nothing."""
    weights = [each.prior * max(merit, LEAST_SHARE) for each, merit in zip(standings, merits)]
    return [weight / sum(weights) for weight in weights]


def trusted(standing: Standing, elapsed: float) -> float:
    """A forecast, as far as it can be believed.

    It is at most HORIZON times the race's work so far. It is at least half of the entrant's own work, so
    that a method which wrongly expects to end soon cannot keep the lead.
    """
    horizon = HORIZON * max(elapsed, SHORTEST_TURN)
    return (
        horizon if standing.remaining is None else min(horizon, max(standing.remaining, standing.spent / 2))
    )


def by_forecast(standings: Sequence[Standing], elapsed: float) -> list[float]:
    """For a count: the sooner an entrant should finish, the more it gets. Each first has a short trial."""
    horizon = HORIZON * max(elapsed, SHORTEST_TURN)
    beyond = [max(1.0, (each.remaining or 0.0) / horizon) ** BEYOND_HORIZON for each in standings]
    # An entrant with no forecast is taken to be as far off as the nearest that has one.
    usual = min((far for far, each in zip(beyond, standings) if each.remaining is not None), default=1.0)
    ends = [
        max(trusted(each, elapsed), 1e-9) * (usual if each.remaining is None else far)
        for each, far in zip(standings, beyond)
    ]
    chances = [PLANNING_CHANCE if each.remaining is None else FIRST_CHANCE for each in standings]
    untried = [each.spent < chance * each.prior for each, chance in zip(standings, chances)]
    return _normalised(standings, [1.0 if new else (min(ends) / end) ** 3 for end, new in zip(ends, untried)])


def _before_solutions(standings: Sequence[Standing], elapsed: float) -> list[float]:
    """By the priors. But there may be no solution, so the search that is nearest its end gets up to half."""
    lengths = [math.inf if each.remaining is None else each.spent + each.remaining for each in standings]
    shares, shortest = by_priors(standings, elapsed), min(lengths)
    extra = min(1.0, NEAR_END * elapsed / max(shortest, 1e-9)) ** 2 if elapsed > min(DOUBT, shortest) else 0.0
    if not extra:
        return shares
    claims = [(max(shortest, 1e-9) / max(length, 1e-9)) ** 4 for length in lengths]  # close rivals share it
    return [(share + extra * claim / sum(claims)) / (1 + extra) for share, claim in zip(shares, claims)]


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
