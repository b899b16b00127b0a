"""The level loop as a method of counting: a sweep, a grouped sweep, or the tightest rule with its dives."""

import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace

from gpusolve.backends.base import Backend, DeviceError
from gpusolve.model import Problem
from gpusolve.search import tuning
from gpusolve.search.levels.counting.graph import Graph
from gpusolve.search.levels.counting.growth import Growth
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.counting.ledger import Chunk, Ledger, host_copy
from gpusolve.search.levels.counting.parts import Parts
from gpusolve.search.levels.counting.tally import tally_work
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.loop import Frontier, Step, step_work
from gpusolve.search.levels.space import Space, open_space, slowness, table_work
from gpusolve.search.method import Method
from gpusolve.search.resources import Resources

# A GPU's ledger is copied to the host, in case it fails, after so many seconds at least, and at least so many
# times as long as the last copy took.
COPY_INTERVAL, COPY_PATIENCE = 2.0, 15

# Works off a ledger elsewhere, as a cluster does. It yields when the ledger has changed, and while it waits.
Runner = Callable[[Problem, Job, Ledger], Iterator[object]]


@dataclass(frozen=True)
class Stored:
    """A ledger as a checkpoint holds it."""

    ledger: Ledger
    key_format: str | None  # None for a checkpoint of format 1, which did not record it
    backend: Backend | None = None  # the one that still has its arrays, if they are not on the host

    def on_host(self) -> "Stored":
        if self.backend is None:
            return self
        with self.backend.guard():
            return Stored(host_copy(self.ledger, self.backend), self.key_format)


