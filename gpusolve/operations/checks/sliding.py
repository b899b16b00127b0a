"""The kernels that take assemblies apart and design them."""

import numpy as np

from gpusolve.motion.axes import as_rows, axes_of
from gpusolve.motion.tensors import Assemblies
from gpusolve.search.resources import Resources
from gpusolve.tools.generate.design.target import make_target


def run(resources: Resources) -> object:
    """A cube in a box of which one cell is left out, in three ways; and a few changes to a cut of a cube."""
    sliding, cube = resources.backend.sliding, list(np.ndindex(3, 3, 3))
    hollow = [cell for cell in np.ndindex(4, 3, 3) if cell not in ((1, 1, 1), (2, 1, 1))]
    boxes = [[cell for cell in hollow if cell != door] for door in ((0, 1, 1), (2, 1, 0), (0, 0, 0))]
    shapes = tuple(map(as_rows, [*boxes, [(0, 0, 0)]]))
    shape = np.array([[0, 3], [1, 3], [2, 3]], np.int32)
    corner, groups = np.array([[(0, 0, 0), (1, 1, 1)]] * 3, np.int32), np.zeros((3, 2), np.uint64)
    plans = {
        int(row): plan[:length].tolist()
        for found in sliding.take_apart(
            Assemblies(axes_of("cube"), shapes, shape, corner, groups, groups), 1 << 24
        )
        for row, length, plan in zip(found.rows, found.lengths, found.plans)
    }
    owners = np.array([[3 if cell == (1, 1, 1) else cell[0] for cell in cube]], np.uint8)
    chains = sliding.anneal(
        make_target("cube", cube, cube, 3, 1, 9), owners, np.ones(1, np.uint64), 2000, 1 << 24
    )
    return plans, chains.owners.tolist(), chains.scores.tolist()
