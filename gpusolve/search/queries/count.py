"""Totals, and counts of distinct solutions."""

import os
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gpusolve.model import Problem
from gpusolve.search import tuning
from gpusolve.search.levels.counting.method import Counting, Runner
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Method
from gpusolve.search.presolve import bounds
from gpusolve.search.presolve.symmetry import conjugacy_classes, fixed_by, symmetries
from gpusolve.search.race.entrants import chosen, counting_field
from gpusolve.search.race.race import Race
from gpusolve.search.race.shares import by_forecast
from gpusolve.search.resources import Resources

if TYPE_CHECKING:
    from gpusolve.search.jobs.checkpoint import Checkpoint


class Count(Method):
    """The counting race. Its leader moves to a GPU or a cluster once enough work is left to repay that."""

    name = "count"

    def __init__(
        self,
        problem: Problem,
        resources: Resources,
        checkpoint: "Checkpoint | None" = None,
        cluster: Runner | None = None,
    ) -> None:
        super().__init__(problem, resources)
        self.checkpoint, self.cluster = checkpoint, cluster
        self.plan = ""  # of the winner, in words
        self._race: Race | None = None

    @property
    def remaining(self) -> float | None:
        return self._race.remaining if self._race else None

    def steps(self) -> Iterator[float]:
        if bounds.ruled_out(self.problem):
            self.plan = "none: the areas allow no solution"
            return
        study, recorder = Study(self.problem, self.resources), None
        field = counting_field(study, self.resources)
        if self.checkpoint:
            from gpusolve.search.jobs.recorder import Recorder

            recorder = Recorder(self.checkpoint, study)
            if known := recorder.finished():
                self.total, self.plan = known
                return
            field = recorder.resumed(field)
        self._race = race = Race(
            self.problem, self.resources, chosen(field, self.resources), by_forecast, True
        )
        # Processor time is fairer on a busy machine. But it misses waiting, and is coarse on Windows.
        if os.name == "posix" and not self.cluster and self.resources.backend.host is self.resources.backend:
            race.clock = time.thread_time
        try:
            for work in race.steps():
                if race.winner:
                    self.work += work
                    break
                if recorder:
                    recorder.after_turn(race)
                self.done, self.held = _progress(race, self.done), race.held
                if any(each.method.total for each in race.entrants):
                    race.drop_refuters()
                self._speed_up(race)
                yield work
        finally:
            race.close()
        self.total, self.plan = race.total, str(race.winner)
        if recorder:
            recorder.finish(self.total, self.plan)

    def _speed_up(self, race: Race) -> None:
        assert race.leader is not None
        leader, left = race.leader.method, race.leader.standing.remaining
        # A forecast that the race has acted on for a while, or a count that has gone on long regardless.
        left = max(min(left or 0.0, tuning.HORIZON * race.elapsed) * (race.lead > 0.6), race.elapsed)
        if not isinstance(leader, Counting):
            return
        if self.cluster:
            if not leader.runner and (left > tuning.WORTH_A_CLUSTER or self.resources.widest):
                lent = [e for e in race.entrants if isinstance(e.method, Counting) and e.method.runner]
                if not lent or race.lead > 0.6:
                    for entrant in lent:
                        assert isinstance(entrant.method, Counting)
                        entrant.method.lend_to(None)
                    leader.lend_to(self.cluster)
        elif left > tuning.WORTH_A_GPU and (gpu := self.resources.gpu()):
            leader.move_to(gpu)
            race.clock = time.perf_counter


def _progress(race: Race, before: float | None) -> float | None:
    """The fraction to show. It never goes back, and a depth-first search's first guesses are left out."""
    assert race.leader is not None
    method, standing = race.leader.method, race.leader.standing
    done = method.done if isinstance(method, Counting) else None
    if not isinstance(method, Counting) and standing.remaining is not None and standing.spent > 1:
        done = standing.spent / (standing.spent + standing.remaining)
    return before if done is None else max(done, before or 0.0)


def counting(problem: Problem, resources: Resources) -> Count:
    """A count that is part of another search."""
    return Count(problem, resources.without_bar())


def finish(method: Method, stage: str) -> None:
    """Run a method that lists nothing to its end, with a progress bar."""
    resources = method.resources
    resources.report("planning")
    with resources.limits():
        while not method.ended:
            for _ in method.run(0.0):
                pass
            if resources.progress:
                done = 1.0 if method.ended else method.done
                if done is not None or resources.shown:
                    resources.report(stage, max(done or 0.0, resources.shown))


class Totals:
    """Counts problems, with a checkpoint and on a cluster if it is given them."""

    def __init__(
        self, resources: Resources, checkpoint: "Checkpoint | None" = None, cluster: Runner | None = None
    ) -> None:
        self.resources, self.checkpoint, self.cluster = resources, checkpoint, cluster
        self.plan = ""  # in words, of the first problem counted

    def total(self, problem: Problem, stage: str = "counting") -> int:
        count = Count(problem, self.resources, self.checkpoint, self.cluster)
        try:
            finish(count, stage)
        finally:
            count.close()
        self.plan = self.plan or count.plan
        return count.total

    def distinct(self, problem: Problem, total: int) -> int:
        """By Burnside's lemma: the mean, over the symmetries, of the solutions that each one fixes."""
        if not total:
            return 0
        with self.resources.limits():
            problem = bounds.with_blanks(problem)
            group, fixed = symmetries(problem), total
            for symmetry, size in conjugacy_classes(group):
                fixed += size * self.total(fixed_by(problem, symmetry), "counting symmetric solutions")
        classes, remainder = divmod(fixed, len(group))
        assert not remainder, "the solutions fixed by each symmetry do not add up to whole classes"
        return classes
