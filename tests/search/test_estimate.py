"""Estimates have the count as their mean, and their intervals hold as often as they say."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from sketches import dominoes, problem_of, sketch

import gpusolve
from gpusolve.formats import parse
from gpusolve.search.levels import thinning
from gpusolve.search.queries import count, estimate
from gpusolve.search.queries.estimate import Estimator, relative_error, summary
from gpusolve.search.resources import Resources


def cover(colours):
    """Nine items, each with five options that also take two of thirty secondary items."""
    random, options = np.random.default_rng(0), []
    for item in np.repeat(range(9), 5):
        taken = (f"s{other}{random.choice(colours)}" for other in random.choice(30, 2, replace=False))
        options.append(" ".join([f"p{item}", *taken]))
    items = [*(f"p{item}" for item in range(9)), "|", *(f"s{item}" for item in range(30))]
    return parse("\n".join([" ".join(items), *options]).encode(), "cover.dlx")[0]


PUZZLES = {
    "soma": lambda: gpusolve.load("soma"),
    "copies": lambda: gpusolve.puzzle("5x8", {"set": "tetrominoes", "amount": 2}),
    "ranges and gaps": lambda: sketch("4x5", ("##", [1, 4]), ("##/#.", [2, 5]), top="gaps = true"),
    "secondary items": lambda: cover(colours=[""]),
    "fault-free": lambda: sketch("8x6", ("##", '"any"'), top='rules = ["fault-free"]'),
    "no-crossroads": lambda: sketch(
        "6x6", ("###", '"any"'), ("##/#.", '"any"'), top='rules = ["no-crossroads"]'
    ),
    "colours": lambda: cover(colours=["", ":a", ":b"]),
}


def estimator(puzzle, backend, seed=0):
    return Estimator(problem_of(puzzle), Resources(backend, threads=1), seed, 10.0)


@pytest.fixture
def no_trial(monkeypatch):
    """The exact count gets one turn."""
    monkeypatch.setattr(estimate, "EXACT_TRIAL", 0.0)


@pytest.mark.parametrize("name", PUZZLES)
def test_a_run_that_keeps_every_state_is_the_count(backend, name):
    expected, random = gpusolve.count(PUZZLES[name]()), np.random.default_rng(0)
    for rule in estimator(PUZZLES[name](), backend).rules():
        assert rule.run(10**7, random) == expected and not rule.thinned


@pytest.mark.slow
@pytest.mark.parametrize("name", PUZZLES)
def test_narrow_runs_are_unbiased(cpu, name, monkeypatch):
    monkeypatch.setattr(thinning, "SMALL", 0.0 if name == "copies" else thinning.SMALL)
    expected, random = gpusolve.count(PUZZLES[name]()), np.random.default_rng(1)
    for rule in estimator(PUZZLES[name](), cpu).rules():
        runs = [rule.run(30, random) for _ in range(100)]
        assert abs(sum(runs) / len(runs) / expected - 1) <= 3.5 * relative_error(runs) + 1e-9 < 0.8


def test_every_backend_makes_the_same_sweep(any_backend):
    problem, runs = problem_of(PUZZLES["copies"]()), []
    for each in Resources("numpy"), Resources(any_backend):
        sweep = next(Estimator(problem, each, 0, 10.0).rules())
        runs.append(sweep.run(200, np.random.default_rng(5)))
        assert sweep.thinned
    assert runs[0] == runs[1] > 0


class Skewed:
    """Stands for a rule whose runs have the mean 10**6, and are mostly below it."""

    def run(self, width, random):
        return Fraction(random.exponential(10**6))


@pytest.mark.slow
def test_stopping_when_the_error_is_small_adds_no_bias():

    problem, resources = problem_of(dominoes(2, 2)), Resources("numpy")
    found = [Estimator(problem, resources, seed, 10.0).repeat(Skewed(), 1, 0.2) for seed in range(1200)]
    values = np.array([each.estimate for each in found]) / 10**6
    assert abs(values.mean() - 1) < 3 * values.std() / math.sqrt(len(values))
    assert 0.93 < np.mean([each.low <= 10**6 <= each.high for each in found]) < 0.985


@pytest.mark.slow
def test_intervals_of_real_runs_hold(cpu):
    rule, random = next(estimator(PUZZLES["copies"](), cpu).rules()), np.random.default_rng(2)
    found = [summary([rule.run(150, random) for _ in range(8)]) for _ in range(80)]
    assert sum(each.low <= 3106 <= each.high for each in found) >= 70
    assert np.median([each.high / each.low for each in found]) < 2


@pytest.mark.slow
def test_a_count_too_large_for_a_float(cpu):
    sweep = next(estimator(dominoes(2, 1600), cpu).rules())
    assert abs(sweep.run(100, np.random.default_rng(0)) / gpusolve.count(dominoes(2, 1600)) - 1) < 1e-9


def test_a_small_count_is_exact(cli):
    answer = json.loads(cli("count", "soma", "--estimate", "--json").stdout)
    assert [answer[key] for key in ("count", "estimate", "low", "high")] == [11520] * 4
    assert gpusolve.estimate(dominoes(3, 3))[:4] == (0, 0, 0, True)


@pytest.mark.slow
def test_an_estimate_has_no_count_and_its_seed_repeats_it(cli, no_trial, monkeypatch):
    monkeypatch.setattr(estimate, "FIRST_WIDTH", 32)
    monkeypatch.setattr(estimate, "LONGEST_RUN", 1e-4)
    words = "count", "kanoodle-5x11", "--estimate", "--seed", "3", "--timeout", "100", "--threads", "1"
    monkeypatch.setattr(estimate, "ERROR", 0.1)
    answer = json.loads(cli(*words, "--json").stdout)
    assert "count" not in answer and answer["low"] < answer["estimate"] < answer["high"]
    assert abs(answer["estimate"] / 371020 - 1) < 0.35
    found = gpusolve.estimate("kanoodle-5x11", seed=3, timeout=100, threads=1)
    assert found.estimate == answer["estimate"]
    assert cli(*words).stdout == f"About {found.value} solutions in total ({found.interval})\n"


@pytest.mark.slow
def test_runs_that_reach_no_solution_give_no_number(cli, no_trial, monkeypatch):
    def fruitless(self, width, random):
        self.work, self.thinned = 1.0, True
        return Fraction()

    monkeypatch.setattr(thinning.Thinning, "run", fruitless)
    result = cli("count", "one-sided-9x10", "--estimate", "--timeout", "1.5", "--json")
    assert result.exit_code == 3 and "No run reached a solution" in result.stderr
    assert not {"estimate", "count"} & json.loads(result.stdout).keys()


@pytest.mark.parametrize("words", ["--seed 1", "--estimate --distinct", "--estimate --by pieces"])
def test_options_that_do_not_go_with_it(cli, words):
    result = cli("count", "soma", *words.split())
    assert result.exit_code == 2 and "--estimate" in result.stderr


def test_a_count_that_forecasts_hours_points_to_it(cli, monkeypatch):
    assert "--estimate" not in cli("count", "kanoodle-5x11").stderr
    monkeypatch.setattr(count, "SETTLED", 0.0)
    monkeypatch.setattr(count, "HOURS", 0.0)
    assert cli("count", "kanoodle-5x11").stderr.count("count --estimate") == 1
