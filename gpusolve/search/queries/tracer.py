"""The figures of each level of a trace, as one lane finds them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import accumulate
from operator import mul

from gpusolve.model import Level, Problem
from gpusolve.model.tensors import key_bits
from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.counting.graph import Graph
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.counting.ledger import Ledger
from gpusolve.search.levels.loop import (
    Step,
    finished_ways,
    placements_tested,
    root,
    step_work,
    walk,
    ways_after,
)
from gpusolve.search.levels.pieces import Turn
from gpusolve.search.levels.space import Space
from gpusolve.search.method import Method
from gpusolve.search.race.race import Race
from gpusolve.search.resources import Resources

DEEP = 50_000  # states in a level of the tightest rule, from which they are finished depth-first
PATIENCE = 5.0  # a trace goes on this long after a rival has found the total
RIVAL_PRIOR = 0.05  # times a rival's prior in a count


class Tracer:
    """Adds up the slices of each level in one lane, and ends a level once none of them is still to come."""

    def __init__(self, resources: Resources, merge_depth: int | None) -> None:
        self.resources, self.merge_depth = resources, merge_depth
        self.sums: dict[int, Counter[str]] = defaultdict(Counter)
        self.names: Sequence[str] = ()  # by level, under the pieces rule
        self.repeats: Sequence[int] = ()  # by level, how often the ways count each combination
        self.total, self.found_on = 0, {resources.backend.name}
        self.levels: list[Level] = []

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
        self.resources.tick()

    def _add(self, space: Space, step: Step, tests: int) -> None:
        states, ways = len(step.after), ways_after(space, step)
        merges = len(step.children) - states
        self.sums[step.after.level].update(
            states=states, shapes=states, ways=ways, tests=tests, merges=merges
        )

    def by_pieces(self, problem: Problem, space: Space, turns: Sequence[Turn], names: Sequence[str]) -> None:
        self.names = [names[turn.kind] for turn in turns]
        self.repeats = list(accumulate((turn.copy for turn in turns), mul, initial=1))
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
        self.total = total // self.repeats[-1]

    def by_job(self, problem: Problem, job: Job, rivals: Sequence[Entrant]) -> None:
        levels = _Levels(
            problem, self.resources, self._by_rows(job.graph) if job.graph else self._by_states(job)
        )
        field = [
            Entrant(each.method, RIVAL_PRIOR * each.prior, max(each.delay, PATIENCE / 5)) for each in rivals
        ]
        with closing(Race(problem, self.resources, [Entrant(levels), *field])) as race:
            list(race.steps())
        while not levels.ended and levels.work < PATIENCE:
            list(levels.run(0.0))
        if not levels.ended:
            self.found_on = race.backends
            self._end_with(race.total - self.total)

    def _end_with(self, ways: int) -> None:
        """One last row stands for all the levels that are not shown."""
        self.total += ways
        self.sums = {len(self.levels) + 1: Counter(ways=ways)}
        self._report(len(self.levels) + 1, depth_first=True)

    def _by_states(self, job: Job) -> Iterator[float]:
        space = job.space
        stack, finishes_deep = [root(space)], job.plan.rule == "tightest" and self.merge_depth is None
        for step in walk(space, stack):
            self.resources.report("tracing", 1 - sum(map(job.share, stack)))
            self.total += finished_ways(space, step)
            if len(step.after) or not self.total:
                self._add(space, step, placements_tested(space, step))
            self._report(min((frontier.level for frontier in stack), default=0))
            if finishes_deep and len(stack) == 1 and len(stack[0]) > DEEP:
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
    if not problem.limits_gaps:
        return step
    keys = space.backend.to_host(step.before.keys)
    covered = key_bits(keys)[:, : problem.cells].sum(axis=1)
    enough = space.backend.xp.asarray(covered >= problem.cells - problem.most_gaps)
    return replace(step, children=replace(step.children, done=step.children.done * enough), totals=None)
