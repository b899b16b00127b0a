"""Counting on a Dask cluster.

The driver keeps the ledger. It lends out one chunk for each worker, and gets back after a few seconds a
subtotal and whatever is left of the chunk. The ledger changes only when that answer arrives, so a chunk
that Dask ran twice, or that was lost with its worker, still counts once.
"""

import logging
import os
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from gpusolve.backends.cpu import cores
from gpusolve.backends.cuda import device_count
from gpusolve.model import BackendError, Problem
from gpusolve.search.jobs.job import Chunk, Job, Ledger, on_host
from gpusolve.search.methods.levels import Frontier
from gpusolve.search.methods.space import Plan
from gpusolve.search.planning.planner import TRIAL
from gpusolve.search.resources import Resources

try:
    import distributed
    from distributed.comm.core import CommClosedError
except ImportError as error:
    raise BackendError("a cluster needs Dask: install gpusolve with the extra `cluster`") from error

TURN = 3.0  # seconds after which a worker hands back the rest of its chunk
CONNECT_SECONDS = 8
LOOPBACK = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


@dataclass
class Assignment(distributed.WorkerPlugin):
    """What every chunk of a count has in common. Dask gives a plugin to each worker once, latecomers too."""

    name: str
    problem: Problem
    plan: Plan
    backend: str
    threads: int
    memory: int
    widest: int | None

    def teardown(self, worker: Any) -> None:
        _jobs.pop(self.name, None)


_jobs: dict[str, Job] = {}  # on a worker, the job that it last worked on
_one_at_a_time = threading.Lock()


def _ready() -> None:
    """On a worker: merely to be called, this module has to be imported."""


def work_on(name: str, chunk: Chunk) -> tuple[int, list[Chunk], str]:
    """On a worker: the subtotal, the chunks that are left, and the backend that was used."""
    worker = distributed.get_worker()
    with _one_at_a_time:
        if (job := _jobs.get(name)) is None:
            _jobs.clear()
            given: Any = worker.plugins[name]
            memory = given.memory or (worker.memory_manager.memory_limit or 0) // 2
            resources = Resources(given.backend, given.threads or worker.state.nthreads, memory)
            resources.widest = given.widest
            resources.expect_long_work()
            job = _jobs[name] = Job(given.problem, given.plan, resources)
        ledger, until = Ledger(job.plan, pending=[chunk]), time.monotonic() + TURN
        for _ in job.run(ledger):
            if time.monotonic() > until:
                break
        backend = job.space.backend
        return ledger.total, [on_host(rest, backend) for rest in ledger.pending], backend.name


