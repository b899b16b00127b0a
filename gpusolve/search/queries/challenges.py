"""Every challenge of a labelled board, such as each date of a calendar: its total, or whether it is solvable.

A challenge leaves one cell of each group open. Challenges are numbered as `itertools.product` lists them.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from gpusolve.backends.base import number
from gpusolve.model import Array, Problem
from gpusolve.model.tensors import key_bits
from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.counting.growth import Growth
from gpusolve.search.levels.encoding.plan import sweep_plan, tightest_plan
from gpusolve.search.levels.loop import root, step_work, walk
from gpusolve.search.levels.space import Space, open_space, table_work
from gpusolve.search.method import Method
from gpusolve.search.presolve import bounds
from gpusolve.search.presolve.orders import best_order
from gpusolve.search.queries.count import counting
from gpusolve.search.queries.listing import List
from gpusolve.search.queries.totals import finish
from gpusolve.search.race.lanes import first_answer
from gpusolve.search.race.race import Race
from gpusolve.search.race.shares import by_forecast
from gpusolve.search.relay import inside
from gpusolve.search.resources import Resources

UNKNOWN = -1


class Challenges:
    """Opening a cell is one more placement, of which each group needs exactly one."""

    def __init__(self, problem: Problem, groups: list[list[int]]) -> None:
        self.board, self.sizes = problem, [len(group) for group in groups]
        self.cells = np.array([cell for group in groups for cell in group])
        self.firsts = np.cumsum([0, *self.sizes[:-1]])
        self.strides = np.cumprod([1, *self.sizes[:0:-1]])[::-1]  # of each group in a challenge's number
        self.answers = np.full(math.prod(self.sizes), UNKNOWN, object)  # totals, or only 0 and 1
        self.waiting = np.ones(len(self.answers), bool)

    def problem(self, covers: Array) -> Problem:
        groups, once = len(self.sizes), np.ones(len(self.sizes), np.int64)
        kind = np.repeat(np.arange(groups), self.sizes)
        return replace(bounds.extend(self.board, covers, kind, np.eye(groups), once, once), symmetries=None)

    def openings(self, challenges: Array) -> Array:
        """[challenges, groups]: the indices into `cells` of the open cells."""
        return challenges[:, None] // self.strides % self.sizes + self.firsts

    def settle(self, challenges: Array | int, answers: Array | int) -> None:
        self.answers[challenges], self.waiting[challenges] = answers, False


class _ChallengeMethod(Method):
    def __init__(self, challenges: Challenges, resources: Resources) -> None:
        super().__init__(challenges.board, resources)
        self.challenges = challenges


class SweepAll(_ChallengeMethod):
    """One sweep, in which each opening also covers a secondary item of its own. The finished states differ by
    those items, and everything that the challenges have in common is done once."""

    name = "sweep"
    _forecast: float | None = None

    @property
    def remaining(self) -> float | None:
        return self._forecast

    def steps(self) -> Iterator[float]:
        challenges, growth = self.challenges, Growth()
        flags = self.problem.items + np.arange(len(challenges.cells))
        problem = challenges.problem(np.column_stack([challenges.cells, flags]))
        plan = replace(sweep_plan(problem, best_order(self.problem)), forgets=bool(self.problem.features))
        space = open_space(problem, plan, self.resources)
        space.remember(space.encoding.item_bit[flags])
        totals, to_host = np.zeros(len(challenges.answers), object), space.backend.to_host
        values = np.concatenate(
            [stride * np.arange(size) for stride, size in zip(challenges.strides, challenges.sizes)]
        )
        for step in walk(space, [root(space)]):
            assert step.before.ways is not None
            done = space.backend.flatnonzero(step.children.done)
            opened = key_bits(to_host(step.before.keys[done]))[:, space.encoding.item_bit[flags]]
            for challenge, limbs in zip((opened @ values).tolist(), to_host(step.before.ways[done])):
                totals[challenge] += number(limbs)
            growth, whole = growth.after(step.after.level, len(step.children)), step.after.share == 1
            self._forecast = growth.to_come(space.depth) * space.child_work if whole else None
            self.next_step, self.held = growth.next_level * space.child_work * whole, step.after.held
            self.done = step.before.level / (space.depth + 1) if whole else None
            yield step_work(space, step)
        challenges.settle(np.arange(len(totals)), totals)


class OneByOne(_ChallengeMethod):
    """A whole race for each challenge that is still waiting."""

    name = "one by one"

    def __init__(self, challenges: Challenges, resources: Resources, counts: bool) -> None:
        super().__init__(challenges, resources)
        self.counts, self.settled = counts, 0

    @property
    def remaining(self) -> float | None:
        return self.work / max(self.settled, 0.5) * int(np.count_nonzero(self.challenges.waiting)) or None

    def steps(self) -> Iterator[float]:
        challenges, placements = self.challenges, self.problem.placements
        every = challenges.problem(challenges.cells[:, None])
        while challenges.waiting[challenge := int(challenges.waiting.argmax())]:
            opened = placements + challenges.openings(np.array([challenge]))[0]
            problem, answer = every.select(np.append(np.arange(placements), opened)), None
            inner = counting(problem, self.resources) if self.counts else List(problem, self.resources)
            for step in inside(self, inner):
                if isinstance(step, np.ndarray) or not challenges.waiting[challenge]:
                    answer = 1
                    break
                self.done = self.settled / len(challenges.waiting)
                yield step
            if challenges.waiting[challenge]:
                challenges.settle(challenge, answer or inner.total)
            self.settled += 1
            self.done = self.settled / len(challenges.waiting)
            yield tuning.OPENING


class DiveEach(_ChallengeMethod):
    """One set of tables, and a dive from each challenge's state as far as its first solution."""

    name = "tightest"

    def steps(self) -> Iterator[float]:
        challenges = self.challenges
        problem = challenges.problem(challenges.cells[:, None])
        space = open_space(problem, tightest_plan(problem, np.arange(problem.cells)), self.resources)
        if not space.can_dive:
            self.exhaustive = False
            return
        yield table_work(problem)
        while len(some := np.flatnonzero(challenges.waiting)[: 2048 * space.backend.teams]):
            keys, sound = self._states(space, some)
            challenges.settle(some[~sound], 0)
            yield from self._dive(space, some[sound], keys[sound])

    def _states(self, space: Space, some: Array) -> tuple[Array, Array]:
        """The key of each challenge, and whether its open cells are all different."""
        layout, cells = space.encoding.layout, self.challenges.cells[self.challenges.openings(some)]
        bits = np.zeros((len(some), 64 * layout.words), np.uint8)
        bits[np.arange(len(some))[:, None], space.encoding.item_bit[cells]] = 1
        kinds = len(self.problem.uses) + np.arange(cells.shape[1])
        keys = np.packbits(bits, axis=1, bitorder="little").view(np.uint64)
        return keys + layout.root + layout.adds[kinds].sum(axis=0), bits.sum(axis=1) == cells.shape[1]

    def _dive(self, space: Space, some: Array, keys: Array) -> Iterator[float]:
        backend, challenges = space.backend, self.challenges
        found, stuck, solved = backend.xp.zeros(len(some), np.uint64), 0.0, np.zeros(len(some), bool)
        for work in space.finish(backend.xp.asarray(keys), found, lambda: self.budget, first=True):
            before, solved = solved.sum(), backend.to_host(found) != 0
            challenges.settle(some[solved], 1)
            self.done = 1 - np.count_nonzero(challenges.waiting) / len(challenges.waiting)
            yield work
            stuck = stuck + work if solved.sum() == before else 0.0
            if stuck > tuning.LONGEST_TURN and not challenges.waiting[some[~solved]].all():
                return  # another method may have settled the challenge that holds this one up
        challenges.settle(some[~solved], 0)


