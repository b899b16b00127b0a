"""For rectangles on a flat board: fill the narrowest gap first, at a cost that ignores the pieces' areas.

Pieces with only one place, such as those already on the board, may have any shape. They are placed first.
"""

from collections.abc import Generator, Iterator

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array, Problem
from gpusolve.search import tuning
from gpusolve.search.method import Batch, Method
from gpusolve.search.methods.runs import ENDLESS, RUN_COST, affordable_steps, luby
from gpusolve.search.methods.skyline.filler import Filler, Rectangles
from gpusolve.search.methods.skyline.launcher import CompiledFiller
from gpusolve.search.presolve.rectangles import boxes, fixed_kinds, seems_rectangular
from gpusolve.search.resources import Resources

BLOCK = 1 << 20  # entries whose coordinates are looked up at a time
STEP, NUMPY_STEP = 4e-9, 1e-7  # seconds for a look at one shape or one segment
PLACEMENT = 3e-7  # seconds to put one placement in the tables
# Restarts take these in turn: a liking for pieces that line up, and the dead ends of the shortest run.
# A strong liking suits rectangles cut from a whole, and a weak one many copies of a few squares.
RUNS = ((8, 400), (64, 400), (3, 1_000))


class Skyline(Method):
    """Counts or lists, from the largest pieces down. It is exhaustive unless cells may stay empty."""

    name = "skyline"
    exhaustive = False

    def __init__(self, problem: Problem, resources: Resources, seed: int = 0, listing: bool = False) -> None:
        super().__init__(problem, resources, seed)
        self.listing = listing
        self.step_cost = STEP if isinstance(resources.backend.host, CompiledBackend) else NUMPY_STEP
        self._fixed = np.zeros(0, np.int32)  # the placements that are in every solution
        self._room = 1

    def __str__(self) -> str:
        return "rectangles, the narrowest gap first"

    def steps(self) -> Iterator[Batch | float]:
        rectangles = yield from self._rectangles()
        if rectangles and (self.listing or not rectangles.gaps):
            search = self._filler(rectangles)
            search.start()
            self.exhaustive = not rectangles.gaps
            yield from self._fill(search)

    def _filler(self, rectangles: Rectangles) -> Filler:
        if isinstance(host := self.resources.backend.host, CompiledBackend):
            return CompiledFiller(host, rectangles, self.listing)
        from gpusolve.search.methods.skyline.reference import PlainFiller

        return PlainFiller(rectangles, self.listing)

    def _fill(self, search: Filler) -> Iterator[Batch | float]:
        while search.running and search.patience > 0:
            allowed = affordable_steps(self.budget, self.step_cost)
            steps, found, listed = search.run(allowed, self._room if self.listing else ENDLESS)
            if listed is None:
                self.total += found
            elif found:
                self._room = min(8 * self._room, 2**30)
                yield np.hstack([np.broadcast_to(self._fixed, (found, len(self._fixed))), listed])
            yield steps * self.step_cost + RUN_COST

    def _all_rectangular(self, loose: Array) -> Generator[float, None, bool]:
        """Whether these placements (a mask) all fill the box between their first and last cell."""
        problem, begin = self.problem, 0
        assert problem.points is not None
        rows = (problem.points[:, 2] - problem.points[:, 2].min()).astype(np.int32)
        while begin < problem.placements:
            end = max(begin + 1, int(problem.starts.searchsorted(problem.starts[begin] + BLOCK)) - 1)
            starts = problem.starts[begin : end + 1] - problem.starts[begin]
            yield tuning.ARRAY_ENTRY * int(starts[-1]) + 10 * tuning.ARRAY_CALL
            under = rows.take(problem.covers[problem.starts[begin] : problem.starts[end]])
            fills = boxes(problem, np.arange(begin, end))[1].prod(axis=1) == np.diff(starts)
            fills &= np.minimum.reduceat(under, starts[:-1]) == under[starts[:-1]]
            fills &= np.maximum.reduceat(under, starts[:-1]) == under[starts[1:] - 1]
            if not fills[loose[begin:end]].all():
                return False
            begin = end
        return True

    def _rectangles(self) -> Generator[float, None, Rectangles | None]:
        """The tables of the search, or None if the problem is not one for it after all."""
        problem = self.problem
        if not seems_rectangular(problem):
            return None
        loose = ~fixed_kinds(problem)[problem.kind]
        if not (yield from self._all_rectangular(loose)):
            return None
        yield PLACEMENT * problem.placements
        self._fixed = np.flatnonzero(~loose).astype(np.int32)
        taken = np.bincount(problem.select(self._fixed).covers, minlength=problem.cells)
        if taken.max() > 1:
            return None
        return _tabulate(problem, np.flatnonzero(loose), taken == 0, self.resources.memory)


