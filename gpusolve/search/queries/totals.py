"""Totals, and counts of distinct solutions."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Problem
from gpusolve.search.levels.depth_first.small import small_total
from gpusolve.search.method import Method
from gpusolve.search.presolve import bounds
from gpusolve.search.presolve.symmetry import symmetries
from gpusolve.search.resources import Resources

if TYPE_CHECKING:
    from gpusolve.search.jobs.checkpoint import Checkpoint
    from gpusolve.search.levels.counting.method import Runner


def finish(method: Method, stage: str, until: Callable[[], bool] = lambda: False) -> None:
    """Run a method that lists nothing to its end, or `until` it is not needed, with a progress bar."""
    resources = method.resources
    resources.report("planning")
    with resources.limits(), closing(method):
        while not method.ended and not until():
            list(method.run(0.0))
            if resources.progress:
                done = 1.0 if method.ended else method.done
                if done is not None or resources.shown:
                    resources.report(stage, max(done or 0.0, resources.shown))


class ProblemCounter:
    """Counts problems, with a checkpoint and on a cluster if it is given them."""

    def __init__(
        self, resources: Resources, checkpoint: "Checkpoint | None" = None, cluster: "Runner | None" = None
    ) -> None:
        self.resources, self.checkpoint, self.cluster = resources, checkpoint, cluster
        self.plan = ""  # in words, of the first problem counted

    def total(
        self, problem: Problem, stage: str = "counting", on_hours: Callable[[], None] = lambda: None
    ) -> int:
        """`on_hours` is called once, if the count is forecast to take hours."""
        resources = self.resources.part(1.0)
        resources.long_chunks = not self.checkpoint and not self.cluster
        if resources.long_chunks and (total := self._if_small(problem, stage)) is not None:
            return total
        from gpusolve.search.queries.count import Count

        count = Count(problem, resources, self.checkpoint, self.cluster)
        count.on_hours = on_hours
        finish(count, stage)
        self._note(count.plan, count.backends)
        return count.total

    def _if_small(self, problem: Problem, stage: str) -> int | None:
        resources, backend = self.resources, self.resources.backend
        if not isinstance(backend, CompiledBackend) or resources.on_gpu or resources.only or resources.widest:
            return None
        with resources.limits():
            total = small_total(problem, backend)
        if total is not None:
            resources.report(stage, 1.0)
            self._note("tightest, depth-first", {backend.name})
        return total

    def _note(self, plan: str, backends: set[str]) -> None:
        if not self.plan:
            self.plan = plan
            self.resources.found_on(backends)

    def distinct(self, problem: Problem, total: int) -> int:
        """By Burnside's lemma: the mean, over the symmetries, of the solutions that each one fixes."""
        from gpusolve.search.presolve.burnside import alike_symmetries, fixed_by, may_fix

        if not total:
            return 0
        with self.resources.limits():
            problem = bounds.with_blanks(problem)
            group, fixed = symmetries(problem), total
            for symmetry, size in alike_symmetries(group):
                if may_fix(problem, symmetry):
                    fixed += size * self.total(fixed_by(problem, symmetry), "counting symmetric solutions")
        classes, remainder = divmod(fixed, len(group))
        assert not remainder, "the solutions fixed by each symmetry do not add up to whole classes"
        return classes
