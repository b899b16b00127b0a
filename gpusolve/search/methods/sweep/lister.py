"""The sweep in a listing."""

from collections.abc import Iterator
from itertools import count

from gpusolve.model import Array
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.listers import Lister
from gpusolve.search.levels.listing import PlanListing
from gpusolve.search.levels.space import table_work
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Batch
from gpusolve.search.methods.sweep.counter import ordering_work
from gpusolve.search.relay import relayed
from gpusolve.search.resources import Resources


class SweepLister(Lister):
    """A narrow sweep soon reaches the end of the board, and a wide one merges better. So until it has found
    a solution it starts again and again, ever wider."""

    name = "sweep"

    def __init__(
        self, study: Study, resources: Resources, distinct: bool = False, holds: bool = False
    ) -> None:
        super().__init__(study, resources, distinct, holds)
        self.next_step += 0.0 if study.on_grid else ordering_work(study)

    def search(self, weights: Array) -> Iterator[Batch | float]:
        study = self.study
        for attempt in count(5 if self.holds and not self.distinct else 0):
            # A diagonal sweep may merge best, but a straight one meets its mistakes sooner.
            order = study.first_order if study.on_grid and not attempt and not self.holds else self.order
            plan: Plan = study.sweep(order, weights)
            if not attempt and not study.on_grid:
                work, self.next_step = self.next_step, table_work(study.given)
                yield work - self.next_step
            width = min(64, max(4, 2**30 // max(1, self.problem.cells) ** 2)) << 2 * min(attempt, 20)
            listing = PlanListing(study.problem, self.resources, plan, width)
            for step in relayed(self, listing):
                yield step
                if not listing.found and listing.made > 3 * listing.levels * width < 1 << 26:
                    break
            else:
                return
