"""The proof by weights, as an entrant in the race."""

from collections.abc import Iterator

from gpusolve.search.method import Batch, Method
from gpusolve.search.methods.weights.program import TABLE_BYTES, refute
from gpusolve.search.methods.weights.table import Table
from gpusolve.search.presolve.bounds import with_blanks


class Weights(Method):
    """It ends as exhaustive if it has found a proof. Otherwise its end says nothing."""

    name = "weights"
    exhaustive = False

    def __str__(self) -> str:
        return "none: weights of the cells show that there is no solution"

    def steps(self) -> Iterator[Batch | float]:
        if TABLE_BYTES * len(self.problem.covers) > self.resources.memory:
            raise MemoryError
        if self.problem.placements:
            for step in refute(Table.of(with_blanks(self.problem)), self.resources.memory):
                if isinstance(step, float):
                    yield step
                else:
                    self.exhaustive = True
