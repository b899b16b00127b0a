"""What `doctor` asks of the kernels of turns: a clear path for an elbow that lies loose in a box.

They have no NumPy twin, so under `numpy` the answer is the known one. The proof of the turn is the real test.
"""

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Cell
from gpusolve.motion.turning.launcher import Job, find_turns
from gpusolve.motion.turning.paths import Draft, cleared
from gpusolve.motion.turning.positions import Shapes
from gpusolve.search.resources import Resources

BEVEL = 0.3


def run(resources: Resources) -> object:
    backend = resources.backend.host
    if not isinstance(backend, CompiledBackend):
        return True
    elbow: list[Cell] = [(1, 1, 1), (2, 1, 1), (1, 1, 2)]
    room = {(x, 1, z) for x in (1, 2, 3) for z in (1, 2)} | {(1, 1, 3), (2, 1, 3)}
    box: list[Cell] = [cell for cell in np.ndindex(5, 3, 4) if cell not in room]
    shapes = Shapes()
    job = Job(shapes.boxes([shapes.body(elbow)]), shapes.boxes([shapes.body(box)]))
    (ends,) = find_turns(backend, [job], BEVEL, 16, 1500, 0)
    return any(cleared(backend, Draft((0,), job, path, [elbow], [box]), BEVEL) for path in ends.paths)
