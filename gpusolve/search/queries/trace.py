"""A count that reports each level as it ends."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from gpusolve.model import Level, Problem
from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.counting.method import Counting
from gpusolve.search.levels.encoding.plan import tightest_plan
from gpusolve.search.levels.pieces import pieces_space
from gpusolve.search.levels.study import Study
from gpusolve.search.methods.sweep.counter import Sweep
from gpusolve.search.methods.tightest.counter import Tightest
from gpusolve.search.presolve.symmetry import symmetries
from gpusolve.search.queries.tracer import Tracer
from gpusolve.search.race.lanes import first_answer, wait
from gpusolve.search.race.race import Race
from gpusolve.search.race.shares import by_forecast
from gpusolve.search.race.table import entrants
from gpusolve.search.resources import Resources

TRIAL = 3.0  # the longest race for choosing the plan to show


class TraceRace:
    """Both lanes follow one plan, and each level is reported from the lane that ends it first."""

    def __init__(
        self,
        resources: Resources,
        merge_depth: int | None,
        mirrors: bool,
        on_plan: Callable[[str], None] | None,
        on_level: Callable[[Level], None] | None,
    ) -> None:
        self.resources, self.merge_depth, self.mirrors = resources, merge_depth, mirrors
        self.on_plan, self.on_level = on_plan, on_level
        self.plan = ""
        self.levels: list[Level] = []

    def by_pieces(self, problem: Problem, names: Sequence[str]) -> int:
        def follow(tracer: Tracer) -> None:
            space, turns = pieces_space(problem, tracer.resources)
            space.merge_depth = self.merge_depth
            space.mirror_always()
            if self.mirrors:  # pieces that have not had their turn cannot be exchanged with those that have
                group = [g for g in symmetries(problem) if (g.kinds == np.arange(len(g.kinds))).all()]
                space.merge_mirrors(problem, group)
            if not tracer.resources.in_device_lane:
                self._announce(
                    str(space.plan) + (f", {len(space.mirrors) + 1} symmetries" if space.mirrors else "")
                )
            tracer.by_pieces(problem, space, turns, names)

        return self._in_both_lanes(follow)

    def by_plan(self, problem: Problem, rule: str) -> int:
        """A short race picks the plan. Its trace then races on, against the methods that could end sooner."""
        chosen: list[Job] = []  # by the CPU's lane, once it has planned

        def follow(tracer: Tracer) -> None:
            resources, rivals = tracer.resources, list[Entrant]()
            if resources.in_device_lane:
                wait(resources, until=lambda: bool(chosen))
                job = Job(chosen[0].problem, chosen[0].plan, resources)
            else:
                study = Study(problem, resources)
                job, others = self._choose(study, resources, "tightest" if self.mirrors else rule)
                chosen.append(job)
                self._announce(str(job.plan))
                if rule == "auto" and self.merge_depth is None and not self.mirrors:
                    field = entrants("counts", study, resources)
                    rivals = others + [each for each in field if not isinstance(each.method, Counting)]
            job.space.merge_depth = self.merge_depth
            if self.mirrors:
                job.space.mirror_always()
            tracer.by_job(problem, job, rivals)

        return self._in_both_lanes(follow)

    def _in_both_lanes(self, follow: Callable[[Tracer], None]) -> int:
        def run(resources: Resources) -> Tracer:
            tracer = Tracer(
                resources if resources.in_device_lane else resources.watched(show), self.merge_depth
            )
            tracers.append(tracer)
            follow(tracer)
            return tracer

        def show() -> None:
            for tracer in tracers:
                for level in tracer.levels[len(self.levels) :]:
                    if not level.depth_first:
                        self._show(level)

        tracers: list[Tracer] = []
        try:
            winner = first_answer(self.resources, run)
        finally:
            show()
        if winner.levels and winner.levels[-1].depth_first:
            self._show(replace(winner.levels[-1], level=len(self.levels) + 1))
        self.resources.found_on(winner.found_on)
        return winner.total

    def _announce(self, plan: str) -> None:
        self.plan = plan
        if self.on_plan:
            self.on_plan(plan)

    def _show(self, level: Level) -> None:
        self.levels.append(level)
        if self.on_level:
            self.on_level(level)

    def _choose(self, study: Study, resources: Resources, rule: str) -> tuple[Job, list[Entrant]]:
        """The job to trace, and the entrants that it was chosen over."""
        unmerged = self.merge_depth is not None
        if rule == "tightest" and unmerged and not self.mirrors:
            # The figures then measure the puzzle, so they must owe nothing to a backend's choice of plan.
            return Job(study.problem, tightest_plan(study.problem, study.order), resources), []
        sweep = Entrant(Sweep(study, resources, may_group=not unmerged))
        tightest = Entrant(Tightest(study, resources.part(0.25), restates=False), delay=3 * tuning.HEAD_START)
        field = {"sweep": [sweep], "tightest": [tightest]}.get(rule, [sweep, tightest])
        race = Race(study.given, resources, field, by_forecast)
        resources.report("planning")
        for _ in race.steps():
            method = race.winner or (race.leader and race.leader.method)
            assert isinstance(method, Counting)
            clear = (
                race.leaders_share > 0.8
                and race.elapsed > 3 * tuning.HEAD_START
                and (method.done or 0) > 0.01
            )
            if race.winner or (method.job and (method.job.graph or clear or race.elapsed > TRIAL)):
                break
            if method.job and rule == "tightest":
                break
            resources.tick()
        assert isinstance(method, Counting) and method.job is not None
        plan = method.job.plan
        if unmerged and method is tightest.method and not self.mirrors:
            plan = replace(plan, symmetries=1)
        race.keep([each for each in race.entrants if each.method is not method])
        return Job(method.problem, plan, resources, method.job.graph), race.entrants
