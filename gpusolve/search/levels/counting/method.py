"""The level loop as a method of counting: a sweep, a grouped sweep, or the tightest rule with its dives."""

import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace

from gpusolve.backends.base import Backend
from gpusolve.model import Problem
from gpusolve.model.record import record, value_record
from gpusolve.search import tuning
from gpusolve.search.levels.counting.graph import Graph
from gpusolve.search.levels.counting.growth import Growth
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.counting.ledger import Ledger, host_copy
from gpusolve.search.levels.counting.parts import Parts
from gpusolve.search.levels.counting.tally import tally_work
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.loop import Frontier, Step, step_work
from gpusolve.search.levels.space import Space, open_space, slowness, table_work
from gpusolve.search.method import Method
from gpusolve.search.resources import Resources

# Works off a ledger elsewhere, as a cluster does. It yields when the ledger has changed, and while it waits.
Runner = Callable[[Problem, Job, Ledger], Iterator[object]]


@value_record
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


@record
class Outset:
    """A count that a method has set out on. Another can make the same count without planning it."""

    problem: Problem
    repeats: int  # how often this problem has each solution of the question
    plan: Plan
    stored: Stored | None = None  # the work that had been done before


class Counting(Method):
    """Carries on a ledger. A subclass that makes its own plan overrides `steps`, and calls `follow`."""

    name = "ledger"

    def __init__(self, problem: Problem, resources: Resources, outset: Outset | None = None) -> None:
        super().__init__(problem, resources)
        self.outset = outset  # replaced whole, since the device's lane reads it
        self.repeats = outset.repeats if outset else 1
        self.job: Job | None = None
        self.ledger: Ledger | None = None
        self.runner: Runner | None = None
        self._run: Iterator[float] | None = None
        self.growth = Growth()
        self.next_step = table_work(problem)
        self._depth = 0
        self._forecast: float | None = None

    def __str__(self) -> str:
        return str(self.job.plan if self.job else self.outset and self.outset.plan)

    @property
    def remaining(self) -> float | None:
        return self._forecast

    @property
    def met_solution(self) -> bool:
        is_known_early = self.job is not None and self.job.chunks.met_solution
        return is_known_early or (self.ledger is not None and self.ledger.total > 0)

    def steps(self) -> Iterator[float]:
        assert self.outset is not None
        yield from self.follow(self.outset.plan, self.outset.stored)

    def resumed(self, outset: Outset) -> "Counting":
        """The method that takes this one's place in a race, to carry on stored work of the same rule."""
        return Counting(outset.problem, self.resources, outset)

    def lend_to(self, runner: Runner | None) -> None:
        """From the next turn on, have the chunks counted elsewhere; or, with None, here again."""
        self.runner = runner
        if isinstance(self._run, Generator):
            self._run.close()

    def store(self) -> Outset | None:
        """Between turns, the work so far."""
        if self.outset is None or self.job is None or self.ledger is None:
            return self.outset if self.outset and self.outset.stored else None
        ledger, space = replace(self.ledger, pending=list(self.ledger.pending)), self.job.space
        return replace(self.outset, plan=ledger.plan, stored=Stored(ledger, space.key_format, space.backend))

    def follow(self, plan: Plan, stored: Stored | None = None) -> Iterator[float]:
        """Count by this plan to the end, from the start or from a stored ledger."""
        self.outset, resources = Outset(self.problem, self.repeats, plan, stored), self.resources
        self.growth, self.job, self.ledger = Growth(), None, None
        space = open_space(self.problem, plan, resources)
        self.next_step = 0.0
        yield table_work(self.problem)
        self._depth = space.depth
        graph = Graph(space) if plan.grouped else None
        # A stored graph did fit once, and its ledger is no use without it.
        for step in graph.build(1 << 62 if stored else resources.memory) if graph else ():
            assert graph is not None
            self._watch(space, step)
            self.held, work = graph.bytes + step.after.held, step_work(space, step)
            del step
            yield work
        self.job = job = Job(self.problem, plan, resources, graph or space)
        self.ledger = replace(stored.ledger, pending=list(stored.ledger.pending)) if stored else job.start()
        yield from self._work_off(job, self.ledger)
        self.total, remainder = divmod(self.ledger.total, self.repeats)
        assert not remainder

    def _watch(self, space: Space, step: Step) -> None:
        if space.plan.rule == "sweep" and step.whole and step.before.share == 1:
            children = len(step.children)
            if self.growth.level != step.before.level:  # it has been resumed, and saw no earlier level
                before = children * len(step.before) // max(1, len(step.after))
                self.growth = Growth(step.before.level, max(1, before))
            self.growth = self.growth.after(step.after.level, children)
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
        while ledger.pending:
            self._run = _timed(self.runner(self.problem, job, ledger)) if self.runner else job.run(ledger)
            try:
                for work in self._run:
                    spent += work
                    self._look_ahead(job, ledger, spent, began)
                    if ledger.pending:
                        yield work
                    else:
                        self.work += work  # not yielded, so that it ends within this turn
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
