"""The terms of Burnside's lemma: the solutions that each symmetry fixes."""

import math
from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem, allowance
from gpusolve.model.problem import different
from gpusolve.search.presolve.bounds import single
from gpusolve.search.presolve.permutations import Permutations, least_in_orbit
from gpusolve.search.presolve.quotas import capped_items, caps_as_counters
from gpusolve.search.presolve.symmetry import Symmetry


def alike_symmetries(group: list[Symmetry]) -> list[tuple[Symmetry, int]]:
    """The first of each set of symmetries that fix equally many solutions, and the size of that set.

    Conjugates are alike, and so are two that are powers of each other. The identity is left out.
    """
    members = Permutations([symmetry.points for symmetry in group])
    conjugations = []
    for factor in members.factors():
        points = group[factor.member].points
        sources = np.argsort(points)[members.base]
        conjugations.append(members.find(points[[row[sources] for row in members.rows]]))
    first_conjugate = least_in_orbit(np.arange(len(group)), conjugations)
    sizes, alike = np.bincount(first_conjugate), []
    for member in range(1, len(sizes)):
        if sizes[member]:
            classes = different(first_conjugate[_equivalent_powers(members, member)])
            alike.append((group[member], int(sizes[classes].sum())))
            sizes[classes] = 0
    return alike


def _equivalent_powers(members: Permutations, member: int) -> Array:
    """The powers of a member that have it as a power in turn."""
    powers = [members.names[member]]
    while (powers[-1] != members.base).any():
        powers.append(members.rows[member][powers[-1]])
    coprime = [name for exponent, name in enumerate(powers, 1) if math.gcd(exponent, len(powers)) == 1]
    return members.find(np.array(coprime))


def _cycle_leaders(images: Array) -> Array:
    """The least member of each element's cycle. Each round looks twice as far along it."""
    leader, far = np.arange(len(images)), images
    while (leader != leader[images]).any():
        allowance.tick()
        leader, far = np.minimum(leader, leader[far]), far[far]
    return leader


def cycles(problem: Problem, symmetry: Symmetry) -> tuple[Array, Array]:
    """The least member of each placement's cycle; and which of those stand for placements of `fixed_by`."""
    cycle = _cycle_leaders(symmetry.image(np.arange(problem.placements)))
    owner = cycle[problem.owners()]
    pairs, repeats = np.unique(owner.astype(np.int64) * problem.items + problem.covers, return_counts=True)
    sound = cycle == np.arange(problem.placements)
    sound[pairs[repeats > problem.item_bounds()[1][pairs % problem.items]] // problem.items] = False
    return cycle, sound


def may_fix(problem: Problem, symmetry: Symmetry) -> bool:
    """False if it keeps some piece that every solution has once, and moves all of that piece's placements."""
    placements = np.arange(problem.placements)
    stays = np.bincount(problem.kind[symmetry.image(placements) == placements], minlength=len(problem.uses))
    return bool(stays[single(problem) & (symmetry.kinds == np.arange(len(stays)))].all())


def fixed_by(problem: Problem, symmetry: Symmetry) -> Problem:
    """The problem whose solutions are those that a symmetry leaves unchanged. Every cell must be required.

    Such a solution is made of whole cycles of placements, and they cover whole cycles of cells. So the
    cycles that do not overlap themselves are its placements, and the cycles of cells are its cells. A cycle
    takes all the secondary items of its placements.
    """
    assert problem.required.all() and "colours" not in problem.features
    cycle, sound = cycles(problem, symmetry)
    cell_cycle = np.unique(_cycle_leaders(symmetry.cells), return_inverse=True)[1]
    cells, owner = int(cell_cycle.max()) + 1, cycle[problem.owners()]
    items = cells + problem.items - problem.cells
    number = np.append(cell_cycle, np.arange(cells, items))
    entries = owner.astype(np.int64) * items + number[problem.covers]
    capped = np.isin(problem.covers, capped_items(problem))  # each use of these counts
    entries = np.append(different(entries[sound[owner] & ~capped]), entries[sound[owner] & capped])
    owner, covers = np.divmod(np.sort(entries), items)

    # A cycle of placements goes round its pieces' cycle a whole number of times, and uses each that often.
    leaders, kind_cycle = np.flatnonzero(sound), _cycle_leaders(symmetry.kinds)
    piece = kind_cycle[problem.kind[leaders]]
    times = np.bincount(cycle)[leaders] // np.bincount(kind_cycle)[piece]
    sorts, kind = np.unique(np.column_stack([piece, times]), axis=0, return_inverse=True)
    counters = different(kind_cycle)
    orders = problem.orders if problem.orders is not None else np.arange(problem.cells)[None]
    fixed = replace(
        problem,
        items=items,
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
        quotas=None if problem.quotas is None else problem.quotas - [problem.items - items, 0, 0],
    )
    return caps_as_counters(fixed)[0]
