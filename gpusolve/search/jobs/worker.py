"""What a Dask worker does for a count. `cluster.py` is the driver's side.

A worker keeps its job and the rest of its chunk between turns, on its GPU if it has one. They are dropped
when the driver says that the count is over, or when it has not been heard from for a while.
"""

import asyncio
import socket
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import distributed

from gpusolve.backends import cuda, signatures
from gpusolve.backends.base import DeviceError
from gpusolve.model import BackendError, Problem
from gpusolve.model.record import record, value_record
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.counting.ledger import Chunk, Ledger, on_host
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.loop import Frontier
from gpusolve.search.resources import Resources
from gpusolve.version import VERSION

TURN = 3.0  # seconds of work between reports to the driver
CHEAP_BYTES = 2**20  # may be sent for each second of work: a hundredth of what a gigabit network carries
FORGET_AFTER = 120.0  # seconds without a turn


@record
class Assignment:
    """What every chunk of a count has in common. Each worker gets it once."""

    name: str
    problem: Problem
    plan: Plan
    backend: str
    threads: int
    memory: int
    widest: int | None


@value_record
class TurnOrder:
    """What the driver asks of one turn."""

    loan: str  # names the chunk that was lent
    sharers: int  # workers that use the same memory, this one included
    hand_back: bool  # do no work, and send what is left whatever its size


@record
class Report:
    """The chunk that was lent counts `total` plus `rest`, which is None if it was too dear to send."""

    backend: str
    total: int
    rest: list[Chunk] | None


@cache
def release() -> str:
    """The version, and a checksum of the code that gives keys their meaning: checkouts share a version."""
    package = Path(__file__).parents[2]
    files = [path for part in ("model", "backends", "search") for path in (package / part).rglob("*.py")]
    texts = [signatures.source(), *sorted(path.read_text(encoding="utf-8") for path in files)]
    return f"{VERSION} ({zlib.crc32(''.join(texts).encode()):08x})"


async def identify(backend: str) -> tuple[str, str]:
    """This worker's release, and a name for the memory that it would work in."""
    gpu = await asyncio.to_thread(cuda.bus_address) if backend in ("auto", "cuda") else None
    return release(), f"{socket.gethostname()} {gpu or 'host'}"


class Desk:
    """A worker's job for one count, and the chunk that it has in hand."""

    gpu_failed = False  # for the rest of this process

    def __init__(self, given: Assignment, threads: int, memory_limit: int) -> None:
        self.given, self.memory_limit = given, memory_limit
        self.resources = self._resources(given.threads or threads)
        self.resources.widest = given.widest
        self.default_memory = self.resources.memory
        self.job: Job | None = None
        self.loan, self.ledger = "", Ledger(given.plan)
        self.steps: Iterator[object] = iter(())
        self.last_sent = self.last_turn = time.monotonic()

    def _resources(self, threads: int) -> Resources:
        if self.given.backend == "auto" and not Desk.gpu_failed:
            with suppress(BackendError):
                return Resources("cuda", threads, self.given.memory)
        return Resources(self.given.backend, threads, self.given.memory)

    def budget(self, sharers: int) -> int:
        """Dask's limit is on the worker's process, and says nothing about its GPU."""
        most = self.resources.machine_memory * 4 // 5 // sharers
        if self.given.memory:
            return min(self.default_memory, most)
        if self.memory_limit and self.resources.backend.name != "cuda":
            return min(self.memory_limit // 2, most)
        return self.default_memory // sharers

    def work(self, order: TurnOrder, chunk: Chunk | None) -> Report:
        self.resources.memory = self.budget(order.sharers)
        self.job = self.job or Job(self.given.problem, self.given.plan, self.resources)
        began, backend = time.monotonic(), self.job.space.backend
        if chunk is not None:
            self.loan, self.ledger, self.last_sent = order.loan, Ledger(self.job.plan, pending=[chunk]), began
            self.steps = self.job.run(self.ledger)
        for _ in () if order.hand_back else self.steps:
            if time.monotonic() > began + TURN:
                break
        size = sum(map(_bytes, self.ledger.pending))
        if size > CHEAP_BYTES * (time.monotonic() - self.last_sent) and not order.hand_back:
            return Report(backend.name, self.ledger.total, None)
        self.last_sent = time.monotonic()
        return Report(
            backend.name, self.ledger.total, [on_host(rest, backend) for rest in self.ledger.pending]
        )


def _bytes(chunk: Chunk) -> int:
    return chunk.keys.nbytes if isinstance(chunk, Frontier) else 0


_desks: dict[tuple[str, str], Desk] = {}  # by count and by worker, since workers may share a process
_locks: dict[str, threading.Lock] = {}  # by worker: a turn uses all its threads


def take_turn(given: Assignment, order: TurnOrder, chunk: Chunk | None) -> Report | None:
    """Start on a chunk or, without one, carry on. Returns None if the work on this loan was lost."""
    worker = distributed.get_worker()
    key = given.name, worker.address
    with _locks.setdefault(worker.address, threading.Lock()):
        # The desk is put back only after a turn that ends well.
        desk = _desks.pop(key, None)
        desk = desk or Desk(given, worker.state.nthreads, worker.memory_manager.memory_limit or 0)
        if chunk is None and desk.loan != order.loan:
            return None
        try:
            with desk.resources.backend.guard():
                report = desk.work(order, chunk)
        except DeviceError:
            if given.backend != "auto":
                raise
            Desk.gpu_failed = True
            return None
        _desks[key], desk.last_turn = desk, time.monotonic()
    worker.loop.add_callback(worker.loop.call_later, FORGET_AFTER + 1, _forget_idle)
    return report


def _forget_idle() -> None:
    for key, desk in list(_desks.items()):
        if time.monotonic() >= desk.last_turn + FORGET_AFTER:
            _desks.pop(key, None)


async def forget(name: str, dask_worker: Any) -> None:
    """The count is over. This waits for a turn that is under way, which would put its desk back."""

    def drop() -> None:
        with _locks.setdefault(dask_worker.address, threading.Lock()):
            _desks.pop((name, dask_worker.address), None)

    await asyncio.to_thread(drop)
