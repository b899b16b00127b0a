"""One method as part of another."""

from collections.abc import Callable, Iterator

import numpy as np

from gpusolve.model import LimitError, Problem
from gpusolve.search.method import Batch, Method
from gpusolve.search.resources import Resources


def inside(outer: Method, inner: Method) -> Iterator[Batch | float]:
    """The inner method's solutions and work, on the outer one's budget.

    An inner race that has run out of memory takes the outer method with it, but not its rivals.
    """
    try:
        while not inner.ended:
            before = inner.work
            for batch in inner.run(outer.budget):
                outer.found_on |= inner.found_on
                yield batch
            outer.held, outer.found_on = inner.held, outer.found_on | inner.found_on
            yield inner.work - before
    except LimitError as error:
        raise MemoryError("the search needs more memory") from error
    finally:
        inner.close()


def relayed(outer: Method, inner: Method) -> Iterator[Batch | float]:
    """The same for an inner method that is all of the outer one's search, which ends in the same turn."""
    for step in inside(outer, inner):
        outer.done, outer.nearest, outer.next_step = inner.done, inner.nearest, inner.next_step
        if not inner.ended:
            yield step


class Deferred(Method):
    """A method that is made on its first turn, by a function that costs `work` and may decline with None."""

    name = "deferred"
    exhaustive = False

    def __init__(
        self, problem: Problem, resources: Resources, make: Callable[[], Method | None], work: float = 0.0
    ) -> None:
        super().__init__(problem, resources)
        self.make, self.next_step = make, work
        self.inner: Method | None = None

    def __str__(self) -> str:
        return str(self.inner)

    @property
    def remaining(self) -> float | None:
        return self.inner.remaining if self.inner else None

    def close(self) -> None:
        super().close()
        if self.inner:
            self.inner.close()

    def steps(self) -> Iterator[Batch | float]:
        self.inner = inner = self.make()
        if inner is not None:
            work, self.next_step = self.next_step, inner.next_step
            yield work
            for step in relayed(self, inner):
                self.exhaustive, self.total = inner.exhaustive, inner.total
                yield step
            self.exhaustive, self.total = inner.exhaustive, inner.total


class Refutation(Method):
    """Uses a method only to prove that there is no solution, and retires when that method finds one.

    So a count can serve a listing, and a search for first solutions can serve a count.
    """

    name = "refutation"
    exhaustive = False

    def __init__(self, inner: Method, forecasts: bool = True) -> None:
        super().__init__(inner.problem, inner.resources)
        self.inner, self.next_step, self.forecasts = inner, inner.next_step, forecasts
        self._retired = False

    @property
    def remaining(self) -> float | None:
        return self.inner.remaining if self.forecasts else None

    @property
    def met_solution(self) -> bool:
        return self._retired

    def steps(self) -> Iterator[float]:
        for step in relayed(self, self.inner):
            if isinstance(step, np.ndarray) or self.inner.met_solution:
                self._retired = True
                return
            yield step
        self.exhaustive = self.inner.exhaustive and not self.inner.total
