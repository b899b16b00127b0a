"""Proofs that a problem has no solution. None is ever given for one that has, and none is promised.

Each search for proofs is a generator. It yields those that it finds, and between them its work in nominal
seconds. Work is yielded before it is done, so a caller with little time need not go on.
"""

from collections.abc import Generator, Iterable, Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.problem import different
from gpusolve.model.record import value_record
from gpusolve.search import tuning
from gpusolve.search.presolve import holes
from gpusolve.search.presolve.nearness import nearness, nearness_work
from gpusolve.search.presolve.proofs.colourings import Colouring, colourings
from gpusolve.search.presolve.proofs.congruences import weighting
from gpusolve.search.presolve.proofs.crowding import crowds, meeting_cells
from gpusolve.search.presolve.proofs.sums import (
    Supply,
    area_bounds,
    extremes,
    kind_bounds,
    reachable,
    supplies,
)

COPY_COST = 4e-7  # seconds to add one copy of a piece to the reachable sums of a small board
CROWDS = 8  # sets of large pieces that are tested for being too many
CROWD_ENTRIES = 3 * 10**7  # the most for one such test: the cells of their placements, times the copies
BASIS_BYTES = 2**25  # the most for an elimination, which allows some 5,000 items
DIAGONALS = 50  # about how many such colourings are tried, each in one pass over the placements
PRIMES = (2, 3, 5, 7)  # a product of two remainders must fit in a byte
SIZES_WITH_HOLES = 6, 32  # of pieces. Six hexagons make the least ring, and larger pieces cost too much
HOLE_BATCH = 1 << 14  # placements


@value_record
class Scarce:
    """All the placements together add only `available` to a counter, which is less than its lower bound."""

    counter: int
    available: int


@value_record
class Bare:
    """No placement covers these cells. Either they are `required`, or they are more than may stay empty."""

    cells: Array
    required: bool


@value_record
class Unfillable:
    """No placement leaves this region, and no choice of those inside it has the right area."""

    cells: Array


@value_record
class Holed:
    """The `copies` of these kinds each have a hole, and there is `room` for fewer holes than that."""

    kinds: list[int]
    copies: int
    room: int  # holes of the board, cells that may stay empty, and pieces that can fill a hole


@value_record
class Crowded:
    """Every placement of these kinds covers one of these cells, which are fewer than their `copies`."""

    kinds: list[int]
    copies: int
    cells: list[int]


@value_record
class Unbalanced:
    """The pieces cannot cover the board's excess of dark cells over light, even with `gaps` left empty."""

    colouring: Colouring
    gaps: int
    neutral: bool  # every placement covers as many dark cells as light


@value_record
class Indivisible:
    """See congruences.py."""

    prime: int
    weights: Array


Proof = Scarce | Bare | Unfillable | Holed | Crowded | Unbalanced | Indivisible


