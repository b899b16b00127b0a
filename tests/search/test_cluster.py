"""Real Dask processes on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest
from conftest import ROOT, need
from sketches import dominoes, sketch
from test_checkpoint import start, wait_for_a_change

import gpusolve
from gpusolve.search import tuning
from gpusolve.solver import Solver

distributed = need("distributed")
Driver = need("gpusolve.search.jobs.cluster").Driver
pytestmark = pytest.mark.slow
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(autouse=True)
def even_small_counts_go_to_the_workers(monkeypatch):
    monkeypatch.setattr("gpusolve.search.queries.count.WORTH_A_CLUSTER", -1)
    monkeypatch.setattr(tuning, "LONGEST_TURN", 0)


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
        env = os.environ | {
            "PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests"), os.path.dirname(__file__)])
        }
        processes.append(subprocess.Popen(command + options, env=env, stderr=subprocess.DEVNULL))
        return processes[-1]

    yield hire
    for process in processes:
        process.kill()
        process.wait()


def count_on(client, puzzle, widest=None, distinct=False, only="sweep"):
    """By one method alone. In a race, a rival on the driver may finish before any worker has answered."""
    solver = Solver(timeout=240)
    solver.resources.widest, solver.resources.only = widest, only
    with solver.cluster(client):
        result = solver.count(puzzle, distinct)
        assert solver._cluster.backends, "no worker was used"
    return result


def sabotage(fault):
    """On a worker: make the first few parts end in a fault, after they have been worked on."""
    import os
    import signal

    from gpusolve.model import BackendError
    from gpusolve.search.levels.counting.graph import Graph

    count, Graph.calls = Graph.count, 0

    def faulty(*args):
        found, Graph.calls = count(*args), Graph.calls + 1
        if fault == "die":
            os.kill(os.getpid(), signal.SIGKILL)
        if Graph.calls <= 3 and fault == "memory":
            raise MemoryError
        if fault == "backend":
            raise BackendError("no such luck")
        return found

    Graph.count = faulty


def calls():
    from gpusolve.search.levels.counting.graph import Graph

    return Graph.calls


def test_every_kind_of_chunk_counts_on_workers(client, hire, fine_grain):
    hire(), hire()
    client.wait_for_workers(2)
    client.run(sabotage, None)
    assert gpusolve.count("pentominoes", distinct=True, client=client) == 2339
    assert count_on(client, gpusolve.load("pentominoes")).count == 9356
    assert min(client.run(calls).values()) > 0
    result = count_on(client, dominoes(6, 6), widest=12, distinct=True)
    assert (result.count, result.distinct) == (6728, 930)
    assert count_on(client, sketch("3x2", ("##/#.", 2)), widest=1).count == 2
    result = count_on(client, gpusolve.load("meiji-white"), widest=2, only="tightest")
    assert result.count == 538 and "tightest" in result.plan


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


def test_a_worker_that_joins_late_is_given_work(client, hire, monkeypatch, fine_grain):
    answer, workers = Driver._take_report, [hire()]

    def replace_the_first_worker(*args):
        if len(workers) == 1:
            workers[0].kill()
            workers.append(hire())
        return answer(*args)

    monkeypatch.setattr(Driver, "_take_report", replace_the_first_worker)
    assert count_on(client, gpusolve.load("meiji-white"), widest=2, only="tightest").count == 538
    assert workers[0].wait(60) == -signal.SIGKILL and workers[1].poll() is None


def test_a_workers_error_reaches_the_user(client, hire):
    hire()
    client.wait_for_workers(1)
    client.run(sabotage, "backend")
    with pytest.raises(gpusolve.Error, match="no such luck"):
        count_on(client, gpusolve.load("pentominoes"))


def test_a_count_with_no_workers_waits_until_its_timeout(client):
    with pytest.raises(gpusolve.SearchTimeout):
        gpusolve.count("one-sided-9x10", client=client, timeout=1)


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
    monkeypatch.setattr("gpusolve.search.jobs.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = cli("count", "soma", "--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}")
    assert result.exit_code == 2 and "cannot reach a Dask scheduler at tcp://127.0.0.1" in result.stderr
