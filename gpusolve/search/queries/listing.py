"""Solutions, in batches.

Each entrant of the race lists by itself, so for a while the solutions that have been given are remembered, to
prevent repeats. When that memory is full, the race is narrowed to the exhaustive method that has been giving
them fastest, and from then on a listing takes constant memory.
"""

from collections.abc import Iterator

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.search import tuning
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Batch, Method
from gpusolve.search.presolve.bounds import ruled_out
from gpusolve.search.presolve.images import in_order
from gpusolve.search.race.entrants import chosen, listing_field
from gpusolve.search.race.race import Race
from gpusolve.search.race.shares import by_solutions
from gpusolve.search.resources import Resources

BYTES_OF_AN_ENTRY = 16  # of a remembered solution, with its share of the set


class List(Method):
    """The listing race. It gives each solution once, with its placements ascending and its padding last.

    With `distinct` it gives the least of each class. A seed shuffles the search.
    """

    name = "list"

    def __init__(
        self, problem: Problem, resources: Resources, distinct: bool = False, seed: int | None = None
    ) -> None:
        super().__init__(problem, resources, seed or 0)
        self.distinct, self.shuffled = distinct, seed is not None
        self._given: set[bytes] = set()
        self._entries = 0  # of the solutions in `_given`
        self._ids: Array | None = None

    def steps(self) -> Iterator[Batch | float]:
        problem = self.problem
        if ruled_out(problem):
            return
        if self.shuffled:
            ids = np.random.default_rng(self.seed).permutation(problem.placements)
            problem, self._ids = problem.select(ids), np.append(ids, -1).astype(np.int32)
        resources = self.resources.without_bar()
        field = listing_field(Study(problem, resources), resources, self.distinct, self.seed)
        race = Race(problem, self.resources, chosen(field, self.resources), by_solutions)
        for step in race.steps():
            if isinstance(step, np.ndarray):
                assert race.running is not None
                alone = len(race.entrants) == 1 and race.running.method.exhaustive
                if len(fresh := self._fresh(self._unshuffled(step), remember=not alone)):
                    yield fresh
            elif not race.winner:
                self._narrow(race)
                if race.nearest is not None:
                    self.nearest = self._unshuffled(race.nearest[None])[0]
                yield step

    def _unshuffled(self, batch: Batch) -> Batch:
        return in_order(batch if self._ids is None else self._ids.take(batch))

    def _fresh(self, batch: Batch, remember: bool) -> Batch:
        if not len(batch) or (not remember and not self._given):
            return batch
        rows = np.pad(batch, ((0, 0), (0, 1)), constant_values=-1) if not batch.shape[1] else batch
        keys = rows.view(f"V{4 * rows.shape[1]}").ravel().tolist()
        if rows[:, -1].min() < 0:  # methods pad to different widths
            keys = [key[: 4 * length] for key, length in zip(keys, (rows >= 0).sum(axis=1).tolist())]
        new = dict(zip(keys, range(len(keys))))
        for key in self._given.intersection(new):
            del new[key]
        if remember:
            self._given.update(new)
            self._entries += len(new) * max(8, batch.shape[1])
        return batch if len(new) == len(keys) else batch[list(new.values())]

    def _narrow(self, race: Race) -> None:
        if race.solutions:
            race.drop_refuters()
        exhaustive = [each for each in race.entrants if each.method.exhaustive]
        if self._entries > tuning.REMEMBERED and exhaustive:
            best = max(exhaustive, key=lambda each: each.standing.rate)
            keeps_up = 4 * best.standing.rate >= max(each.standing.rate for each in race.entrants)
            if keeps_up or BYTES_OF_AN_ENTRY * self._entries > self.resources.memory // 4:
                race.keep([best])


def listing(problem: Problem, resources: Resources, distinct: bool = False, seed: int | None = None) -> List:
    return List(problem, resources, distinct, seed)


def streamed(method: Method, stage: str = "searching") -> Iterator[Batch]:
    """A method's solutions to the end. The progress bar shows how near it has come to the first."""
    resources, found = method.resources, False
    resources.report(stage)
    while not method.ended:
        for batch in resources.within_limits(method.run(0.0)):
            found = True
            yield batch
            resources.tick()
        if resources.progress and method.nearest is not None and not method.ended:
            empty = method.problem.cells - method.problem.area(method.nearest)
            resources.report(stage if found else f"{stage}; the best packing leaves {empty:,} cells empty")