class Counting(Method):
    """Carries on a ledger. A subclass that makes its own plan overrides `steps`, and calls `follow`."""

    name = "ledger"

    def __init__(
        self, problem: Problem, resources: Resources, stored: Stored | None = None, repeats: int = 1
    ) -> None:
        """The problem has each solution of the question `repeats` times."""
        super().__init__(problem, resources)
        self.stored, self.repeats = stored, repeats
        self.plan = stored.ledger.plan if stored else None
        self.job: Job | None = None
        self.ledger: Ledger | None = None
        self.runner: Runner | None = None
        self._run: Iterator[float] | None = None
        self.growth = Growth()
        self.next_step = table_work(problem)
        self._depth = 0
        self._forecast: float | None = None
        self._gpu: Resources | None = None

    def __str__(self) -> str:
        return str(self.plan)

    @property
    def remaining(self) -> float | None:
        return self._forecast

    def steps(self) -> Iterator[float]:
        assert self.stored is not None
        yield from self.follow(self.stored.ledger.plan, self.stored)

    def move_to(self, gpu: Resources) -> None:
        """Go on with the count on a GPU. If that fails, go back to the last ledger that the host has."""
        self._gpu = self._gpu or gpu

    def lend_to(self, runner: Runner | None) -> None:
        """From the next turn on, have the chunks counted elsewhere; or, with None, here again."""
        self.runner = runner
        if isinstance(self._run, Generator):
            self._run.close()

    def store(self) -> Stored | None:
        if self.job is None or self.ledger is None:
            return self.stored
        ledger, space = replace(self.ledger, pending=list(self.ledger.pending)), self.job.space
        return Stored(ledger, space.key_format, space.backend)

    def split(self) -> list[Method]:
        if self.job is None or self.ledger is None or not (stored := self.store()):
            return [self]
        pending = stored.ledger.pending
        if len(pending) == 1:
            pending = self.job.halves(pending[0])
        if len(pending) < 2 or self.repeats > 1:  # a part's total need not divide by the repeats
            return [self]
        shares: list[tuple[int, list[Chunk]]] = [(stored.ledger.total, pending[::2]), (0, pending[1::2])]
        ledgers = [Ledger(stored.ledger.plan, total, chunks) for total, chunks in shares]
        return [
            Counting(self.problem, self.resources, replace(stored, ledger=each).on_host()) for each in ledgers
        ]

    def follow(self, plan: Plan, stored: Stored | None = None, space: Space | None = None) -> Iterator[float]:
        """Count by this plan to the end, from the start or from a stored ledger."""
        self.plan, self.stored, self.job, self.ledger = plan, stored, None, None
        if not self._gpu:
            yield from self._follow_on(self.resources, plan, space)
        while self.ledger is None or self.ledger.pending:  # it is to move to a GPU, or to come back from one
            self._keep_on_host()
            plan = self.stored.ledger.plan if self.stored else plan
            yield from (
                self._follow_on_gpu(self._gpu, plan) if self._gpu else self._follow_on(self.resources, plan)
            )
        assert self.ledger is not None and not self.ledger.pending
        self.total, remainder = divmod(self.ledger.total, self.repeats)
        assert not remainder

    def _keep_on_host(self) -> None:
        self.stored = (stored := self.store()) and stored.on_host()

    def _follow_on_gpu(self, gpu: Resources, plan: Plan) -> Iterator[float]:
        """Stops early if the GPU fails, or has no room for the smallest step."""
        steps, due = self._follow_on(gpu, plan), time.monotonic() + COPY_INTERVAL
        try:
            while (work := _guarded(gpu, steps)) is not None:
                yield work
                if (now := time.monotonic()) >= due and self.held <= self.resources.memory:
                    self._keep_on_host()
                    due = time.monotonic() + max(COPY_INTERVAL, COPY_PATIENCE * (time.monotonic() - now))
        except (DeviceError, MemoryError):
            self.job = self.ledger = self._gpu = None
            gpu.give_up_gpu()

    def _leaves(self, resources: Resources) -> bool:
        return self._gpu is not None and resources is not self._gpu

    def _follow_on(self, resources: Resources, plan: Plan, space: Space | None = None) -> Iterator[float]:
        """Stops early if the count is to move to a GPU."""
        self.growth, self.job, self.ledger = Growth(), None, None
        if space is None:
            space = open_space(self.problem, plan, resources)
            self.next_step = 0.0
            yield table_work(self.problem)
        self._depth = space.depth
        graph = Graph(space) if plan.grouped else None
        # A stored graph did fit once, and its ledger is no use without it.
        for step in graph.build(1 << 62 if self.stored else resources.memory) if graph else ():
            assert graph is not None
            self._watch(space, step)
            self.held, work = graph.bytes + step.after.held, step_work(space, step)
            del step
            yield work
            if self._leaves(resources):
                return
        self.job = job = Job(self.problem, plan, resources, graph or space)
        self.plan = job.plan
        ledger = (
            replace(self.stored.ledger, pending=list(self.stored.ledger.pending)) if self.stored else None
        )
        self.ledger = ledger or job.start()
        yield from self._work_off(job, self.ledger)

    def _watch(self, space: Space, step: Step) -> None:
        if space.plan.rule == "sweep" and step.whole and step.before.share == 1:
            self.growth = self.growth.after(step.after.level, len(step.target))
            levels = max(0, space.depth - step.after.level)
            if self.growth.level >= tuning.FIRST_LEVELS:
                self._forecast = self.growth.to_come(space.depth) * space.child_work + levels * tuning.CALL
                if tally := space.applied.tally_format:
                    self._forecast += self.growth.rows(tally.most_on_a_level) * slowness(self.resources)
                    self._forecast += tally_work(tally, space.depth)
            self.next_step = self.growth.children * self.growth.rate * space.child_work

    def _work_off(self, job: Job, ledger: Ledger) -> Iterator[float]:
        if not isinstance(job.chunks, Parts):
            job.chunks.watch, job.chunks.pace = lambda step: self._watch(job.space, step), lambda: self.budget
        began, spent = job.done(ledger), 0.0
        self._look_ahead(job, ledger, 0.0, began)
        yield 0.0
        while ledger.pending and not self._leaves(job.resources):
            self._run = _timed(self.runner(self.problem, job, ledger)) if self.runner else job.run(ledger)
            try:
                for work in self._run:
                    spent += work
                    self._look_ahead(job, ledger, spent, began)
                    yield work
                    if self._leaves(job.resources):
                        break
            finally:
                self.lend_to(self.runner)

    def _look_ahead(self, job: Job, ledger: Ledger, spent: float, began: float) -> None:
        """Forecast from the plan at first, and from the progress once there is enough of it."""
        self.done = done = job.done(ledger)
        frontiers = [chunk for chunk in ledger.pending if isinstance(chunk, Frontier)]
        self.held = job.graph.bytes if job.graph else max((each.held for each in frontiers), default=0)
        observed = spent * (1 - done) / (done - began) if done > began else None
        if not ledger.pending:
            self._forecast = self.next_step = 0.0
        elif isinstance(job.chunks, Parts):
            self._forecast = observed or sum(map(job.chunks.work, ledger.pending))
            self.next_step = 0.0 if self.runner else job.chunks.next_work(ledger)
        elif job.plan.below:
            expected = max(job.plan.below[0] * job.space.finish_work * (1 - done), spent * (1 - done))
            self._forecast = observed if observed and done > began + 0.02 else expected
        elif job.plan.rule != "sweep" or self.runner or sum(each.share for each in frontiers[-1:]) < 1:
            self._forecast = observed


def _guarded(gpu: Resources, steps: Iterator[float]) -> float | None:
    with gpu.backend.guard():
        return next(steps, None)


def _timed(steps: Iterator[object]) -> Iterator[float]:
    """Work that is done elsewhere counts by the time that it is waited for."""
    began = time.monotonic()
    try:
        for _ in steps:
            yield time.monotonic() - began
            began = time.monotonic()
    finally:
        if isinstance(steps, Generator):
            steps.close()
