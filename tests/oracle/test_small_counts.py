"""The count that small problems get before any race, against brute force."""

import pytest
from known_answers import cases

import gpusolve
from gpusolve.search.levels.depth_first import small
from gpusolve.solver import Solver


@pytest.mark.parametrize("tier", ["quick", pytest.param("slow", marks=pytest.mark.slow)])
def test_it_is_right_or_declines(cpu, tier):
    solver = Solver(cpu)
    totals = [
        (small.small_total(solver.compile(each.puzzle).problem, solver.resources.backend), each.total)
        for each in cases(tier)
    ]
    answered = [(found, expected) for found, expected in totals if found is not None]
    assert [found for found, _ in answered] == [expected for _, expected in answered]
    assert len(answered) > len(totals) / 3


def test_the_race_takes_over_from_one_that_is_too_long(cpu, monkeypatch):
    soma = gpusolve.load("soma")
    at_once = Solver(cpu).count(soma, distinct=True)
    monkeypatch.setattr(small, "MOST_NODES", 100)
    raced = Solver(cpu).count(soma, distinct=True)
    assert at_once.plan != raced.plan
    assert (at_once.count, at_once.distinct) == (raced.count, raced.distinct) == (11520, 240)
