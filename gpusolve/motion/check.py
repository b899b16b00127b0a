"""What `doctor` asks of the kernel that takes assemblies apart: a cube in a box with one of three doors."""

import numpy as np

from gpusolve.motion.axes import as_rows, axes_of
from gpusolve.motion.launcher import take_apart
from gpusolve.motion.tensors import Assemblies
from gpusolve.search.resources import Resources


def run(resources: Resources) -> object:
    hollow = [cell for cell in np.ndindex(4, 3, 3) if cell not in ((1, 1, 1), (2, 1, 1))]
    boxes = [[cell for cell in hollow if cell != door] for door in ((0, 1, 1), (2, 1, 0), (0, 0, 0))]
    shapes = tuple(map(as_rows, [*boxes, [(0, 0, 0)]]))
    shape = np.array([[0, 3], [1, 3], [2, 3]], np.int32)
    corner, groups = np.array([[(0, 0, 0), (1, 1, 1)]] * 3, np.int32), np.zeros((3, 2), np.uint64)
    assemblies = Assemblies(axes_of("cube"), shapes, shape, corner, groups, groups)
    return {
        int(row): plan[:length].tolist()
        for found in take_apart(resources.backend, assemblies, 1 << 24)
        for row, length, plan in zip(found.rows, found.lengths, found.plans)
    }
