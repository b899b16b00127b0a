"""A count by the cell-by-cell sweep, for pieces of several sizes in any number."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpusolve.model import Problem
from gpusolve.search.levels.encoding.plan import sweep_plan
from gpusolve.search.levels.space import open_space, table_work
from gpusolve.search.method import Method
from gpusolve.search.methods.cells.sweep import Bins, finished, flow, flow_work
from gpusolve.search.presolve import bounds
from gpusolve.search.presolve.orders import best_order


def suits(problem: Problem) -> bool:
    """Whether the level loop would meet a state on many levels, as uncounted pieces differ in size."""
    if problem.orders is None or not problem.placements or problem.high.max(initial=0) < 4:
        return False
    full = bounds.without_idle_counters(bounds.with_blanks(problem))[0]
    uncounted = bounds.areas(full)[~full.uses.any(axis=1)[full.kind]]
    return bool(len(uncounted) and uncounted.min() < uncounted.max())


class CellCount(Method):
    name = "cells"

    def __str__(self) -> str:
        return "sweep, cell by cell"

    def steps(self) -> Iterator[float]:
        space = open_space(self.problem, sweep_plan(self.problem, best_order(self.problem)), self.resources)
        yield table_work(self.problem)
        xp, cells = space.backend.xp, space.layout.cells
        bins, keys, cell, first = Bins(space, 1), space.layout.root, 0, 0
        ways, base = xp.ones((1, 1), np.uint32), 0  # of the states from the number `base` on
        while cell < cells:
            yield from bins.expand(keys, first)
            if (following := bins.next_cell) is None:
                return
            oldest = bins.oldest
            keys, inward = bins.merge(cell := following)
            first = inward.first
            if bins.numbered - base > len(ways):
                live, base = ways[oldest - base : first - base], oldest
                self.held = bins.reserved = 8 * (bins.numbered - base) * ways.shape[1]
                if self.held > self.resources.memory // 2:
                    raise MemoryError
                ways = xp.zeros((2 * (bins.numbered - base), ways.shape[1]), np.uint32)
                ways[: len(live)] = live
            rebased = replace(inward, first=first - base, source=inward.source - np.int32(base))
            ways = flow(space, ways, rebased)
            self.done = cell / cells
            yield flow_work(space, ways, inward)
        self.total = space.backend.total(ways[first - base :][: len(keys)], finished(space, keys))
