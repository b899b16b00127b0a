"""A count that reports each level as it ends."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from operator import mul

import numpy as np

from gpusolve.model import Level, Problem
from gpusolve.model.tensors import key_bits
from gpusolve.search import tuning
from gpusolve.search.levels.counting.graph import Graph
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.counting.ledger import Ledger
from gpusolve.search.levels.counting.method import Counting
from gpusolve.search.levels.encoding.plan import tightest_plan
from gpusolve.search.levels.loop import Step, finished_ways, root, step_work, walk
from gpusolve.search.levels.pieces import pieces_space
from gpusolve.search.levels.space import Space
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Method
from gpusolve.search.methods.sweep.counter import Sweep
from gpusolve.search.methods.tightest.counter import Tightest
from gpusolve.search.presolve.symmetry import symmetries
from gpusolve.search.race.entrants import counting_field
from gpusolve.search.race.race import Entrant, Race
from gpusolve.search.race.shares import by_forecast
from gpusolve.search.resources import Resources


class Tracer:
    """Adds up the slices of each level, and reports a level once none of its slices is still to come."""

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
        self.sums: dict[int, Counter[str]] = defaultdict(Counter)
        self.names: Sequence[str] = ()  # by level, under the pieces rule
        self.repeats: Sequence[int] = ()  # by level, how often the ways count each combination
        self.plan, self.total = "", 0
        self.levels: list[Level] = []

    def _announce(self, plan: str) -> None:
        self.plan = plan
        if self.on_plan:
            self.on_plan(plan)

    def _report(self, through: int, depth_first: bool = False) -> None:
        for level in range(len(self.levels) + 1, through + 1):
            sums = self.sums.pop(level, Counter())
            ways, remainder = divmod(sums["ways"], self.repeats[level] if self.repeats else 1)
            assert not remainder
            piece = self.names[level - 1] if self.names else None
            figures = sums["shapes"], sums["tests"], sums.get("merges")
            self.levels.append(
                Level(level, piece, sums["states"], ways, *figures, self.resources.seconds, depth_first)
            )
            if self.on_level:
                self.on_level(self.levels[-1])

    def _add(self, space: Space, step: Step, tests: int) -> None:
        states, ways = len(step.after), space.backend.total(step.after.ways)
        merges = len(step.target) - states
        self.sums[step.after.level].update(
            states=states, shapes=states, ways=ways, tests=tests, merges=merges
        )

    def by_pieces(self, problem: Problem, names: Sequence[str]) -> int:
        space, turns = pieces_space(problem, self.resources)
        self.names = [names[turn.kind] for turn in turns]
        self.repeats = list(accumulate((turn.copy for turn in turns), mul, initial=1))
        space.merge_depth = self.merge_depth
        space.mirror_always()
        if self.mirrors:  # pieces that have not had their turn cannot be exchanged with those that have
            space.merge_mirrors(
                [g for g in symmetries(problem) if (g.kinds == np.arange(len(g.kinds))).all()]
            )
        self._announce(str(space.plan) + (f", {len(space.mirrors) + 1} symmetries" if space.mirrors else ""))
        stack, total = [root(space)], 0
        for step in walk(space, stack):
            level = step.before.level
            self.resources.report("tracing", level / (len(turns) + 1))
            if level < len(turns):
                self._add(space, step, len(step.before) * turns[level].candidates)
                self._report(min([len(turns), *(frontier.level for frontier in stack)]))
            else:
                total += finished_ways(space, _within_gaps(problem, space, step))
        self._report(len(turns))
        return total // self.repeats[-1]

    def by_plan(self, problem: Problem, rule: str) -> int:
        """A short race picks the plan. Its trace then races on, against the methods that could end sooner."""
        study, altered = Study(problem, self.resources), self.merge_depth is not None or self.mirrors
        job, rivals = self._choose(study, "tightest" if self.mirrors else rule)
        job.space.merge_depth = self.merge_depth
        if self.mirrors:
            job.space.mirror_always()
        self._announce(str(job.plan))
        levels = _Levels(
            problem, self.resources, self._by_rows(job.graph) if job.graph else self._by_states(job)
        )
        entrants = [Entrant(levels)]
        if rule == "auto" and not altered:
            others = [
                e for _, e in counting_field(study, self.resources) if not isinstance(e.method, Counting)
            ]
            prior, start = tuning.TRACE_RIVAL, tuning.TRACE_PATIENCE / 5
            entrants += [Entrant(each.method, prior * each.prior, start) for each in [*rivals, *others]]
        race = Race(problem, self.resources, entrants)
        with job.space.backend.guard():
            list(race.steps())
            while not levels.ended and levels.work < tuning.TRACE_PATIENCE:
                list(levels.run(0.0))
        if not levels.ended:
            self._end_with(race.total - self.total)
        return self.total

    def _choose(self, study: Study, rule: str) -> tuple[Job, list[Entrant]]:
        """The job to trace, and the entrants that it was chosen over."""
        resources, unmerged = self.resources, self.merge_depth is not None
        if rule == "tightest" and unmerged and not self.mirrors:
            # The figures then measure the puzzle, so they must owe nothing to a backend's choice of plan.
            return Job(study.problem, tightest_plan(study.problem, study.orders[0]), resources), []
        sweep = Entrant(Sweep(study, resources, may_group=not unmerged))
        tightest = Entrant(Tightest(study, resources.part(0.25), restates=False), delay=3 * tuning.HEAD_START)
        entrants = {"sweep": [sweep], "tightest": [tightest]}.get(rule, [sweep, tightest])
        race = Race(study.given, resources, entrants, by_forecast)
        resources.report("planning")
        for _ in race.steps():
            method = race.winner or (race.leader and race.leader.method)
            assert isinstance(method, Counting)
            clear = race.lead > 0.8 and race.elapsed > 3 * tuning.HEAD_START and (method.done or 0) > 0.01
            if race.winner or (method.job and (method.job.graph or clear or race.elapsed > tuning.TRIAL)):
                break
            if method.job and rule == "tightest":
                break
            resources.tick()
        assert isinstance(method, Counting) and method.job is not None
        plan = method.job.plan
        if unmerged and method is tightest.method and not self.mirrors:
            plan = replace(plan, symmetries=1)
        gpu = resources.gpu() if (method.remaining or 0.0) > tuning.WORTH_A_GPU else None
        job = Job(method.problem, plan, gpu or resources, None if gpu else method.job.graph)
        race.keep([each for each in race.entrants if each.method is not method])
        return job, race.entrants

    def _end_with(self, ways: int) -> None:
        """One last row stands for all the levels that are not shown."""
        self.total += ways
        self.sums = {len(self.levels) + 1: Counter(ways=ways)}
        self._report(len(self.levels) + 1, depth_first=True)

    def _by_states(self, job: Job) -> Iterator[float]:
        space, backend = job.space, job.space.backend
        stack, finishes_deep = [root(space)], job.plan.rule == "tightest" and self.merge_depth is None
        for step in walk(space, stack):
            self.resources.report("tracing", 1 - sum(map(job.share, stack)))
            self.total += finished_ways(space, step)
            tests = len(step.before) * space.layout.placements
            if job.plan.rule == "sweep":
                cells = backend.first_empty(space.layout, step.before.keys)
                tests = backend.sum(backend.xp.diff(space.layout.first)[cells])
            if len(step.after) or not self.total:
                self._add(space, step, tests)
            self._report(min((frontier.level for frontier in stack), default=0))
            if finishes_deep and len(stack) == 1 and len(stack[0]) > tuning.DEEP:
                ledger = Ledger(job.plan, 0, list(stack))
                for work in job.run(ledger):
                    self.resources.report("finishing depth-first", job.done(ledger))
                    yield work
                self._end_with(ledger.total)
                return
            yield step_work(space, step)
        shown = (level for level, sums in self.sums.items() if sums["states"] or not self.total)
        self._report(max(shown, default=0))

    def _by_rows(self, graph: Graph) -> Iterator[float]:
        if graph.empty:
            self._report(1)
            return
        backend, last = graph.backend, len(graph.links)
        for level, before, after, complete in graph.forward_levels():
            self.resources.report("tracing", level / last)
            ways, states = backend.total(after.entries[:, 1:]), len(after.entries)
            flow = backend.sum(before.sizes[graph.edges(level, True).source])
            self.sums[level].update(
                states=states, shapes=backend.count_nonzero(after.sizes), ways=ways, tests=flow
            )
            self.total += ways * (level == last)
            if complete:
                self._report(level)
            yield tuning.CALL + flow * tuning.CHILD / 20
        self._report(last)


class _Levels(Method):
    """The levels of a trace, as an entrant. Closing the race leaves it able to go on."""

    name = "trace"

    def __init__(self, problem: Problem, resources: Resources, levels: Iterator[float]) -> None:
        super().__init__(problem, resources)
        self.levels = levels

    def steps(self) -> Iterator[float]:
        return self.levels

    def close(self) -> None:
        pass


def _within_gaps(problem: Problem, space: Space, step: Step) -> Step:
    """The step, with states that leave too many cells empty no longer counted as done."""
    if problem.max_gaps is None:
        return step
    keys = space.backend.to_host(step.before.keys)
    covered = key_bits(keys)[:, : problem.cells].sum(axis=1)
    enough = space.backend.xp.asarray(covered >= problem.cells - problem.max_gaps)
    return replace(step, children=replace(step.children, done=step.children.done * enough))
