"""Count every challenge of a labelled board, such as each date of a calendar, in one sweep."""

from dataclasses import replace

import numpy as np

from gpusolve.backends.base import number
from gpusolve.model import Problem
from gpusolve.model.tensors import key_bits
from gpusolve.search.methods.levels import root, walk
from gpusolve.search.methods.space import open_space
from gpusolve.search.planning.planner import sweep_plan
from gpusolve.search.problem import bounds
from gpusolve.search.problem.orders import ranked_orders
from gpusolve.search.resources import Resources


def count_openings(
    problem: Problem, groups: list[list[int]], resources: Resources
) -> dict[tuple[int, ...], int]:
    """The total for each choice of one cell from every group to leave open, unless it is 0.

    Opening a cell is one more placement, which also covers a secondary item of its own. The finished states
    then differ by those items, and everything that the challenges have in common is done once.
    """
    cells = np.array([cell for group in groups for cell in group])
    kind = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    flags, once = problem.items + np.arange(len(cells)), np.ones(len(groups), np.int64)
    order = ranked_orders(problem)[0]
    problem = bounds.extend(problem, np.column_stack([cells, flags]), kind, np.eye(len(groups)), once, once)
    space = open_space(problem := replace(problem, symmetries=None), sweep_plan(problem, order), resources)
    counts: dict[tuple[int, ...], int] = {}
    for step in walk(space, [root(space)]):
        resources.report("counting", step.before.level / (space.depth + 1))
        done, ways = step.children.done != 0, step.before.ways
        assert ways is not None
        keys = space.backend.to_host(step.before.keys[done])
        opened = key_bits(keys)[:, space.encoding.item_bit[flags]]
        for row, limbs in zip(opened, space.backend.to_host(ways[done])):
            choice = tuple(cells[row != 0].tolist())
            counts[choice] = counts.get(choice, 0) + number(limbs)
    return counts
