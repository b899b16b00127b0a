"""A count as a ledger of chunks, and the job that works them off."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Problem
from gpusolve.search.methods.graph import Graph, Part
from gpusolve.search.methods.levels import Frontier, Step, finished_ways, root, walk
from gpusolve.search.methods.space import Plan, open_space
from gpusolve.search.planning.planner import Outrun, Referee
from gpusolve.search.resources import Resources

Chunk = Frontier | Part
PART_WORK = 2 * 10**10  # middle edges times tallies; rows are sparse, so a core takes a few seconds
DIVE_NODES = 10_000_000  # in one chunk, for each core
SLICE = 1 << 16  # children to a step of the tightest rule, whose states seldom merge


def on_host(chunk: Chunk, backend: Backend) -> Chunk:
    """A chunk that can be stored or sent."""
    if isinstance(chunk, Part):
        return chunk
    return replace(chunk, keys=backend.to_host(chunk.keys), ways=backend.to_host(chunk.ways))


@dataclass(eq=False)
class Ledger:
    """The count is `total` plus that of each chunk in `pending`. Every change keeps this true."""

    plan: Plan
    total: int = 0
    pending: list[Chunk] = field(default_factory=list)
    referee: Referee | None = None  # while the plan may yet be given up


class Job:
    """One plan for one problem, on one backend. A `referee` makes it a trial, which can raise Outrun."""

    def __init__(
        self, problem: Problem, plan: Plan, resources: Resources, referee: Referee | None = None
    ) -> None:
        self.resources, self.referee = resources, referee
        self.space = open_space(problem, plan, resources)
        self.graph: Graph | None = None
        self.most_tallies = 1 << 62  # in one part; lowered when a part runs out of memory
        if plan.grouped:
            try:
                self.graph = Graph(self.space, self._watch_graph, bounded=referee is not None)
            except MemoryError:
                if referee is None:
                    raise
                raise Outrun from None
            plan = replace(plan, middle=plan.middle or self.graph.middle())
        self.plan = plan

    def _watch_graph(self, step: Step) -> None:
        self.resources.report("finding shapes", min(1.0, step.after.level / max(1, self.space.depth)))
        if self.referee:
            self.referee.watch(self.space, step)

    def start(self) -> Ledger:
        if self.graph is None:
            return Ledger(self.plan, pending=[root(self.space)], referee=self.referee)
        return Ledger(self.plan, pending=[] if self.graph.empty else [Part(0, self.graph.tallies.size)])

    def share(self, chunk: Chunk) -> float:
        """Roughly what part of the whole count a chunk is."""
        if isinstance(chunk, Part):
            assert self.graph is not None
            return len(self.graph.codes(chunk, self.plan.middle)) / len(
                self.graph.tallies.levels[self.plan.middle]
            )
        if self.plan.rule == "tightest":
            return chunk.share
        # The last levels of a sweep are nearly empty, and so are the first.
        return chunk.share * (1 + np.cos(np.pi * min(1.0, chunk.level / max(1, self.space.depth)))) / 2

    def work(self, chunk: Chunk) -> float:
        """A part's cost next to PART_WORK."""
        assert self.graph is not None and isinstance(chunk, Part)
        middle = self.plan.middle
        return len(self.graph.links[middle][0]) * len(self.graph.codes(chunk, middle)) / PART_WORK

    def halves(self, chunk: Chunk) -> list[Chunk]:
        """The chunk in two, or alone if it cannot be split."""
        if isinstance(chunk, Part):
            assert self.graph is not None
            return list(self.graph.halves(chunk, self.plan.middle))
        half = len(chunk) // 2
        return [chunk.cut(half, len(chunk)), chunk.cut(0, half)] if half else [chunk]

    def run(self, ledger: Ledger) -> Iterator[None]:
        """Work off the ledger, pausing whenever it has changed."""
        return self._run_parts(ledger) if self.graph else self._run_frontiers(ledger)

    def _run_parts(self, ledger: Ledger) -> Iterator[None]:
        assert self.graph is not None
        while ledger.pending:
            part = ledger.pending[-1]
            assert isinstance(part, Part)
            tallies = len(self.graph.codes(part, self.plan.middle))
            most = min(self.most_tallies, self.resources.widest or tallies)
            if tallies > 1 and (tallies > most or self.work(part) > self._cores()):
                ledger.pending[-1:] = self.halves(part)
                continue
            try:
                found = self.graph.count(part, self.plan.middle, partial(self._report_part, ledger))
            except MemoryError:
                if tallies < 2:
                    raise
                self.most_tallies = tallies * 3 // 4
                continue
            ledger.total, ledger.pending = ledger.total + found, ledger.pending[:-1]
            yield

    def done(self, ledger: Ledger) -> float:
        return max(0.0, 1 - sum(map(self.share, ledger.pending)))

    def _report_part(self, ledger: Ledger, done: float, span: float) -> None:
        if self.resources.progress:
            share = self.share(ledger.pending[-1])
            self.resources.report(self.resources.stage.stage, self.done(ledger) + share * done, share * span)

    def _cores(self) -> int:
        return min(max(1, self.space.backend.teams), 256)

    def dives_from(self, frontier: Frontier) -> bool:
        """Whether these states are many and small enough to keep every team busy to the end."""
        backend, below = self.space.backend, self.plan.below
        if not isinstance(backend, CompiledBackend) or not below or frontier.level in self.space.allowed:
            return False
        return frontier.level >= len(below) or below[frontier.level] <= backend.grain

    def _run_frontiers(self, ledger: Ledger) -> Iterator[None]:
        space, xp = self.space, self.space.backend.xp
        width = SLICE * self._cores() if self.plan.rule == "tightest" else 1 << 62
        stack = [
            replace(chunk, keys=xp.asarray(chunk.keys), ways=xp.asarray(chunk.ways))
            for chunk in ledger.pending
            if isinstance(chunk, Frontier)
        ]
        steps = walk(space, stack, lambda: width)
        while stack:
            if self.dives_from(top := stack[-1]):
                below = self.plan.below[min(top.level, len(self.plan.below) - 1)]
                take = min(self.resources.widest or len(top), int(DIVE_NODES * self._cores() / below))
                found = self.dive(top.cut(0, take))
                stack[-1:] = [top.cut(take, len(top))] if take < len(top) else []
            else:
                step = next(steps)
                found = finished_ways(space, step)
                if ledger.referee:
                    ledger.referee.watch(space, step)
                del step
            del top
            ledger.total, ledger.pending = ledger.total + found, list(stack)
            yield

    def dive(self, frontier: Frontier) -> int:
        """Finish some states depth-first."""
        space, backend = self.space, self.space.backend
        assert isinstance(backend, CompiledBackend) and frontier.ways is not None
        found = backend.xp.zeros(len(frontier), np.uint64)
        for _ in backend.dive(space.layout, space.matrix, frontier.keys, found):
            self.resources.tick()
        fruitful = backend.xp.flatnonzero(found)
        counts = backend.to_host(found[fruitful]).astype(object)
        limbs = backend.to_host(frontier.ways[fruitful]).astype(object).T
        return sum(int((limb * counts).sum()) << 32 * place for place, limb in enumerate(limbs))
