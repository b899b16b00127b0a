"""The symmetries of a whole problem, and how a search uses them by holding a piece."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from gpusolve.model import Array, Problem, allowance
from gpusolve.model.record import record
from gpusolve.search.presolve.bounds import single
from gpusolve.search.presolve.permutations import Permutations, least_in_orbit

BATCH_ENTRIES = 1 << 17
MATCHED_ENTRIES = 1 << 23  # symmetries times uses of secondary items, past which no more are matched


@record
class Symmetry:
    """The image of each cell and each kind. Placements are many, so their images are found on demand."""

    points: Array  # its row of `Problem.symmetries`, which tells it from the others
    cells: Array
    kinds: Array
    # int32[placements + 1] each, to apply in turn. A group shares a few. The last entry is the padding, -1.
    maps: tuple[Array, ...] = ()

    def image(self, placements: Array) -> Array:
        for each in self.maps:
            placements = each.take(placements)
        return placements


class Action:
    """What all the symmetries of a group do to placements."""

    def __init__(self, group: list[Symmetry]) -> None:
        self.group = group
        self._factors = list(Permutations([symmetry.points for symmetry in group]).factors())

    def images(self, placements: Array) -> Array:
        """int32[symmetries, ...]: the images of an array of placements."""
        allowance.tick()
        images = np.empty((len(self.group), *placements.shape), np.int32)
        images[0] = placements
        for member, parents, products in self._factors:
            images[products] = self.group[member].image(images[parents])
        return images

    def parts(self, rows: Array) -> Iterator[Array]:
        """An array of placements in parts whose images take little memory."""
        step = max(1, BATCH_ENTRIES // (len(self.group) * max(1, rows[:1].size)))
        return (rows[at : at + step] for at in range(0, len(rows), step))

    def least(self, values: Array) -> Array:
        """Given a value for each placement, the least of those in its orbit."""
        every = np.arange(len(values))
        return least_in_orbit(values, [self.group[factor.member].image(every) for factor in self._factors])


def scramble(values: Array) -> Array:
    """A 64-bit hash of each integer."""
    values = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for factor in (0xA0761D6478BD642F, 0xE7037ED1A0B428DB):
        values = (values ^ values >> np.uint64(29)) * np.uint64(factor)
    return values ^ values >> np.uint64(32)


_groups: WeakKeyDictionary[Problem, list[Symmetry]] = WeakKeyDictionary()


def symmetries(problem: Problem) -> list[Symmetry]:
    """Those symmetries of the board that take each piece's placements to those of a piece with its bounds."""
    if problem not in _groups:
        _groups[problem] = _find_symmetries(problem)
    return _groups[problem]


def _find_symmetries(problem: Problem) -> list[Symmetry]:
    """Hashes propose each match, and a comparison confirms it.

    Identical pieces stay different pieces: the n-th of them goes to the n-th of their images, which makes
    the result a group, with the identity first.
    """
    kinds, count = len(problem.uses), problem.placements
    board: Array = np.arange(problem.cells)[None] if problem.symmetries is None else problem.symmetries
    identity = Symmetry(board[0], np.arange(problem.cells), np.arange(kinds))
    if len(board) < 2 or not count:
        return [identity]
    assert np.array_equal(problem.uses, np.eye(kinds))
    problem = problem.bare()
    hashes = _hashes(problem, identity.points)
    own, by_hash = _alike(problem, hashes), np.argsort(hashes + problem.kind.astype(np.uint64))
    uses = np.bincount(problem.covers, minlength=problem.cells)
    found = {0: identity}

    def matches(member: int) -> bool:
        if (uses[cells := board[member, : problem.cells]] != uses).any():
            return False
        alike = _alike(problem, hashes := _hashes(problem, board[member]))
        if any(len(own.get(key, ())) != len(members) for key, members in alike.items()):
            return False
        kind_map, placement_map = np.empty(kinds, np.intp), np.full(count + 1, -1, np.int32)
        for key, members in alike.items():
            kind_map[members] = own[key]
        placement_map[np.argsort(hashes + kind_map[problem.kind].astype(np.uint64))] = by_hash
        found[member] = Symmetry(board[member], cells, kind_map, (placement_map,))
        assert _holds(problem, found[member]), "two different placements have the same hash"
        return True

    for member, parents, products in Permutations(board).factors(matches):
        then = found[member]
        for first, product in zip(map(found.__getitem__, parents.tolist()), products.tolist()):
            row, maps = board[product], first.maps + then.maps
            found[product] = Symmetry(row, row[: problem.cells], then.kinds[first.kinds], maps)
    return [found[member] for member in sorted(found)]


def _batches(problem: Problem) -> Iterator[tuple[slice, slice]]:
    """Runs of placements, and of their entries, that are short enough to keep within the user's limits."""
    firsts = np.searchsorted(problem.starts, np.arange(0, len(problem.covers), BATCH_ENTRIES)).tolist()
    for begin, end in pairwise(sorted({*firsts, problem.placements})):
        allowance.tick()
        yield slice(begin, end), slice(problem.starts[begin], problem.starts[end])


def _recoloured(problem: Problem, points: Array, colours: Array) -> Array:
    """What the colours on cells become under a row of `Problem.symmetries`."""
    return colours if len(points) == problem.cells else points[problem.cells :].take(colours) - problem.cells