class Prover:
    """The searches for proofs of one problem, and the figures that they share."""

    def __init__(self, problem: Problem, memory: int) -> None:
        self.problem, self.memory, self._allowed_gaps = problem, memory, problem.most_gaps
        self.one_pass = tuning.ARRAY_CALL + tuning.ARRAY_ENTRY * len(problem.covers)

    @cached_property
    def _packing(self) -> Problem:
        """Leaving the secondary items out loses no solution, so a proof for this holds under any rule."""
        return self.problem.bare()

    @cached_property
    def _areas(self) -> list[Supply]:
        return supplies(kind_bounds(self.problem), self.problem.kind, np.diff(self._packing.starts))

    @cached_property
    def _bounds(self) -> list[tuple[int, int]]:
        """The fewest and the most copies of each kind in a solution."""
        return area_bounds(self._areas, self.problem.cells - self._allowed_gaps, self.problem.cells)

    @cached_property
    def _gaps(self) -> int:
        """The most cells that can stay empty, given the least that the pieces cover."""
        return max(0, min(self._allowed_gaps, self.problem.cells - extremes(self._areas)[0]))

    def everything(self) -> Iterator[Proof | float]:
        yield from self.quick()
        yield from self.slow()

    def quick(self) -> Iterator[Proof | float]:
        """Those that take only a few passes over the placements."""
        yield from self.misfits()
        yield from self.area()
        yield from self.colourings(patterns=("tiles", "chessboard"))
        yield from self.crowding()
        yield from self.holes()

    def slow(self) -> Iterator[Proof | float]:
        """The others, the cheapest first."""
        yield from self.pairs()
        yield from self.regions()
        yield from self.colourings(patterns=("stripes", "dots"))
        diagonals, congruences = self.colourings(patterns=("diagonals",)), self.congruences(PRIMES[:2])
        # An elimination takes at least the square of the cells, so it comes later on a large board.
        large = self.problem.cells**2 > DIAGONALS * len(self.problem.covers)
        yield from chain(diagonals, congruences) if large else chain(congruences, diagonals)
        yield from self.congruences(PRIMES[2:])

    def misfits(self) -> Iterator[Scarce | Bare | float]:
        problem = self.problem
        yield self.one_pass
        available = np.bincount(problem.kind, minlength=len(problem.uses)) @ problem.uses
        for counter in np.flatnonzero(available < problem.low).tolist():
            yield Scarce(counter, int(available[counter]))
        bare = np.ones(problem.items, bool)
        bare[problem.covers] = False
        bare = bare[: problem.cells]
        if (bare & problem.required).any():
            yield Bare(np.flatnonzero(bare & problem.required), True)
        elif bare.sum() > self._allowed_gaps:
            yield Bare(np.flatnonzero(bare), False)

    def area(self) -> Iterator[Unfillable | float]:
        cells = self.problem.cells
        yield self.one_pass + self._sum_cost(cells)
        if not reachable(self._areas, cells - self._allowed_gaps, cells, cells):
            yield Unfillable(np.arange(cells))

    def _sum_cost(self, cells: int) -> float:
        return COPY_COST * (1 + cells / 1000) * min(sum(high for _, high in self._bounds), 4 * cells)

    def regions(self, touching: Array | None = None) -> Iterator[Unfillable | float]:
        """The smallest first. `touching` gives each cell the least cell that must be in its region."""
        problem = self._packing
        region = np.arange(problem.cells) if touching is None else touching.copy()
        firsts, sizes = problem.starts[:-1], np.diff(problem.starts)
        region = yield from _joined(region, problem.covers, problem.starts)
        names, areas = np.unique(region, return_counts=True)
        if len(names) < 2:
            return
        home, proved = region[problem.covers[firsts]], False
        by_size = sorted(zip(areas.tolist(), names.tolist()))
        for area, name in by_size:
            if proved and name == by_size[-1][1]:  # the largest is just what the others leave
                return
            yield tuning.ARRAY_CALL + tuning.ARRAY_ENTRY * problem.placements + self._sum_cost(area)
            inside, here = np.flatnonzero(region == name), home == name
            fitting = supplies([(0, high) for _, high in self._bounds], problem.kind[here], sizes[here])
            needed = max(int(problem.required[inside].sum()), area - self._allowed_gaps)
            if not reachable(fitting, needed, area, area):
                proved = True
                yield Unfillable(inside)

    def holes(self) -> Iterator[Holed | float]:
        """The neighbours are only a guess. So a cell counts as sealed off only if every placement that covers
        it, and some other cell, also covers one of its neighbours."""
        problem, (least, most) = self._packing, SIZES_WITH_HOLES
        if problem.points is None or not least <= np.diff(problem.starts).max(initial=0) <= most:
            return
        yield self.one_pass + nearness_work(problem.cells, len(problem.covers))
        covers, (low, high) = problem.padded_covers(), np.array(self._bounds).T
        neighbours = nearness(covers, problem.kind, problem.cells).neighbours
        holed = holes.suspects(covers, problem.kind, len(low), neighbours) & (low > 0)
        single = np.diff(problem.starts) == 1
        copies, room = int(low[holed].sum()), self._gaps + int(high[different(problem.kind[single])].sum())
        if copies <= room:
            return
        own, lone = covers[holed[problem.kind]], np.zeros(problem.cells, bool)
        if (yield from _board_holes(own, neighbours, lone, copies - room - 1)) is None:
            return
        for some in _batches(covers[~single]):
            yield tuning.ARRAY_CALL + tuning.ARRAY_ENTRY * some.size
            lone[holes.lone_cells(some, neighbours)] = True
        if (cells := (yield from _board_holes(own, neighbours, lone, copies - room - 1))) is not None:
            yield Holed(np.flatnonzero(holed).tolist(), copies, room + len(cells))

    def crowding(self) -> Iterator[Crowded | float]:
        problem, low = self._packing, np.array([low for low, _ in self._bounds], np.int64)
        if problem.points is None:
            return
        sizes = np.array([max(sizes, default=0) for sizes, _, _ in self._areas], np.int64)
        placements = np.bincount(problem.kind, minlength=len(low))
        for kinds in crowds(sizes, np.where(sizes > 1, low, 0), CROWDS):
            copies, entries = int(low[kinds].sum()), int(placements[kinds].sum() * sizes[kinds].max())
            if copies * entries > CROWD_ENTRIES:
                continue
            yield tuning.ARRAY_CALL + tuning.ARRAY_ENTRY * (problem.placements + 2 * entries)
            covers = problem.select(np.flatnonzero(np.isin(problem.kind, kinds))).padded_covers()
            if cells := (yield from meeting_cells(covers, problem.cells, copies - 1)):
                yield Crowded(sorted(kinds.tolist()), copies, cells)

    def colourings(self, patterns: tuple[str, ...] = ()) -> Iterator[Unbalanced | float]:
        """Of these patterns, or of all."""
        problem = self.problem
        if problem.points is None or len(problem.points) != problem.cells:
            return
        every = colourings(problem.points, {size for sizes, _, _ in self._areas for size in sizes})
        yield from self.balance(each for each in every if each.pattern in patterns or not patterns)

    def pairs(self) -> Iterator[Unbalanced | float]:
        """By the colouring, if there is one, in which each placement of two cells has one of either shade."""
        problem = self._packing
        firsts = problem.starts[:-1][np.diff(problem.starts) == 2]
        if len(firsts):
            # Node 2c says that cell c is dark, and node 2c + 1 that it is light. Linked nodes hold together.
            one, other = 2 * problem.covers[firsts], 2 * problem.covers[firsts + 1]
            links = np.column_stack([one, other + 1, one + 1, other]).ravel()
            part = yield from _joined(np.arange(2 * problem.cells), links, np.arange(0, len(links) + 1, 2))
            shades = np.sign(part[1::2] - part[::2]).astype(np.int8)
            yield from self.balance([Colouring("pairs", "colouring the cells of each pair unlike", shades)])

    def balance(self, tried: Iterable[Colouring]) -> Iterator[Unbalanced | float]:
        """What a piece can cover is read from its placements on this board, so any colouring is sound."""
        problem = self._packing
        for colouring in tried if problem.placements else ():
            yield self.one_pass + self._sum_cost(problem.cells)
            shades = colouring.shades
            covered = np.add.reduceat(shades[problem.covers], problem.starts[:-1], dtype=np.int32)
            excess, optional = int(shades.sum()), shades[~problem.required]
            least = excess - min(self._gaps, int((optional > 0).sum()))
            most = excess + min(self._gaps, int((optional < 0).sum()))
            if not reachable(supplies(self._bounds, problem.kind, covered), least, most, problem.cells):
                yield Unbalanced(colouring, self._gaps, not covered.any())

    def congruences(self, primes: tuple[int, ...] = PRIMES) -> Iterator[Indivisible | float]:
        problem = self.problem
        size = (problem.items + len(problem.low)) * (problem.cells + len(problem.low))
        if problem.placements and size <= min(BASIS_BYTES, self.memory // 8):
            for prime in primes:
                weights = yield from weighting(problem, problem.required | (self._gaps == 0), prime)
                if weights is not None:
                    yield Indivisible(prime, weights)


def _board_holes(
    covers: Array, neighbours: Array, exempt: Array, most: int
) -> Generator[float, None, list[int] | None]:
    """Up to `most` cells that meet each of these placements that seals no cell off; or None."""
    around = []
    for some in _batches(covers):
        yield tuning.ARRAY_CALL + 8 * tuning.ARRAY_ENTRY * some.size * neighbours.shape[1]
        around.append(some[~holes.seals(some, neighbours, np.flatnonzero(exempt))])
    return (yield from meeting_cells(np.concatenate(around), len(neighbours), most))


def _batches(covers: Array) -> Iterator[Array]:
    return (covers[begin : begin + HOLE_BATCH] for begin in range(0, len(covers), HOLE_BATCH))


def _joined(part: Array, members: Array, starts: Array) -> Generator[float, None, Array]:
    """The least node that each node is linked with. `part` has the links known before, and is overwritten.

    Each run of `members` between two `starts` is linked.
    """
    while len(members) and part.any():
        yield tuning.ARRAY_CALL + 4 * tuning.ARRAY_ENTRY * len(members)
        under = part[members]
        least = np.minimum.reduceat(under, starts[:-1]).repeat(np.diff(starts))
        if not (apart := under != least).any():
            break
        np.minimum.at(part, under[apart], least[apart])
        while (part != part[part]).any():
            part = part[part]
    return part
