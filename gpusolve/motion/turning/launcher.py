"""The launchers of kernels/turning/turning.h. They run on the CPU, and have no NumPy twin.

A path is float32[waypoints, 7], as in a Turn. It is about the pivot of its job.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.backends.signatures import pack
from gpusolve.model import Array, BackendError
from gpusolve.model.allowance import reserve

ROOM = 4096  # for the waypoints of one job
MOST_ENDS = 24  # that one job finds
BLOCK_WORDS = 72  # of a shadow and corners
LOOK_WORDS = 12  # of nodes, bins and their tables, for each look that a job may take


class Job(NamedTuple):
    """Some pieces that move as one, and the others. Each side is boxes, as `Shapes.boxes` gives them."""

    moving: Array
    staying: Array

    @property
    def pivot(self) -> Array:
        """A cell near the middle of the moving side."""
        centres, halves = self.moving[:, 0], self.moving[:, 1]
        return np.asarray(
            np.floor(((centres - halves).min(axis=0) + (centres + halves).max(axis=0)) / 2 + 0.5)
        )


class Ends(NamedTuple):
    """What a job found: a path to each of some other places on the grid."""

    paths: list[Array]
    work: int  # the poses that it looked at


def compiled(backend: Backend) -> CompiledBackend:
    if not isinstance(backend.host, CompiledBackend):
        raise BackendError("the numpy backend cannot search for turns; that needs the cpu backend")
    return backend.host


@cache
def quaternions() -> Array:
    """float64[24, 4]: the rotations of a cube."""
    found = [each for each in product((-1, 0, 1), repeat=4) if each > (0, 0, 0, 0) and each.count(0) != 1]
    return np.asarray(found / np.linalg.norm(found, axis=1)[:, None])


def find_turns(
    backend: CompiledBackend, jobs: Sequence[Job], bevel: float, pushes: int, budget: int, seed: int
) -> list[Ends]:
    """Each job ends when it has made so many pushes from each bin, or has done `budget` work."""
    lengths = np.zeros((len(jobs), MOST_ENDS), np.int32)
    values = {
        "rotations": quaternions().astype(np.float32),
        "seeds": np.full(len(jobs), seed, np.uint64),
        "pushes": pushes,
        "budget": budget,
        "most_ends": MOST_ENDS,
        "lengths": lengths,
    }
    waypoints = np.empty((len(jobs), ROOM, 7), np.float32)
    looks = _launch(backend, "find_turns", values, jobs, bevel, waypoints, LOOK_WORDS * (budget + 2))
    return [
        Ends([path.copy() for path in np.split(own, np.cumsum(sizes[sizes > 0]))[:-1]], work)
        for own, sizes, work in zip(waypoints, lengths, looks)
    ]


def tidy_turns(
    backend: CompiledBackend,
    jobs: Sequence[Job],
    paths: Sequence[Array],
    bevel: float,
    shorten: bool = False,
    thorough: bool = False,
) -> list[Array]:
    """Each path, smoothed and bent to suit this bevel. One that cannot be has no waypoints."""
    lengths = np.array([len(path) for path in paths], np.int32)
    waypoints = np.empty((len(jobs), ROOM, 7), np.float32)
    for own, path in zip(waypoints, paths):
        own[: len(path)] = path
    values = {"shorten": int(shorten), "thorough": int(thorough), "lengths": lengths}
    _launch(backend, "tidy_turns", values, jobs, bevel, waypoints, 4 * ROOM)
    return [own[:length].copy() for own, length in zip(waypoints, lengths)]


def _launch(
    backend: CompiledBackend,
    kernel: str,
    values: dict[str, Any],
    jobs: Sequence[Job],
    bevel: float,
    waypoints: Array,
    words: int,
) -> list[int]:
    """Returns the work of each job. Each thread needs so many words, beside those for its blocks."""
    backend.tick()
    sizes = np.array([[0, len(job.moving), len(job.staying)] for job in jobs])
    boxes = [np.concatenate(job) - [job.pivot, (0, 0, 0)] for job in jobs]
    teams, words = min(backend.teams, len(jobs)), words + BLOCK_WORDS * int(sizes.sum(axis=1).max())
    reserve(8 * teams * words + waypoints.nbytes, "the search for turns")
    shared: dict[str, Any] = {
        "count": len(jobs),
        "blocks": np.concatenate(boxes).astype(np.float32),
        "spans": np.cumsum(sizes).reshape(-1, 3).astype(np.int32),
        "bevel": round(bevel * 1e6),
        "room": ROOM,
        "waypoints": waypoints,
        "looks": np.zeros(len(jobs), np.int32),
        "queue": np.zeros(1, np.uint64),
        "scratch": np.empty((teams, words), np.uint64),
        "scratch_words": words,
    }
    packed = pack("TurnJobs", shared, backend.address)
    backend.launch_teams(kernel, backend.args(kernel, values | {"jobs": packed}), teams)
    return list(shared["looks"].tolist())
