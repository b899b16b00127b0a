"""Counting on a Dask cluster: the driver's side. `worker.py` is the other.

The driver keeps the ledger, and lends one chunk to each worker. The worker reports every few seconds, with a
subtotal and what is left of the chunk if that is cheap to send or another worker needs some of it. The ledger
changes only on such a report, so a chunk that Dask ran twice, or that was lost with its worker, counts once.

Nothing here blocks on the network. Each call runs on the client's event loop.
"""

import asyncio
import logging
import os
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from gpusolve.backends.cuda import device_count
from gpusolve.backends.machine import cores
from gpusolve.model import BackendError, Error, Problem
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.counting.ledger import Chunk, Ledger, on_host
from gpusolve.search.levels.loop import Frontier
from gpusolve.search.resources import Resources

try:
    import distributed

    from gpusolve.search.jobs.worker import (
        Assignment,
        Report,
        TurnOrder,
        forget,
        identify,
        release,
        take_turn,
    )
except ImportError as error:
    raise BackendError("a cluster needs Dask: install gpusolve with the extra `cluster`") from error

CONNECT_SECONDS = 8
LONGEST_WAIT = 0.02  # seconds for which `run` may wait without yielding
ROLL_INTERVAL = 0.25  # seconds between asking the scheduler which workers there are
GREETING_SECONDS = 5.0  # to wait for all the first workers, so as to know which of them share a GPU
MOST_DEATHS = 3  # of workers, on one chunk that cannot be split
STATES_PER_WORKER = 256  # in the frontier that the driver makes before it shares the work
LOOPBACK = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}


class Cluster:
    """Works off ledgers on the workers of a Dask client."""

    def __init__(self, client: Any) -> None:
        self.client = client
        self.backends: set[str] = set()  # that the workers have used

    def run(self, problem: Problem, job: Job, ledger: Ledger) -> Iterator[None]:
        """As `Job.run`, but it also pauses often while it waits for the workers."""
        driver = Driver(self, problem, job, ledger)
        try:
            yield from driver.warm_up()
            yield from driver.drive()
        finally:
            driver.dismiss()


@dataclass(eq=False)
class Loan:
    """A chunk that a worker has in hand."""

    chunks: list[Chunk]  # what the ledger still has pending for it
    credited: int = 0  # what the ledger's total has of it
    name: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(eq=False)
class Worker:
    address: str
    call: Future[Any] | None  # the greeting or the turn that is under way
    memory: str | None = None  # names the GPU or the machine whose memory it uses, once it has been greeted
    assignment: Any = None  # the Dask future of its copy
    loan: Loan | None = None


