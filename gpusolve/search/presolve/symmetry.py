"""The symmetries of a whole problem, and the two ways in which counts use them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from gpusolve.model import Array, Problem, allowance
from gpusolve.search.presolve.bounds import single

BATCH_ENTRIES = 1 << 17


@dataclass(frozen=True, eq=False)
class Symmetry:
    """The image of each cell, each kind and each placement."""

    cells: Array
    kinds: Array
    placements: Array


def scramble(values: Array) -> Array:
    """A 64-bit hash of each integer."""
    values = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for factor in (0xA0761D6478BD642F, 0xE7037ED1A0B428DB):
        values = (values ^ values >> np.uint64(29)) * np.uint64(factor)
    return values ^ values >> np.uint64(32)


def symmetries(problem: Problem) -> list[Symmetry]:
    """Those symmetries of the board that take each piece's placements to those of a piece with its bounds.

    Identical pieces stay different pieces: the n-th of them goes to the n-th of their images, which makes
    the result a group. Hashes propose each match, and an exact comparison confirms it.
    """
    kinds, count = len(problem.uses), problem.placements
    identity = Symmetry(np.arange(problem.cells), np.arange(kinds), np.arange(count))
    if problem.symmetries is None or len(problem.symmetries) < 2 or not count:
        return [identity]
    assert problem.items == problem.cells and np.array_equal(problem.uses, np.eye(kinds))
    hashes = _hashes(problem, identity.cells)
    own, by_hash = _alike(problem, hashes), np.argsort(hashes + problem.kind.astype(np.uint64))

    def matched(cells: Array) -> Symmetry | None:
        alike = _alike(problem, hashes := _hashes(problem, cells))
        if any(len(own.get(key, ())) != len(members) for key, members in alike.items()):
            return None
        kind_map, placement_map = np.empty(kinds, np.intp), np.empty(count, np.intp)
        for key, members in alike.items():
            kind_map[members] = own[key]
        placement_map[np.argsort(hashes + kind_map[problem.kind].astype(np.uint64))] = by_hash
        symmetry = Symmetry(cells, kind_map, placement_map)
        assert _holds(problem, symmetry), "two different placements have the same hash"
        return symmetry

    # Only a few have to be matched. The others are products, of two that hold or of one that does not.
    found, generators, refuted = {identity.cells.tobytes(): identity}, list[Symmetry](), set[bytes]()
    for cells in (candidates := problem.symmetries.astype(np.intp)):
        if cells.tobytes() in found or cells.tobytes() in refuted:
            continue
        if symmetry := matched(cells):
            generators.append(symmetry)
            _add_products(found, generators)
        else:
            refuted.update(cells[each.cells].tobytes() for each in found.values())
    listed = (found.get(cells.tobytes()) for cells in candidates)
    return [identity, *(each for each in listed if each and each is not identity)]


def _add_products(found: dict[bytes, Symmetry], generators: list[Symmetry]) -> None:
    waiting = list(found.values())
    while waiting:
        allowance.tick()
        first = waiting.pop()
        for then in generators:
            if (name := (cells := then.cells[first.cells]).tobytes()) not in found:
                found[name] = Symmetry(cells, then.kinds[first.kinds], then.placements.take(first.placements))
                waiting.append(found[name])


def _batches(problem: Problem) -> Iterator[tuple[slice, slice]]:
    """Runs of placements, and of their entries, that are short enough to keep within the user's limits."""
    firsts = np.searchsorted(problem.starts, np.arange(0, len(problem.covers), BATCH_ENTRIES)).tolist()
    for begin, end in pairwise(sorted({*firsts, problem.placements})):
        allowance.tick()
        yield slice(begin, end), slice(problem.starts[begin], problem.starts[end])


def _hashes(problem: Problem, cells: Array) -> Array:
    """A hash of each placement, once each cell has moved to its place in `cells`."""
    of_cell, hashes = scramble(cells), np.empty(problem.placements, np.uint64)
    for some, entries in _batches(problem):
        terms = of_cell.take(problem.covers[entries])
        if problem.colours is not None:
            terms *= scramble(problem.colours[entries] + problem.cells) | np.uint64(1)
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
        images = symmetry.placements[some]
        starts, at = problem.entries(images)
        if not np.array_equal(starts[:-1], problem.starts[some] - entries.start):
            return False
        owner = np.repeat(np.arange(len(images)) * problem.cells, np.diff(starts))
        moved, wanted = owner + symmetry.cells.take(problem.covers[entries]), owner + problem.covers[at]
        if problem.colours is not None:
            moved, wanted = moved << 24 | problem.colours[entries], wanted << 24 | problem.colours[at]
        if not np.array_equal(np.sort(moved), wanted):
            return False
    return np.array_equal(problem.kind[symmetry.placements], symmetry.kinds[problem.kind])


