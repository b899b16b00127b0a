"""A count that reports each level as it ends."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from operator import mul

import numpy as np

from gpusolve.model import Level, Problem
from gpusolve.model.tensors import key_bits
from gpusolve.search.jobs.job import Job, Ledger
from gpusolve.search.methods.graph import Graph
from gpusolve.search.methods.levels import Step, finished_ways, first_empty, root, walk
from gpusolve.search.methods.pieces import pieces_space
from gpusolve.search.methods.space import Space
from gpusolve.search.planning.planner import TRIAL, Outrun, candidates, tightest_plan
from gpusolve.search.problem.orders import ranked_orders
from gpusolve.search.problem.recast import recast
from gpusolve.search.problem.symmetry import symmetries
from gpusolve.search.resources import Resources

DEEP = 50_000  # states in a level of the tightest rule, from which they are finished depth-first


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
        self.plan = ""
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
        job = self._choose(recast(problem), rule)
        self._announce(str(job.plan))
        return self._by_rows(job.graph) if job.graph else self._by_states(job)

    def _choose(self, problem: Problem, rule: str) -> Job:
        if rule == "tightest" and self.merge_depth is not None and not self.mirrors:
            # The figures then measure the puzzle, so they must owe nothing to a backend's choice of plan.
            job = Job(problem, tightest_plan(problem, ranked_orders(problem)[0]), self.resources)
            job.space.merge_depth = self.merge_depth
            return job
        for plan, referee in candidates(problem, self.resources, "tightest" if self.mirrors else rule):
            with suppress(Outrun):
                plan = replace(plan, grouped=plan.grouped and self.merge_depth is None)
                if plan.rule == "tightest" and self.merge_depth is not None and not self.mirrors:
                    plan = replace(plan, symmetries=1)
                job = Job(problem, plan, self.resources, referee)
                if not job.graph and referee:
                    for step in walk(job.space, [root(job.space, with_ways=False)]):
                        referee.watch(job.space, step)
                        if referee.spent > TRIAL:
                            break
                job.space.merge_depth = self.merge_depth
                if self.mirrors:
                    job.space.mirror_always()
                return job
        raise AssertionError("the last plan has no referee")

    def _by_states(self, job: Job) -> int:
        space, xp = job.space, job.space.backend.xp
        stack, total = [root(space)], 0
        for step in walk(space, stack):
            self.resources.report("tracing", 1 - sum(map(job.share, stack)))
            total += finished_ways(space, step)
            tests = len(step.before) * space.layout.placements
            if job.plan.rule == "sweep":
                tests = int(
                    xp.diff(space.layout.first)[first_empty(space, step.before.keys)].sum(dtype=np.int64)
                )
            if len(step.after) or not total:
                self._add(space, step, tests)
            self._report(min((frontier.level for frontier in stack), default=0))
            if (
                job.plan.rule == "tightest"
                and self.merge_depth is None
                and len(stack) == 1
                and len(stack[0]) > DEEP
            ):
                ledger = Ledger(job.plan, total, list(stack))
                for _ in job.run(ledger):
                    self.resources.report("finishing depth-first", job.done(ledger))
                self.sums = {len(self.levels) + 1: Counter(ways=ledger.total - total)}
                self._report(len(self.levels) + 1, depth_first=True)
                return ledger.total
        self._report(
            max((level for level, sums in self.sums.items() if sums["states"] or not total), default=0)
        )
        return total

    def _by_rows(self, graph: Graph) -> int:
        if graph.empty:
            self._report(1)
            return 0
        backend, last, total = graph.backend, len(graph.links), 0
        for level, before, after, complete in graph.forward_levels():
            self.resources.report("tracing", level / last)
            ways, states = backend.total(after.entries[:, 1:]), len(after.entries)
            flow = int(before.sizes[graph.edges(level, True).source].sum(dtype=np.int64))
            shapes = int(backend.xp.count_nonzero(after.sizes))
            self.sums[level].update(states=states, shapes=shapes, ways=ways, tests=flow)
            total += ways * (level == last)
            if complete:
                self._report(level)
        self._report(last)
        return total


def _within_gaps(problem: Problem, space: Space, step: Step) -> Step:
    """The step, with states that leave too many cells empty no longer counted as done."""
    if problem.max_gaps is None:
        return step
    keys = space.backend.to_host(step.before.keys)
    covered = key_bits(keys)[:, : problem.cells].sum(axis=1)
    enough = space.backend.xp.asarray(covered >= problem.cells - problem.max_gaps)
    return replace(step, children=replace(step.children, done=step.children.done * enough))