def _raced(
    problem: Problem, groups: list[list[int]], counts: bool, resources: Resources
) -> tuple[Array, Race]:
    challenges = Challenges(problem, groups)
    sweep = SweepAll(challenges, resources.part(0.7))
    field = [Entrant(sweep) if counts else Entrant(sweep, 0.3, tuning.HEAD_START)]
    if not counts and resources.backend.teams:
        field.append(Entrant(DiveEach(challenges, resources)))
    alone = Entrant(
        OneByOne(challenges, resources.part(0.3), counts), 0.5 if counts else 0.3, tuning.HEAD_START
    )
    if resources.only:  # a method that cannot take all the challenges at once takes them one by one
        field = [each for each in field if each.method.name == resources.only] or [alone]
    elif not resources.in_device_lane:  # each of its races has such a lane of its own
        field.append(alone)
    race = Race(problem, resources, field, by_forecast, clocked=True)
    finish(race, "counting" if counts else "searching")
    assert not challenges.waiting.any()
    return challenges.answers, race


def _answers(problem: Problem, groups: list[list[int]], resources: Resources, counts: bool) -> list[int]:
    answers, race = first_answer(resources, partial(_raced, problem, groups, counts))
    resources.found_on(race.backends)
    return answers.tolist()


def count_each(problem: Problem, groups: list[list[int]], resources: Resources) -> list[int]:
    """The total of each challenge."""
    return _answers(problem, groups, resources, counts=True)


def decide_each(problem: Problem, groups: list[list[int]], resources: Resources) -> list[bool]:
    """Whether each challenge has a solution."""
    return [answer > 0 for answer in _answers(problem, groups, resources, counts=False)]
