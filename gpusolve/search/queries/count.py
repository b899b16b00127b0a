"""Totals, and counts of distinct solutions."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from gpusolve.model import Problem
from gpusolve.search.jobs.job import Job, Ledger
from gpusolve.search.planning.planner import Outrun, candidates
from gpusolve.search.problem import bounds
from gpusolve.search.problem.recast import label_copies, recast
from gpusolve.search.problem.symmetry import conjugacy_classes, fixed_by, symmetries
from gpusolve.search.resources import Resources

if TYPE_CHECKING:
    from gpusolve.search.jobs.checkpoint import Checkpoint

# Works off a ledger, and calls its last argument whenever the ledger has changed.
Runner = Callable[[Problem, Job, Ledger, Callable[[], None]], None]


def run_here(problem: Problem, job: Job, ledger: Ledger, changed: Callable[[], None]) -> None:
    for _ in job.run(ledger):
        changed()


class Counter:
    """Counts problems on one resources, with a checkpoint and on a cluster if it is given them."""

    def __init__(
        self, resources: Resources, checkpoint: "Checkpoint | None" = None, runner: Runner = run_here
    ) -> None:
        self.resources, self.checkpoint, self.runner = resources, checkpoint, runner
        self.plan = ""  # in words, of the first problem counted

    def total(self, problem: Problem, stage: str = "counting") -> int:
        problem, orderings = label_copies(problem)
        problem = recast(problem)
        if bounds.ruled_out(problem):
            self.plan = self.plan or "none: the areas allow no solution"
            return 0
        ledger = self._resume(problem, stage) or self._try_plans(problem, stage)
        self.plan = self.plan or str(ledger.plan)
        total, remainder = divmod(ledger.total, orderings)
        assert not remainder
        return total

    def _resume(self, problem: Problem, stage: str) -> Ledger | None:
        ledger = self.checkpoint.begin(problem) if self.checkpoint else None
        if ledger and ledger.pending:
            self.resources.expect_long_work()
            try:
                self._finish(problem, Job(problem, ledger.plan, self.resources), ledger, stage)
            except Outrun:
                return None
        return ledger

    def _try_plans(self, problem: Problem, stage: str) -> Ledger:
        for plan, referee in candidates(problem, self.resources):
            with suppress(Outrun):
                job = Job(problem, plan, self.resources, referee)
                ledger = job.start()
                heavy = job.graph and sum(map(job.work, ledger.pending)) > 0.2
                if heavy and self.resources.expect_long_work():
                    job = Job(problem, job.plan, self.resources)
                self._finish(problem, job, ledger, stage)
                return ledger
        raise AssertionError("the last plan has no referee")

    def _finish(self, problem: Problem, job: Job, ledger: Ledger, stage: str) -> None:
        def changed() -> None:
            if self.checkpoint:
                self.checkpoint.offer(ledger, job.space.backend)
            if self.resources.progress and ledger.pending:
                self.resources.report(stage, job.done(ledger))

        self.resources.report(stage, 0.0)
        self.runner(problem, job, ledger, changed)

    def distinct(self, problem: Problem, total: int) -> int:
        """By Burnside's lemma: the mean, over the symmetries, of the solutions that each one fixes."""
        if not total:
            return 0
        problem = bounds.with_blanks(problem)
        group, fixed = symmetries(problem), total
        for symmetry, size in conjugacy_classes(group):
            fixed += size * self.total(fixed_by(problem, symmetry), "counting symmetric solutions")
        classes, remainder = divmod(fixed, len(group))
        assert not remainder, "the solutions fixed by each symmetry do not add up to whole classes"
        return classes
