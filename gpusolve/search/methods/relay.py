"""One method as part of another."""

from collections.abc import Callable, Iterator

import numpy as np

from gpusolve.model import Problem
from gpusolve.search.methods.base import Batch, Method
from gpusolve.search.resources import Resources


def relayed(outer: Method, inner: Method) -> Iterator[Batch | float]:
    """The steps of one method, as part of another's."""
    while not inner.ended:
        before = inner.work
        yield from inner.run(outer.budget)
        outer.done, outer.nearest, outer.held = inner.done, inner.nearest, inner.held
        outer.next_step = inner.next_step
        if not inner.ended:
            yield inner.work - before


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

    def __init__(self, inner: Method) -> None:
        super().__init__(inner.problem, inner.resources)
        self.inner, self.next_step = inner, inner.next_step

    def steps(self) -> Iterator[float]:
        for step in relayed(self, self.inner):
            if isinstance(step, np.ndarray) or self.inner.total:
                return
            self.done = None
            yield step
        self.exhaustive = self.inner.exhaustive and not self.inner.total
