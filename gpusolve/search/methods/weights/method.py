"""The proof by weights, as an entrant in the race."""

from collections.abc import Iterator

from gpusolve.search.method import Batch, Method
from gpusolve.search.methods.weights.program import find_weights
from gpusolve.search.methods.weights.table import Table
from gpusolve.search.presolve.bounds import with_blanks

ENTRY_BYTES = 120  # of the table, and of the arrays that fold it


class Weights(Method):
    """It ends as exhaustive if it has found a proof. Otherwise its end says nothing."""

    name = "weights"
    exhaustive = False

    def __str__(self) -> str:
        return "none: weights of the cells show that there is no solution"

    def steps(self) -> Iterator[Batch | float]:
        memory = self.resources.memory - ENTRY_BYTES * len(self.problem.covers)
        if memory < 0:
            raise MemoryError
        if self.problem.placements:
            table = Table.of(with_blanks(self.problem))
            folded, home = yield from table.folded()
            weights = yield from find_weights(folded, memory)
            self.exhaustive = weights is not None and table.is_refuted_by(weights[home])
