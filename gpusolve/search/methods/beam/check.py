"""What `doctor` asks of the beam's kernels: one narrow pass over a small packing with copies and a gap."""

from collections.abc import Iterator
from random import Random

import numpy as np

from gpusolve.search.levels.trays import tray
from gpusolve.search.methods.beam.course import Course
from gpusolve.search.methods.beam.packing import as_packing
from gpusolve.search.methods.beam.tables import encode
from gpusolve.search.presolve.nearness import nearness
from gpusolve.search.resources import Resources

TETROMINOES = "####", "##/##", "###/#..", "###/..#", "###/.#.", "##./.##", ".##/##."
WIDTH = 6


def _steps(resources: Resources, found: list[object]) -> Iterator[float]:
    packing = as_packing(tray(7, 3, dict.fromkeys(TETROMINOES, (0, 2)), max_gaps=1))
    assert packing is not None
    near = nearness(packing.covers, packing.kind, packing.cells)
    barred = np.zeros(len(packing.kind), bool)
    encoded = yield from encode(packing, near.inward(0), near.neighbours, barred, resources.memory)
    course = Course(encoded, resources.backend, Random(0))
    done = yield from course.run(np.array([WIDTH]))
    arrays = [*done.trails, *vars(done.states).values()]
    found += [done.finished, *(resources.backend.to_host(array).tolist() for array in arrays)]


def run(resources: Resources) -> object:
    found: list[object] = []
    for _ in _steps(resources, found):
        resources.tick()
    return found
