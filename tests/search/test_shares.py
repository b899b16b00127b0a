"""How the race chooses, tested without a search."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpusolve.model import LimitError
from gpusolve.search import tuning
from gpusolve.search.method import Method
from gpusolve.search.race.entrants import NAMES
from gpusolve.search.race.priors import Size, bitset_share, counting_terms, listing_terms
from gpusolve.search.race.race import Entrant, NoAnswerError, Race
from gpusolve.search.race.shares import Standing, by_forecast, by_priors, by_solutions
from gpusolve.search.resources import Resources

PENTOMINOES = Size(60, 60, 2056, 10280, 12, True, pieces=12)
HEPTOMINOES = Size(749, 749, 300_000, 2_100_000, 107, True, pieces=107)
PARTRIDGE = Size(1296, 1296, 8492, 192_144, 8, True, pieces=36, rectangles=True)
SUDOKU = Size(2500, 2500, 6433, 25_732, 0, False)
NOTHING = Size(0, 0, 0, 0, 0, False)

SECONDS = st.floats(0, 1e6)
STANDINGS = st.lists(
    st.builds(Standing, st.floats(0.05, 10), SECONDS, st.none() | st.floats(0, 1e30), SECONDS),
    min_size=1,
    max_size=6,
)


@given(STANDINGS, SECONDS, st.sampled_from([by_forecast, by_solutions, by_priors]))
def test_no_evidence_takes_all_of_an_entrants_share(standings, elapsed, sharing):
    shares, priors = sharing(standings, elapsed), by_priors(standings, elapsed)
    assert sum(shares) == pytest.approx(1)
    assert all(share >= 0.99 * tuning.LEAST_SHARE * prior for share, prior in zip(shares, priors))


def test_a_near_end_draws_the_work_and_a_far_one_says_little():
    assert by_forecast([Standing(1, 0.5, 1.0), Standing(1, 0.5, 1e9)], 1.0)[0] > 0.9
    assert 0.5 < by_forecast([Standing(1, 0.5, 1e5), Standing(1, 0.5, 1e6)], 1.0)[0] < 0.7
    assert by_forecast([Standing(1, 0.5, 1e5), Standing(1, 0.5, None)], 1.0) == [0.5, 0.5]


def test_a_method_that_has_only_planned_so_far_is_not_judged_yet():
    rival = Standing(1, 0.05, 0.02)
    assert by_forecast([Standing(1, 0.07), rival], 0.12) == [0.5, 0.5]
    assert by_forecast([Standing(1, 0.07, 1e3), rival], 0.12)[0] < 0.05


def test_a_method_that_keeps_promising_to_end_loses_its_lead():
    assert by_forecast([Standing(1, 100.0, 0.01), Standing(1, 2.0, 20.0)], 102.0)[0] < 0.5


def test_the_quickest_lister_leads_once_the_others_have_had_a_chance():
    quick, slow = Standing(1, 0.5, rate=1000), Standing(1, 0.5, rate=100)
    assert by_solutions([quick, slow], 1.0)[0] > 0.9
    assert by_solutions([quick, replace(slow, spent=0.0)], 0.5) == [0.5, 0.5]


def test_a_search_that_is_near_its_end_gets_half_until_there_is_a_solution():
    beam = Standing(12, 0.9)
    assert by_solutions([beam, Standing(0.2, 0.1, 0.5)], 1.0)[1] > 0.5
    assert by_solutions([beam, Standing(0.2, 0.1, 1e4)], 1.0)[1] < 0.02
    assert by_solutions([beam, *[Standing(0.2, 0.1, 0.0)] * 3], 1.0)[0] > 0.45


def share(terms, *names):
    return sum(terms[name].prior for name in names) / sum(each.prior for each in terms.values())


def test_each_kind_of_problem_favours_its_method():
    assert share(listing_terms(HEPTOMINOES), "beam") > 0.7 and "beam" not in listing_terms(PENTOMINOES)
    assert share(listing_terms(PARTRIDGE), "skyline", "skyline-restarts") > 0.7
    assert bitset_share(PENTOMINOES) > 0.5 > bitset_share(SUDOKU)


@pytest.mark.parametrize("size", [PENTOMINOES, HEPTOMINOES, PARTRIDGE, SUDOKU, NOTHING])
def test_the_complete_methods_and_the_proofs_are_in_every_race(size):
    for query, terms in (("count", counting_terms(size)), ("solve", listing_terms(size))):
        assert {"backtrack", "sweep", "tightest", "proofs"} <= terms.keys() <= set(NAMES[query])
        assert all(each.prior > 0 and np.isfinite(each.delay) for each in terms.values())


class Scripted(Method):
    """Works for so long, and then ends in the given way. It forecasts as it is told to."""

    def __init__(self, length, forecast=None, exhaustive=True, error=None):
        super().__init__(None, Resources("numpy"))
        self.length, self.forecast, self.exhaustive, self.error = length, forecast, exhaustive, error

    @property
    def remaining(self):
        return self.forecast

    def steps(self):
        while self.work < self.length:
            yield max(self.budget, 1e-4)
        if self.error:
            raise self.error


def raced(*methods):
    race = Race(None, Resources("numpy"), [Entrant(method) for method in methods], by_forecast)
    list(race.run(np.inf))
    return race


def test_a_false_forecast_costs_only_a_factor():
    honest, liar = Scripted(1.0), Scripted(np.inf, forecast=1e-3)
    race = raced(liar, honest)
    assert race.winner is honest and race.elapsed < 2 / tuning.LEAST_SHARE


def test_an_entrant_that_ends_without_an_answer_or_memory_leaves_the_rest_to_run():
    last = Scripted(1.0)
    assert raced(Scripted(0.01, exhaustive=False), Scripted(0.01, error=MemoryError()), last).winner is last
    with pytest.raises(NoAnswerError):
        raced(Scripted(0.01, exhaustive=False))
    with pytest.raises(LimitError, match="--memory"):
        raced(Scripted(0.01, error=MemoryError()))


def test_an_entrant_that_waits_for_the_others_does_not_keep_the_race_going():
    class Waiting(Scripted):
        waiting = True

    idle, last = Waiting(np.inf), Scripted(1.0)
    assert raced(idle, last).winner is last and idle.work == 0
    with pytest.raises(LimitError, match="--memory"):
        raced(Waiting(np.inf), Scripted(0.01, error=MemoryError()))