class Driver:
    """One job on a cluster."""

    def __init__(self, cluster: Cluster, problem: Problem, job: Job, ledger: Ledger) -> None:
        self.cluster, self.client, self.job, self.ledger = cluster, cluster.client, job, ledger
        resources = job.resources
        self.assignment = Assignment(
            uuid.uuid4().hex,
            problem,
            job.plan,
            resources.requested,
            resources.threads,
            resources.budget,
            resources.widest,
        )
        self.stage = resources.stage.stage
        self.waiting: list[Chunk] = []
        self.workers: dict[str, Worker] = {}
        self.deaths: Counter[Chunk] = Counter()
        self.answered = threading.Event()
        self.roll: Future[Any] | None = None
        self.roll_time = float("-inf")

    def _start(self, call: Coroutine[Any, Any, Any]) -> Future[Any]:
        future = asyncio.run_coroutine_threadsafe(call, self.client.loop.asyncio_loop)
        future.add_done_callback(lambda _: self.answered.set())
        return future

    def _wait(self) -> None:
        stage = self.stage if self.workers or self.roll else "waiting for a worker"
        self.job.resources.report(stage, self.job.resources.stage.fraction)
        self.answered.wait(LONGEST_WAIT)
        self.answered.clear()

    def warm_up(self) -> Iterator[None]:
        """Make the first levels here, until there is enough to share."""
        self._call_roll()
        while self.roll:
            self._wait()
            self._call_roll()
            yield
        job, ledger = self.job, self.ledger
        enough = job.resources.widest or STATES_PER_WORKER * max(1, len(self.workers))
        steps = job.run(ledger)
        while (
            len(ledger.pending) == 1 and isinstance(top := ledger.pending[0], Frontier) and len(top) < enough
        ):
            next(steps)
            yield
        ledger.pending = [on_host(chunk, job.space.backend) for chunk in ledger.pending]

    def drive(self) -> Iterator[None]:
        self.waiting, began = list(self.ledger.pending), time.monotonic()
        while self.ledger.pending:
            greeted = all(worker.memory for worker in self.workers.values())
            if greeted or time.monotonic() > began + GREETING_SECONDS:
                self._lend()
            self._wait()
            self._call_roll()
            for worker in list(self.workers.values()):
                if worker.call and worker.call.done():
                    call, worker.call = worker.call, None
                    (self._take_report if worker.memory else self._take_greeting)(worker, call)
            yield

    def dismiss(self) -> None:
        """Stop, without waiting for any worker: one that has stalled must not hold up the answer."""
        if self.client.status != "running":
            return
        for call in filter(None, [self.roll, *(worker.call for worker in self.workers.values())]):
            call.cancel()
        if used := [worker for worker in self.workers.values() if worker.assignment]:
            self._start(self._on_workers(forget, self.assignment.name, [worker.address for worker in used]))
        for worker in used:
            worker.assignment.release()

    # Which workers there are.

    async def _list_workers(self) -> set[str]:
        return set(await self.client.nthreads())

    async def _on_workers(self, function: Callable[..., Any], argument: str, addresses: list[str]) -> Any:
        return await self.client.run(function, argument, workers=addresses, on_error="return")

    def _call_roll(self) -> None:
        if self.client.status != "running":
            raise BackendError("the connection to the scheduler was lost: it has stopped answering")
        if self.roll is None and time.monotonic() > self.roll_time + ROLL_INTERVAL:
            self.roll = self._start(self._list_workers())
        elif self.roll and self.roll.done():
            try:
                present = self.roll.result()
            except (OSError, CancelledError, RuntimeError) as error:
                raise BackendError(f"the connection to the scheduler was lost: {error}") from error
            self.roll, self.roll_time = None, time.monotonic()
            for address in self.workers.keys() - present:
                self._lose(self.workers[address])
            for address in sorted(present - self.workers.keys()):
                greeting = self._on_workers(identify, self.assignment.backend, [address])
                self.workers[address] = Worker(address, self._start(greeting))

    def _take_greeting(self, worker: Worker, call: Future[Any]) -> None:
        """Dask does not compare versions of gpusolve, and a key means different things in different ones."""
        answer = call.exception() or call.result()[worker.address]
        if isinstance(answer, OSError):  # it has left
            return self._lose(worker)
        if isinstance(answer, BaseException):
            theirs = f"another version or none ({answer})"
        else:
            theirs, worker.memory = answer
        if theirs != release():
            raise BackendError(
                f"this is gpusolve {release()}, but the worker at {worker.address} has {theirs}: "
                "install the same version on every machine"
            )

    def _lose(self, worker: Worker) -> None:
        """Forget a worker that has died or cannot be reached. If it is still there, it is greeted afresh."""
        del self.workers[worker.address]
        if worker.call:
            worker.call.cancel()
        if worker.loan:
            chunks = worker.loan.chunks
            if not self._take_back(worker, split=True):  # split, as it may have died for want of memory
                self.deaths.update(chunks)
                if max(self.deaths.values(), default=0) >= MOST_DEATHS:
                    raise BackendError(f"{MOST_DEATHS} workers have died on even the smallest chunk")

    # Lending chunks.

    def _lend(self) -> None:
        idle = [worker for worker in self.workers.values() if not worker.loan]
        for given, worker in enumerate(worker for worker in idle if worker.memory):
            if self.waiting:
                chunk = _next_chunk(self.job, self.waiting, len(idle) - given, len(self.workers))
                worker.loan = Loan([chunk])
                self._order(worker, chunk)
        self._update_ledger()

    def _order(self, worker: Worker, chunk: Chunk | None = None, hand_back: bool = False) -> None:
        assert worker.loan
        sharers = sum(other.memory == worker.memory for other in self.workers.values())
        worker.call = self._start(self._turn(worker, TurnOrder(worker.loan.name, sharers, hand_back), chunk))

    async def _turn(self, worker: Worker, order: TurnOrder, chunk: Chunk | None) -> Report | None:
        """The task is tied to the worker: left to choose, Dask can queue two on one while another idles."""

        async def send(data: object) -> Any:  # as data, which the scheduler does not keep as it does a task
            return (await self.client.scatter([data], workers=[worker.address], hash=False))[0]

        try:
            worker.assignment = worker.assignment or await send(self.assignment)
            sent = None if chunk is None else await send(chunk)
        except KeyError as error:
            raise ConnectionError(f"the scheduler no longer knows {worker.address}") from error
        task = self.client.submit(
            take_turn, worker.assignment, order, sent, workers=[worker.address], pure=False
        )
        try:
            return await task
        except (Error, MemoryError, distributed.KilledWorker):
            raise
        except Exception as error:
            if task.status != "error":  # the connection failed, and not the task
                raise
            raise BackendError(f"the task for {worker.address} failed: {error!r}") from error
        finally:
            for future in filter(None, [task, sent]):
                future.release()

    def _take_report(self, worker: Worker, call: Future[Any]) -> None:
        try:
            report: Report | None = call.result()
        except MemoryError as error:
            if not self._take_back(worker, split=True):
                raise BackendError(f"the workers cannot finish even the smallest chunk: {error!r}") from error
            return None
        except (OSError, CancelledError, distributed.KilledWorker):
            return self._lose(worker)
        if report is None:
            self._take_back(worker)
            return None
        loan = worker.loan
        assert loan
        self.cluster.backends.add(report.backend)
        if report.rest is not None:
            self.ledger.total += report.total - loan.credited
            loan.chunks, loan.credited = report.rest, report.total
            self._update_ledger()
        wanted = not self.waiting and any(other.memory and not other.loan for other in self.workers.values())
        if report.rest is not None and (wanted or not report.rest):
            self._take_back(worker)
        else:
            self._order(worker, hand_back=wanted)

    def _take_back(self, worker: Worker, split: bool = False) -> bool:
        """End a loan, and say whether it comes back in several chunks."""
        assert worker.loan
        chunks, worker.loan = worker.loan.chunks, None
        if split and len(chunks) == 1:
            chunks = self.job.halves(chunks[0])
        self.waiting += chunks
        self._update_ledger()
        return len(chunks) > 1

    def _update_ledger(self) -> None:
        lent = [chunk for worker in self.workers.values() if worker.loan for chunk in worker.loan.chunks]
        self.ledger.pending = self.waiting + lent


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
        client.run(release)  # so that the workers have imported gpusolve before any clock starts
        yield client
