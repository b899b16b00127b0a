"""The proofs that a problem has no solution, as an entrant in the race."""

from collections.abc import Callable, Iterator

from gpusolve.model import Problem
from gpusolve.search.method import Batch, Method
from gpusolve.search.presolve.proofs.prover import Proof, Prover
from gpusolve.search.resources import Resources

BYTES_OF_AN_ENTRY = 32  # in the arrays that the proofs make on the way

Proofs = Callable[[Prover], Iterator[Proof | float]]


class Disproof(Method):
    """It ends as exhaustive if it has found a proof. Otherwise its end says nothing."""

    name = "proofs"
    exhaustive = False
    proof: Proof | None = None

    def __init__(self, problem: Problem, resources: Resources, proofs: Proofs = Prover.everything) -> None:
        super().__init__(problem, resources)
        self.proofs = proofs

    def __str__(self) -> str:
        return "none: a short proof shows that there is no solution"

    def steps(self) -> Iterator[Batch | float]:
        if BYTES_OF_AN_ENTRY * len(self.problem.covers) > self.resources.memory:
            raise MemoryError
        for step in self.proofs(Prover(self.problem, self.resources.memory)):
            if isinstance(step, Proof):
                self.proof, self.exhaustive = step, True
                return
            self.next_step = step  # the proofs name their work before they do it
            yield step
