"""The driver and its workers in one process, where a test can watch both."""

import threading
import time
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest
from conftest import need
from sketches import dominoes, problem_of

from gpusolve.backends.base import DeviceError
from gpusolve.model import BackendError
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.resources import Resources

distributed = need("distributed")
cluster = need("gpusolve.search.jobs.cluster")
worker = need("gpusolve.search.jobs.worker")
pytestmark = pytest.mark.slow
TILINGS = 6728  # of 6x6 by dominoes


@pytest.fixture
def hire():
    """Start a cluster with so many workers, and return its client."""
    with ExitStack() as stack:

        def hire(workers, **options):
            quiet = {"processes": False, "dashboard_address": "127.0.0.1:0", "host": "127.0.0.1"}
            local = distributed.LocalCluster(
                n_workers=workers, threads_per_worker=1, protocol="tcp", **quiet, **options
            )
            return stack.enter_context(distributed.Client(stack.enter_context(local), set_as_default=False))

        yield hire


@pytest.fixture
def turns(monkeypatch):
    """The desk, order, chunk and report of each turn. A turn is one step long."""
    seen, work = [], worker.Desk.work

    def watched(desk, order, chunk):
        seen.append((desk, order, chunk, work(desk, order, chunk)))
        return seen[-1][-1]

    monkeypatch.setattr(worker.Desk, "work", watched)
    monkeypatch.setattr(worker, "TURN", 0)
    return seen


def start(client, backend="numpy", board=(6, 6), widest=12, memory=None):
    """A ledger, and the generator that works it off on the cluster. The driver itself uses NumPy."""
    problem, resources = problem_of(dominoes(*board)), Resources("numpy", memory=memory, timeout=60)
    resources.requested, resources.widest = backend, widest
    plan = Plan("sweep", np.arange(problem.cells), np.ones(problem.placements, np.uint32))
    job = Job(problem, plan, resources)
    ledger = job.start()
    return ledger, cluster.Cluster(client).run(problem, job, ledger), job


def count(client, *args, **options):
    ledger, steps, _ = start(client, *args, **options)
    list(steps)
    assert not ledger.pending
    return ledger.total


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_the_ledger_is_true_at_every_pause(hire, turns):
    ledger, steps, job = start(hire(2), board=(4, 4), widest=3)
    for _ in steps:
        copy = replace(ledger, pending=list(ledger.pending))
        list(Job(problem_of(dominoes(4, 4)), job.plan, Resources("numpy")).run(copy))
        assert copy.total == 36
    assert ledger.total == 36 and len({desk for desk, *_ in turns}) == 2


def test_what_is_dear_to_send_stays_on_the_worker(hire, turns, monkeypatch):
    monkeypatch.setattr(worker, "CHEAP_BYTES", 0)
    assert count(hire(1), board=(4, 4), widest=3) == 36
    assert sum(chunk is not None for _, _, chunk, _ in turns) <= 2 < len(turns)
    assert not any(report.rest for *_, report in turns)


def test_it_is_sent_all_the_same_to_feed_an_idle_worker(hire, turns, monkeypatch):
    monkeypatch.setattr(worker, "CHEAP_BYTES", 0)
    monkeypatch.setattr(cluster, "_next_chunk", lambda job, waiting, idle, workers: waiting.pop())
    assert count(hire(3), board=(4, 4), widest=3) == 36
    assert any(order.hand_back and report.rest for _, order, _, report in turns)


def test_chunks_travel_as_data_and_not_inside_tasks(hire, monkeypatch):
    client = hire(1)
    submit, arguments = client.submit, []
    monkeypatch.setattr(
        client, "submit", lambda f, *args, **kw: arguments.extend(args) or submit(f, *args, **kw)
    )
    assert count(client) == TILINGS
    assert {type(argument) for argument in arguments} == {distributed.Future, worker.TurnOrder}


def test_each_of_many_workers_has_a_chunk_at_once(hire, monkeypatch):
    everybody, work, begun = threading.Barrier(24, timeout=30), worker.Desk.work, set()

    def together(desk, order, chunk):
        if desk not in begun:
            begun.add(desk)
            everybody.wait()
        return work(desk, order, chunk)

    monkeypatch.setattr(worker.Desk, "work", together)
    monkeypatch.setattr(cluster, "STATES_PER_WORKER", 1)
    assert count(hire(24), board=(8, 8), widest=None) == 12988816


