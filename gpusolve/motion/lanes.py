"""Taking assemblies apart on the CPU and a GPU at once."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpusolve.motion.launcher import take_apart
from gpusolve.motion.tensors import Assemblies, Verdicts
from gpusolve.search.race.lanes import DeviceLane
from gpusolve.search.resources import Resources


def verdicts(assemblies: Assemblies, resources: Resources, memory: int, since: float) -> Iterator[Verdicts]:
    """Decide every assembly, as `take_apart` does. `since` is when the job began, by `time.monotonic`.

    The CPU's verdicts are given as they come. If the device ends first, it gives the rest.
    """

    def on_device(device: Resources) -> list[Verdicts]:
        return list(take_apart(device.backend, assemblies, min(memory, device.memory)))

    is_given, locked = np.zeros(len(assemblies.shape), bool), 0
    with DeviceLane(resources, on_device, since) as lane, resources.backend.guard():
        lane.host.tick()
        for some in take_apart(lane.host.backend, assemblies, memory):
            is_given[some.rows], locked = True, locked + some.locked
            resources.found_on({resources.backend.name})
            yield some
        return
    resources.found_on({"cuda"})
    yield Verdicts.all_locked(sum(some.locked for some in lane.answer) - locked)
    for some in lane.answer:
        new = ~is_given[some.rows]
        arrays = {name: getattr(some, name)[new] for name in ("rows", "levels", "lengths", "plans")}
        yield replace(some, locked=0, **arrays)
