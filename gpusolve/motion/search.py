"""List a puzzle's assemblies, have a backend decide each, and keep the plans of the hardest."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gpusolve.compile.verify.replay import replay
from gpusolve.model import Array, Cover, InputError, Puzzle, SearchTimeout, Solution
from gpusolve.model.disassembly import Disassembly, Separability, SeparabilityTimeout
from gpusolve.motion.assemblies import Placements
from gpusolve.motion.axes import require_sliding
from gpusolve.motion.tensors import Verdicts

if TYPE_CHECKING:
    from gpusolve.solver import Solver

BATCH = 8192  # assemblies that a backend is given at once, for each of its teams up to MOST_TEAMS
MOST_TEAMS = 16
PATIENCE = 0.25  # seconds for which assemblies wait for others to fill their batch
PLANS_AFTER_TIMEOUT = 100  # each must be replayed, and the time is already up


class Found(NamedTuple):
    """An assembly that comes apart, as its backend gave it. The hardest have the least rank."""

    rank: tuple[int, int]
    row: Array
    entries: Array


class Tally:
    """What is known so far of one puzzle's assemblies."""

    def __init__(self, placements: Placements, solver: "Solver", limit: int) -> None:
        self.placements, self.solver, self.limit = placements, solver, limit
        self.decided = 0
        self.levels: Counter[int] = Counter()
        self.best: list[Found] = []

    def decide(self, batch: Array) -> None:
        resources, batch = self.solver.resources, self.placements.largest_first(batch)
        assemblies = self.placements.assemblies(batch)
        with resources.backend.guard():
            for verdicts in resources.backend.sliding.take_apart(assemblies, resources.memory // 2):
                self._add(batch, verdicts)
                resources.report(
                    f"taking apart: {self.levels.total():,} of {self.decided:,} assemblies so far"
                )

    def _add(self, batch: Array, verdicts: Verdicts) -> None:
        def entries(at: Array) -> Array:
            return verdicts.plans[at, : verdicts.lengths[at]]

        rows, levels, good = verdicts.rows, verdicts.levels, np.arange(len(verdicts.rows))
        if self.placements.counts_matter:
            good = good[[self.placements.within_counts(batch[rows[at]], entries(at)) for at in good]]
        self.decided += verdicts.locked + len(rows)
        self.levels.update(levels[good].tolist())
        # Ties go by a hash of the placements, so that the choice does not depend on the order of the listing.
        ties = (batch[rows] + np.int64(1)) @ np.cumprod(np.full(batch.shape[1], 1_000_003))
        for at in good[np.lexsort((ties[good], -levels[good]))][: self.limit]:
            self.best.append(
                Found((-int(levels[at]), int(ties[at])), batch[rows[at]].copy(), entries(at).copy())
            )
        if len(self.best) > 2 * self.limit:
            self.best = self.hardest()

    def hardest(self) -> list[Found]:
        return sorted(self.best, key=lambda found: found.rank)[: self.limit]

    def plan(self, found: Found) -> Disassembly:
        order = self.placements.in_puzzle_order(found.row)
        plan = self.placements.disassembly(order, found.row, -found.rank[0], found.entries)
        replay(self.placements.puzzle, plan)
        return plan

    def result(self, plans: Iterable[Disassembly]) -> Separability:
        return Separability(self.decided, dict(sorted(self.levels.items(), reverse=True)), tuple(plans))


def take_apart(puzzle: Puzzle | Cover, solver: "Solver", limit: int = 10) -> Separability:
    """Decide every distinct assembly. Plans are made, and checked, for the `limit` of the highest levels.

    If the time runs out, the SeparabilityTimeout holds what was found until then.
    """
    if limit < 0:
        raise InputError(f"the limit on plans must be 0 or more, not {limit}")
    puzzle, tally = require_sliding(puzzle), None
    try:
        placements, batches = listed(puzzle, solver)
        tally = Tally(placements, solver, limit)
        for batch in batches:
            tally.decide(batch)
        plans = []
        for found in tally.hardest():
            solver.check()
            plans.append(tally.plan(found))
        return tally.result(plans)
    except SearchTimeout as error:
        timeout = SeparabilityTimeout(str(error))
        timeout.partial = Separability(0, {}, ())
        if tally:
            timeout.partial = tally.result(map(tally.plan, tally.hardest()[:PLANS_AFTER_TIMEOUT]))
        raise timeout from None


def disassemble(puzzle: Puzzle | Cover, solution: Solution, solver: "Solver") -> Disassembly | None:
    """A checked plan for one solution of the puzzle, or None if it does not come apart."""
    from gpusolve.compile.verify.solution import Verifier

    puzzle = require_sliding(puzzle)
    try:
        Verifier(puzzle)(solution)
    except AssertionError as error:
        raise InputError(f"{puzzle.name}: this is no assembly of the puzzle: {error}") from None
    cells, order = [cell for placed in solution for cell in placed.cells], list(range(len(solution)))
    starts = np.cumsum([0, *(len(placed.cells) for placed in solution)])
    names = [placed.piece for placed in solution]
    tally = Tally(
        Placements(puzzle, cells, names, np.array(order, int), starts, np.arange(len(cells))), solver, 1
    )
    tally.decide(np.array([order], int))
    for found in tally.best:
        plan = tally.placements.disassembly(order, found.row, -found.rank[0], found.entries)
        replay(puzzle, plan)
        return plan
    return None


def easiest_level(puzzle: Puzzle, solver: "Solver", floor: int, unique: bool) -> int:
    """The lowest level of any assembly that comes apart. The plan of one such assembly is checked.

    Returns 0 as soon as that is known to be at most `floor` or, with `unique`, there are two assemblies.
    """
    placements, batches = listed(puzzle, solver)
    tally = Tally(placements, solver, 1)
    for batch in batches:
        tally.decide(batch)
        if min(tally.levels, default=floor + 1) <= floor or (unique and tally.decided > 1):
            return 0
        if 1 in tally.levels and not unique:
            break
    for found in tally.best:
        tally.plan(found)
    return min(tally.levels, default=0)


def listed(puzzle: Puzzle, solver: "Solver") -> tuple[Placements, Iterator[Array]]:
    """The puzzle's placements, and its distinct assemblies as rows of them, in batches of a good size."""
    compiled, batches = solver.batches(puzzle, distinct=True)
    problem = compiled.problem
    placements = Placements(
        puzzle, compiled.cells, compiled.names, problem.kind, problem.starts, problem.covers
    )
    return placements, _regrouped(batches, BATCH * min(max(solver.resources.backend.teams, 1), MOST_TEAMS))


def _regrouped(batches: Iterable[Array], size: int) -> Iterator[Array]:
    """Batches of up to this size. The first are small, so that a slow listing holds few assemblies back."""
    waiting: list[Array] = []
    count, given, due = 0, 0, 0.0
    for batch in chain(batches, [None]):
        if batch is not None:
            waiting.append(batch)
            count += len(batch)
        if count and (batch is None or count >= min(size, given) or time.monotonic() > due):
            rows = np.full((count, max(part.shape[1] for part in waiting)), -1, np.int32)
            for part, end in zip(waiting, np.cumsum([len(part) for part in waiting])):
                rows[end - len(part) : end, : part.shape[1]] = part
            yield from (rows[begin : begin + size] for begin in range(0, count, size))
            waiting, count, given, due = [], 0, given + count, time.monotonic() + PATIENCE
