"""Methods that look for the packing with the fewest gaps. They share the record: the best so far.

Their problems are packing puzzles on which any cell may stay empty.
"""

from bisect import bisect_left
from collections.abc import Generator, Iterator

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.problem import different
from gpusolve.search import tuning
from gpusolve.search.levels.space import Space, table_work
from gpusolve.search.method import Method
from gpusolve.search.methods.cells.sweep import Bins, finished, literal_space
from gpusolve.search.presolve import bounds
from gpusolve.search.presolve.quotas import wanted_items
from gpusolve.search.resources import Resources

FIRST_WIDTH, WIDENING = 64, 8  # states in a bin on the first pass, and their growth from pass to pass


class BestPacking:
    """The best packing so far, and the numbers of gaps that a better one might still have."""

    def __init__(self, problem: Problem, resources: Resources) -> None:
        self.problem = problem
        self.placements: Array | None = None
        self.gaps: int | None = None
        self.open = _possible_gaps(problem, resources)  # ascending

    @property
    def least(self) -> int | None:
        """No packing has fewer gaps. None if there is no packing at all."""
        return self.open[0] if self.open else self.gaps

    def offer(self, placements: Array) -> None:
        """Keep some placements that do not clash, if they have all that is required and are the best yet."""
        problem = self.problem
        gaps = problem.cells - problem.area(placements)
        used = np.bincount(problem.kind[placements], minlength=len(problem.low))
        has_wanted = np.isin(wanted_items(problem), problem.covers[problem.entries(placements)[1]]).all()
        if (self.gaps is None or gaps < self.gaps) and (used >= problem.low).all() and has_wanted:
            self.placements, self.gaps = placements, gaps
            del self.open[bisect_left(self.open, gaps) :]

    def refute(self, gaps: int) -> None:
        """No packing has so few gaps, or fewer."""
        del self.open[: bisect_left(self.open, gaps + 1)]


def _possible_gaps(problem: Problem, resources: Resources) -> list[int]:
    """What the areas of the pieces allow. A set of areas is an integer with a bit for each."""
    sizes: list[set[int]] = [set() for _ in problem.low]
    for code in different(problem.kind.astype(np.int64) << 32 | bounds.areas(problem)).tolist():
        sizes[code >> 32].add(code & 0xFFFFFFFF)
    areas, fitting = 1, (2 << problem.cells) - 1
    for own, low, high in zip(sizes, problem.low.tolist(), problem.high.tolist()):
        for copy in range(high):
            resources.tick()
            grown = areas if copy >= low else 0
            for size in own:
                grown |= areas << size & fitting
            if grown == areas:
                break
            areas = grown
    return [gaps for gaps in range(problem.cells + 1) if areas >> problem.cells - gaps & 1]


class Improver(Method):
    exhaustive = False  # it is the record that says when the search is over

    def __init__(self, record: BestPacking, order: Array, resources: Resources) -> None:
        super().__init__(record.problem, resources)
        self.record, self.order = record, order


class FirstFit(Improver):
    """One greedy packing, so that there is something to show however little time there is."""

    name = "first fit"

    def steps(self) -> Iterator[float]:
        problem, chosen = self.problem, []
        if not problem.placements:
            return self.record.offer(np.zeros(0, np.intp))
        anchor = problem.anchors(self.order)
        queue = np.lexsort((-bounds.areas(problem), problem.low[problem.kind] == 0, anchor))
        firsts = np.searchsorted(anchor[queue], np.arange(problem.cells + 1))
        room, left = problem.item_bounds()[1], problem.high.copy()
        for place, cell in enumerate(self.order.tolist()):
            here = queue[firsts[place] : firsts[place + 1]]
            if not room[cell] or not len(here := here[left[problem.kind[here]] > 0]):
                continue
            starts, at = problem.entries(here)
            for placement in here[np.minimum.reduceat(room[problem.covers[at]], starts[:-1]) > 0][:1]:
                room[problem.covers[problem.starts[placement] : problem.starts[placement + 1]]] -= 1
                left[problem.kind[placement]] -= 1
                chosen.append(placement)
            yield tuning.CALL / 2
        self.record.offer(np.array(chosen, np.intp))


class FewestGaps(Improver):
    """A sweep in which each state keeps only the way to it that has the fewest gaps.

    A pass keeps the best so many states of each bin, and each pass is wider than the last. The narrow ones
    find good packings soon. The first that drops no state is a proof.
    """

    name = "fewest gaps"

    def __init__(self, record: BestPacking, order: Array, resources: Resources) -> None:
        super().__init__(record, order, resources)
        self.next_step = 2 * table_work(self.problem)

    def steps(self) -> Iterator[float]:
        problem, none = self.problem, np.zeros(0, np.int64)
        if not problem.placements:
            return
        every = np.arange(problem.cells)
        blanked = bounds.extend(problem, every[:, None], 0 * every, np.zeros((1, 0)), none, none)
        blanked = bounds.without_idle_counters(blanked.without_gaps())[0]
        space, width = literal_space(blanked, self.order, self.resources), FIRST_WIDTH
        self.next_step = 0.0
        yield 2 * table_work(problem)
        while self.record.open:
            if (yield from self._pass(space, width)):
                self.record.refute(problem.cells)
            width *= WIDENING

    def _pass(self, space: Space, width: int) -> Generator[float, None, bool]:
        """Returns whether it kept every state that could beat the record."""
        ids, cells, whole = space.encoding.ids, space.layout.cells, True
        is_blank = (ids >= self.problem.placements).astype(np.int16)
        bins, keys, cell, first = Bins(space, 1), space.layout.root, 0, 0
        gaps = np.zeros(1024, np.int16)  # of every state so far, by its number
        trail = []  # for each bin: its first state, and the source and placement of each state's best edge
        while cell < cells:
            yield from bins.expand(keys, first)
            if (following := bins.next_cell) is None or not self.record.open:
                return whole
            keys, inward = bins.merge(cell := following)
            scores = (gaps[inward.source] + is_blank[inward.placement]).astype(np.int64) << 32
            best = np.full(inward.size, 2**62)
            np.minimum.at(best, inward.target, scores | np.arange(len(scores)))
            kept = np.flatnonzero(best >> 32 <= self.record.open[-1])
            if len(kept) > width and cell < cells:
                kept, whole = kept[np.argpartition(best[kept], width)[:width]], False
            keys, best, first = keys[kept], best[kept], inward.first
            bins.numbered = end = first + len(kept)
            if end > len(gaps):
                gaps = np.concatenate([gaps, np.zeros(end, np.int16)])
            gaps[first:end], edge = best >> 32, best & 0xFFFFFFFF
            trail.append((first, inward.source[edge], inward.placement[edge]))
            self.held = bins.reserved = 8 * end + gaps.nbytes
        solutions = first + np.flatnonzero(finished(space, keys))
        if len(solutions):
            state, path = solutions[gaps[solutions].argmin()], []
            for first, source, placement in reversed(trail):
                if state >= first:
                    path.append(ids[placement[state - first]])
                    state = source[state - first]
            self.record.offer(np.array([each for each in path if each < self.problem.placements], np.intp))
        return whole