def test_a_worker_that_has_forgotten_its_chunk_is_lent_it_again(hire, turns, monkeypatch):
    monkeypatch.setattr(worker, "CHEAP_BYTES", 0)
    ledger, steps, _ = start(hire(1), board=(4, 4), widest=3)
    for _ in steps:
        if turns:
            turns[0][0].loan = "another"
    assert ledger.total == 36 and len({desk for desk, *_ in turns}) == 2


def test_workers_that_share_a_gpu_share_its_memory_whatever_dask_allows_their_process(
    hire, device, turns, monkeypatch
):
    monkeypatch.setattr(worker, "_locks", {})
    client, alone = hire(2, memory_limit="100GB"), Resources("cuda").memory
    worker._locks.update(
        dict.fromkeys(client.nthreads(), threading.Lock())
    )  # the emulator has one set of lanes
    assert count(client, "auto", board=(4, 4), widest=2) == 36
    assert {report.backend for *_, report in turns} == {"cuda"}
    assert all(desk.resources.memory == pytest.approx(alone / 2, rel=0.1) for desk, *_ in turns)


@pytest.mark.parametrize("asked", ["auto", "cuda"])
def test_a_worker_whose_gpu_fails_carries_on_without_it_if_it_may(hire, device, turns, monkeypatch, asked):
    work = worker.Desk.work

    def fail_on_the_third_turn(desk, order, chunk):
        if len(turns) >= 2 and desk.resources.backend.name == "cuda":
            raise DeviceError("the GPU failed")
        return work(desk, order, chunk)

    monkeypatch.setattr(worker.Desk, "work", fail_on_the_third_turn)
    monkeypatch.setattr(worker.Desk, "gpu_failed", False)
    if asked == "cuda":
        with pytest.raises(BackendError, match="the GPU failed"):
            count(hire(1), asked, board=(4, 4), widest=3)
    else:
        assert count(hire(1), asked, board=(4, 4), widest=3) == 36
        assert turns[0][-1].backend == "cuda" != turns[-1][-1].backend


def test_a_worker_of_another_version_is_refused(hire, monkeypatch):
    monkeypatch.setattr(cluster, "release", lambda: "0.0.1 (00000000)")
    with pytest.raises(BackendError, match=r"this is gpusolve 0\.0\.1 .* the same version"):
        count(hire(1))


def test_a_worker_without_gpusolve_is_named(hire, monkeypatch):
    def absent():
        raise ModuleNotFoundError("No module named 'gpusolve'")

    monkeypatch.setattr(worker, "release", absent)
    with pytest.raises(BackendError, match=r"the worker at tcp.* has another version or none"):
        count(hire(1))


def test_a_driver_that_vanishes_leaves_nothing_behind(hire, turns, monkeypatch):
    monkeypatch.setattr(worker, "FORGET_AFTER", 0)
    monkeypatch.setattr(worker, "_desks", {})
    client = hire(1)
    plugins = set(client.cluster.scheduler.worker_plugins)
    _, steps, _ = start(client)
    while not worker._desks:
        next(steps)
    assert set(client.cluster.scheduler.worker_plugins) == plugins
    eventually(lambda: not worker._desks)
    steps.close()
    eventually(lambda: not client.cluster.scheduler.tasks)


def test_a_stalled_worker_holds_up_neither_the_pauses_nor_the_end(hire, monkeypatch):
    stalled, free, work = threading.Event(), threading.Event(), worker.Desk.work
    monkeypatch.setattr(worker, "_desks", {})
    monkeypatch.setattr(worker.Desk, "work", lambda *args: (stalled.set(), free.wait(60), work(*args))[-1])
    _, steps, _ = start(hire(1))
    while not stalled.is_set():
        next(steps)
    next(steps), next(steps), steps.close()
    assert not worker._desks
    free.set()
    time.sleep(0.2)
    eventually(lambda: not worker._desks)
