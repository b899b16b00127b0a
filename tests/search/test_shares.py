"""How the race chooses, tested without a search."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gpusolve
from gpusolve.model import LimitError
from gpusolve.search.entrant import Entrant, Standing
from gpusolve.search.headway import Headway
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Method
from gpusolve.search.race.race import NoAnswerError, Race
from gpusolve.search.race.shares import by_forecast, by_priors, by_solutions
from gpusolve.search.race.table import entrants, names
from gpusolve.search.resources import Resources
from gpusolve.solver import Solver

PENTOMINOES = {"board": "10x6", "pieces": "pentominoes"}
HEXOMINOES = {"board": "15x15", "pieces": "hexominoes", "gaps": True}
SQUARES = {"board": "12x12", "pieces": {f"S{n}": {"shape": f"{n}x{n}", "amount": "any"} for n in (3, 4, 6)}}
NOTHING = {"board": "1x1", "pieces": {"A": "##"}}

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
    assert all(share >= 0.0198 * prior for share, prior in zip(shares, priors))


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


def field(query, keys):
    solver = Solver("numpy")
    problem = solver.compile(gpusolve.puzzle(**keys)).problem
    return entrants(query, Study(problem, solver.resources), solver.resources)


def share(keys, *methods):
    starters = [each for each in field("lists", keys) if not each.refutes and not each.after_solutions]
    return sum(each.prior for each in starters if each.name in methods) / sum(each.prior for each in starters)


def test_each_kind_of_problem_favours_its_method():
    assert share(HEXOMINOES, "beam") > 0.7 and share(PENTOMINOES, "beam") == 0
    assert share(SQUARES, "skyline", "skyline-restarts") > 0.7
    assert share(PENTOMINOES, "tightest") > share(PENTOMINOES, "backtrack")


@pytest.mark.parametrize("keys", [PENTOMINOES, HEXOMINOES, SQUARES, NOTHING])
@pytest.mark.parametrize("query", ["counts", "lists"])
def test_the_complete_methods_and_the_proofs_are_in_every_race(keys, query):
    entered = field(query, keys)
    assert (
        {"backtrack", "sweep", "tightest", "proofs"} <= {each.name for each in entered} <= set(names(query))
    )
    assert all(each.prior > 0 and np.isfinite(each.delay) for each in entered)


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
    assert race.winner is honest and race.elapsed < 100


def test_an_entrant_that_falls_behind_does_not_spend_what_it_had_saved_up():
    class Improving(Scripted):
        @property
        def remaining(self):
            return 100.0 if self.work < 0.1 else self.length - self.work

    class Saving(Scripted):
        def steps(self):
            self.next_step = 0.2
            yield 0.03
            yield self.next_step

    saver, leader = Saving(np.inf, forecast=100.0), Improving(5.0)
    assert raced(saver, leader).winner is leader and saver.work < 0.2


def test_an_entrant_that_ends_without_an_answer_or_memory_leaves_the_rest_to_run():
    last = Scripted(1.0)
    assert raced(Scripted(0.01, exhaustive=False), Scripted(0.01, error=MemoryError()), last).winner is last
    with pytest.raises(NoAnswerError):
        raced(Scripted(0.01, exhaustive=False))
    with pytest.raises(LimitError, match="memory budget"):
        raced(Scripted(0.01, error=MemoryError()))


def test_an_entrant_that_waits_for_the_others_does_not_keep_the_race_going():
    class Waiting(Scripted):
        waiting = True

    idle, last = Waiting(np.inf), Scripted(1.0)
    assert raced(idle, last).winner is last and idle.work == 0
    with pytest.raises(LimitError, match="memory budget"):
        raced(Waiting(np.inf), Scripted(0.01, error=MemoryError()))


def test_a_last_step_that_is_paid_for_goes_before_any_other():
    ending = Entrant(Scripted(1.0, forecast=0.3), credit=0.11)
    ending.method.next_step = 0.3
    assert ending.wait(0.5) < Entrant(Scripted(1.0), credit=5.0).wait(0.001)
    assert replace(ending, credit=0.09).wait(0.5) > 0


def test_those_that_can_only_refute_leave_once_a_solution_is_met():
    finder, refuter = Scripted(1.0), Scripted(np.inf)
    finder.total = 1
    race = Race(None, Resources("numpy"), [Entrant(finder), Entrant(refuter, refutes=True)])
    list(race.run(np.inf))
    assert race.winner is finder and refuter.work == 0


def test_a_search_that_has_stalled_near_its_end_is_not_forecast_to_end():
    headway = Headway()
    for work in range(1, 100):
        headway.note(work, 0.99 + work * 1e-9)
    assert headway.remaining(100, 0.99 + 1e-7) > 1e6
