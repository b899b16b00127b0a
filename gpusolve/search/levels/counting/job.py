"""A job: one plan for counting one problem, made ready on one backend."""

from collections.abc import Iterator
from dataclasses import replace

from gpusolve.model import Problem
from gpusolve.search.levels.counting.graph import Graph
from gpusolve.search.levels.counting.ledger import Chunk, Ledger
from gpusolve.search.levels.counting.parts import Parts
from gpusolve.search.levels.counting.slices import Slices
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.space import Space, open_space
from gpusolve.search.resources import Resources


class Job:
    def __init__(
        self, problem: Problem, plan: Plan, resources: Resources, ready: Space | Graph | None = None
    ) -> None:
        """`ready` is the plan's space or, if it is grouped, its graph, where the caller has made it."""
        ready = ready or open_space(problem, plan, resources)
        if plan.grouped and isinstance(ready, Space):
            for _ in (ready := Graph(ready)).build(1 << 62):
                pass
        self.problem, self.resources = problem, resources
        self.chunks: Parts | Slices
        if isinstance(ready, Graph):
            self.plan = replace(plan, middle=plan.middle or ready.middle())
            self.graph: Graph | None = ready
            self.space, self.chunks = ready.space, Parts(ready, self.plan.middle)
        else:
            self.plan, self.graph, self.space, self.chunks = plan, None, ready, Slices(ready)

    def start(self) -> Ledger:
        return Ledger(self.plan, pending=self.chunks.first())

    def run(self, ledger: Ledger) -> Iterator[float]:
        """Work off the ledger. Yields the work done, whenever the ledger has changed and often in between."""
        return self.chunks.run(ledger)

    def share(self, chunk: Chunk) -> float:
        """Roughly what part of the whole count a chunk is."""
        return self.chunks.share(chunk)

    def done(self, ledger: Ledger) -> float:
        return max(0.0, 1 - sum(map(self.share, ledger.pending)))

    def halves(self, chunk: Chunk) -> list[Chunk]:
        """The chunk in two, or alone if it cannot be split."""
        return self.chunks.halves(chunk)
