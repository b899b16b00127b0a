"""List a puzzle's assemblies, have a backend decide each, and keep the plans of the hardest."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from gpusolve.compile.verify.replay import replay
from gpusolve.compile.verify.solution import verify
from gpusolve.model import Array, Cover, InputError, LimitError, Puzzle, SearchTimeout, Solution
from gpusolve.model.allowance import limited_by
from gpusolve.model.disassembly import Disassembly, Separability, SeparabilityTimeout
from gpusolve.motion import lanes
from gpusolve.motion.assemblies import Placements
from gpusolve.motion.axes import require_sliding
from gpusolve.motion.tensors import LOCKED, Verdicts
from gpusolve.search.levels.listers import joined
from gpusolve.solver import Listing, Solver

BATCH = 8192  # assemblies that a backend is given at once, for each of its teams up to MOST_TEAMS
MOST_TEAMS = 16
PATIENCE = 0.25  # seconds for which assemblies wait for others to fill their batch
REPORT_SECONDS = 0.25  # between two reports of the result so far
PLANS_SO_FAR = 100  # in such a report; each must be replayed, perhaps when the time is already up


class Found(NamedTuple):
    """An assembly that comes apart, as its backend gave it."""

    level: int
    tie: int  # a hash of its placements, so that no choice depends on the order of the listing
    row: Array
    entries: Array


class Tally:
    """What is known so far of one puzzle's assemblies. It keeps the `limit` hardest."""

    def __init__(self, placements: Placements, solver: Solver, limit: int, memory: float = math.inf) -> None:
        """The positions of one assembly may take `memory` bytes, if the solver allows so many."""
        self.placements, self.solver, self.limit = placements, solver, limit
        self.memory = int(min(memory, solver.memory // 2))
        self.decided = 0
        self.levels: Counter[int] = Counter()
        self._began = time.monotonic()
        self._best: list[Found] = []
        self._plans: dict[bytes, Disassembly] = {}  # of the hardest, once replayed

    def decide(self, batch: Array) -> Iterator[tuple[Array, Array]]:
        """Decide each row of placements. Yields the indices and levels of those that come apart, as found."""
        batch = self.placements.largest_first(batch)
        assemblies = self.placements.assemblies(batch)
        for verdicts in lanes.verdicts(assemblies, self.solver.resources, self.memory, self._began):
            yield self._add(batch, verdicts)
            self.solver.report(f"taking apart: {self.levels.total():,} of {self.decided:,} assemblies so far")

    def _add(self, batch: Array, verdicts: Verdicts) -> tuple[Array, Array]:
        def entries(at: Array) -> Array:
            return verdicts.plans[at, : verdicts.lengths[at]]

        rows, levels, good = verdicts.rows, verdicts.levels, np.arange(len(verdicts.rows))
        if self.placements.counts_matter:
            good = good[[self.placements.within_counts(batch[rows[at]], entries(at)) for at in good]]
        self.decided += verdicts.locked + len(rows)
        self.levels.update(levels[good].tolist())
        ties = (batch[rows] + np.int64(1)) @ np.cumprod(np.full(batch.shape[1], 1_000_003))
        for at in good[np.lexsort((ties[good], -levels[good]))][: self.limit]:
            self._best.append(
                Found(int(levels[at]), int(ties[at]), batch[rows[at]].copy(), entries(at).copy())
            )
        if len(self._best) > 2 * self.limit:
            self._best = self.hardest()
        return rows[good], levels[good]

    def hardest(self) -> list[Found]:
        return sorted(self._best, key=lambda found: (-found.level, found.tie))[: self.limit]

    def plan(self, found: Found, order: list[int] | None = None) -> Disassembly:
        """A checked plan, whose solution has the placements in this order or else in the puzzle's."""
        if (key := found.row.tobytes()) not in self._plans:
            order = order or self.placements.in_puzzle_order(found.row)
            plan = self.placements.disassembly(order, found.row, found.level, found.entries)
            replay(self.placements.puzzle, plan)
            self._plans[key] = plan
        return self._plans[key]

    def result(self, most: int | None = None) -> Separability:
        plans = tuple(map(self.plan, self.hardest()[:most]))
        return Separability(self.decided, dict(sorted(self.levels.items(), reverse=True)), plans)

    def so_far(self) -> Separability:
        with limited_by(lambda: None, self.solver.memory):  # no deadline may lose what has been found
            return self.result(PLANS_SO_FAR)


def take_apart(
    puzzle: Puzzle | Cover,
    solver: Solver,
    limit: int = 1,
    on_progress: Callable[[Separability], None] | None = None,
    bevel: float | None = None,
) -> Separability:
    """Decide every distinct assembly. Plans are made, and checked, for the `limit` of the highest levels.

    `on_progress` is given the result so far a few times a second, and again if the search is cut short. If
    the time runs out, the SeparabilityTimeout holds that result too. With a `bevel`, pieces may also turn.
    """
    if limit < 0:
        raise InputError(f"the limit on plans must be 0 or more, not {limit}")
    puzzle, tally, turns, due = require_sliding(puzzle), None, None, time.monotonic() + REPORT_SECONDS
    if bevel is not None:
        from gpusolve.motion.turning.tally import TurnTally

        turns = TurnTally(puzzle, solver, limit, bevel)

    def with_turns(slid: Separability) -> Separability:
        return turns.added_to(slid) if turns else slid

    def steps(tally: Tally, batches: Iterable[Array]) -> Iterator[None]:
        for batch in batches:
            is_locked = np.ones(len(batch), bool)
            for rows, _ in tally.decide(batch):
                is_locked[rows] = False
                yield
            if turns:
                turns.locked.append(batch[is_locked])
        if turns:
            yield from turns.decide(tally.placements)

    try:
        placements, batches = _listed(puzzle, solver.listing(puzzle, distinct=True), solver)
        tally, has_plan = Tally(placements, solver, limit), False
        for _ in steps(tally, batches):
            if on_progress and (time.monotonic() > due or (tally.levels and not has_plan)):
                has_plan = bool(tally.levels)  # the first is given at once, so that a cancel keeps it
                on_progress(with_turns(tally.so_far()))
                due = time.monotonic() + REPORT_SECONDS
        with solver.limits():
            return with_turns(tally.result())
    except (SearchTimeout, LimitError, KeyboardInterrupt) as error:
        partial = with_turns(tally.so_far() if tally else Separability(0, {}, ()))
        if on_progress:
            on_progress(partial)
        if not isinstance(error, SearchTimeout):
            raise
        timeout = SeparabilityTimeout(*error.args)
        timeout.partial = partial
        raise timeout from None


def disassemble(
    puzzle: Puzzle | Cover, solution: Solution, solver: Solver, bevel: float | None = None
) -> Disassembly | None:
    """A checked plan for one solution of the puzzle, or None. With a `bevel`, pieces may also turn."""
    puzzle = require_sliding(puzzle)
    try:
        verify(puzzle, solution)
    except AssertionError as error:
        raise InputError(f"{puzzle.name}: this is no assembly of the puzzle: {error}") from None
    plan = plan_for(puzzle, solution, solver)
    if bevel is None:
        return plan
    from gpusolve.motion.turning.search import plan_with_turns

    return replace(plan, bevel=0.0) if plan else plan_with_turns(puzzle, solution, solver, bevel)


def plan_for(
    puzzle: Puzzle, pieces: Solution, solver: Solver, memory: float = math.inf
) -> Disassembly | None:
    """The same for any pieces that do not overlap. Their positions may take `memory` bytes."""
    cells, order = [cell for placed in pieces for cell in placed.cells], list(range(len(pieces)))
    starts = np.cumsum([0, *(len(placed.cells) for placed in pieces)])
    names = [placed.piece for placed in pieces]
    placements = Placements(
        puzzle, cells, names, np.array(order, int), starts, np.arange(len(cells)), pieces.__getitem__
    )
    tally = Tally(placements, solver, 1, memory)
    list(tally.decide(np.array([order], int)))
    return next((tally.plan(found, order) for found in tally.hardest()), None)


def first_separable(puzzle: Puzzle, listing: Listing, solver: Solver, memory: int) -> Solution | None:
    """The first solution of a listing that comes apart, or None if all that it gives are locked.

    Raises LimitError if there is none, and some could not be decided within `memory` bytes or another limit.
    """
    placements, batches = _listed(require_sliding(puzzle), listing, solver)
    tally, undecided = Tally(placements, solver, 0, memory), None
    for batch in batches:
        separable: list[int] = []
        try:
            for rows, _ in tally.decide(batch):
                separable += rows.tolist()
        except LimitError as error:
            undecided = error
        for row in batch[sorted(separable)[:1]]:
            solution = listing.compiled.solution(row[row >= 0])
            plan_for(puzzle, solution, solver)  # to have its plan replayed
            return solution
        if undecided:
            raise undecided
    return None


def each_level(listing: Listing, solver: Solver) -> Iterator[tuple[Array, Array]]:
    """Batches of a listing's assemblies, as rows of placements, with the level of each or else LOCKED."""
    placements, batches = _listed(require_sliding(listing.puzzle), listing, solver)
    tally = Tally(placements, solver, 1)
    for batch in batches:
        levels = np.full(len(batch), LOCKED)
        for rows, found in tally.decide(batch):
            levels[rows] = found
        yield batch, levels
    tally.result()  # to have the hardest plan replayed


def easiest_level(puzzle: Puzzle, solver: Solver, floor: int, unique: bool) -> int:
    """The lowest level of any assembly that comes apart. The plan of one such assembly is checked.

    Returns 0 as soon as that is known to be at most `floor` or, with `unique`, there are two assemblies.
    """
    placements, batches = _listed(puzzle, solver.listing(puzzle, distinct=True), solver)
    tally = Tally(placements, solver, 1)
    for batch in batches:
        list(tally.decide(batch))
        if min(tally.levels, default=floor + 1) <= floor or (unique and tally.decided > 1):
            return 0
        if 1 in tally.levels and not unique:
            break
    return min(tally.result().levels, default=0)


def _listed(puzzle: Puzzle, listing: Listing, solver: Solver) -> tuple[Placements, Iterator[Array]]:
    """The puzzle's placements, and the listing's assemblies as rows of them, in batches of a good size."""
    compiled, problem = listing.compiled, listing.compiled.problem.bare()
    placements = Placements(
        puzzle,
        compiled.cells,
        compiled.names,
        problem.kind,
        problem.starts,
        problem.covers,
        lambda p: compiled.describe(p)[2],
    )
    size = BATCH * min(max(solver.resources.backend.teams, 1), MOST_TEAMS)
    return placements, _regrouped((batch for batch, _ in listing.batches()), size)


def _regrouped(batches: Iterable[Array], size: int) -> Iterator[Array]:
    """Batches of up to this size. The first are small, so that a slow listing holds few assemblies back."""
    waiting: list[Array] = []
    count, given, due = 0, 0, 0.0
    for batch in chain(batches, [None]):
        if batch is not None:
            waiting.append(batch)
            count += len(batch)
        if count and (batch is None or count >= min(size, given) or time.monotonic() > due):
            rows = joined(waiting)
            yield from (rows[begin : begin + size] for begin in range(0, count, size))
            waiting, count, given, due = [], 0, given + count, time.monotonic() + PATIENCE
