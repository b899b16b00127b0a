"""A race for each symmetry of the puzzle, among the solutions that it leaves unchanged.

A half-turn halves the problem, and such a solution is often found far sooner than any other. There may be
none, so this proves nothing.
"""

from collections.abc import Callable, Iterator

import numpy as np

from gpusolve.model import Problem
from gpusolve.search import tuning
from gpusolve.search.method import Batch, Method
from gpusolve.search.presolve import bounds
from gpusolve.search.presolve.burnside import alike_symmetries, cycles, fixed_by
from gpusolve.search.presolve.symmetry import Symmetry, symmetries
from gpusolve.search.relay import inside
from gpusolve.search.resources import Resources

Listing = Callable[[Problem, Resources, int], Method]  # given a seed, it makes a race for solutions
ENTRY_BYTES = 100  # in making one smaller problem
MOST_SYMMETRIES = 6  # that are tried; those that move the most cells are the likeliest to have a solution


class Symmetric(Method):
    """It gives one solution at most."""

    name = "symmetric"
    exhaustive = False

    def __init__(self, problem: Problem, resources: Resources, seed: int, listing: Listing) -> None:
        super().__init__(problem, resources, seed)
        self.listing = listing

    def steps(self) -> Iterator[Batch | float]:
        if ENTRY_BYTES * len(self.problem.covers) > self.resources.memory:
            raise MemoryError
        problem = bounds.with_blanks(self.problem)
        tried = [symmetry for symmetry, _ in alike_symmetries(symmetries(problem))]
        tried.sort(key=lambda each: np.count_nonzero(each.cells == np.arange(problem.cells)))
        tried = tried[:MOST_SYMMETRIES]
        yield tuning.TABLES + 2 * tuning.ENTRY * len(problem.covers)
        spent = {self._search(problem, each, 1 / len(tried)): 0.0 for each in tried}
        while spent:
            search = min(spent, key=spent.__getitem__)
            step = next(search, None)
            if step is None:
                del spent[search]
                continue
            yield step
            if isinstance(step, np.ndarray):
                return
            spent[search] += step

    def _search(self, problem: Problem, symmetry: Symmetry, share: float) -> Iterator[Batch | float]:
        smaller = fixed_by(problem, symmetry)
        yield tuning.TABLES + 3 * tuning.ENTRY * len(problem.covers)
        if bounds.ruled_out(smaller):
            return
        for step in inside(self, self.listing(smaller, self.resources.part(share), self.seed)):
            if not isinstance(step, np.ndarray):
                yield step
            elif len(step):
                cycle, sound = cycles(problem, symmetry)
                chosen = np.isin(cycle, np.flatnonzero(sound)[step[0][step[0] >= 0]])
                yield np.flatnonzero(chosen[: self.problem.placements]).astype(np.int32)[None]
