"""The backtracker and its restarts for loose packings. They give up on a branch that has wasted too much."""

from collections.abc import Generator, Iterator

from gpusolve.model import Problem
from gpusolve.search.method import Batch
from gpusolve.search.methods.backtrack.method import Backtrack, Backtracking
from gpusolve.search.methods.backtrack.prices import TOTAL, Prices, find_prices
from gpusolve.search.methods.backtrack.restarts import Restarts
from gpusolve.search.methods.backtrack.searches import Style

ROOMY = 0.5  # the share of the room from which so much may be wasted that prices are no help


class Pricing:
    """The search for one problem's prices, which any of its entrants carries on."""

    def __init__(self, problem: Problem) -> None:
        self._prices: Prices | None = None
        self._steps = self._find(problem)

    def _find(self, problem: Problem) -> Iterator[float]:
        self._prices = yield from find_prices(problem)

    def result(self) -> Generator[float, None, Prices | None]:
        """None if they are no help."""
        while (work := next(self._steps, None)) is not None:
            yield work
        return self._prices if self._prices and self._prices.allowance <= ROOMY * TOTAL else None


class _Priced(Backtracking):
    pricing: Pricing

    def steps(self) -> Iterator[Batch | float]:
        self.prices = yield from self.pricing.result()
        if self.prices is None:
            self.exhaustive = False
        elif self.prices.allowance < 0:
            self.exhaustive = True
        else:
            yield from super().steps()  # type: ignore[safe-super]


class Thrifty(_Priced, Backtrack):
    name = "thrifty"


class ThriftyRestarts(_Priced, Restarts):
    """Each run may waste only so much for each piece that it has placed, which leaves room for the last."""

    name = "thrifty restarts"
    styles = (Style.PACED,)
    dead_ends = 1_000  # each placement that is too wasteful counts as one
