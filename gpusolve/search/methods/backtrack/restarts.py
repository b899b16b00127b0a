"""First solutions by many short runs of the backtracker, each with other choices.

A complete search that makes one bad early choice may never get back to it. Short runs do not pay for that.
Their lengths follow Luby's sequence, 1 1 2 1 1 2 4 ..., which is within a logarithmic factor of the best
fixed length, whatever that is. The runs take the styles of choosing in turn.
"""

from collections.abc import Iterator
from itertools import count

from gpusolve.search import tuning
from gpusolve.search.method import Batch
from gpusolve.search.methods.backtrack.launcher import ROOT, Style
from gpusolve.search.methods.backtrack.method import Backtracking

STYLES = (Style.SNUG, Style.SHUFFLED, Style.WEIGHTED)


def luby() -> Iterator[int]:
    for run in count(1):
        yield from (1 << power for power in range((run & -run).bit_length()))


class Restarts(Backtracking):
    """It may give a solution twice. It is exhaustive if a run ends before any other has found one."""

    name = "restarts"
    exhaustive = False

    def steps(self) -> Iterator[Batch | float]:
        if not (running := self.prepare(listing=True)):
            self.exhaustive = True
            return
        shortest = tuning.RESTART_DEAD_ENDS + len(self.problem.covers) // tuning.RESTART_ENTRIES
        runs = ((style, shortest * length) for length in luby() for style in STYLES)
        room = 1
        for run, (style, dead_ends) in enumerate(runs):
            running.start(0, ROOT, style, (self.seed * 1_000_003 + run) % 2**63)
            running.patience, none_before = dead_ends, room == 1
            while running.patience > 0:
                steps, found, listed = running.run(self.launch_steps(), room)
                if found:
                    room, running.patience = min(8 * room, 2**30), dead_ends + running.patience
                    yield listed
                if running.path(0) is None:
                    self.exhaustive = none_before
                    return
                yield steps * self.step_cost + tuning.BACKTRACK_CALL
