"""Methods that find the solution with a given number, without going through those before it.

Solutions are put in order as a sweep would meet them: by the placement on the first cell, then by the one on
the first cell that this leaves empty, and so on. A solution has as many consecutive tickets as its weight.
Every method here gives the same solution for a ticket, so it does not matter which of them is quickest.
"""

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from gpusolve.backends.base import number
from gpusolve.model import Array, Problem
from gpusolve.model.problem import different
from gpusolve.model.tensors import Rows
from gpusolve.search import tuning
from gpusolve.search.levels.counting.graph import Graph
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.loop import step_work
from gpusolve.search.levels.space import Space, open_space, slowness, table_work
from gpusolve.search.method import Method
from gpusolve.search.methods.cells.sweep import BinEdges, Bins, finished, flow, flow_work
from gpusolve.search.resources import Resources


class Ranking(Method):
    """Once it has ended, `total` is the number of tickets. Every cell of its problem is required."""

    def __init__(self, problem: Problem, plan: Plan, resources: Resources) -> None:
        super().__init__(problem, resources)
        self.plan = plan  # a sweep, which gives the order of the cells and the weights

    @abstractmethod
    def solution(self, ticket: int) -> Array:
        """Its placements."""


class KeptSweep(Ranking):
    """A sweep that keeps its edges, and then counts the ways from each state to the end."""

    name = "kept sweep"
    _forecast: float | None = None

    @property
    def remaining(self) -> float | None:
        return self._forecast

    def steps(self) -> Iterator[float]:
        self._space = space = open_space(self.problem, self.plan, self.resources)
        yield table_work(self.problem)
        xp, cells = space.backend.xp, space.layout.cells
        bins, keys, edge_lists = Bins(space, 1), space.layout.root, []
        cell = first = 0
        while cell < cells:
            yield from bins.expand(keys, first)
            if (following := bins.next_cell) is None:
                return
            keys, inward = bins.merge(cell := following)
            edge_lists.append(inward)
            first, self.done = inward.first, cell / cells * 0.7
            edges = max(len(each.source) for each in edge_lists[-8:])
            self._forecast = bins.work(edges) * (cells - cell) + self.work / 3
            self.held = bins.reserved = bins.reserved + 12 * len(inward.source)
        alive = xp.zeros(bins.numbered, bool)
        alive[first:] = finished(space, keys)
        self._edge_lists, states = yield from _reversed(space, edge_lists, alive)
        if not states:
            return
        self._firsts = [inward.first for inward in self._edge_lists]
        # The first finished state.
        self._ends = self._firsts[-1] + self._edge_lists[-1].size if self._edge_lists else 0
        ways = xp.zeros((states, 1), np.uint32)
        ways[self._ends :] = 1
        for inward in reversed(self._edge_lists):
            ways = flow(space, ways, inward)
            yield flow_work(space, ways, inward)
        self._ways = space.backend.to_host(ways)
        self._sorted: dict[int, tuple[Array, Array, Array]] = {}
        self._choices = lru_cache(1 << 15)(self._find_choices)
        self.total = number(self._ways[0])

    def _find_choices(self, state: int) -> tuple[list[int], list[tuple[int, int, int]]]:
        """The first ticket of each edge out of a state, and its placement, weight and target."""
        space, at = self._space, bisect_right(self._firsts, state) - 1
        if at not in self._sorted:
            inward = self._edge_lists[at]
            arrays = inward.target, inward.placement, inward.source
            own, placement, child = map(space.backend.to_host, arrays)
            order = np.argsort(own.astype(np.int64) << 32 | placement, kind="stable")
            offsets = np.append(0, np.cumsum(np.bincount(own))).astype(np.int32)
            self._sorted[at] = offsets, placement[order], child[order]
            self._edge_lists[at] = BinEdges(inward.first, inward.size, None, None, None)
        offsets, placement, child = self._sorted[at]
        edges = slice(*offsets[state - self._firsts[at] :][:2].tolist())
        ids = space.encoding.ids[placement[edges]]
        weights, targets = self.plan.weights[ids].tolist(), child[edges].tolist()
        tickets = (weight * number(self._ways[target]) for weight, target in zip(weights, targets))
        return list(accumulate(tickets, initial=0)), list(zip(ids.tolist(), weights, targets))

    def solution(self, ticket: int) -> Array:
        state, placements = 0, []
        while state < self._ends:
            starts, edges = self._choices(state)
            at = bisect_right(starts, ticket) - 1
            placement, weight, state = edges[at]
            placements.append(placement)
            ticket = (ticket - starts[at]) // weight
        return np.array(placements, np.intp)


