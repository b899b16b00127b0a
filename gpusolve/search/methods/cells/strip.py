"""The transfer matrix of a strip: one sweep that counts the boards of every length.

A strip is a row of alike columns. Between two columns, a border state is the footprint of the pieces that
reach across, and the tally. The ways of the border states are carried over one column at a time, and the
board that ends at a border has the ways of the states with an empty footprint.

The border states met so far are all kept. Once a column adds none, they are all that there will ever be. Its
edges then serve for every later column, and the number of states bounds the order of a recurrence.

A rule's items move back with the columns. A wanted one, such as a line that a piece must cross, is *due* once
it lies before the first column: a state that lacks it may end a board, but cannot go on.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from gpusolve.model import ANY, Array, Problem
from gpusolve.model.problem import spans
from gpusolve.model.tensors import key_bits
from gpusolve.search.levels.encoding.keys import bitset
from gpusolve.search.levels.space import Space
from gpusolve.search.method import Method
from gpusolve.search.methods.cells.sweep import BinEdges, Bins, finished, flow, flow_work, literal_space
from gpusolve.search.presolve import bounds
from gpusolve.search.presolve.quotas import wanted_items
from gpusolve.search.resources import Resources

MOVED_KEYS = 1 << 14  # at a time, as each takes a byte for every bit


class StripSweep(Method):
    """Its steps never end. `terms[n - 1]` is the total of the board that has n columns."""

    name = "strip"

    def __init__(self, problem: Problem, resources: Resources, width: int, longest: int) -> None:
        """`problem` is the start of the strip, as compile/strips.py makes it, with columns of `width` cells.

        The terms are right up to the length `longest` and, if the sweep is `endless`, for ever.
        """
        super().__init__(problem, resources)
        self.width = width
        self.terms: list[int] = []
        self.closed = False  # whether every border state is known
        self._sweep, self.endless = _with_binding_counters(problem, width * longest)
        self.counters = len(self._sweep.low)  # that its states must keep
        self._edge_lists: list[BinEdges] = []  # across one column; the last holds the next border's states
        self._ends: Array = None  # the border states that finish a board

    def steps(self) -> Iterator[float]:
        space = self._open()
        self._items = _Items(self._sweep, space)
        xp, keys = space.backend.xp, space.layout.root | self._items.due
        ways = xp.ones((1, 1), np.uint32)
        while True:
            if not self.closed:
                known, keys = len(keys), (yield from self._cross(space, keys))
                self.closed = len(keys) == known
            last = self._edge_lists[-1]
            if 4 * (last.first + last.size) * ways.shape[1] > self.resources.memory // 2:
                raise MemoryError
            table = xp.zeros((last.first + last.size, ways.shape[1]), np.uint32)
            table[: len(ways)] = ways
            for inward in self._edge_lists:
                table = flow(space, table, inward)
                yield flow_work(space, table, inward)
            ways = table[last.first :].copy()
            self.terms.append(space.backend.total(ways[self._ends]))
            yield 0.0

    def _open(self) -> Space:
        problem, width = self._sweep, self.width
        assert problem.orders is not None
        ahead = 0
        # The look-ahead drops a state that cannot go on, though its board may end there. That does no harm
        # if no piece can run out and no rule objects, since a board can then be followed by a copy of itself.
        if not len(problem.low) and not problem.features:
            column = (np.argsort(problem.orders[0]) // width)[problem.covers]
            starts = problem.starts[:-1]
            reach = int((np.maximum.reduceat(column, starts) - np.minimum.reduceat(column, starts)).max()) + 1
            ahead = min(63, problem.cells - reach * width)
        return literal_space(problem, problem.orders[0], self.resources, ahead)

    def _cross(self, space: Space, keys: Array) -> Generator[float, None, Array]:
        """Find the edges across a column from these border states. Returns them, followed by the new ones."""
        xp, count = space.backend.xp, len(keys)
        bins, self._edge_lists = Bins(space, count), []
        able = space.backend.flatnonzero(_are_zero(~keys & self._items.due)).astype(np.int32)
        bins.put(keys.take(able, axis=0), able, xp.zeros(len(able), np.int32))
        while (cell := bins.next_cell) is not None and cell < self.width:
            states, inward = bins.merge(cell)
            self._edge_lists.append(inward)
            bins.reserved += 12 * len(inward.source)
            yield from bins.expand(states, inward.first)
        cell_bits = xp.asarray(bitset(np.arange(space.layout.cells), space.layout.words))
        none = xp.zeros(0, np.int32)
        across, source, placement = bins.take_all() if bins.waiting else (keys[:0], none, none)
        across = _shifted(space, across & cell_bits, self.width) | self._items.moved(across) & ~cell_bits
        keys, target = space.backend.merge(xp.concatenate([keys, across]), 0)
        self._edge_lists.append(BinEdges(bins.numbered, len(keys), source, placement, target[count:].copy()))
        flush = space.backend.flatnonzero(_are_zero(keys & cell_bits))
        ended = keys[flush] | cell_bits | self._items.passing
        self._ends = flush.take(space.backend.flatnonzero(finished(space, ended)))
        return keys

    def order_bound(self) -> int:
        """No term depends on more earlier ones than this: the border states that lead to a finished board."""
        assert self.closed and self.endless
        backend, last = self.resources.backend, self._edge_lists[-1]
        xp = backend.xp
        useful = xp.zeros(last.size, bool)
        useful[self._ends] = True
        while True:
            self.resources.tick()
            alive = xp.zeros(last.first + last.size, bool)
            alive[last.first :] = useful
            for inward in reversed(self._edge_lists):
                alive[inward.source.take(backend.flatnonzero(alive[inward.first :][inward.target]))] = True
            known, useful = backend.count_nonzero(useful), useful | alive[: last.size]
            if backend.count_nonzero(useful) == known:
                return known


class _Items:
    """What becomes of the secondary items in a key, from one column to the next."""

    def __init__(self, problem: Problem, space: Space) -> None:
        self.space, encoding, wanted = space, space.encoding, wanted_items(problem)
        earlier = np.full(problem.items, -1) if problem.earlier is None else problem.earlier
        staying, words = np.flatnonzero(earlier >= 0), space.layout.words
        self.every = encoding.bits(np.arange(problem.cells, problem.items))
        self.sources, self.targets = encoding.bits(staying), encoding.bits(earlier[staying])
        # Keys with the wanted items that are due, and with all that do not run along the whole strip.
        self.due, self.passing = (
            space.backend.xp.asarray(bitset(encoding.bits(items), words))
            for items in (np.setdiff1d(wanted, problem.covers), wanted[earlier[wanted] != wanted])
        )
        counters = len(problem.low)
        tallies = spans(encoding.counter_bit[:counters], encoding.counter_width[:counters])
        space.remember(np.append(tallies, encoding.bits(wanted)))

    def moved(self, keys: Array) -> Array:
        if not len(self.every):
            return keys
        backend, fresh = self.space.backend, key_bits(self.space.encoding.layout.root)[:, self.every]
        host = backend.to_host(keys).copy()
        for begin in range(0, len(host), MOVED_KEYS):
            self.space.resources.tick()
            bits = key_bits(part := host[begin : begin + MOVED_KEYS])
            carried = bits[:, self.sources]
            bits[:, self.every] = fresh
            bits[:, self.targets] = carried
            part[:] = np.packbits(bits, axis=1, bitorder="little").view(np.uint64)
        return backend.xp.asarray(host)


def _are_zero(keys: Array) -> Array:
    return reduce(or_, (keys[:, word] for word in range(keys.shape[1]))) == 0


def _shifted(space: Space, keys: Array, bits: int) -> Array:
    """Each key moved towards its lowest bit."""
    words, rest = divmod(bits, 64)
    moved = space.backend.xp.zeros(keys.shape, np.uint64)
    left = keys.shape[1] - words
    moved[:, :left] = keys[:, words:] >> np.uint64(rest)
    if rest:
        moved[:, : left - 1] |= keys[:, words + 1 :] << np.uint64(64 - rest)
    return moved


def _with_binding_counters(problem: Problem, cells: int) -> tuple[Problem, bool]:
    """Add blanks, and keep only the bounds that matter on `cells` cells. Also says if that is all of them."""
    if not problem.required.any() and problem.max_gaps != 0:
        every, most = np.arange(problem.cells), ANY if problem.max_gaps is None else problem.max_gaps
        problem = bounds.extend(
            problem, every[:, None], 0 * every, np.ones((1, 1)), np.array([0]), np.array([most])
        )
    least = np.full(len(problem.uses), ANY)  # the area of each kind, if it fits anywhere
    np.minimum.at(least, problem.kind, bounds.areas(problem))
    room = cells // least
    kept = (problem.low > 0) | (problem.high < room)
    high = np.minimum(problem.high, cells + 1)
    endless = bool(np.where(kept, high == problem.high, (problem.high >= ANY) | (least == ANY)).all())
    low = np.minimum(problem.low, high)
    kept_only = replace(problem, uses=problem.uses[:, kept], low=low[kept], high=high[kept])
    return kept_only.without_gaps(), endless
