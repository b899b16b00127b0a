"""Work off the chunks of an ungrouped count, which are slices of frontiers."""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace

import numpy as np

from gpusolve.search import tuning
from gpusolve.search.levels.counting.ledger import Chunk, Ledger
from gpusolve.search.levels.loop import Frontier, Step, finished_ways, root, step_work, walk
from gpusolve.search.levels.space import Space
from gpusolve.search.presolve.symmetry import scramble


class Slices:
    def __init__(self, space: Space) -> None:
        self.space, self.plan, self.resources = space, space.plan, space.resources
        self.watch: Callable[[Step], None] = lambda step: None  # sees each step of the level loop
        self.pace: Callable[[], float] = lambda: math.inf  # the work after which a dive should pause
        self.met_solution = False  # known before the chunk that has it is finished

    def first(self) -> list[Chunk]:
        return [root(self.space)]

    def share(self, chunk: Chunk) -> float:
        assert isinstance(chunk, Frontier)
        if self.plan.rule == "tightest":
            return chunk.share
        # The last levels of a sweep are nearly empty, and so are the first.
        return chunk.share * (1 + math.cos(math.pi * min(1.0, chunk.level / max(1, self.space.depth)))) / 2

    def halves(self, chunk: Chunk) -> list[Chunk]:
        assert isinstance(chunk, Frontier)
        half = len(chunk) // 2
        return [chunk.cut(half, len(chunk)), chunk.cut(0, half)] if half else [chunk]

    def dives_from(self, frontier: Frontier) -> bool:
        """Whether these states are many and small enough to keep every team busy to the end."""
        space, below = self.space, self.plan.below
        if not space.backend.teams or not below or frontier.level in space.allowed or not space.can_dive:
            return False
        return frontier.level >= len(below) or below[frontier.level] <= space.backend.grain

    def _width(self) -> int:
        if self.plan.rule != "tightest":
            return 1 << 62
        return int(np.clip(self.pace() / self.space.child_work, 1024, tuning.SLICE * self.space.cores))

    def _shuffled(self, step: Step) -> Step:
        """Neighbours in a frontier are alike. Shuffled, each slice is a fair sample of the work."""
        after, xp = step.after, self.space.backend.xp
        if after.share < 1 or after.ways is None:
            return step
        order = xp.asarray(np.argsort(scramble(np.arange(len(after)))))
        after = replace(after, keys=after.keys.take(order, axis=0), ways=after.ways.take(order, axis=0))
        return replace(step, after=after, target=None)

    def run(self, ledger: Ledger) -> Iterator[float]:
        space, xp = self.space, self.space.backend.xp
        stack = [
            replace(chunk, keys=xp.asarray(chunk.keys), ways=xp.asarray(chunk.ways))
            for chunk in ledger.pending
            if isinstance(chunk, Frontier)
        ]
        steps = walk(space, stack, self._width, self._shuffled if self.plan.below else None)
        while stack:
            if self.dives_from(top := stack[-1]):
                below = self.plan.below[min(top.level, len(self.plan.below) - 1)]
                take = min(
                    self.resources.widest or len(top), int(tuning.DIVE_NODES * self.space.cores / below)
                )
                found, work = yield from self.dive(top.cut(0, take))
                stack[-1:] = [top.cut(take, len(top))] if take < len(top) else []
            else:
                step = next(steps)
                found, work = finished_ways(space, step), step_work(space, step)
                self.watch(step)
                del step
            del top
            ledger.total, ledger.pending = ledger.total + found, list(stack)
            yield work

    def dive(self, frontier: Frontier) -> Generator[float, None, tuple[int, float]]:
        """Finish some states depth-first. Returns their solutions, and the work that it has not yielded."""
        space, backend, work = self.space, self.space.backend, 0.0
        assert frontier.ways is not None
        found = backend.xp.zeros(len(frontier), np.uint64)
        for launch in space.finish(frontier.keys, found, self.pace):
            if work:
                self.met_solution = self.met_solution or backend.count_nonzero(found) > 0
                yield work
            self.resources.tick()
            work = launch
        fruitful = backend.flatnonzero(found)
        counts = backend.to_host(found[fruitful]).astype(object)
        limbs = backend.to_host(frontier.ways[fruitful]).astype(object).T
        return sum(int((limb * counts).sum()) << 32 * place for place, limb in enumerate(limbs)), work
