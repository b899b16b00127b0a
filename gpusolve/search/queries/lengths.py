"""The totals of boards that differ only in length.

One sweep along the strip gives them all. But a board that is wider than it is long, or that has many
different pieces, is far quicker to count by itself. So for each length, those two race.
"""

from collections import deque
from collections.abc import Callable, Iterator

from gpusolve.model import Problem
from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.space import table_work
from gpusolve.search.method import Batch, Method
from gpusolve.search.methods.cells.strip import StripSweep
from gpusolve.search.queries.count import counting
from gpusolve.search.queries.totals import finish
from gpusolve.search.race.lanes import DeviceLane
from gpusolve.search.race.race import Race
from gpusolve.search.race.table import admitted
from gpusolve.search.relay import inside
from gpusolve.search.resources import Resources

STRIP_PRIOR = 4  # of the sweep against counting one board, while it is the one that gives the terms
PROOF_WORK = 3.0  # spent on further terms, to prove a recurrence
ONE_SWEEP = "one sweep for every length"


class Along(Method):
    """Takes the strip's sweep as far as one length. The sweep outlives the race."""

    name = "strip"

    def __init__(self, sweep: StripSweep, length: int) -> None:
        super().__init__(sweep.problem, sweep.resources)
        self.sweep, self.length = sweep, length

    def __str__(self) -> str:
        return ONE_SWEEP

    def steps(self) -> Iterator[float]:
        sweep = self.sweep
        while len(sweep.terms) < self.length:
            if sweep.ended:
                raise MemoryError
            before = sweep.work
            for _ in sweep.run(0.0):
                pass
            yield sweep.work - before
        self.total = sweep.terms[self.length - 1]


class Alone(Method):
    """The counting race on one board, which is not compiled until this runs."""

    name = "alone"

    def __init__(self, sweep: StripSweep, board: Callable[[int], Problem], length: int) -> None:
        super().__init__(sweep.problem, sweep.resources)
        self.board, self.length, self.plan = board, length, ""

    def __str__(self) -> str:
        return self.plan

    def steps(self) -> Iterator[Batch | float]:
        count = counting(self.board(self.length), self.resources)
        yield table_work(count.problem)
        yield from inside(self, count)
        self.total, self.plan = count.total, count.plan


def totals_by_length(
    start: Problem, width: int, board: Callable[[int], Problem], lengths: range, resources: Resources
) -> Iterator[tuple[int, str]]:
    """Each total, and how it was found. `start` and `width` are the strip's, and `board(n)` is n long."""
    on_device: list[int] = []  # the terms that the same sweep has found in the device's lane

    def sweep_on_device(device: Resources) -> None:
        sweep = StripSweep(start, device.part(0.6), width, lengths[-1])
        sweep.terms = on_device
        list(Along(sweep, lengths[-1]).steps())

    waiting = deque(lengths)
    with DeviceLane(resources, sweep_on_device) as lane:
        sweep = StripSweep(start, lane.host.part(0.6), width, lengths[-1])
        favoured = sweep.counters < 3 and width <= 2 * lengths[-1]
        leading, last = favoured, 0.0
        for length in lengths:
            along = Entrant(Along(sweep, length), STRIP_PRIOR if leading else 1 / STRIP_PRIOR)
            # While the sweep leads, it has twice its last column's time before a board is even compiled.
            alone = Entrant(Alone(sweep, board, length), delay=tuning.HEAD_START + 2 * last if leading else 0)
            race = Race(start, lane.host, admitted((along, alone), resources), clocked=True)
            finish(race, f"counting the board of length {length:,}", lambda: len(on_device) >= waiting[0])
            waiting.popleft()
            if race.winner:
                leading, last = race.winner is along.method and (favoured or sweep.closed), along.spent
            resources.found_on(race.backends if race.winner else {"cuda"})
            yield (race.total, str(race.winner)) if race.winner else (on_device[length - 1], ONE_SWEEP)
    for length in waiting:
        resources.found_on({"cuda"})
        yield on_device[length - 1], ONE_SWEEP


def bounded_terms(
    start: Problem, width: int, lengths: range, resources: Resources
) -> tuple[int | None, Iterator[int]]:
    """A bound on the order of the totals' recurrence, and the totals from the first length on.

    They go on past the last length, for as long as a proof may take. With no bound there are none.
    """
    sweep = StripSweep(start, resources, width, lengths[-1])
    resources.report("proving the recurrence")

    def advance(until: Callable[[], bool], most: float) -> bool:
        try:
            while not until() and sweep.work < most:
                for _ in sweep.run(0.0):
                    pass
        except MemoryError:
            return False
        return until()

    def terms() -> Iterator[int]:
        length, most = lengths.start, float("inf")
        while advance(lambda: len(sweep.terms) >= length, most):  # noqa: B023 - it is called at once
            yield sweep.terms[length - 1]
            if length == lengths[-1]:
                most = sweep.work + max(sweep.work, PROOF_WORK)
            length += 1

    if sweep.endless and advance(lambda: sweep.closed, PROOF_WORK):
        return sweep.order_bound(), terms()
    return None, iter(())
