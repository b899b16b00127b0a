"""Solutions drawn uniformly and independently.

A draw is a random ticket, and the solution that has it: see methods/ranking.py. Several methods race to find
those solutions. Kept sweeps and a sorted list must first finish, and then serve every ticket at once. A
descent needs no more memory than a count, but many counts for each ticket. As they all agree, the race
cannot bias a draw, and a seed gives the same solutions on every backend.

Symmetry is used by holding a piece, and then turning each solution at random.
"""

import random
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem, SearchTimeout
from gpusolve.model.problem import different
from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.encoding.apply import tallied
from gpusolve.search.levels.encoding.plan import Plan, all_usable
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Batch, Method
from gpusolve.search.methods.draws.ranking import KeptRows, KeptSweep, Ranking
from gpusolve.search.methods.draws.scatter import scattered
from gpusolve.search.presolve import bounds
from gpusolve.search.presolve.images import Representatives
from gpusolve.search.presolve.symmetry import hold_cell, hold_piece, symmetries
from gpusolve.search.queries.count import counting
from gpusolve.search.queries.listing import List, streamed
from gpusolve.search.race.race import Race
from gpusolve.search.race.shares import by_forecast
from gpusolve.search.race.table import admitted
from gpusolve.search.relay import inside
from gpusolve.search.resources import Resources

LISTED_ENTRIES = 1 << 23  # placements in a list of solutions to draw from; sorting more takes over a second
FEW_SOLUTIONS = 64  # at which a descent stops counting and lists what is left


class Tickets:
    """The random tickets of the draws. Each stays the same until it has been served."""

    def __init__(self, dice: random.Random) -> None:
        self._dice, self._waiting = dice, -1
        self.total = 0  # once it is known

    def current(self, total: int) -> int:
        if self._waiting < 0:
            self._waiting = self._dice.randrange(total)
        return self._waiting

    def served(self) -> None:
        self._waiting = -1


