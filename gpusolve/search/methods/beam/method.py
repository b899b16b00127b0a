"""The beam: breadth-first passes that keep only the best states of each level. docs/beam.md explains it.

It finds solutions where there are many different pieces, and proves nothing when it does not. Its choices
depend on the problem, the seed and the memory budget, but not on the backend or the number of threads.
"""

from collections.abc import Generator, Iterator
from random import Random

import numpy as np

from gpusolve.model import Problem
from gpusolve.search.method import Batch, Method
from gpusolve.search.methods.beam import tuning
from gpusolve.search.methods.beam.course import Course
from gpusolve.search.methods.beam.holes import hole_places, reserve_places
from gpusolve.search.methods.beam.packing import Packing, as_packing, counters
from gpusolve.search.methods.beam.tables import encode
from gpusolve.search.presolve.nearness import Nearness, nearness, nearness_work
from gpusolve.search.resources import Resources


def suits(problem: Problem) -> bool:
    """Whether the problem is a packing of small pieces, which could cover most of the board."""
    if (counter := counters(problem)) is None:
        return False
    sizes = np.zeros(len(problem.low))
    sizes[counter[problem.kind]] = np.diff(problem.starts)
    return bool(sizes @ problem.high >= tuning.LEAST_COVER * problem.cells)


class Beam(Method):
    """Passes grow wider on the best course so far. Now and then a rival course gets one pass to beat it."""

    name = "beam"
    exhaustive = False

    def __init__(self, problem: Problem, resources: Resources, seed: int = 0) -> None:
        super().__init__(problem, resources, seed)
        self.next_step = nearness_work(problem.cells, len(problem.covers))

    def steps(self) -> Iterator[Batch | float]:
        if (packing := as_packing(self.problem)) is None:
            return
        self._random, self._most_covered = Random(self.seed), 0
        near = nearness(packing.covers, packing.kind, packing.cells)
        self._holes = hole_places(packing, near.neighbours)
        work, self.next_step = self.next_step, 0.0
        yield work
        memory = self.resources.memory - packing.covers.nbytes
        best = yield from self._new_course(packing, near, tuning.ROOMINESS[0], memory * 3 // 4)
        # Another order can need larger tables, so a rival is allowed twice the room of the first.
        rival_memory = 2 * best.encoded.size if 8 * best.encoded.size <= memory else 0
        memory -= 2 * rival_memory or best.encoded.size
        width, states = tuning.FIRST_WIDTH, 0
        while True:
            self.held = best.encoded.size
            states += yield from self._attempt(best, width, memory)
            if rival_memory and states >= tuning.RIVAL_AFTER + len(packing.kind) * tuning.RIVAL_PLACEMENT:
                states, roominess = 0, self._random.uniform(tuning.ROOMINESS[1], 1)
                try:
                    rival = yield from self._new_course(packing, near, roominess, rival_memory)
                except MemoryError:
                    continue
                yield from self._attempt(rival, width, memory)
                best = max(best, rival, key=lambda course: course.promise)
                del rival
            width = min(int(width * tuning.GROWTH), 1 << 24)

    def _new_course(
        self, packing: Packing, near: Nearness, roominess: float, memory: int
    ) -> Generator[float, None, Course]:
        order = near.inward(near.last_cell(self._random.randrange(packing.cells), roominess))
        barred = reserve_places(packing, self._holes, self._random)
        encoded = yield from encode(packing, order, near.neighbours, barred, memory)
        course = Course(encoded, self.resources.backend, self._random)
        yield from course.survey()
        return course

    def _attempt(self, course: Course, width: int, memory: int) -> Generator[Batch | float, None, int]:
        """Make one pass. Returns the number of states in it."""
        run = yield from course.run(course.widths(width, memory))
        placements, starts = course.placements(run), self.problem.starts
        covered = int((starts[placements + 1] - starts[placements]).sum())
        if covered > self._most_covered:
            self.nearest, self._most_covered = placements, covered
        if run.finished is not None:
            yield placements[None]
        return sum(map(len, run.trails))
