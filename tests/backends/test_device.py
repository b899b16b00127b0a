"""How the cuda backend uses its device, as the emulator records it."""

import numpy as np
import pytest
from sketches import dominoes

import gpusolve
from gpusolve import backends
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.backends.cuda import CudaBackend
from gpusolve.search.levels.counting import check as rows
from gpusolve.solver import Solver

NUMPY = backends.create("numpy")


def inflow(backend, monkeypatch, targets):
    """So many targets, with too little flowing into them to be worth a second thread of a CPU."""
    monkeypatch.setattr(rows, "TARGETS", targets)
    return rows._inflow(backend, 32, 2, 9, seed=0)


@pytest.mark.parametrize("size", [0, 1, 33, 1025, 3000])
def test_sums_match_numpy(device, size):
    backend, random = backends.create(device), np.random.default_rng(size)
    put = backend.xp.asarray
    ways, flags = random.integers(0, 2**32, (size, 3), np.uint32), random.random(size) < 0.5
    exact = (ways.astype(object) << 32 * np.arange(3)).sum(axis=1)
    assert backend.total(put(ways)) == NUMPY.total(ways) == exact.sum()
    assert backend.total(put(ways)[:, 1:]) == (exact >> 32).sum()
    for where in (flags, flags.astype(np.uint8)):
        assert backend.total(put(ways), put(where)) == NUMPY.total(ways, where) == exact[flags].sum()
    for dtype in (bool, np.uint8, np.int32, np.int64, np.uint64):
        values = (random.integers(0, 2**31, size) * flags).astype(dtype)
        assert backend.sum(put(values)) == NUMPY.sum(values) == sum(values.tolist())
        assert backend.count_nonzero(put(values)) == NUMPY.count_nonzero(values) == np.count_nonzero(values)


def test_the_emulator_refuses_cupys_reductions(card):
    xp = backends.create("cuda").xp
    for reduce in (xp.count_nonzero, lambda array: array.any(), lambda array: array.sum(dtype=np.int64)):
        with pytest.raises(AssertionError, match="CuPy would compile"):
            reduce(xp.ones(3, np.int32))


def test_many_light_targets_fill_the_device(card, monkeypatch):
    backend = backends.create("cuda")
    flow = inflow(backend, monkeypatch, 60)
    assert backend.join(flow, flow) == NUMPY.join(*[inflow(NUMPY, monkeypatch, 60)] * 2)
    assert len(backend.accumulate(flow, 2**20).sizes) == 60


@pytest.mark.parametrize(
    ("name", "as_on_a_cpu", "complaint"),
    [
        ("team_work", 10_000, "leave the device idle"),
        ("resident_teams", CompiledBackend.resident_teams, "only 24 run at once"),
    ],
)
def test_the_emulator_refuses_teams_that_are_sized_for_a_cpu(card, monkeypatch, name, as_on_a_cpu, complaint):
    monkeypatch.setattr(CudaBackend, name, as_on_a_cpu)
    backend = backends.create("cuda")
    with pytest.raises(AssertionError, match=complaint):
        backend.join(*[inflow(backend, monkeypatch, 60)] * 2)


def work_in_batches(backend, monkeypatch):
    backend.batch = 500
    backend.merge(backend.xp.asarray(np.arange(400, dtype=np.uint64)[:, None]), 0)
    backend.join(*[inflow(backend, monkeypatch, 500)] * 2)


def test_the_device_is_idle_whenever_a_count_may_be_stopped(card, monkeypatch):
    backend, queues = backends.create("cuda"), []
    backend.tick = lambda done=0.0: queues.append(card.queued)
    work_in_batches(backend, monkeypatch)
    assert len(queues) > 100 and not any(queues) and card.launches.count("join0") > 16


def test_the_emulator_refuses_batches_that_nothing_waits_for(card, monkeypatch):
    monkeypatch.setattr(CudaBackend, "wait", lambda self: None)
    with pytest.raises(AssertionError, match="nothing waited for"):
        work_in_batches(backends.create("cuda"), monkeypatch)


@pytest.mark.slow
def test_only_sizes_leave_the_device_during_a_count(card):
    solver = Solver("cuda")
    solver.resources.only = "sweep"
    assert solver.count(gpusolve.load("pentominoes")).count == 9356
    assert solver.count(dominoes(8, 8)).count == 12988816
    assert 0 < max(card.downloads) <= 256