@dataclass(frozen=True, eq=False)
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
            orbits = np.stack([symmetry.placements[rivals] for symmetry in self.group])
            anchor = np.minimum.reduceat(np.argsort(order)[problem.covers], problem.starts[:-1])
            earliest = (anchor[orbits] * count + orbits).min(axis=0) % count
            sizes = len(self.group) // (orbits == rivals).sum(axis=0)
            weights[rivals] = np.where(earliest == rivals, sizes, 0)
        return weights


def hold_piece(problem: Problem, group: list[Symmetry]) -> Hold:
    """Hold a piece that most symmetries leave alone; of those, the one with the fewest placements."""
    if len(group) == 1 or not single(problem).any():
        return Hold(np.zeros(0, np.intp), group[:1])
    sizes = np.bincount(problem.kind, minlength=len(problem.uses))
    fixing = np.sum([symmetry.kinds == np.arange(len(sizes)) for symmetry in group], axis=0)
    kind = max(np.flatnonzero(single(problem)), key=lambda k: (sizes[k] > 1, fixing[k], -sizes[k]))
    return Hold(np.flatnonzero(problem.kind == kind), [g for g in group if g.kinds[kind] == kind])


def hold_cell(problem: Problem, group: list[Symmetry]) -> Hold:
    """Hold whatever covers the cell that most symmetries leave alone. Every cell must be required."""
    if len(group) == 1:
        return Hold(np.zeros(0, np.intp), group)
    cell = np.sum([symmetry.cells == np.arange(problem.cells) for symmetry in group], axis=0).argmax()
    return Hold(problem.owners()[problem.covers == cell], [g for g in group if g.cells[cell] == cell])


def conjugacy_classes(group: list[Symmetry]) -> list[tuple[Symmetry, int]]:
    """One symmetry of each class but the identity's, and its size. Conjugates fix as many solutions."""
    seen, classes = {group[0].cells.tobytes()}, []
    for g in group:
        if g.cells.tobytes() not in seen:
            conjugates = {h.cells[g.cells[np.argsort(h.cells)]].tobytes() for h in group}
            seen |= conjugates
            classes.append((g, len(conjugates)))
    return classes


def _orbit_leaders(images: Array) -> Array:
    """The least member of each element's cycle."""
    leader, current = np.arange(len(images)), images
    while not np.array_equal(current, np.arange(len(images))):
        leader, current = np.minimum(leader, current), images[current]
    return leader


def fixed_by(problem: Problem, symmetry: Symmetry) -> Problem:
    """The problem whose solutions are those that a symmetry leaves unchanged. Every cell must be required.

    Such a solution is made of whole cycles of placements, and they cover whole cycles of cells. So the
    cycles that do not overlap themselves are its placements, and the cycles of cells are its cells.
    """
    assert problem.required.all()
    cycle = _orbit_leaders(symmetry.placements)
    cell_cycle = np.unique(_orbit_leaders(symmetry.cells), return_inverse=True)[1]
    cells, owner = int(cell_cycle.max()) + 1, cycle[problem.owners()]
    pairs, repeats = np.unique(owner * problem.cells + problem.covers, return_counts=True)
    sound = cycle == np.arange(problem.placements)
    sound[pairs[repeats > 1] // problem.cells] = False
    owner, covers = np.divmod(np.unique((owner * cells + cell_cycle[problem.covers])[sound[owner]]), cells)

    # A cycle of placements goes round its pieces' cycle a whole number of times, and uses each that often.
    leaders, kind_cycle = np.flatnonzero(sound), _orbit_leaders(symmetry.kinds)
    piece = kind_cycle[problem.kind[leaders]]
    times = np.bincount(cycle)[leaders] // np.bincount(kind_cycle)[piece]
    sorts, kind = np.unique(np.column_stack([piece, times]), axis=0, return_inverse=True)
    counters = np.unique(kind_cycle)
    orders = problem.orders if problem.orders is not None else np.arange(problem.cells)[None]
    return replace(
        problem,
        items=cells,
        required=np.ones(cells, bool),
        starts=np.append(np.searchsorted(owner, leaders), len(owner)),
        covers=covers.astype(np.int32),
        kind=kind.ravel().astype(np.int32),
        uses=((sorts[:, :1] == counters) * sorts[:, 1:]).astype(np.int32),
        low=problem.low[counters],
        high=problem.high[counters],
        colours=None,
        orders=np.stack([np.argsort(np.unique(cell_cycle[order], return_index=True)[1]) for order in orders]),
        symmetries=None,
        points=None,
    )
