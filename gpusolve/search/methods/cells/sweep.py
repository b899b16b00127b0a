"""A sweep that goes cell by cell, for the questions that need more of a search than its total.

The level loop takes states in order of how many placements they hold, so it meets one footprint again on
every level that can reach it: once as two dominoes, and once as four gaps. Here a state waits in the bin of
its first empty cell, and a bin is merged only when nothing more can arrive in it. Each state is then made
just once, with all the edges into it at hand. States are numbered in the order in which they are made.
"""

from collections import defaultdict
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.record import record
from gpusolve.model.tensors import Children
from gpusolve.search import tuning
from gpusolve.search.levels.encoding.encode import encode
from gpusolve.search.levels.encoding.plan import sweep_plan
from gpusolve.search.levels.space import Space, slowness
from gpusolve.search.resources import Resources

BIN_CALLS = 4  # a cell costs this many steps of the level loop
BIN_CHILDREN = 1 << 18  # children to a step
LIMB = 2e-9  # seconds to add one limb of ways along one edge


@record
class BinEdges:
    """The edges into the states of one bin."""

    first: int  # the number of its first state
    size: int
    source: Array  # int32[edges], the number of a state; ascending
    placement: Array  # int32[edges]
    target: Array  # int32[edges], from 0 to size


def literal_space(problem: Problem, order: Array, resources: Resources, ahead: int = 0) -> Space:
    """The sweep of a problem just as it is: no blank is added, and no counter is dropped."""
    plan = replace(sweep_plan(problem, order), ahead=ahead)
    plan = plan if ahead else replace(plan, window=4)
    encoding = encode(problem, order, resources.table_room, plan.window, ahead, forgets=plan.forgets)
    return Space(resources, plan, encoding)


def flow_work(space: Space, ways: Array, inward: BinEdges) -> float:
    return (tuning.CALL + LIMB * len(inward.source) * (ways.shape[1] + 1)) * slowness(space.resources)


class Bins:
    """The states that wait for their turn, each with the edge that led to it."""

    def __init__(self, space: Space, numbered: int) -> None:
        """The states that the sweep starts from have the numbers below `numbered`."""
        self.space, self.numbered = space, numbered
        self.waiting = 0  # edges in all the bins
        self.reserved = 0  # bytes that the caller holds
        self._bins: defaultdict[int, list[tuple[Array, Array, Array]]] = defaultdict(list)

    @property
    def next_cell(self) -> int | None:
        return min(self._bins, default=None)

    @property
    def oldest(self) -> int:
        """No waiting edge comes from a state with a lower number."""
        firsts = (self.space.backend.to_host(parts[0][1][0]) for parts in self._bins.values())
        return min(map(int, firsts), default=self.numbered)

    def put(self, keys: Array, source: Array, placement: Array) -> None:
        cell = self.space.backend.first_empty(self.space.layout, keys)
        self.waiting += len(keys)
        # Merging a bin takes about twice its own size again.
        if self.reserved + 3 * self.waiting * (8 * keys.shape[1] + 8) > self.space.resources.memory:
            raise MemoryError
        for each in np.flatnonzero(np.bincount(self.space.backend.to_host(cell))).tolist():
            at = self.space.backend.flatnonzero(cell == each)
            self._bins[each].append((keys.take(at, axis=0), source.take(at), placement.take(at)))

    def expand(self, keys: Array, first: int) -> Generator[float, None, None]:
        """Put the children of some states in their bins. The states are numbered from `first`."""
        space, begin = self.space, 0
        most = min(BIN_CHILDREN, space.resources.memory // 8 // (8 * space.layout.words + 8))
        while begin < len(keys):
            children = space.backend.expand(
                space.layout, keys[begin : begin + most // 2 + 1], True, None, most
            )
            if len(children.keys):
                if space.expiry:
                    space.backend.forget(space.layout, space.expiry, children.keys)
                self.put(children.keys, children.source + np.int32(first + begin), children.placement)
            begin += children.taken
            yield self.work(max(len(children.keys), children.taken))

    def work(self, children: int) -> float:
        """That of one step."""
        return BIN_CALLS * tuning.CALL * slowness(self.space.resources) + 2 * self.space.child_work * children

    def take(self, *cells: int) -> tuple[Array, Array, Array]:
        """Empty some bins, and return their keys, sources and placements."""
        parts = [part for cell in cells for part in self._bins.pop(cell)]
        keys, source, placement = map(self.space.backend.xp.concatenate, zip(*parts))
        self.waiting -= len(keys)
        return keys, source, placement

    def take_all(self) -> tuple[Array, Array, Array]:
        return self.take(*self._bins)

    def merge(self, cell: int) -> tuple[Array, BinEdges]:
        """Make the states of a bin: their keys, and the edges into them."""
        keys, source, placement = self.take(cell)
        keys, target = self.space.backend.merge(keys, 0)
        inward = BinEdges(self.numbered, len(keys), source, placement, target)
        self.numbered += len(keys)
        if self.numbered >= 2**31:
            raise MemoryError
        return keys, inward


def finished(space: Space, keys: Array) -> Array:
    """Which of some states that have no empty cell are solutions, as bool[states]."""
    flags, begin = [space.backend.xp.zeros(0, np.uint8)], 0
    while begin < len(keys):
        flags.append(space.backend.expand(space.layout, keys[begin:], True, None, BIN_CHILDREN).done)
        begin += len(flags[-1])
    return space.backend.xp.concatenate(flags) != 0


def flow(space: Space, ways: Array, inward: BinEdges) -> Array:
    """Fill in one bin's rows of `ways`, which has a row for every state. Returns it, widened if need be."""
    xp = space.backend.xp
    edges = Children(0, None, None, inward.source, inward.placement)  # add_ways reads no more of them
    sums = space.backend.add_ways(space.layout, ways, edges, inward.target, inward.size)
    if (more := sums.shape[1] - ways.shape[1]) > 0:
        if ways.nbytes * 2 > space.resources.memory:
            raise MemoryError
        ways = xp.concatenate([ways, xp.zeros((len(ways), more), np.uint32)], axis=1)
    ways[inward.first : inward.first + inward.size, : sums.shape[1]] = sums
    return ways
