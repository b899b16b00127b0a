"""The tightest rule in a listing."""

from collections.abc import Iterator

from gpusolve.model import Array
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

    def search(self, weights: Array) -> Iterator[Batch | float]:
        problem = self.study.narrowed
        return relayed(
            self, PlanListing(problem, self.resources, tightest_plan(problem, self.order, weights))
        )
