"""Solutions, in batches.

Each entrant of the race lists by itself, so for a while the solutions that have been given are remembered, to
prevent repeats. When that memory is full, the race is narrowed to the exhaustive method that has been giving
them fastest, and from then on a listing takes constant memory. The device's lane stays in for as long as it
is first to a good part of the solutions, and they can all be remembered.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Batch, Method
from gpusolve.search.presolve.bounds import ruled_out
from gpusolve.search.presolve.images import in_order
from gpusolve.search.race.lanes import DeviceLane, wait
from gpusolve.search.race.race import Race
from gpusolve.search.race.shares import by_solutions
from gpusolve.search.race.table import entrants
from gpusolve.search.resources import Resources

BYTES_OF_AN_ENTRY = 16  # of a remembered solution, with its share of the set
REMEMBERED = 1 << 19  # placements of solutions that are kept to prevent repeats, until one method is chosen
QUEUED = 64  # batches that the device may be ahead; fewer at first, since one solution may be enough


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
        self._queue: deque[Batch] = deque()  # from the device's lane
        self._by_device = 0  # the solutions that it was first to find

    def steps(self) -> Iterator[Batch | float]:
        problem = self.problem
        if ruled_out(problem):
            self.found_on = {self.resources.on_host().backend.name}
            return
        if self.shuffled:
            ids = np.random.default_rng(self.seed).permutation(problem.placements)
            problem, self._ids = problem.select(ids), np.append(ids, -1).astype(np.int32)
        lane: DeviceLane[None] = DeviceLane(self.resources, lambda device: self._on_device(study, device))
        study = Study(problem, lane.host.without_bar())
        race = self._race(study, lane.host)
        with lane, closing(race):
            for step in race.steps():
                if lane.is_open:
                    yield from self._from_device()
                if isinstance(step, np.ndarray):
                    assert race.running is not None
                    method = race.running.method
                    is_alone = len(race.entrants) == 1 and method.exhaustive and not lane.is_open
                    yield from self._give(step, method.backends, remember=not is_alone)
                elif not race.winner:
                    self._narrow(race, lane)
                    if race.nearest is not None:
                        self.nearest = self._unshuffled(race.nearest[None])[0]
                    yield step
        if not race.winner:
            yield from self._from_device()
        self.found_on = self.found_on or (race.backends if race.winner else {"cuda"})

    def _race(self, study: Study, resources: Resources) -> Race:
        field = entrants("lists", study, resources.without_bar(), self.distinct, self.seed)
        return Race(study.given, resources, field, by_solutions)

    def _on_device(self, study: Study, device: Resources) -> None:
        """The same race in the device's lane. It pauses while its solutions wait to be taken."""
        with closing(self._race(study.copy(device), device)) as race:
            for step in race.steps():
                if isinstance(step, np.ndarray):
                    self._queue.append(step)
                wait(device, until=lambda: len(self._queue) <= min(self._by_device, QUEUED))

    def _from_device(self) -> Iterator[Batch]:
        for _ in range(len(self._queue)):
            for batch in self._give(self._queue.popleft(), {"cuda"}, remember=True):
                self._by_device += len(batch)
                yield batch

    def _give(self, batch: Batch, backends: set[str], remember: bool) -> Iterator[Batch]:
        if len(fresh := self._fresh(self._unshuffled(batch), remember)):
            self.found_on |= backends
            yield fresh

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

    def _narrow(self, race: Race, lane: DeviceLane[None]) -> None:
        if self._given:
            race.drop_refuters()
        exhaustive = [each for each in race.entrants if each.method.exhaustive]
        if self._entries > REMEMBERED and exhaustive:
            best = max(exhaustive, key=lambda each: each.standing.rate)
            is_full = BYTES_OF_AN_ENTRY * self._entries > self.resources.memory // 4
            if is_full or 4 * best.standing.rate >= max(each.standing.rate for each in race.entrants):
                race.keep([best])
            if is_full or 4 * self._by_device < len(self._given):
                lane.close()


def streamed(
    method: Method, stage: str = "searching", until: Callable[[], bool] = lambda: False
) -> Iterator[Batch]:
    """A method's solutions, to the end or `until` told. The progress bar shows how near the first is."""
    resources, found = method.resources, False
    resources.report(stage)
    while not method.ended and not until():
        for batch in resources.within_limits(method.run(0.0)):
            found = True
            resources.found_on(method.backends)
            yield batch
            resources.tick()
        if resources.progress and method.nearest is not None and not method.ended:
            empty = method.problem.cells - method.problem.area(method.nearest)
            resources.report(stage if found else f"{stage}; the best packing leaves {empty:,} cells empty")
    resources.found_on(method.backends)
