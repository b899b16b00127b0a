"""The tightest rule in a listing."""

from collections.abc import Iterator

from gpusolve.model import Array
from gpusolve.search.headway import Headway
from gpusolve.search.lazy import lazy
from gpusolve.search.levels.encoding.plan import tightest_plan
from gpusolve.search.levels.listers import Lister
from gpusolve.search.levels.listing import PlanListing
from gpusolve.search.method import Batch
from gpusolve.search.relay import relayed


class TightestLister(Lister):
    name = "tightest"

    @property
    def order(self) -> Array:
        return self.study.first_order

    @lazy
    def _headway(self) -> Headway:
        return Headway()

    @property
    def remaining(self) -> float | None:
        return self._headway.remaining(self.work, self.done)

    def search(self, weights: Array) -> Iterator[Batch | float]:
        problem = self.study.narrowed
        listing = PlanListing(problem, self.resources, tightest_plan(problem, self.order, weights))
        for step in relayed(self, listing):
            self._headway.note(self.work, self.done or 0.0)
            yield step
