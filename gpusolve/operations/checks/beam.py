"""The kernels of beam.h, in one narrow pass over a small packing with copies and a gap."""

from collections.abc import Iterator
from random import Random

import numpy as np

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.formats import parse
from gpusolve.search.methods.beam.course import Course
from gpusolve.search.methods.beam.packing import as_packing
from gpusolve.search.methods.beam.tables import encode
from gpusolve.search.presolve.nearness import nearness
from gpusolve.search.resources import Resources

PUZZLE = b'board = "7x3"\nmax_gaps = 1\npieces.a = { set = "tetrominoes", amount = [0, 2] }'
WIDTH = 6


def _steps(resources: Resources, found: list[object]) -> Iterator[float]:
    packing = as_packing(compile_puzzle(parse(PUZZLE, "check.toml")[0]).problem)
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
