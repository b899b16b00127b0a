"""Real Dask processes on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time

import pytest
from conftest import ROOT, need
from sketches import dominoes, sketch
from test_checkpoint import start, wait_for_a_change

import gpusolve
from gpusolve.api import Solver
from gpusolve.search import planner

distributed = need("distributed")
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@pytest.fixture
def client():
    """A scheduler with no workers yet."""
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as cluster, distributed.Client(cluster) as client:
        yield client


@pytest.fixture
def hire(client):
    """Start a worker with no nanny, so that a dead one stays dead."""
    processes = []

    def hire():
        command = [
            sys.executable,
            "-m",
            "distributed.cli.dask_worker",
            client.scheduler.address,
            "--no-nanny",
        ]
        options = ["--nthreads=1", "--no-dashboard", "--host=127.0.0.1", "--dashboard-address=127.0.0.1:0"]
        env = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests")])}
        processes.append(subprocess.Popen(command + options, env=env, stderr=subprocess.DEVNULL))
        return processes[-1]

    yield hire
    for process in processes:
        process.kill()
        process.wait()


def count_on(client, puzzle, widest=None, distinct=False):
    solver = Solver(timeout=240)
    solver.engine.widest = widest
    with solver.cluster(client):
        return solver.count(puzzle, distinct)


def sabotage(fault):
    """On a worker: make the first few parts end in a fault, after they have been worked on."""
    import os
    import signal

    from gpusolve.search.graph import Graph

    count, Graph.calls = Graph.count, 0

    def faulty(*args):
        found, Graph.calls = count(*args), Graph.calls + 1
        if fault == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        if Graph.calls <= 3 and fault == "memory":
            raise MemoryError
        return found

    Graph.count = faulty


def calls():
    from gpusolve.search.graph import Graph

    return Graph.calls


def test_every_kind_of_chunk_counts_on_workers(client, hire, monkeypatch):
    hire(), hire()
    client.wait_for_workers(2)
    client.run(sabotage, None)
    assert gpusolve.count("pentominoes", distinct=True, client=client) == 2339
    assert min(client.run(calls).values()) > 0
    result = count_on(client, dominoes(6, 6), widest=12, distinct=True)
    assert (result.count, result.distinct) == (6728, 930)
    assert count_on(client, sketch("3x2", ("##/#.", 2)), widest=1).count == 2
    monkeypatch.setattr(planner.Referee, "watch", lambda *args: (_ for _ in ()).throw(planner.Outrun))
    result = count_on(client, gpusolve.load("soma"), widest=30)
    assert result.count == 11520 and "tightest" in result.plan


def test_a_worker_killed_in_mid_chunk(client, hire):
    workers = [hire(), hire()]
    client.wait_for_workers(2)
    client.run(sabotage, "die", workers=list(client.nthreads())[:1])
    assert count_on(client, gpusolve.load("langford-12")).count == 216288
    assert {worker.poll() for worker in workers} == {None, -signal.SIGKILL}


def test_a_chunk_that_runs_out_of_memory_is_split(client, hire):
    hire()
    client.wait_for_workers(1)
    client.run(sabotage, "memory")
    assert count_on(client, gpusolve.load("langford-12")).count == 216288
    assert sum(client.run(calls).values()) > 6


def test_workers_that_join_late_are_given_work(client, hire):
    """The count starts with no worker, and the first is held up until a second has been given work."""
    results = []
    counting = threading.Thread(
        target=lambda: results.append(count_on(client, gpusolve.load("langford-12"), 8))
    )
    counting.start()
    while not client.run_on_scheduler(
        lambda dask_scheduler: any("gpusolve" in n for n in dask_scheduler.worker_plugins)
    ):
        time.sleep(0.01)
    first = hire()
    while not any(client.processing().values()):
        time.sleep(0.002)
    first.send_signal(signal.SIGSTOP)
    (early,) = client.nthreads()
    hire()
    while not any(tasks for worker, tasks in client.processing().items() if worker != early):
        time.sleep(0.002)
    first.send_signal(signal.SIGCONT)
    counting.join()
    assert results[0].count == 216288


def test_a_driver_killed_and_resumed(client, hire, tmp_path):
    hire(), hire()
    client.wait_for_workers(2)
    path = tmp_path / "c"
    command = [
        "count",
        "langford-12",
        "--json",
        "--checkpoint",
        path,
        "--scheduler",
        client.scheduler.address,
    ]
    for _ in range(3):
        process = start(8, *command)
        wait_for_a_change(process, path)
        process.kill()
        assert not process.communicate()[0]
    assert json.loads(start(1000, *command).communicate()[0])["count"] == 216288


def test_local_workers():
    output, errors = start(10**6, "count", "pentominoes-6x10", "--workers", 2, "--distinct").communicate()
    assert (output, errors) == ("9,356 solutions in total, 2,339 distinct\n", "")


def test_a_scheduler_that_cannot_be_reached(cli, monkeypatch):
    monkeypatch.setattr("gpusolve.search.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = cli("count", "soma", "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert result.exit_code == 2 and "cannot reach a Dask scheduler at tcp://127.0.0.1" in result.stderr
