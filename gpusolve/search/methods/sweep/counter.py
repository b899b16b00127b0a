"""The sweep as an entrant. If it proves long, it starts again without the hopeless placements."""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from gpusolve.search import tuning
from gpusolve.search.levels.counting.method import Counting, Outset
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.space import table_work
from gpusolve.search.levels.study import Study
from gpusolve.search.resources import Resources

COVER_ENTRY, COVER_CELL = 2e-6, 6e-5  # seconds to find orders for an exact cover, for each of either
WORTH_PRUNING = 15  # times the work of its tables, after which a sweep looks for hopeless placements
PRUNED = 0.88  # it starts again without them if less than this share of the placements is left


class Sweep(Counting):
    name = "sweep"

    def __init__(self, study: Study, resources: Resources, may_group: bool = True) -> None:
        super().__init__(study.given, resources)
        self.study, self.may_group = study, may_group
        self.next_step += ordering_work(study)

    def _guess(self) -> Plan:
        plan = self.study.counting_sweep(self.study.order, self.study.usable)
        return replace(plan, grouped=plan.grouped and self.may_group)

    def resumed(self, outset: Outset) -> Counting:
        """Stored work on the first guess is still on trial, as it would be had the count not been stopped."""
        if outset.plan.grouped or outset.problem is not self.study.problem:
            return super().resumed(outset)
        if not all(map(np.array_equal, vars(outset.plan).values(), vars(self._guess()).values())):
            return super().resumed(outset)
        self.outset = outset
        return self

    def steps(self) -> Iterator[float]:
        work = ordering_work(self.study)
        self.study.require_room()
        self.problem, plan = self.study.problem, self._guess()
        self.next_step = table_work(self.problem)
        yield work
        try:
            if better := (yield from self._try(plan)):
                yield from self.follow(plan := better)
        except MemoryError:
            if not plan.grouped or self.job:
                raise
            # The graph has to be whole, but a frontier can be cut into slices.
            yield from self.follow(replace(plan, grouped=False))

    def _try(self, plan: Plan) -> Generator[float, None, Plan | None]:
        """Follow the first guess to the end; or return a better plan, if the sweep proves long enough."""
        study, spent = self.study, 0.0
        pruned = plan.grouped  # different pieces have few hopeless placements
        for work in self.follow(plan, self.outset.stored if self.outset else None):
            yield work
            spent += work
            if not pruned and not self.runner and spent > WORTH_PRUNING * table_work(self.problem):
                pruned = True
                young = 3 * self.growth.level < 2 * self._depth
                if young and study.hopeful.sum() < PRUNED * study.usable.sum():
                    return replace(study.counting_sweep(plan.order, study.hopeful), grouped=plan.grouped)
        return None


def ordering_work(study: Study) -> float:
    """What it takes to find the pieces and the order of the cells, unless another entrant has done so."""
    problem = study.given
    if "order" in vars(study):
        return 0.0
    if study.on_grid:
        return 3 * table_work(problem)
    judged = min(len(problem.covers), tuning.ORDER_WORK // 10)
    return table_work(problem) + COVER_ENTRY * judged + COVER_CELL * problem.cells
