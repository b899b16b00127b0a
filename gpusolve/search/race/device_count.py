"""A count in the device's lane.

Planning is work for the host, so the device does not plan again. It takes up each plan that the CPU's lane
has made, and the two then count by it side by side.
"""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.counting.method import Counting, Outset
from gpusolve.search.levels.study import Study
from gpusolve.search.race.lanes import wait
from gpusolve.search.race.race import Race
from gpusolve.search.race.shares import by_forecast
from gpusolve.search.race.table import entrants
from gpusolve.search.resources import Resources

# The leader's ledger is copied to the host after so many seconds at least, and at least so many times as long
# as the last copy took.
COPY_INTERVAL, COPY_PATIENCE = 2.0, 15


class Follower(Counting):
    """Counts by the plan of a method in the other lane, and starts again if that finds a better one."""

    def __init__(self, planner: Counting, resources: Resources) -> None:
        super().__init__(planner.problem, resources)
        self.planner = planner

    @property
    def waiting(self) -> bool:
        return self.planner.outset is None

    def steps(self) -> Iterator[float]:
        while outset := self.planner.outset:
            self.problem, self.repeats, self.done = outset.problem, outset.repeats, None
            for work in self.follow(outset.plan, outset.stored):
                yield work
                if self.planner.outset is not outset and (self.done or 0.0) < 0.5:
                    break
            else:
                return


class DeviceCount:
    """`run` is called on the device's thread. The CPU's thread uses the rest."""

    def __init__(self, study: Study, rivals: Sequence[Entrant]) -> None:
        self._study, self._rivals = study, list(rivals)
        self.done: float | None = None
        self.kept: tuple[Outset, float] | None = None  # work that outlives the GPU, and how far it had got

    def run(self, device: Resources) -> Race:
        field = entrants("counts", self._study.copy(device), device)
        planners = {each.name: each.method for each in self._rivals if isinstance(each.method, Counting)}
        for each in field:
            if planner := planners.get(each.name):
                each.method = Follower(planner, each.method.resources)
        race = Race(self._study.given, device, field, by_forecast, clocked=True)
        due = time.monotonic() + COPY_INTERVAL
        try:
            while not race.ended:
                wait(device, until=lambda: {each.method.waiting for each in race.entrants} != {True})
                list(race.run(0.0))
                self.done = race.done
                if (began := time.monotonic()) >= due and self._keep(race):
                    due = time.monotonic() + max(COPY_INTERVAL, COPY_PATIENCE * (time.monotonic() - began))
        finally:
            race.close()
        return race

    def hand_back(self, race: Race) -> None:
        """The GPU has failed. The CPU's race takes over its work, where that is ahead of its own."""
        if self.kept:
            (outset, done), self.kept = self.kept, None
            for each in race.entrants:
                method = each.method
                if (
                    isinstance(method, Counting)
                    and each.name == outset.plan.rule
                    and done > (method.done or 0)
                ):
                    method.close()
                    each.method = Counting(outset.problem, method.resources, outset)

    def _keep(self, race: Race) -> bool:
        leader = race.leader and race.leader.method
        if not isinstance(leader, Counting) or leader.held > self._study.resources.memory // 2:
            return False
        if (outset := leader.store()) and outset.stored:
            self.kept = replace(outset, stored=outset.stored.on_host()), leader.done or 0.0
        return True
