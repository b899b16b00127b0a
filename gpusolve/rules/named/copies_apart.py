"""No two copies of one piece touch. Each piece that has several copies gets the items of `no-touching`."""

from collections.abc import Sequence

import numpy as np

from gpusolve.model import Cell, Placed, Problem, Solution
from gpusolve.rules.named.base import NamedRule, with_keyed_items
from gpusolve.rules.named.no_touching import NoTouchingCheck


class CopiesApartCheck(NoTouchingCheck):
    def breach(self, solution: Solution) -> str | None:
        copies: dict[str, list[Placed]] = {}
        for placed in solution:
            copies.setdefault(placed.piece, []).append(placed)
        several = (tuple(each) for each in copies.values() if len(each) > 1)
        return next(filter(None, map(super().breach, several)), None)


class CopiesApart(NamedRule):
    key = "copies-apart"
    meaning = "no two copies of a piece touch"
    check = CopiesApartCheck

    def constrain(self, problem: Problem, cells: Sequence[Cell]) -> Problem:
        """What touches a placed copy is dropped. An item could not say that to a symmetry of the pieces."""
        owner, side = self.contacts(problem, cells, self.pairs(cells))
        names = [piece.name for piece in self.puzzle.pieces]
        piece = np.array([*range(len(names)), *(names.index(each.piece) for each in self.puzzle.placed)], int)
        kind = problem.kind[owner].astype(np.int64)
        key = piece[kind].astype(np.int64) * (side.max(initial=0) + 1) + side
        is_placed, sound = kind >= len(names), np.ones(problem.placements, bool)
        taken, takers = np.unique(np.unique([key[is_placed], kind[is_placed]], axis=1)[0], return_counts=True)
        sound[owner[np.where(is_placed, np.isin(key, taken[takers > 1]), np.isin(key, taken))]] = False
        several = (problem.high[kind] > 1) & sound[owner]
        return with_keyed_items(problem, owner[several], key[several]).select(np.flatnonzero(sound))
