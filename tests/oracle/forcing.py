"""Running one method alone, under settings that change from case to case."""

import random
import time
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

from gpusolve.model import SearchTimeout
from gpusolve.search.race.race import NoAnswerError
from gpusolve.search.race.table import names
from gpusolve.solver import Solver

METHODS = {
    "count": names("counts"),
    "solve": names("lists"),
    "draw": ("kept sweep", "kept rows", "sorted list", "descent"),
    "fullest": ("first fit", "fewest gaps", "from below"),  # "by proof" needs another's packing
    "by pieces": ("tally sweep", "each choice"),
    "lengths": ("strip", "alone"),
    "challenges": ("sweep", "tightest", "backtrack"),  # the last takes them one by one
}
LIBRARIES = {"clauses": "pysolvers", "weights": "highspy"}
# Seconds of CPU for a forced method, as some never end and some are hopeless at some puzzles. Until it has
# given an answer it gets ten times as long, so that a slow machine still tests it.
PATIENCE = {"quick": 0.02, "slow": 0.08}

# No tuning number can change an answer. These send small puzzles down the paths meant for large ones.
EAGER = {
    "methods.tightest.counter.WORTH_HOLDING": 0,
    "methods.tightest.counter.UNMERGED": 0,
    "methods.tightest.counter.STARTS": 1,
    "methods.tightest.entry.FLOWING": 1,
    "methods.sweep.counter.WORTH_PRUNING": 0,
    "methods.sweep.entry.FLOWING": 2,
    "methods.blocks.entry.FEWEST_PIECES": 2,
    "methods.beam.entry.FEWEST_PIECES": 2,
    "methods.clauses.entry.DELAY": 0,
    "methods.clauses.formula.PAIRWISE": 4,
    "methods.weights.entry.DELAY": 0,
    "methods.symmetric.entry.DELAY": 0,
    "methods.question.COPIES": 1,
    "methods.draws.scatter.THROWS": 0,
    "methods.fullest.method.FIRST_WIDTH": 1,
    "queries.listing.REMEMBERED": 16,
    "queries.sample.FEW_SOLUTIONS": 2,
    "tuning.DIVE_NODES": 100_000,
}


def each_method(question):
    """Parametrise a test by the methods for a question. None is the whole race."""
    methods = [pytest.param(name, marks=_needs(LIBRARIES.get(name))) for name in METHODS[question]]
    return pytest.mark.parametrize("method", [None, *methods])


def _needs(library):
    return pytest.mark.skipif(bool(library) and not find_spec(library), reason=f"needs {library}")


class Trials:
    """One method on one backend, over many cases."""

    def __init__(self, backend, method, tier="slow"):
        self.backend, self.method, self.patience = backend, method, PATIENCE[tier]
        self.answered = 0

    @contextmanager
    def solver(self, name):
        """Gives a function that makes a solver.

        The block ends early if a forced method declines the case or is too slow. The whole race must answer.
        """
        dice, began = random.Random(f"{name} {self.method} {self.backend}"), time.process_time()
        threads, widest = dice.choice([1, 1, 2]), dice.choice([None, None, 7, 100] if self.method else [None])
        eager = dice.random() < 0.6

        def lose_patience(_):
            patience = self.patience if self.answered else 10 * self.patience
            if self.method and time.process_time() > began + patience:
                raise SearchTimeout

        def make():
            nonlocal began
            solver, began = Solver(self.backend, threads, progress=lose_patience), time.process_time()
            solver.resources.only, solver.resources.widest = self.method, widest
            return solver

        with pytest.MonkeyPatch.context() as patch:
            for number, value in EAGER.items() if eager else ():
                patch.setattr(f"gpusolve.search.{number}", value)
            try:
                yield make
                self.answered += 1
            except Exception as error:
                if not (self.method and isinstance(error, NoAnswerError | SearchTimeout)):
                    error.add_note(f"in {name}, with {threads=}, {widest=} and {eager=}")
                    raise
