"""Puzzles in, results out: the one door to the search, for the command line, the tools and the web page."""

import copy
import itertools
import math
import os
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from gpusolve.compile.puzzle import Compiled, compile_puzzle
from gpusolve.compile.verify.solution import Verifier
from gpusolve.model import (
    Array,
    Cover,
    InputError,
    Level,
    LimitError,
    Problem,
    Progress,
    Puzzle,
    Result,
    SearchTimeout,
    Solution,
    allowance,
)
from gpusolve.rules.gaps import with_gaps
from gpusolve.search.method import Method
from gpusolve.search.queries.totals import ProblemCounter
from gpusolve.search.resources import Resources

if TYPE_CHECKING:
    from gpusolve.compile.verify.batch import BatchVerifier
    from gpusolve.model.estimate import Estimate
    from gpusolve.model.fullest import Fullest

ORDERS = ("auto", "pieces", "sweep", "tightest")
CHALLENGE_BYTES = 200  # that the answer to one takes, with its labels

T = TypeVar("T")


class Solver:
    """A backend, a memory budget in bytes, and a timeout that runs from now over all calls."""

    def __init__(
        self,
        backend: str = "auto",
        threads: int | None = None,
        memory: int | None = None,
        timeout: float | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self.resources = Resources(backend, threads, memory, timeout, progress)
        self._checkpoint: Any = None
        self._cluster: Any = None

    @property
    def backend(self) -> str:
        """Where the latest answer was found. Several backends are joined by "+"."""
        workers = self._cluster.backends if self._cluster else ()
        return "+".join(sorted(workers)) or self.resources.shared.found_on or self.resources.backend.name

    @property
    def seconds(self) -> float:
        return self.resources.seconds

    @property
    def remaining(self) -> float | None:
        return (
            None if self.resources.deadline is None else max(0.0, self.resources.deadline - time.monotonic())
        )

    @property
    def memory(self) -> int:
        """The budget in bytes."""
        return self.resources.memory

    @property
    def gpu_fault(self) -> str:
        """Why `auto` gave up on a GPU that it had found, if it did."""
        return self.resources.shared.gpu_fault

    def limits(self) -> AbstractContextManager[None]:
        """A block in which reading, placing and planning keep to the limits."""
        return self.resources.limits()

    def report(self, stage: str, fraction: float | None = None) -> None:
        self.resources.report(stage, fraction)

    def quiet(self) -> "Solver":
        """The same settings, with no reports of progress."""
        other = copy.copy(self)
        other.resources = self.resources.copy()
        other.resources.progress = None
        return other

    def check(self) -> None:
        """Raise SearchTimeout if the time is up."""
        self.resources.tick()

    def limited(self, seconds: float) -> "Solver":
        """The same settings, and a deadline no more than so many seconds away."""
        other = copy.copy(self)
        other.resources = self.resources.until(time.monotonic() + seconds)
        return other

    def compile(self, puzzle: Puzzle | Cover, distinct: bool = False, reflections: bool = True) -> Compiled:
        """Without `reflections`, here and in other methods, mirror images are in different classes."""
        with self.resources.limits():
            return compile_puzzle(puzzle, reflections, distinct)

    def listing(
        self,
        puzzle: Puzzle | Cover,
        distinct: bool = False,
        seed: int | None = None,
        reflections: bool = True,
    ) -> "Listing":
        """Each solution, or one of each class, checked against the rules. A seed shuffles the search."""
        from gpusolve.search.queries.listing import List

        compiled = self.compile(puzzle, distinct, reflections)
        return Listing(puzzle, compiled, List(compiled.problem, self.resources, distinct, seed))

    def batches(
        self, puzzle: Puzzle | Cover, distinct: bool = False, seed: int | None = None
    ) -> tuple[Compiled, Iterator[Array]]:
        """The same as int32[solutions, width]: placements of the compiled puzzle, padded with -1."""
        listing = self.listing(puzzle, distinct, seed)
        return listing.compiled, (batch for batch, _ in listing.batches())

    def solutions(
        self,
        puzzle: Puzzle | Cover,
        distinct: bool = False,
        seed: int | None = None,
        reflections: bool = True,
    ) -> Iterator[Solution]:
        yield from self.listing(puzzle, distinct, seed, reflections)

    def solve(self, puzzle: Puzzle | Cover) -> Solution | None:
        return next(self.solutions(puzzle), None)

    def sample(self, puzzle: Puzzle | Cover, seed: int | None = None) -> tuple[int, Solution | None]:
        """The total, and one solution picked uniformly at random."""
        from gpusolve.search.queries.sample import sample

        compiled = self.compile(puzzle)
        with self.resources.limits():
            total, placements = sample(compiled.problem, self.resources, seed)
        if placements is None:
            return total, None
        solution = compiled.solution(placements)
        Verifier(puzzle)(solution)
        return total, solution

    def draws(
        self, puzzle: Puzzle | Cover, seed: int, distinct: bool = False, reflections: bool = True
    ) -> "Listing":
        """Solutions without end, uniform and independent; or none. With `distinct`, over the classes."""
        from gpusolve.search.queries.sample import Draws

        compiled = self.compile(puzzle, distinct, reflections)
        return Listing(puzzle, compiled, Draws(compiled.problem, self.resources, seed, distinct))

    def fullest(self, puzzle: Puzzle, on_better: Callable[["Fullest"], None] | None = None) -> "Fullest":
        """The packing with the fewest gaps, where any cell may be one. Out of time, the best so far."""
        from gpusolve.model.fullest import Fullest
        from gpusolve.search.queries.fullest import improvements

        puzzle, best = with_gaps(puzzle), Fullest()
        try:
            compiled, verify = self.compile(puzzle), Verifier(puzzle)
            for record in self.resources.within_limits(improvements(compiled.problem, self.resources)):
                best = replace(best, least=record.least, proved=not record.open)
                if record.placements is not None and record.gaps != best.gaps:
                    verify(solution := compiled.solution(record.placements))
                    best = replace(best, solution=solution, gaps=record.gaps)
                    if on_better:
                        on_better(best)
        except SearchTimeout:
            pass
        except LimitError:
            if best.solution is None:
                raise
        return best

    def count_by_pieces(self, puzzle: Puzzle) -> list[tuple[dict[str, int], int]]:
        """Each choice of pieces that has a solution, as the copies of each, and its total."""
        from gpusolve.search.queries.choices import totals_by_choice

        compiled, groups = self.compile(puzzle), []
        for tally, total in sorted(totals_by_choice(compiled.problem, self.resources).items(), reverse=True):
            self.check()
            copies = dict.fromkeys(compiled.names, 0)
            for name, amount in zip(compiled.names, tally):  # a placed piece is a kind of its own
                copies[name] += amount
            groups.append(({name: amount for name, amount in copies.items() if amount}, total))
        return groups

    def count_lengths(self, board: Callable[[int], Puzzle], axis: int, lengths: range) -> Iterator[Result]:
        """The total for each length in turn. `board(n)` is the puzzle whose board is n long on this axis."""
        from gpusolve.compile.strips import strip
        from gpusolve.search.queries.lengths import totals_by_length

        began = self.seconds
        with self.resources.limits():
            start = strip(board, axis)
        if start is None:
            yield from map(self.count, map(board, lengths))
            return
        for total, plan in totals_by_length(
            *start, lambda n: self.compile(board(n)).problem, lengths, self.resources
        ):
            yield Result(total, self.backend, self.seconds - began, plan)
            began = self.seconds

    def strip_terms(
        self, board: Callable[[int], Puzzle], axis: int, lengths: range
    ) -> tuple[int | None, Iterator[int]]:
        """A bound on the order of those totals' recurrence, if one is found, and totals to try it on."""
        from gpusolve.compile.strips import strip
        from gpusolve.search.queries.lengths import bounded_terms

        with self.resources.limits():
            start = strip(board, axis)
            bound, terms = bounded_terms(*start, lengths, self.resources) if start else (None, iter(()))
        return bound, self.resources.within_limits(terms)

    def estimate(self, puzzle: Puzzle | Cover, seed: int, seconds: float) -> "Estimate":
        """An unbiased estimate of the total, from runs that are sized for so many seconds."""
        from gpusolve.search.queries.estimate import estimate

        return estimate(self.compile(puzzle).problem, self.resources, seed, seconds)

    def count(
        self,
        puzzle: Puzzle | Cover,
        distinct: bool = False,
        reflections: bool = True,
        on_hours: Callable[[], None] = lambda: None,
    ) -> Result:
        """`on_hours` is called once, if the total is forecast to take hours."""
        began, problem = self.seconds, self.compile(puzzle, distinct, reflections).problem
        totals = ProblemCounter(self.resources, self._checkpoint, self._cluster and self._cluster.run)
        total = totals.total(problem, on_hours=on_hours)
        classes = totals.distinct(problem, total) if distinct else None
        return Result(total, self.backend, self.seconds - began, totals.plan, classes)

    @contextmanager
    def checkpoint(self, path: str | os.PathLike[str], puzzles: Sequence[Puzzle | Cover]) -> Iterator[None]:
        """Within this block, counts of these puzzles are recorded in the file, and resumed from it."""
        from pathlib import Path

        from gpusolve.formats.files import write_atomic
        from gpusolve.search.jobs.checkpoint import Checkpoint, fingerprint, locked

        problems = (self.compile(puzzle).problem for puzzle in puzzles)
        with locked(Path(path)):
            self._checkpoint = checkpoint = Checkpoint(Path(path), fingerprint(problems), write_atomic)
            try:
                yield
            finally:
                self._checkpoint = None
                checkpoint.flush()

    @contextmanager
    def cluster(self, client: Any) -> Iterator[None]:
        """Within this block, counts run on the workers of a Dask client."""
        from gpusolve.search.jobs.cluster import Cluster

        self._cluster = Cluster(client)
        try:
            yield
        finally:
            self._cluster = None

    @contextmanager
    def workers(self, where: str | int) -> Iterator[None]:
        """The same, given a scheduler's address or a number of local workers to start."""
        from gpusolve.search.jobs.cluster import connect, local_cluster

        clients = connect(where) if isinstance(where, str) else local_cluster(where, self.resources)
        with clients as client, self.cluster(client):
            yield

    def trace(
        self,
        puzzle: Puzzle | Cover,
        order: str = "auto",
        merge_depth: int | None = None,
        mirrors: bool = False,
        on_level: Callable[[Level], None] | None = None,
        on_plan: Callable[[str], None] | None = None,
    ) -> Result:
        """Count, and report each level as it ends. With `mirrors`, symmetric states are merged too."""
        from gpusolve.search.queries.trace import TraceRace

        if order not in ORDERS:
            raise InputError(f"there is no order {order!r}: choose from {', '.join(ORDERS)}")
        if order == "pieces" and isinstance(puzzle, Cover):
            raise InputError(
                f"{puzzle.name}: an exact cover has no pieces to take in order; use another order"
            )
        if order == "sweep" and mirrors:
            raise InputError(
                "the mirror image of a sweep's state is no state of it; use the order pieces or tightest"
            )
        began, compiled = self.seconds, self.compile(puzzle)
        trace = TraceRace(self.resources, merge_depth, mirrors, on_plan, on_level)
        with self.resources.limits():
            if order == "pieces":
                total = trace.by_pieces(compiled.problem, compiled.names)
            else:
                total = trace.by_plan(compiled.problem, order)
        return Result(total, self.backend, self.seconds - began, trace.plan, levels=tuple(trace.levels))

    def count_openings(self, puzzle: Puzzle) -> dict[tuple[str, ...], int]:
        """The total for each way to open one label from every group that has none open yet."""
        from gpusolve.search.queries.challenges import count_each

        return self._each(puzzle, count_each) if open_groups(puzzle) else {(): self.count(puzzle).count}

    def decide_openings(self, puzzle: Puzzle) -> dict[tuple[str, ...], bool]:
        """For each such way, whether there is a solution."""
        from gpusolve.search.queries.challenges import decide_each

        return (
            self._each(puzzle, decide_each) if open_groups(puzzle) else {(): self.solve(puzzle) is not None}
        )

    def _each(
        self, puzzle: Puzzle, query: Callable[[Problem, list[list[int]], Resources], list[T]]
    ) -> dict[tuple[str, ...], T]:
        groups = open_groups(puzzle)
        with self.resources.limits():
            allowance.reserve(
                CHALLENGE_BYTES * math.prod(map(len, groups)), f"{puzzle.name}: every challenge"
            )
        compiled = self.compile(puzzle)
        item = {cell: at for at, cell in enumerate(compiled.cells)}
        cells = [[item[puzzle.board.labels[label]] for label in group] for group in groups]
        return dict(zip(itertools.product(*groups), query(compiled.problem, cells, self.resources)))


class Listing:
    """A stream of checked solutions. Iterate over it, or over its `batches`."""

    def __init__(self, puzzle: Puzzle | Cover, compiled: Compiled, method: Method) -> None:
        self.puzzle, self.compiled, self.method = puzzle, compiled, method
        weakref.finalize(self, method.close)  # which frees its memory, and stops the device's lane
        self.max_work = math.inf  # past this the stream stops, though it has not `ended`

    @property
    def work(self) -> float:
        """Nominal seconds of the CPU's work so far, which do not depend on the clock."""
        return self.method.work

    @property
    def ended(self) -> bool:
        """Whether every solution has been given."""
        return self.method.ended

    @cached_property
    def verifier(self) -> "BatchVerifier":
        from gpusolve.compile.verify.batch import BatchVerifier

        return BatchVerifier(self.puzzle, self.compiled.problem.placements, self.compiled.describe)

    def batches(self, most: int | None = None) -> Iterator[tuple[Array, Array]]:
        """Up to `most` solutions. A batch comes as placements, and as numbers of the verifier's records."""
        from gpusolve.search.queries.listing import streamed

        for batch in streamed(self.method, until=lambda: self.work > self.max_work):
            yield batch[:most], self.verifier(batch[:most])
            if most is not None and (most := most - len(batch)) <= 0:
                return

    def __iter__(self) -> Iterator[Solution]:
        for _, numbers in self.batches():
            for row in numbers.tolist():
                yield self.verifier.solution(row)
                self.method.resources.tick()

    @property
    def nearest(self) -> Solution | None:
        """The fullest partial packing that the search has met, if it keeps one."""
        return None if self.method.nearest is None else self.compiled.solution(self.method.nearest.tolist())


def open_groups(puzzle: Puzzle | Cover) -> list[tuple[str, ...]]:
    """`Board.open_groups`, of which an exact cover has none."""
    return [] if isinstance(puzzle, Cover) else puzzle.board.open_groups