class SkylineRestarts(Skyline):
    """Short runs that begin with different pieces, for first solutions. It may give one twice."""

    name = "skyline-restarts"

    def __init__(self, problem: Problem, resources: Resources, seed: int = 0) -> None:
        super().__init__(problem, resources, seed, listing=True)

    def steps(self) -> Iterator[Batch | float]:
        if rectangles := (yield from self._rectangles()):
            search = self._filler(rectangles)
            runs = ((liking, length * n) for length in luby() for liking, n in RUNS)
            for run, (liking, dead_ends) in enumerate(runs):
                search.start(liking, (self.seed * 1_000_003 + run) % 2**63)
                search.patience = dead_ends
                yield from self._fill(search)
                if not search.running:
                    return


def _tabulate(problem: Problem, loose: Array, is_free: Array, memory: int) -> Rectangles | None:
    """The tables for some rectangular placements on the free cells, with the board's short side as floor."""
    assert problem.points is not None
    origin, box = problem.points[:, 1:].min(axis=0), np.ptp(problem.points[:, 1:], axis=0) + 1
    axes = slice(None, None, 1 if box[0] <= box[1] else -1)
    corners, sides = boxes(problem, loose)
    (x, y), (across, up), (width, height) = (corners - origin).T[axes], sides.T[axes], box[axes].tolist()
    free_cells = np.zeros((height, width), bool)
    free_cells[tuple((problem.points[is_free, 1:] - origin).T[axes][::-1])] = True
    free = int(is_free.sum())
    sums = np.pad(free_cells.cumsum(axis=0).cumsum(axis=1), (1, 0))
    clear = sums[y + up, x + across] - sums[y, x + across] - sums[y + up, x] + sums[y, x] == across * up
    loose, x, y, across, up = loose[clear], x[clear], y[clear], across[clear], up[clear]

    span = (len(problem.low), width + 1, height + 1)
    keys, shape = np.unique(
        np.ravel_multi_index((problem.kind[loose], across, up), span), return_inverse=True
    )
    kind, across, up = np.unravel_index(keys, span)
    if 4 * (height * width * len(keys) + free * (2 * width + 12)) > memory:
        raise MemoryError
    placement = np.full((height, width, len(keys)), -1, np.int32)
    largest_first = np.lexsort((-across, -across * up))
    placement[y, x, largest_first.argsort()[shape]] = loose
    if np.count_nonzero(placement >= 0) < len(loose):  # two differ only in their marks
        return None

    side, least, most = np.full((3, len(problem.low)), [[width + height], [free + 1], [0]])
    np.minimum.at(side, kind, np.minimum(across, up))
    np.minimum.at(least, kind, across * up)
    np.maximum.at(most, kind, across * up)
    low, high = np.where(fixed_kinds(problem), 0, problem.low), np.minimum(problem.high, free // least)
    gaps = min(free - int(low @ least), int((is_free & ~problem.required).sum()), problem.most_gaps)
    if gaps < 0 or (low > high).any() or (gaps and (is_free & problem.required).any()):
        return None
    shortest_first = side.argsort(kind="stable")
    shapes = np.column_stack([shortest_first.argsort()[kind], across, up])[largest_first]
    kinds = np.column_stack([low, high, side, least, most])[shortest_first]
    return Rectangles(free_cells, gaps, shapes.astype(np.int32), kinds.astype(np.int32), placement)
