"""What `doctor` asks of the level loop, the dive and the sift: a few states of small problems."""

from dataclasses import replace

import numpy as np

from gpusolve.model import Problem
from gpusolve.search.levels.encoding.plan import sweep_plan, tightest_plan
from gpusolve.search.levels.loop import Frontier, advance, finished_ways, root, walk
from gpusolve.search.levels.space import Space, open_space
from gpusolve.search.levels.trays import tray
from gpusolve.search.resources import Resources

LEVELS, STATES = 3, 40  # that are followed
PENTOMINOES = "####/#...", "###/##.", "###/#.#", "####/.#..", "###/#../#..", "###/.#./.#.", "###./..##"


def _levels(space: Space, with_ways: bool, most: int) -> list[object]:
    backend, frontier, seen = space.backend, root(space, with_ways), list[object]()
    while len(frontier) and frontier.level < LEVELS:
        step = advance(space, frontier.cut(0, STATES), most)
        frontier, children = step.after, step.children
        cells, last = (
            backend.first_empty(space.layout, frontier.keys),
            frontier.ways if with_ways else step.target,
        )
        arrays = children.source, children.placement, frontier.keys, cells, last
        seen.append([backend.to_host(array).tolist() for array in arrays])
    return seen


def _solutions_below(space: Space) -> list[list[int]]:
    """For each of a few first placements: by diving, and as the backend prefers, which may be by sifting.

    NumPy can do neither, so there the level loop counts them.
    """
    backend, keys = space.backend, advance(space, root(space), 500).after.keys[:5]
    if not backend.teams:
        starts = (Frontier(1, key[None], np.ones((1, 1), np.uint32)) for key in keys)
        return [[sum(finished_ways(space, step) for step in walk(space, [start])) for start in starts]] * 2
    dived, finished = (backend.xp.zeros(len(keys), np.uint64) for _ in range(2))
    list(space.dive.count(keys, dived, lambda: 1 << 20, first=False))
    list(space.finish(keys, finished, lambda: 1.0))
    return [backend.to_host(found).tolist() for found in (dived, finished)]


def _forgetful(resources: Resources) -> Space:
    """A sweep of a cover whose secondary items are left behind after its first cell."""
    cells = tray(4, 1, {"#": (0, 4)})
    covers = np.array([0, 4, 0, 5, 1, 6, 1, 2, 6, 2, 3], np.int32)
    starts, kind = np.array([0, 2, 4, 6, 7, 9, 10, 11]), np.zeros(7, np.int32)
    problem = Problem(7, cells.required, starts, covers, kind, cells.uses, cells.low, cells.high)
    return open_space(problem, replace(sweep_plan(problem, np.arange(4)), forgets=True), resources)


def run(resources: Resources) -> object:
    problem = tray(5, 5, dict.fromkeys(PENTOMINOES, (0, 1)))
    order = np.arange(problem.cells)
    sweep = sweep_plan(problem, order)
    plans = [*(replace(sweep, window=window) for window in (4, 8, 16)), replace(sweep, grouped=True)]
    tightest = open_space(problem, tightest_plan(problem, order), resources)
    spaces = [*(open_space(problem, plan, resources) for plan in plans), tightest]
    spaces.append(_forgetful(resources))
    # A GPU makes a level whole where there is room, and otherwise piece by piece.
    settings = [(True, 5000), (False, 5000), (True, 1)]
    return [_levels(space, *setting) for space in spaces for setting in settings], _solutions_below(tightest)