class Cluster:
    """A Runner for `gpusolve.search.queries.count.Counter`."""

    def __init__(self, client: Any) -> None:
        self.client = client
        self.backends: set[str] = set()  # that the workers have used

    def __call__(self, problem: Problem, job: Job, ledger: Ledger, changed: Callable[[], None]) -> None:
        resources, name = job.resources, f"gpusolve-{uuid.uuid4().hex}"
        try:
            self._warm_up(job, ledger, changed)
            if not ledger.pending:
                return
            given = Assignment(
                name,
                problem,
                job.plan,
                resources.requested,
                resources.threads,
                resources.budget,
                resources.widest,
            )
            self.client.register_plugin(given, name=name)
            try:
                self._drive(name, job, ledger, changed)
            finally:
                # This waits for every worker, and one that has stalled must not hold up the answer.
                tidy = threading.Thread(target=self._dismiss, args=[name], daemon=True)
                tidy.start()
                tidy.join(0.5)
        except (ConnectionError, CancelledError, CommClosedError) as error:
            raise BackendError(f"the connection to the scheduler was lost: {error}") from error

    def _dismiss(self, name: str) -> None:
        with suppress(Exception):  # at worst the workers keep the problem until the next count
            self.client.unregister_worker_plugin(name)

    def _workers(self) -> int:
        if self.client.status != "running":
            raise ConnectionError("it has stopped answering")
        return len(self.client.nthreads())

    def _warm_up(self, job: Job, ledger: Ledger, changed: Callable[[], None]) -> None:
        """Make the first levels here, until there is enough to share and the plan has proved itself."""
        enough = job.resources.widest or 256 * max(1, self._workers())
        steps = job.run(ledger)
        while ledger.pending and isinstance(ledger.pending[0], Frontier):
            on_trial = ledger.referee is not None and ledger.referee.spent < (job.resources.widest or TRIAL)
            if not on_trial and (len(ledger.pending) > 1 or len(ledger.pending[0]) >= enough):
                break
            next(steps)
            changed()
        ledger.pending = [on_host(chunk, job.space.backend) for chunk in ledger.pending]

    def _drive(self, name: str, job: Job, ledger: Ledger, changed: Callable[[], None]) -> None:
        waiting: list[Chunk] = list(ledger.pending)
        lent: dict[Any, Chunk] = {}
        answers = distributed.as_completed(loop=self.client.loop, with_results=True, raise_errors=False)
        stage = job.resources.stage
        workers, asked = self._workers(), time.monotonic()
        try:
            while waiting or lent:
                if time.monotonic() > asked + 0.25:
                    workers, asked = self._workers(), time.monotonic()
                    job.resources.report(
                        stage.stage if workers else "waiting for a worker", job.resources.stage.fraction
                    )
                # Dask picks the worker. A task tied to one that has died is not offered to a newcomer.
                while waiting and len(lent) < workers:
                    chunk = _next_chunk(job, waiting, workers - len(lent), workers)
                    future = self.client.submit(work_on, name, chunk, pure=False)
                    lent[future] = chunk
                    answers.add(future)
                if not answers.has_ready():
                    time.sleep(0.002)
                    continue
                future, result = next(answers)
                found, rest = self._answer(job, future.status, result, lent.pop(future))
                waiting += rest
                ledger.total, ledger.pending = ledger.total + found, waiting + list(lent.values())
                changed()
        finally:
            if self.client.status == "running":
                self.client.cancel(list(lent))

    def _answer(self, job: Job, status: str, result: Any, chunk: Chunk) -> tuple[int, list[Chunk]]:
        error = result[1] if status == "error" else result
        if isinstance(error, MemoryError | distributed.KilledWorker):
            if len(halves := job.halves(chunk)) < 2:
                raise BackendError(f"the workers cannot finish even the smallest chunk: {error!r}") from error
            return 0, halves
        if isinstance(error, BaseException):
            raise error
        found, rest, backend = result
        self.backends.add(backend)
        return found, rest


def _next_chunk(job: Job, waiting: list[Chunk], idle: int, workers: int) -> Chunk:
    """Take the largest chunk, cut down to a fair size.

    Cutting a sweep loses merges, so it is cut only to feed an idle worker. Cutting by tally loses some.
    The tightest rule's chunks cost nothing to cut, and shrink as the end nears so that all end together.
    """
    while True:
        shares = [job.share(chunk) for chunk in waiting]
        largest = max(range(len(waiting)), key=shares.__getitem__)
        fair = 1.25 / workers if job.graph else 1.0
        if job.plan.rule == "tightest":
            fair = max(sum(shares) / (2 * workers), 1 / (64 * workers))
        if (shares[largest] <= fair and len(waiting) >= idle) or len(
            halves := job.halves(waiting[largest])
        ) < 2:
            return waiting.pop(largest)
        waiting[largest : largest + 1] = halves


@contextmanager
def connect(address: str) -> Iterator[Any]:
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, ImportError) as error:
        raise BackendError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        yield client


@contextmanager
def local_cluster(count: int, resources: Resources) -> Iterator[Any]:
    """Workers on loopback that share this machine's cores and memory, and take its GPUs in turn."""
    gpus = device_count() if resources.requested in ("auto", "cuda") else 0
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(map(str, range(gpus)))).split(",")
    if not gpus:
        resources.budget = resources.memory // count
    options = LOOPBACK | {"nthreads": resources.threads or max(1, cores() // count), "memory_limit": 0}
    options["silence_logs"] = logging.CRITICAL
    workers = {
        n: {
            "cls": distributed.Nanny,
            "options": options | ({"env": {"CUDA_VISIBLE_DEVICES": visible[n % gpus]}} if gpus else {}),
        }
        for n in range(count)
    }
    scheduler = {"cls": distributed.Scheduler, "options": LOOPBACK | {"port": 0}}
    with ExitStack() as stack:
        cluster = distributed.SpecCluster(workers, scheduler, silence_logs=logging.CRITICAL)
        stack.enter_context(cluster)
        client = stack.enter_context(distributed.Client(cluster, set_as_default=False))
        client.run(_ready)
        yield client
