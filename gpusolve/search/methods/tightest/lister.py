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
        plan = tightest_plan(self.study.problem, self.order, weights)
        return relayed(self, PlanListing(self.study.problem, self.resources, plan))
