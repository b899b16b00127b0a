"""First solutions by many short runs of the backtracker, each with other choices.

A complete search that makes one bad early choice may never get back to it. Short runs do not pay for that.
Their lengths follow Luby's sequence, and they take the styles of choosing in turn.
"""

from collections.abc import Iterator

from gpusolve.search.method import Batch
from gpusolve.search.methods.backtrack.method import Backtracking
from gpusolve.search.methods.backtrack.searches import ROOT, Style
from gpusolve.search.methods.runs import RUN_COST, affordable_steps, luby

ENTRIES = 400  # for each so many entries one more is allowed, since a fresh descent costs more


class Restarts(Backtracking):
    """It may give a solution twice. It is exhaustive if a run ends before any other has found one."""

    name = "restarts"
    exhaustive = False
    dead_ends = 32  # allowed in the shortest run; the others get 2, 4, 8... times as many
    styles: tuple[Style, ...] = (Style.SNUG, Style.SHUFFLED, Style.WEIGHTED)

    def steps(self) -> Iterator[Batch | float]:
        if not (running := self.prepare(listing=True)):
            self.exhaustive = True
            return
        shortest = self.dead_ends + len(self.problem.covers) // ENTRIES
        runs = ((style, shortest * length) for length in luby() for style in self.styles)
        room = 1
        for run, (style, dead_ends) in enumerate(runs):
            running.start(0, ROOT, style, (self.seed * 1_000_003 + run) % 2**63)
            running.patience, none_before = dead_ends, room == 1
            while running.patience > 0 and running.path(0) is not None:
                steps, found, listed = running.run(affordable_steps(self.budget, self.step_cost), room)
                if found:
                    room, running.patience = min(8 * room, 2**30), dead_ends + running.patience
                    yield listed
                if running.path(0) is None and style != Style.PACED:
                    self.exhaustive = none_before
                    return
                yield steps * self.step_cost + RUN_COST
