"""A first solution of a very loose packing, from the placements in one corner of the board.

The other methods build tables of every placement, though a few pieces need only a little of a large board.
Those tables take several times the time and the memory of the whole search here.
"""

from collections.abc import Iterator

import numpy as np

from gpusolve.search import tuning
from gpusolve.search.method import Batch, Method
from gpusolve.search.methods.backtrack.restarts import Restarts
from gpusolve.search.methods.question import DESCENT
from gpusolve.search.relay import inside

ROOM = 4  # times the pieces' area, in the corner
RARE = 64  # placements; a piece with no more may lie anywhere


class Corner(Method):
    """It gives one solution at most, and soon gives up."""

    name = "corner"
    exhaustive = False

    def steps(self) -> Iterator[Batch | float]:
        problem = self.problem.bare()
        if problem.points is None or not problem.placements:
            return
        coordinates = problem.points[:, 1:]
        rank = (coordinates - coordinates.min(axis=0)).max(axis=1).argsort(kind="stable").argsort()
        reach = rank[problem.covers[problem.starts[1:] - 1]]
        reach[np.bincount(problem.kind)[problem.kind] <= RARE] = 0
        area = sum(problem.low.tolist()) * len(problem.covers) / problem.placements
        ids = np.flatnonzero(reach < ROOM * area).astype(np.int32)
        search = Restarts(self.problem.select(ids), self.resources, self.seed)
        yield tuning.ARRAY_ENTRY * 8 * problem.placements
        patience = 4 * DESCENT * len(search.problem.covers) + 4 * search.next_step + tuning.HEAD_START
        for step in inside(self, search):
            if isinstance(step, np.ndarray):
                yield np.append(ids, np.int32(-1))[step[:1]]
                return
            yield step
            if search.work >= patience:
                return
