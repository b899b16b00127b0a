"""The counting race."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING

from gpusolve.model import Problem
from gpusolve.search.levels.counting.method import Counting, Runner
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Method
from gpusolve.search.presolve import bounds
from gpusolve.search.race.device_count import DeviceCount
from gpusolve.search.race.lanes import DeviceLane
from gpusolve.search.race.race import Race
from gpusolve.search.race.shares import HORIZON, by_forecast
from gpusolve.search.race.table import entrants
from gpusolve.search.resources import Resources

if TYPE_CHECKING:
    from gpusolve.search.jobs.checkpoint import Checkpoint


WORTH_A_CLUSTER = 0.3  # seconds still to go
SETTLED, HOURS = 3.0, 7200.0  # seconds after which a forecast is told of, if it is at least so long
CLEAR_SHARE = 0.6  # the share of the work from which the leader's forecast is believed


class Count(Method):
    """The counting race. Its leader moves to a cluster once enough work is left to repay that."""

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
        self.on_hours: Callable[[], None] | None = None  # called once, if it is forecast to take hours
        self._race: Race | None = None

    @property
    def remaining(self) -> float | None:
        return self._race.remaining if self._race else None

    def steps(self) -> Iterator[float]:
        self.found_on = {self.resources.on_host().backend.name}
        if bounds.ruled_out(self.problem):
            self.plan = "none: the areas allow no solution"
            return
        lane: DeviceLane[Race] = DeviceLane(self.resources, lambda device: on_device.run(device))
        resources = self.resources if self.cluster else lane.host
        study, recorder = Study(self.problem, resources), None
        field = entrants("counts", study, resources)
        if self.checkpoint:
            from gpusolve.search.jobs.recorder import Recorder

            recorder = Recorder(self.checkpoint, study)
            if known := recorder.finished():
                self.total, self.plan = known
                return
            recorder.resume(field)
        on_device = DeviceCount(study, field)
        self._race = race = Race(self.problem, resources, field, by_forecast, clocked=True)
        # Processor time is fairer on a busy machine. But it misses waiting, and is coarse on Windows.
        if os.name == "posix" and not self.cluster and not resources.on_gpu:
            race.clock = time.thread_time
        with lane, closing(race):
            for work in race.steps():
                if race.winner:
                    self.work += work
                    break
                if lane.lost:
                    on_device.hand_back(race)
                if recorder:
                    recorder.after_turn(race, on_device.kept)
                known_so_far = (
                    done for done in (self.done, _progress(race), on_device.done) if done is not None
                )
                self.done, self.held = max(known_so_far, default=None), race.held
                if self.on_hours and self.work > SETTLED and (self.remaining or 0.0) > HOURS:
                    self.on_hours()
                    self.on_hours = None
                if self.cluster:
                    self._lend(race, self.cluster)
                yield work
        race = race if race.winner else lane.answer
        self.total, self.plan, self.found_on = race.total, str(race.winner), race.found_on
        if recorder:
            recorder.finish(self.total, self.plan)

    def _lend(self, race: Race, cluster: Runner) -> None:
        """Have the cluster work for the leader. It is taken from another entrant only for a clear leader."""
        assert race.leader is not None
        leader, is_clear = race.leader.method, race.leaders_share > CLEAR_SHARE
        forecast = min(race.leader.standing.remaining or 0.0, HORIZON * race.elapsed) if is_clear else 0.0
        is_long = max(forecast, race.elapsed) > WORTH_A_CLUSTER or self.resources.widest
        if isinstance(leader, Counting) and not leader.runner and is_long:
            lent = [e.method for e in race.entrants if isinstance(e.method, Counting) and e.method.runner]
            if not lent or is_clear:
                for method in lent:
                    method.lend_to(None)
                leader.lend_to(cluster)


def _progress(race: Race) -> float | None:
    """The fraction to show. A depth-first search's first guesses are left out."""
    assert race.leader is not None
    method, standing = race.leader.method, race.leader.standing
    if isinstance(method, Counting):
        return method.done
    if standing.remaining is None or standing.spent <= 1:
        return None
    return standing.spent / (standing.spent + standing.remaining)


def counting(problem: Problem, resources: Resources) -> Count:
    """A count that is part of another search."""
    return Count(problem, resources.without_bar())