def _hashes(problem: Problem, points: Array) -> Array:
    """A hash of each placement's image under a row of `Problem.symmetries`."""
    of_cell, hashes = scramble(points), np.empty(problem.placements, np.uint64)
    for some, entries in _batches(problem):
        terms = of_cell.take(problem.covers[entries])
        if problem.colours is not None:
            colours = _recoloured(problem, points, problem.colours[entries])
            terms *= scramble(colours + problem.cells) | np.uint64(1)
        hashes[some] = scramble(np.add.reduceat(terms, problem.starts[some] - entries.start))
    return hashes


def _alike(problem: Problem, hashes: Array) -> dict[tuple[int, int, int], list[int]]:
    """The kinds, grouped by their placements and their bounds."""
    sums, alike = np.zeros(len(problem.uses), np.uint64), defaultdict(list)
    np.add.at(sums, problem.kind, hashes)
    for kind, key in enumerate(zip(sums.tolist(), problem.low.tolist(), problem.high.tolist())):
        alike[key].append(kind)
    return alike


def _holds(problem: Problem, symmetry: Symmetry) -> bool:
    """Whether each placement's image has the images of its cells, with their colours, and of its kind."""
    for some, entries in _batches(problem):
        images = symmetry.image(np.arange(some.start, some.stop))
        starts, at = problem.entries(images)
        if not np.array_equal(starts[:-1], problem.starts[some] - entries.start):
            return False
        owner = np.repeat(np.arange(len(images)) * problem.cells, np.diff(starts))
        moved, wanted = owner + symmetry.cells.take(problem.covers[entries]), owner + problem.covers[at]
        if problem.colours is not None:
            colours = _recoloured(problem, symmetry.points, problem.colours[entries])
            moved, wanted = moved << 24 | colours, wanted << 24 | problem.colours[at]
        if not np.array_equal(np.sort(moved), wanted):
            return False
        if not np.array_equal(problem.kind[images], symmetry.kinds[problem.kind[some]]):
            return False
    return True


def item_images(problem: Problem, group: list[Symmetry]) -> Iterator[tuple[Symmetry, Array]]:
    """The symmetries that permute the secondary items too, each with the image of every item.

    An item is known by its bounds and the placements that take it. A rule may be symmetric though its items
    are not, and then only some symmetries are given.
    """
    if problem.items == problem.cells:
        yield from ((symmetry, symmetry.cells) for symmetry in group)
        return
    secondary = problem.covers >= problem.cells
    owner, item = problem.owners()[secondary], problem.covers[secondary] - problem.cells
    of_bounds = scramble(-problem.item_bounds()[1, problem.cells :])

    def hashes(takers: Array) -> Array:
        sums = of_bounds.copy()
        np.add.at(sums, item, scramble(takers))
        return sums

    own = hashes(owner)
    by_hash = np.argsort(own)
    for symmetry in group[: MATCHED_ENTRIES // (len(item) + 1)]:
        allowance.tick()
        images, moved = np.empty(len(own), np.intp), hashes(symmetry.image(owner))
        images[np.argsort(moved)] = by_hash
        if np.array_equal(own[images], moved):
            yield symmetry, np.append(symmetry.cells, problem.cells + images)


@record
class Hold:
    """Placements of which every solution has exactly one, and symmetries that permute them."""

    rivals: Array
    group: list[Symmetry]

    def weights(self, problem: Problem, order: Array) -> Array:
        """Keep one rival of each orbit, weighted by the orbit's size, and drop the others with a 0.

        The one kept is the first that a sweep in this order meets, so that the choice is settled early.
        """
        weights, count, rivals = np.ones(problem.placements, np.uint32), problem.placements, self.rivals
        if len(self.group) > 1:
            earliest = Action(self.group).least(problem.anchors(order) * count + np.arange(count))
            earliest = earliest[rivals] % count
            weights[rivals] = np.bincount(earliest, minlength=count)[rivals]
        return weights


def _times_fixed(permutations: list[Array]) -> Array:
    """How many of them leave each point alone."""
    still = np.arange(len(permutations[0]))
    return sum((each == still for each in permutations), np.zeros_like(still))


def hold_piece(problem: Problem, group: list[Symmetry]) -> Hold:
    """Hold a piece that most symmetries leave alone; of those, the one with the fewest placements."""
    if len(group) == 1 or not single(problem).any():
        return Hold(np.zeros(0, np.intp), group[:1])
    sizes = np.bincount(problem.kind, minlength=len(problem.uses))
    fixing = _times_fixed([symmetry.kinds for symmetry in group])
    kind = max(np.flatnonzero(single(problem)), key=lambda k: (sizes[k] > 1, fixing[k], -sizes[k]))
    return Hold(np.flatnonzero(problem.kind == kind), [g for g in group if g.kinds[kind] == kind])


def hold_cell(problem: Problem, group: list[Symmetry]) -> Hold:
    """Hold whatever covers the cell that most symmetries leave alone. Every cell must be required."""
    if len(group) == 1:
        return Hold(np.zeros(0, np.intp), group)
    cell = _times_fixed([symmetry.cells for symmetry in group]).argmax()
    return Hold(problem.owners()[problem.covers == cell], [g for g in group if g.cells[cell] == cell])
