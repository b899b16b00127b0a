"""A total for each choice of pieces: for each tally that a solution of a packing puzzle can have."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gpusolve.backends.base import number
from gpusolve.model import Array, Problem
from gpusolve.model.problem import spans
from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.loop import root, step_work, walk
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Batch, Method
from gpusolve.search.methods.cells.sweep import literal_space
from gpusolve.search.presolve import bounds
from gpusolve.search.queries.count import counting
from gpusolve.search.queries.totals import finish
from gpusolve.search.race.lanes import first_answer
from gpusolve.search.race.race import Race
from gpusolve.search.race.shares import by_forecast
from gpusolve.search.race.table import admitted
from gpusolve.search.relay import inside
from gpusolve.search.resources import Resources

Tally = tuple[int, ...]  # the copies of each kind


class ByChoice(Method):
    def __init__(self, problem: Problem, resources: Resources) -> None:
        super().__init__(problem, resources)
        self.totals: Counter[Tally] = Counter()

    def add(self, tally: Tally, total: int) -> None:
        self.totals[tally] += total
        if len(self.totals) * (8 * len(tally) + 200) > self.resources.memory:
            raise MemoryError("the list of the choices of pieces needs more memory")


class TallySweep(ByChoice):
    """One sweep with every counter in its keys, so that the finished states differ by their tallies."""

    name = "tally sweep"

    def steps(self) -> Iterator[float]:
        order = Study(self.problem, self.resources).order
        space = literal_space(bounds.with_blanks(self.problem), order, self.resources, ahead=63)
        encoding, kinds, to_host = space.encoding, len(self.problem.low), space.backend.to_host
        bit, width = encoding.counter_bit[:kinds], encoding.counter_width[:kinds]
        space.remember(spans(bit, width))

        def counters(keys: Array) -> Array:
            return (keys[:, bit >> 6] >> (bit & 63).astype(np.uint64)).astype(np.int64) & (1 << width) - 1

        for step in walk(space, [root(space)]):
            done, ways = space.backend.flatnonzero(step.children.done), step.before.ways
            assert ways is not None
            tallies = counters(to_host(step.before.keys[done])) - counters(encoding.layout.root)
            for at, (tally, limbs) in enumerate(zip(tallies, to_host(ways[done]))):
                self.add(tuple(tally.tolist()), number(limbs))
                if at % 64 == 63:
                    yield tuning.CALL
            self.next_step = step_work(space, step)
            yield self.next_step


class EachChoice(ByChoice):
    """A count of its own for each choice that the areas allow. Such a count can use symmetry, and a dive."""

    name = "each choice"

    def steps(self) -> Iterator[Batch | float]:
        problem, low, high = self.problem, self.problem.low.tolist(), self.problem.high.tolist()
        least, most = np.full(len(low), problem.cells + 1), np.zeros(len(low), np.int64)
        np.minimum.at(least, problem.kind, bounds.areas(problem))
        np.maximum.at(most, problem.kind, bounds.areas(problem))
        needed = problem.cells - bounds.slack(problem)
        # The least and the most area of the kinds from each on.
        floor, ceiling = (np.append(np.cumsum(a[::-1])[::-1], 0) for a in (least * low, most * high))
        todo: list[tuple[Tally, int, int]] = [((), 0, 0)]
        while todo:
            tally, small, large = todo.pop()
            kind = len(tally)
            if small + floor[kind] > problem.cells or large + ceiling[kind] < needed:
                continue
            if kind < len(low):
                amounts = range(low[kind], high[kind] + 1)
                todo += [((*tally, n), small + n * least[kind], large + n * most[kind]) for n in amounts]
                yield tuning.CALL / 20 * len(amounts)
                continue
            exact = np.array(tally, np.int64)
            part = replace(problem.select(np.flatnonzero(exact[problem.kind])), low=exact, high=exact)
            count = counting(part, self.resources)
            yield from inside(self, count)
            if count.total:
                self.add(tally, count.total)


def totals_by_choice(problem: Problem, resources: Resources) -> dict[Tally, int]:
    """Those that are not 0."""
    if bounds.ruled_out(problem):
        return {}
    race = first_answer(resources, partial(_raced, problem))
    assert isinstance(race.winner, ByChoice)
    resources.found_on(race.backends)
    return race.winner.totals


def _raced(problem: Problem, resources: Resources) -> Race:
    field = [Entrant(TallySweep(problem, resources.part(0.6)), prior=2)]
    if not resources.in_device_lane:  # each of its counts has such a lane of its own
        field.append(Entrant(EachChoice(problem, resources.part(0.4)), delay=tuning.HEAD_START))
    race = Race(problem, resources, admitted(field, resources), by_forecast, clocked=True)
    finish(race, "counting each choice of pieces")
    return race
