"""An estimate of a count: the mean of runs of the thinned level loop, and an interval from their spread.

Pilot runs choose the rule and the width. They are left out of the mean, which their choice would bias.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from gpusolve.model import LimitError, Message, Problem, SearchTimeout
from gpusolve.model.estimate import Estimate
from gpusolve.search.levels.encoding.plan import tightest_plan
from gpusolve.search.levels.space import open_space
from gpusolve.search.levels.study import Study
from gpusolve.search.levels.thinning import Thinning
from gpusolve.search.queries.count import Count
from gpusolve.search.queries.totals import finish
from gpusolve.search.resources import Resources

ERROR = 0.01  # the relative standard error that is sought
EXACT_TRIAL = 0.02  # of the time, and at most the same of 10 s: an exact count is tried first
FIRST_WIDTH, GROWTH = 256, 4  # of the pilots
PILOT_RUNS = 5  # of each rule and width
FAVOUR = (
    4  # for a rule that finishes states depth-first. It is mostly the better, and a few runs can hide that
)
LONGEST_RUN = 1 / 25  # of the time. If no run reaches a solution they grow to three times that
LEAST_RUNS = 4  # for an interval
SETTLED_RUNS = 8  # in each half, before its spread is believed
MIRRORED_ITEMS = 1 << 16  # items times symmetries, up to which mirror images are merged


def estimate(problem: Problem, resources: Resources, seed: int, seconds: float) -> Estimate:
    """Runs are sized for so many seconds. Raises SearchTimeout if the deadline leaves too few of them."""
    trial = Count(problem, resources.without_bar())
    finish(trial, "counting", until=lambda: trial.work > EXACT_TRIAL * min(seconds, 10))
    if trial.ended:
        return Estimate(trial.total, trial.total, trial.total, exact=True)
    with resources.limits():
        return Estimator(problem, resources, seed, seconds).estimate()


class Estimator:
    def __init__(self, problem: Problem, resources: Resources, seed: int, seconds: float) -> None:
        self.problem, self.resources, self.seconds = problem, resources, seconds
        self.random = np.random.default_rng(seed)
        self.runs: list[Fraction] = []

    def estimate(self) -> Estimate:
        try:
            thinning, width = self._choose()
            if not thinning.thinned:
                return self._exact()
            self.runs = []
            return self.repeat(thinning, width, ERROR)
        except SearchTimeout:
            if any(self.runs) and len(self.runs) >= LEAST_RUNS:
                return summary(self.runs)
            fact = "Too few runs ended" if any(self.runs) or not self.runs else "No run reached a solution"
            raise SearchTimeout(
                f"Out of time after {self.resources.seconds:.1f} s. {fact}, so there is no estimate."
            ) from None

    def _exact(self) -> Estimate:
        """A run has kept every state, so the count is small work. A run's floats would round it."""
        finish(count := Count(self.problem, self.resources.without_bar()), "counting")
        return Estimate(count.total, count.total, count.total, exact=True)

    def rules(self) -> Iterator[Thinning]:
        study = Study(self.problem, self.resources)
        study.require_room()
        problem, group = study.problem, study.group
        mirrors = len(group) if len(group) * problem.items <= MIRRORED_ITEMS else 1
        sweep = replace(study.counting_sweep(study.order, study.usable), grouped=False)
        for plan in sweep, replace(tightest_plan(problem, study.order), symmetries=mirrors):
            with suppress(MemoryError):
                yield Thinning(open_space(problem, plan, self.resources), problem, study.on_grid)

    def _run(self, thinning: Thinning, width: int) -> Fraction:
        self.resources.report("estimating", min(1.0, self.resources.seconds / max(self.seconds, 0.1)))
        return thinning.run(width, self.random)

    def _choose(self) -> tuple[Thinning, int]:
        """The rule whose runs vary least for their work, and a width at which many runs fit the time."""
        rules, width, longest = list(self.rules()), FIRST_WIDTH, LONGEST_RUN * self.seconds
        if not rules:
            raise LimitError(Message("the tables for an estimate are past the memory budget", "memory"))
        while True:
            costs = {}
            for thinning in rules:
                runs = [self._run(thinning, width)]
                if not thinning.thinned:
                    return thinning, width
                runs += [self._run(thinning, width) for _ in range(PILOT_RUNS - 1)]
                costs[thinning] = _cost(runs) * thinning.work / (FAVOUR if thinning.last_level else 1)
                if costs[thinning] <= min(costs.values()):
                    best, self.runs = thinning, runs
            found = any(self.runs)
            limit = longest if found else 3 * longest
            widest = self.resources.memory // (2000 * best.space.layout.words)
            if found and relative_error(self.runs) < ERROR:
                return best, width
            if GROWTH * best.work > limit / 4 or GROWTH * width > widest:
                return best, int(min(max(1.0, limit / best.work) * width, max(widest, width)))
            rules = [each for each in rules if GROWTH * each.work <= limit]
            width *= GROWTH

    def repeat(self, thinning: Thinning, width: int, error: float) -> Estimate:
        """Make runs until their mean has about this error.

        To stop when the runs themselves agree would favour those that miss the rare large values. So they
        are in two halves, and each half says how many of the other's runs are used.
        """
        halves: tuple[list[Fraction], ...] = [], []
        enough: dict[int, int] = {}
        while len(enough) < 2:
            for side, half in enumerate(halves):
                half.append(self._run(thinning, width))
                self.runs.append(half[-1])
                if _is_checked(len(half)) and any(half) and relative_error(half) <= 1.3 * error:
                    enough.setdefault(1 - side, len(half))
        # The halves count equally, however long they are, since each one's length depends on the other.
        mean = sum((_mean(half[: enough[side]]) for side, half in enumerate(halves)), Fraction()) / 2
        errors = [
            relative_error(half) * math.sqrt(len(half) / enough[side]) for side, half in enumerate(halves)
        ]
        return _with_interval(mean or _mean(self.runs), math.hypot(*errors) / 2, len(self.runs))


