"""What `doctor` asks of the designer's kernel: a few changes to a cut of a cube."""

import numpy as np

from gpusolve.search.resources import Resources
from gpusolve.tools.generate.design.launcher import anneal
from gpusolve.tools.generate.design.target import make_target


def run(resources: Resources) -> object:
    cube = list(np.ndindex(3, 3, 3))
    owners = np.array([[3 if cell == (1, 1, 1) else cell[0] for cell in cube]], np.uint8)
    target = make_target("cube", cube, cube, 3, 1, 9)
    chains = anneal(resources.backend, target, owners, np.ones(1, np.uint64), 2000, 1 << 24)
    return chains.owners.tolist(), chains.scores.tolist()