def _reversed(
    space: Space, edge_lists: list[BinEdges], alive: Array
) -> Generator[float, None, tuple[list[BinEdges], int]]:
    """Turn the edges round, and keep only the states that lead to those marked `alive`, numbered anew.

    Empties `edge_lists`. Returns the edges of each bin that has any out, and the number of states.
    """
    backend, xp, kept = space.backend, space.backend.xp, []
    firsts = np.array([0, *(inward.first for inward in edge_lists)], np.int32)
    while edge_lists:
        inward = edge_lists.pop()
        at = backend.flatnonzero(alive[inward.first :][inward.target])
        kept.append((inward.source[at], inward.placement[at], inward.target[at] + np.int32(inward.first)))
        alive[kept[-1][0]] = True
        yield flow_work(space, space.layout.root, inward)
    renumbered = xp.cumsum(alive, dtype=np.int32) - alive
    firsts = different(backend.to_host(renumbered[xp.asarray(firsts)]))
    states = backend.count_nonzero(alive)
    parts: dict[int, list[tuple[Array, Array, Array]]] = {}
    while kept:
        space.resources.tick()
        source, placement, target = kept.pop()
        source, target = renumbered[source], renumbered[target]
        cuts = backend.to_host(xp.searchsorted(source, xp.asarray(firsts)))
        for at in np.flatnonzero(np.diff(cuts)).tolist():
            edges = slice(cuts[at], cuts[at + 1])
            parts.setdefault(at, []).append((target[edges], placement[edges], source[edges] - firsts[at]))
    turned = []
    for at, (first, end) in enumerate(pairwise(firsts.tolist())):
        space.resources.tick()
        turned.append(BinEdges(first, end - first, *map(xp.concatenate, zip(*parts.pop(at)))))
    return turned, states


class KeptRows(Ranking):
    """For many different pieces: a grouped sweep whose rows run back from the full board, and are all kept.

    Its backend must be on the host.
    """

    name = "kept rows"

    def steps(self) -> Iterator[float]:
        self._space = space = open_space(self.problem, replace(self.plan, grouped=True), self.resources)
        self._graph = graph = Graph(space)
        yield table_work(self.problem)
        for step in graph.build(self.resources.memory):
            self.held = graph.bytes
            yield step_work(space, step)
        if graph.empty:
            return
        levels, last = graph.tallies.levels, len(graph.links)
        flows = [len(graph.links[level][0]) * len(levels[level + 1]) for level in range(last)]
        self._rows: list[Rows] = [graph.first_rows(last, len(levels[last]))]
        for level in reversed(range(last)):
            moves = graph.tallies.feeders(levels[level], level, forward=False)[1]
            inflow = graph.inflow(self._rows[0], level, False, moves, len(levels[level]))
            self._rows.insert(0, space.backend.accumulate(inflow, max(0, self.resources.memory - self.held)))
            self.held += self._rows[0].entries.nbytes
            self.done = sum(flows[level:]) / sum(flows)
            yield (tuning.CALL + tuning.ROW_FLOW * flows[level]) * slowness(self.resources)
        self.total = self._ways(0, 0, 0)

    def _ways(self, level: int, footprint: int, code: int) -> int:
        """The tickets of the ways to finish from a state."""
        codes, rows = self._graph.tallies.levels[level], self._rows[level]
        tally, row = codes.searchsorted(code), rows.entries[rows.starts[footprint] :][: rows.sizes[footprint]]
        found = row[row[:, 0] == tally]
        return number(found[0, 1:]) if len(found) and codes[tally] == code else 0

    def solution(self, ticket: int) -> Array:
        encoding, counters = self._space.encoding, self._space.applied.tally_format
        assert counters is not None
        footprint, tally, placements, units = 0, 0 * counters.high, [], 1 << counters.shifts
        for level, (source, targets, options) in enumerate(self._graph.links):
            edges = slice(*source.searchsorted(np.array([footprint, footprint + 1], np.int32)).tolist())
            for footprint, placement in zip(targets[edges].tolist(), options[edges].tolist()):
                after = tally + counters.uses[encoding.layout.kind[placement]]
                ways = (
                    self._ways(level + 1, footprint, int(after @ units))
                    if (after <= counters.high).all()
                    else 0
                )
                weight = int(encoding.layout.weights[placement])
                if ticket < weight * ways:
                    break
                ticket -= weight * ways
            ticket, tally = ticket // weight, after
            placements.append(encoding.ids[placement])
        return np.array([each for each in placements if each >= 0], np.intp)