def _is_checked(runs: int) -> bool:
    """Whether to look at the spread of so many runs: at first after each, and later less often."""
    return runs >= SETTLED_RUNS and runs % (1 << runs.bit_length() - 4) == 0


def _mean(runs: Sequence[Fraction]) -> Fraction:
    return sum(runs, Fraction()) / len(runs)


def relative_error(runs: Sequence[Fraction]) -> float:
    """The standard error of their mean, as a share of it. Some run must have reached a solution."""
    mean = _mean(runs)
    return float(np.std([float(run / mean) for run in runs], ddof=1)) / math.sqrt(len(runs))


def _cost(runs: Sequence[Fraction]) -> float:
    """How much a few runs vary. Their logarithms tell apart even two rules that are both poor."""
    if not all(runs):
        return 1e9 / sum(map(bool, runs)) if any(runs) else math.inf
    return float(np.var([math.log(run.numerator) - math.log(run.denominator) for run in runs]))


def summary(runs: Sequence[Fraction]) -> Estimate:
    return _with_interval(_mean(runs), relative_error(runs), len(runs))


def _with_interval(mean: Fraction, error: float, runs: int) -> Estimate:
    """Student's interval, as a factor. A mean that rests on a few large runs is more often low than high, so
    the interval reaches further up as the error grows.
    """
    reach = error * (1.96 + 2.4 / (runs - 1) + 4 / (runs - 1) ** 2)
    low, high = mean / Fraction(math.exp(reach)), mean * Fraction(math.exp(reach * (1 + 2 * error)))
    slack = Fraction(1 + 1e-9)  # for the rounding of floats, where all runs agree
    return Estimate(max(1, round(mean)), max(1, math.floor(low / slack)), math.ceil(high * slack), runs=runs)
