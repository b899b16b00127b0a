"""One solution, picked uniformly at random, without listing them all."""

import random
from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.search.problem import bounds
from gpusolve.search.problem.symmetry import hold_cell, hold_piece, symmetries
from gpusolve.search.queries.count import Totals
from gpusolve.search.queries.listing import solutions
from gpusolve.search.resources import Resources

FEW = 64  # solutions, which are simply listed


def sample(problem: Problem, resources: Resources, seed: int | None) -> tuple[int, Array | None]:
    """The total, and the placements of one solution.

    Some cell's placements are cut in two, one half is counted, and a half is kept with the chance that it
    deserves; and so on. The counts shrink, so together they cost about as much as the first. Symmetry is
    used by holding a piece, and then turning the solution at random.
    """
    if bounds.ruled_out(problem):
        return 0, None
    dice, counter = random.Random(seed), Totals(resources)
    full = bounds.with_blanks(problem)
    group = symmetries(full)
    hold = max(hold_piece(full, group), hold_cell(full, group), key=lambda hold: len(hold.group))
    weights, full = hold.weights(full, np.arange(full.cells))[hold.rivals], replace(full, symmetries=None)

    # The held placements stand for orbits of a few different sizes, and each size is counted apart.
    choices = []
    for weight in sorted(set(weights.tolist()) - {0}) or [1]:
        ids = np.delete(np.arange(full.placements), hold.rivals[weights != weight])
        choices.append((weight, counter.total(full.select(ids)), ids))
    total = sum(weight * count for weight, count, _ in choices)
    if not total:
        return 0, None
    ticket = dice.randrange(total)
    for weight, count, ids in choices:  # noqa: B007 - the one chosen is used below
        if (ticket := ticket - weight * count) < 0:
            break

    while count > FEW:
        part = full.select(ids)
        rivals = np.bincount(part.covers, minlength=part.items)[: part.cells]
        cell = np.where(rivals > 1, rivals, part.placements + 1).argmin()
        mine = part.owners()[part.covers == cell]
        first, second = (np.delete(ids, half) for half in np.array_split(mine, 2))
        share = counter.total(full.select(first))
        count, ids = (share, first) if dice.randrange(count) < share else (count - share, second)
        ids = _without_overlaps(full, ids)

    listed = sorted(ids[found].tolist() for found in solutions(full.select(ids), resources))
    assert len(listed) == count, "counting and listing disagree"
    turned = dice.choice(hold.group).placements[np.array(dice.choice(listed), np.intp)]
    return total, turned[turned < problem.placements]


def _without_overlaps(problem: Problem, ids: Array) -> Array:
    """Drop the placements that those which are some cell's last leave no room or no copy for."""
    part = problem.select(ids)
    owner, is_cell = part.owners(), part.covers < part.cells
    certain, taken = np.zeros(part.placements, bool), np.zeros(part.items, bool)
    certain[owner[is_cell & (np.bincount(part.covers, minlength=part.items)[part.covers] == 1)]] = True
    taken[part.covers[is_cell & certain[owner]]] = True
    barred = (part.uses + part.uses[part.kind[certain]].sum(axis=0) > part.high).any(axis=1)[part.kind]
    barred[owner[taken[part.covers]]] = True
    return ids[certain | ~barred]
