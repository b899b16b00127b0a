"""The level loop and the dive as methods of listing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.search import tuning
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.loop import Step, root, step_work, walk
from gpusolve.search.levels.space import Space, can_sift, open_space, table_work
from gpusolve.search.levels.trails import Trail, paths
from gpusolve.search.method import Batch, Method
from gpusolve.search.resources import Resources


def sifts(problem: Problem, resources: Resources) -> bool:
    """Whether to list by sifting. On a larger problem, a dive is often done before a sift has its tables."""
    is_compact = len(problem.covers) <= 60_000 and problem.items + len(problem.low) <= 256
    return is_compact and can_sift(resources) and problem.colours is None


class PlanListing(Method):
    """Lists by one plan. A plan that drops placements lists only the solutions that are left."""

    name = "listing"

    def __init__(self, problem: Problem, resources: Resources, plan: Plan, width: int = 32) -> None:
        """`width` is the children to a step of the level loop, at first."""
        super().__init__(problem, resources)
        self.plan, self.width = plan, width
        self.found = 0  # solutions
        self.made, self.levels = 0, 1  # children made by the level loop, and how deep it goes

    def steps(self) -> Iterator[Batch | float]:
        space = open_space(self.problem, self.plan, self.resources)
        yield table_work(self.problem)
        dives = self.plan.rule == "tightest" and space.backend.teams and space.can_dive
        yield from self._by_diving(space) if dives else self._by_slices(space)

    def _batch(self, space: Space, rows: Array) -> Batch:
        self.found += len(rows)
        return np.append(space.encoding.ids, -1).astype(np.int32).take(rows)

    def _by_diving(self, space: Space) -> Iterator[Batch | float]:
        room = max(1, tuning.BATCH_ENTRIES // (space.depth + 1))
        sift = space.sift if sifts(self.problem, self.resources) else None
        node_work = tuning.NODE / 3 if sift else space.backend.price(tuning.NODE, space.backend.lanes)
        self.work += 64 * space.layout.words * (tuning.SIEVE_ROW if sift else tuning.MATRIX_ROW)
        for nodes, rows, done in (sift or space.dive).solutions(room, lambda: self._nodes(node_work)):
            self.done = done
            if len(rows):
                yield self._batch(space, rows)
            yield tuning.CALL + nodes * node_work

    def _nodes(self, node_work: float) -> int:
        """Launches grow with the work so far, so that a first solution does not wait for a long one."""
        return int(min(self.budget, max(self.work / 4, 3e-4)) / node_work) + 1

    def _by_slices(self, space: Space) -> Iterator[Batch | float]:
        """Follow narrow slices of the levels down, and back up. The slices widen as the search goes on."""
        self.levels = levels = space.depth + 1
        fits = self.resources.memory // levels // (8 * space.layout.words + 60)
        widest, largest = max(1, min(tuning.WIDEST_SLICE, fits)), max(1, tuning.BATCH_ENTRIES // levels)

        def width() -> int:
            return min(widest, max(self.width, self.made // levels))

        def trailed(step: Step) -> Step:
            return _trailed(space, step, ranks=not self.found)

        def batch_size() -> int:
            return min(largest, 1 + 4 * self.found)

        for step in walk(space, [root(space, with_ways=False)], width, trailed):
            self.made += len(step.children) + 64
            finished = np.flatnonzero(space.backend.to_host(step.children.done)) + step.before.offset
            for rows in paths(step.before.trail, finished, batch_size) if len(finished) else ():
                yield self._batch(space, rows)
                yield levels * tuning.CALL / 4 + rows.size * tuning.CHILD / 8
            yield step_work(space, step, priced=True) * tuning.TRAILED


def _trailed(space: Space, step: Step, ranks: bool) -> Step:
    """The step with its edges kept and, if a sweep `ranks` them, with the most promising states first."""
    backend, xp = space.backend, space.backend.xp
    keys, target, children = step.after.keys, step.target, step.children
    if ranks and space.plan.rule == "sweep" and len(keys) > 1:
        # A state that has left no early cell empty is the likeliest to be finished.
        places = xp.arange(len(keys))
        order = (
            xp.sort(space.layout.cells - backend.first_empty(space.layout, keys) << 32 | places) & 0xFFFFFFFF
        )
        rank = xp.empty(len(keys), np.int32)
        rank[order] = places
        keys, target = keys.take(order, axis=0), rank.take(target)
    source = children.source + step.before.offset
    trail = Trail(step.before.trail, source, target, children.placement, backend.to_host)
    return replace(step, target=target, after=replace(step.after, keys=keys, trail=trail))
