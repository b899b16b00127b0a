"""Hold two pieces, to use the symmetries that are left when the first lies on an axis of the board.

The first piece keeps one placement of each orbit. Each of those may itself be symmetric, and under its own
symmetries the second piece keeps one placement of each orbit too. Which those are depends on the first piece,
so they are marked by secondary items: a placement of the first piece takes an item, and so does every
placement of the second that it rules out.

Only the first piece has weights, so a search that places it first needs none after that. For this it has a
copy of its placement for each size of orbit that the second piece has.
"""

from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem, allowance
from gpusolve.model.problem import different
from gpusolve.search.presolve.bounds import single
from gpusolve.search.presolve.symmetry import Action, Symmetry


def _orbits(problem: Problem, group: list[Symmetry], piece: int) -> list[tuple[int, int, tuple[int, ...]]]:
    """For each orbit of a piece's placements: one of them, the orbit's size, and the symmetries that fix it.

    Orbits are given the same symmetries where they can be, so that they share their secondary items.
    """
    own = np.flatnonzero(problem.kind == piece)
    members = np.array([at for at, symmetry in enumerate(group) if symmetry.kinds[piece] == piece])
    action = Action([group[at] for at in members])
    orbits: dict[int, list[tuple[tuple[int, ...], int]]] = {}
    for part in action.parts(own):
        for placement, column in zip(part.tolist(), action.images(part).T):
            fixing = tuple(members[column == placement].tolist())
            orbits.setdefault(int(column.min()), []).append((fixing, placement))
    return [(min(orbit)[1], len(orbit), min(orbit)[0]) for orbit in orbits.values()]


def second_piece(problem: Problem, group: list[Symmetry], first: int) -> int:
    """The piece that best uses what symmetry the first leaves, or -1 if none uses any.

    Of equals it is the one with most placements. Halving a rarer one draws the tightest rule to it too soon.
    """
    left = [group[at] for _, _, fixing in _orbits(problem, group, first) for at in fixing[1:]]
    kinds = np.arange(len(problem.uses))
    gains = sum((symmetry.kinds == kinds for symmetry in left), np.zeros_like(kinds))
    gains[~single(problem) | (kinds == first)] = 0
    sizes = np.bincount(problem.kind, minlength=len(kinds))
    return int(np.lexsort((sizes, gains))[-1]) if gains.any() else -1


def hold_two(problem: Problem, group: list[Symmetry], first: int, second: int) -> tuple[Problem, Array]:
    """A problem with weights that has the same total, and the given placement behind each of its own.

    Every solution must use each of the two pieces once.
    """
    seconds, others = np.flatnonzero(problem.kind == second), np.flatnonzero(problem.kind != first)
    items: dict[tuple[tuple[int, ...], int], int] = {}  # by the symmetries, and the size of the orbits kept
    source, weights = others.tolist(), [1] * len(others)
    owners, taken = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
    for placement, orbit, fixing in _orbits(problem, group, first):
        allowance.tick()
        fixing = tuple(at for at in fixing if group[at].kinds[second] == second)
        images = np.stack([group[at].image(seconds) for at in fixing])
        sizes = np.where(images.min(axis=0) == seconds, len(fixing) // (images == seconds).sum(axis=0), 0)
        for size in different(sizes[sizes > 0]).tolist():
            if len(fixing) > 1:
                takers = [len(source)]
                if (fixing, size) not in items:
                    items[fixing, size] = problem.items + len(items)
                    takers += np.searchsorted(others, seconds[sizes != size]).tolist()
                owners.append(np.array(takers))
                taken.append(np.full(len(takers), items[fixing, size]))
            source.append(placement)
            weights.append(orbit * size)
    held = problem.select(np.array(source, np.intp))
    owner, covers = np.concatenate([held.owners(), *owners]), np.concatenate([held.covers, *taken])
    return replace(
        held,
        items=problem.items + len(items),
        starts=np.append(0, np.bincount(owner, minlength=len(source)).cumsum()),
        covers=covers[np.lexsort((covers, owner))].astype(np.int32),
        colours=None,  # they only tell placements apart, which their numbers do too
        symmetries=None,
        weights=np.array(weights, np.uint32),
    ), np.array(source, np.intp)
