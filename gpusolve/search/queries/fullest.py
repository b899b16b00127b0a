"""The packing with the fewest gaps.

A sweep that keeps the fewest gaps for each state wins where states merge, as with one piece in any number.
With many different pieces, it is quicker to ask the listing race for a packing with as few gaps as might
be possible. These race, and so do the proofs.
"""

from collections.abc import Iterator

import numpy as np

from gpusolve.model import Problem
from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Batch
from gpusolve.search.methods.fullest.method import BestPacking, FewestGaps, FirstFit, Improver
from gpusolve.search.methods.proofs.method import Disproof
from gpusolve.search.queries.listing import List
from gpusolve.search.race.race import Race
from gpusolve.search.race.table import admitted
from gpusolve.search.relay import inside
from gpusolve.search.resources import Resources


class FromBelow(Improver):
    """Asks for a packing with the fewest gaps that have not been refuted."""

    name = "from below"

    def steps(self) -> Iterator[Batch | float]:
        problem = self.problem
        while self.record.open:
            gaps = self.record.open[0]
            bounded = problem.with_gap_limit(gaps) if gaps else problem.without_gaps()
            search, nearest = List(bounded, self.resources), None
            for step in inside(self, search):
                if isinstance(step, np.ndarray):
                    self.record.offer(step[0][step[0] >= 0])
                    break
                if search.nearest is not None and search.nearest is not nearest:
                    nearest = search.nearest
                    self.record.offer(nearest[nearest >= 0])
                yield step
                if self.record.open[:1] != [gaps]:
                    break
            else:
                self.record.refute(gaps)
            yield tuning.TABLES


class ByProof(Improver):
    """Tries to prove that the record cannot be beaten, and then waits for the next record."""

    name = "by proof"
    _tried = -1  # the gaps for which the proofs were last run

    @property
    def waiting(self) -> bool:
        return self.record.open[-1:] == [self._tried]

    def steps(self) -> Iterator[Batch | float]:
        record = self.record
        while record.open:
            gaps = record.open[-1]
            proofs = Disproof(self.problem.with_gap_limit(gaps), self.resources)
            for step in inside(self, proofs):
                yield step
                if record.open[-1:] != [gaps]:
                    break
            if proofs.exhaustive:
                record.refute(gaps)
            self._tried = gaps
            yield self.budget  # which ends its turn


def improvements(problem: Problem, resources: Resources) -> Iterator[BestPacking]:
    """The one record, whenever it has changed. This ends when nothing is left `open`."""
    record, host = BestPacking(problem, resources), resources.on_host()
    order = Study(problem, resources).order
    field = [
        Entrant(FirstFit(record, order, host.part(0.1)), prior=16),
        Entrant(FewestGaps(record, order, host.part(0.6)), prior=4),
        Entrant(FromBelow(record, order, resources.part(0.2)), prior=2),
        Entrant(ByProof(record, order, host.part(0.1)), delay=tuning.HEAD_START),
    ]
    race = Race(problem, resources, admitted(field, resources))
    try:
        yield record
        while record.open:
            known = record.gaps, record.least
            best = "" if record.gaps is None else f": {record.gaps:,} so far, and at least {record.least:,}"
            resources.report(f"looking for the fewest gaps{best}")
            while record.open and (record.gaps, record.least) == known:
                for _ in race.run(0.0):
                    pass
            resources.found_on(race.running.method.backends if race.running else race.backends)
            yield record
    finally:
        race.close()
