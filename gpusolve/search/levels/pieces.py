"""The pieces rule: level k places the k-th piece anywhere that it fits."""

from dataclasses import replace

import numpy as np

from gpusolve.model import Problem
from gpusolve.model.record import value_record
from gpusolve.search.levels.encoding.encode import encode
from gpusolve.search.levels.encoding.keys import REGARDLESS, UNLESS, bitset
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.space import Space
from gpusolve.search.presolve import bounds
from gpusolve.search.resources import Resources


@value_record
class Turn:
    """One level: a copy of a piece."""

    kind: int
    copy: int  # from 1; the ways of the levels from here on count each combination this many times more
    candidates: int


def pieces_space(problem: Problem, resources: Resources) -> tuple[Space, list[Turn]]:
    """A space with one level for each copy of each piece, and a last one that only finds the solutions.

    The order of the levels keeps the tally, so keys have no counters. Copies are placed in every order,
    which counts a combination of n copies n! times. A copy beyond the least amount may be skipped: the
    skip shuts out later copies, and weighs what the copy's orderings would have, so n! holds for all.
    """
    kinds, none = len(problem.uses), np.zeros(0, np.int64)
    copies = [(kind, copy) for kind in range(kinds) for copy in range(1, int(problem.high[kind]) + 1)]
    skips = [(kind, copy) for kind, copy in copies if copy > problem.low[kind]]
    uncounted = replace(problem, uses=problem.uses[:, :0], low=none, high=none, colours=None)
    if skips:
        uncounted = _with_skips(uncounted, skips)
    plan = Plan("pieces", np.arange(problem.cells), np.ones(problem.placements, np.uint32))
    space = Space(resources, plan, encode(uncounted, plan.order, resources.table_room))
    space.depth = len(copies)

    place, width = np.argsort(space.encoding.ids), space.layout.width
    skip_of = {turn: problem.placements + at for at, turn in enumerate(skips)}
    turns = []
    for level, (kind, copy) in enumerate(copies):
        mine = np.flatnonzero(problem.kind == kind)
        turns.append(Turn(kind, copy, len(mine)))
        if (kind, copy) in skip_of:
            mine = np.append(mine, skip_of[kind, copy])
        space.allowed[level] = space.backend.xp.asarray(bitset(place[mine], width))
    space.allowed[len(copies)] = space.backend.xp.zeros(width, np.uint64)
    return space, turns


def _with_skips(problem: Problem, skips: list[tuple[int, int]]) -> Problem:
    """Give each piece a secondary item that its skips cover and that its placements need uncovered."""
    count, none = problem.placements, np.zeros(0, np.int64)
    colours = np.insert(np.zeros(len(problem.covers), np.int32), problem.starts[1:], UNLESS)
    flagged = replace(
        problem,
        items=problem.items + len(problem.uses),
        starts=problem.starts + np.arange(count + 1),
        covers=np.insert(problem.covers, problem.starts[1:], problem.items + problem.kind),
    )
    kind, copy = np.array(skips).T
    grown = bounds.extend(flagged, problem.items + kind[:, None], 0 * kind, np.zeros((1, 0)), none, none)
    return replace(
        grown,
        colours=np.append(colours, np.full(len(skips), REGARDLESS)),
        weights=np.append(np.ones(count), copy).astype(np.uint32),
    )
