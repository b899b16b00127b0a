"""The one interface of every method: start, and run on a budget.

Work is counted in nominal seconds: a method multiplies what it has done (nodes, children) by a cost from
its tuning numbers. No clock is read, so the same problem and seed give the same solutions.
"""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from typing import ClassVar

from gpusolve.model import Array, Problem
from gpusolve.search.resources import Resources

# Solutions travel in batches: int32[solutions, width], the problem's placements in any order, padded with -1.
Batch = Array


class Method(ABC):
    """One way to search one problem. Making it must be cheap: tables are built in its first steps."""

    name: ClassVar[str]
    # Whether the end of its steps proves that there are no more solutions. If so, it gives each just once.
    # A method that can only prove that there is none turns this on when it has done so.
    exhaustive = True

    def __init__(self, problem: Problem, resources: Resources, seed: int = 0) -> None:
        self.problem, self.resources, self.seed = problem, resources, seed
        self.work = 0.0  # done so far
        self.budget = 0.0  # what is left of this turn; a step should not take much more
        self.ended = False
        self.total = 0  # the solutions found so far, by a method that counts them instead of listing them
        self.done: float | None = None  # an estimate of the fraction of the search that is behind it
        self.nearest: Array | None = None  # the placements of the fullest partial packing that it has met
        self.next_step = 0.0  # the work that its next step is expected to be, where that is large
        self.held = 0  # the bytes that it keeps between turns, where they are many
        self.found_on: set[str] = set()  # by a race: the backends on which it has found its answers
        self._steps: Iterator[Batch | float] | None = None

    def __str__(self) -> str:
        """How it searches, in words for the user."""
        return self.name

    @property
    def remaining(self) -> float | None:
        """A forecast of the work that is left."""
        return self.work * (1 / self.done - 1) if self.done else None

    @property
    def met_solution(self) -> bool:
        """Whether a method that lists nothing knows that there is a solution."""
        return self.total > 0

    @property
    def backends(self) -> set[str]:
        """Where its answers were found."""
        return self.found_on or {self.resources.backend.name}

    @property
    def waiting(self) -> bool:
        """Whether it has nothing to do until another entrant of its race has found something."""
        return False

    @abstractmethod
    def steps(self) -> Iterator[Batch | float]:
        """Search, yielding solutions as they are found, and often the work done since the last such yield.

        Raises MemoryError if the method cannot go on within `resources.memory`.
        """

    def run(self, budget: float) -> Iterator[Batch]:
        """Carry on from the last turn, until the search ends or its next step would pass the budget."""
        self.budget, self._steps = budget, self._steps or self.steps()
        for step in self._steps:
            if not isinstance(step, float | int):
                yield step
                continue
            self.resources.tick()
            self.work, self.budget = self.work + step, self.budget - step
            if self.budget <= self.next_step:
                return
        self.ended = True

    def close(self) -> None:
        """Let go of what it holds, when it is not to run again."""
        if isinstance(self._steps, Generator):
            self._steps.close()