class SortedList(Ranking):
    name = "sorted list"

    def __init__(self, problem: Problem, plan: Plan, resources: Resources, tickets: Tickets) -> None:
        super().__init__(problem, plan, resources)
        self.tickets, self._found = tickets, 0

    @property
    def remaining(self) -> float | None:
        total = self.tickets.total  # which a rival may have counted
        return self.work * (min(total, 10**30) / max(self._found, 1) - 1) if total and self.work else None

    def steps(self) -> Iterator[float]:
        kept = np.flatnonzero(self.plan.weights)
        problem = self.problem.select(kept)
        order = np.argsort(problem.anchors(self.plan.order), kind="stable")
        rank = np.append(np.argsort(order), len(kept)).astype(np.int32)  # padding comes last
        weights, batches, entries = np.append(self.plan.weights[kept[order]], 1), [], 0
        for step in inside(self, List(problem, self.resources)):
            if not isinstance(step, np.ndarray):
                yield step
                continue
            batches.append(np.sort(rank[step], axis=1))
            self._found += int(weights[batches[-1]].max(axis=1, initial=1).sum())
            if (entries := entries + step.size) > min(LISTED_ENTRIES, self.resources.memory // 16):
                raise MemoryError("drawing from a list of all the solutions needs more memory")
        if not batches:
            return
        width = max(batch.shape[1] for batch in batches) + 1
        rows = np.concatenate(
            [
                np.pad(batch, ((0, 0), (0, width - batch.shape[1])), constant_values=len(kept))
                for batch in batches
            ]
        )
        self._rows, self._ids = rows[np.lexsort(rows.T[::-1])], np.append(kept[order], -1)
        self._ends = np.cumsum(
            weights[self._rows].max(axis=1), dtype=np.int64
        )  # only a held piece weighs more
        self.total = int(self._ends[-1])

    def solution(self, ticket: int) -> Array:
        ids = self._ids[self._rows[np.searchsorted(self._ends, ticket, side="right")]]
        return ids[ids >= 0]


class Descent(Method):
    """Halve the placements on the first open cell, count one half, and keep the half that has the ticket.

    It yields the solution for one ticket after another, and ends only if there is none.
    """

    name = "descent"

    def __init__(
        self, problem: Problem, plan: Plan, resources: Resources, tickets: Tickets, held: Array
    ) -> None:
        """Every solution has one of the `held` placements, if there are any. No other has a weight."""
        super().__init__(problem, resources)
        self.plan, self.tickets = plan, tickets
        self._is_held = np.isin(np.arange(problem.placements), held)
        self._served, self._left, self._last = (
            0,
            0,
            0.0,
        )  # draws; solutions still open; work of the last count

    @property
    def remaining(self) -> float | None:
        """The halvings that are left, at a third of the last one. After a draw, as much work again."""
        if self._served or not self.total:
            return self.work if self._served else None
        return self._last * max(1, self._left.bit_length() - FEW_SOLUTIONS.bit_length()) / 3

    def steps(self) -> Iterator[Batch | float]:
        kept = np.flatnonzero(self.plan.weights)
        self.total = self.tickets.total = yield from self._count(kept)
        self._last = self.work
        while self.total:
            ids, ticket, count = kept, self.tickets.current(self.total), self.total
            while count > FEW_SOLUTIONS and len(rivals := self._rivals(self.problem.select(ids))) > 1:
                later, earlier = (np.delete(ids, half) for half in np.array_split(rivals, 2))
                before, self._left = self.work, count
                share = yield from self._count(earlier)
                self._last = self.work - before
                if ticket < share:
                    ids, count = earlier, share
                else:
                    ids, ticket, count = later, ticket - share, count - share
                ids = _without_overlaps(self.problem, ids)
            weights = np.zeros_like(self.plan.weights)
            weights[ids] = self.plan.weights[ids]
            rest = SortedList(self.problem, replace(self.plan, weights=weights), self.resources, self.tickets)
            yield from inside(self, rest)
            assert rest.total == count, "counting and listing disagree"
            self._served += 1
            yield rest.solution(ticket)[None]

    def _rivals(self, part: Problem) -> Array:
        """The placements on the first cell that has a choice."""
        order, sizes = self.plan.order, np.bincount(part.covers, minlength=part.items)[self.plan.order]
        return part.owners()[part.covers == order[(sizes > 1).argmax()]]

    def _count(self, ids: Array) -> Generator[Batch | float, None, int]:
        """The tickets of the solutions made of these placements. Each weight is counted apart."""
        weights, held, total = self.plan.weights[ids], self._is_held[ids], 0
        for weight in different(weights[held]).tolist() or [1]:
            part = ids[~held | (weights == weight)]
            count = counting(self.problem.select(part), self.resources)
            yield from inside(self, count)
            total += weight * count.total
        return total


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


def _ranked(problem: Problem, resources: Resources, seed: int | None) -> Iterator[tuple[int, Array]]:
    """The total, with one draw after another."""
    if bounds.ruled_out(problem):
        return
    dice, study = random.Random(seed), Study(problem, resources)
    order, full = study.order, bounds.with_blanks(study.problem)
    group = symmetries(full)
    hold = max(hold_piece(full, group), hold_cell(full, group), key=lambda hold: len(hold.group))
    plan = study.sweep(order, hold.weights(full, order) * all_usable(full))
    full, tickets = replace(full, symmetries=None), Tickets(dice)
    grouped = bool(tallied(bounds.without_idle_counters(study.problem)[0]).any())
    descent = Descent(full, plan, resources.part(0.25), tickets, hold.rivals)
    field = [
        *([Entrant(KeptRows(full, plan, resources.on_host().part(0.6)), prior=8)] if grouped else []),
        Entrant(KeptSweep(full, plan, resources.part(0.1 if grouped else 0.7))),
        Entrant(SortedList(full, plan, resources.part(0.05), tickets)),
        Entrant(descent, prior=2, delay=tuning.HEAD_START / 2),
    ]
    race = Race(full, resources, admitted(field, resources), by_forecast, clocked=True)

    def turned(solution: Array) -> Array:
        tickets.served()
        image = dice.choice(hold.group).image(solution)
        return np.sort(image[image < problem.placements])

    with closing(race):
        for batch in streamed(race, "counting the solutions to draw from"):
            yield descent.total, turned(batch[0])
    while race.total:
        assert isinstance(race.winner, Ranking)
        resources.tick()
        yield race.total, turned(race.winner.solution(tickets.current(race.total)))


def sample(problem: Problem, resources: Resources, seed: int | None) -> tuple[int, Array | None]:
    """The total, and the placements of one solution."""
    return next(_ranked(problem, resources, seed), (0, None))


class Draws(Method):
    """Gives solutions without end, unless there is none. With `distinct`, all classes are as likely."""

    name = "draws"

    def __init__(self, problem: Problem, resources: Resources, seed: int, distinct: bool = False) -> None:
        super().__init__(problem, resources, seed)
        self.distinct = distinct

    def steps(self) -> Iterator[Batch]:
        problem, resources, seed = self.problem, self.resources, self.seed
        drawn = scattered(problem, resources, seed) or (each for _, each in _ranked(problem, resources, seed))
        classes = Representatives(symmetries(problem)) if self.distinct else None
        try:
            for solution in drawn:
                if classes is None or len(classes.least(solution[None], once=True)):
                    yield np.sort(solution).astype(np.int32)[None]
        except SearchTimeout as error:
            raise SearchTimeout(
                f"{error} A uniform draw needs a count, and no biased one is given."
            ) from None
