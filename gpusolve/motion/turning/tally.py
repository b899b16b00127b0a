"""Turns for the assemblies of a puzzle that slides leave locked."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from gpusolve.model import Array, Cell, Puzzle
from gpusolve.model.disassembly import Disassembly, Separability
from gpusolve.motion.assemblies import Placements
from gpusolve.motion.turning.launcher import compiled
from gpusolve.motion.turning.paths import with_least_bevel
from gpusolve.motion.turning.search import MOST_WORK, plan_with_turns
from gpusolve.solver import Solver

SHARED_WORK = 2 * MOST_WORK  # among the locked assemblies
LEAST_WORK = MOST_WORK // 20  # for each, however many they are


class TurnTally:
    """What is known so far of them. It keeps the plans of the `limit` hardest."""

    def __init__(self, puzzle: Puzzle, solver: Solver, limit: int, bevel: float) -> None:
        self.puzzle, self.solver, self.limit, self.bevel = puzzle, solver, limit, bevel
        self.backend = compiled(solver.resources.backend)
        self.locked: list[Array] = []  # batches of rows of placements
        self.tried = 0
        self.levels: Counter[int] = Counter()
        self.plans: list[Disassembly] = []

    def decide(self, placements: Placements) -> Iterator[None]:
        """Yields after each assembly."""
        count = sum(map(len, self.locked))
        work = min(MOST_WORK, max(LEAST_WORK, SHARED_WORK // max(count, 1)))
        for row in chain(*self.locked):
            pieces = tuple(map(placements.placed, placements.in_puzzle_order(row)))
            plan = plan_with_turns(self.puzzle, pieces, self.solver, self.bevel, work, least=False)
            self.tried += 1
            if plan:
                self.levels[plan.level] += 1
                self.plans = sorted([*self.plans, plan], key=_rank)[: self.limit]
            self.solver.report(f"turning: {self.tried:,} of {count:,} locked assemblies", self.tried / count)
            yield
        with self.solver.limits():
            for at, plan in enumerate(self.plans):
                self.plans[at] = with_least_bevel(self.puzzle, plan, self.backend)

    def added_to(self, slid: Separability) -> Separability:
        """The result with turns, given that with slides alone."""
        levels = sorted((self.levels + Counter(slid.levels)).items(), reverse=True)
        plans = [*(replace(plan, bevel=0.0) for plan in slid.plans), *self.plans]
        hardest = sorted(plans, key=lambda plan: -plan.level)[: self.limit]
        return Separability(slid.separable + self.tried, dict(levels), tuple(hardest), self.bevel)


def _rank(plan: Disassembly) -> tuple[int, list[tuple[Cell, ...]]]:
    """The hardest first. No choice depends on the order of the listing."""
    return -plan.level, [placed.cells for placed in plan.solution]
