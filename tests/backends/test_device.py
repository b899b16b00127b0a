"""How the cuda backend uses its device, as the emulator records it."""

from itertools import pairwise

import numpy as np
import pytest
from sketches import dominoes

import gpusolve
from gpusolve import backends
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.backends.cuda import CudaBackend, traffic
from gpusolve.motion import check as motion
from gpusolve.motion.axes import as_rows, axes_of
from gpusolve.motion.launcher import take_apart
from gpusolve.motion.tensors import Assemblies
from gpusolve.search.levels.counting import check as rows
from gpusolve.search.methods.beam import check as beam
from gpusolve.search.resources import Resources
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


def levels_of(card, run):
    """What the device was asked for: launches with CuPy's own, launches without, waits, and levels."""
    card.reset()
    launches, waits = traffic.launches.total(), traffic.waits
    run()
    assert (traffic.launches.total() - launches, traffic.waits - waits) == (len(card.launches), card.waits)
    levels = sum(name.startswith(("sweep", "tightest")) for name in card.launches)
    return len(card.launches) + len(card.builtins), len(card.launches), card.waits, levels


def only(method):
    solver = Solver("cuda")
    solver.resources.only = method
    return solver


@pytest.mark.parametrize(
    "run",
    [
        lambda: only("sweep").count(dominoes(8, 8)),
        lambda: Solver("cuda").trace(dominoes(8, 8), "sweep"),
        lambda: Solver("cuda").trace(dominoes(4, 4), "sweep", merge_depth=2),
        lambda: Solver("cuda").trace(dominoes(4, 4), "pieces", mirrors=True),
    ],
    ids=["count", "trace", "unmerged", "mirrors"],
)
def test_a_level_that_fits_one_batch_takes_four_launches_a_fill_and_one_wait(card, run):
    everything, launches, waits, levels = levels_of(card, run)
    assert levels > 8 and waits <= levels and launches <= 4 * levels and everything <= 5 * levels + 3


def test_a_level_of_rows_waits_once_for_its_size_and_once_for_its_end(card, monkeypatch):
    backend = backends.create("cuda")
    flow = inflow(backend, monkeypatch, 60)
    assert levels_of(card, lambda: backend.accumulate(flow, 2**20))[1:3] == (2, 2)
    levels_of(card, lambda: only("sweep").count(gpusolve.load("pentominoes", board="3x20")))
    assert "join1" in card.launches


@pytest.mark.parametrize(
    "command",
    [
        "solve tetrahexes --all",
        "solve dominoes --size 4x4 --random --seed 1",
        "count dominoes --size 3x1..8",
        "count katamino --board 3 --by pieces",
        "trace pentominoes --board 3x20",
    ],
)
def test_the_backend_counts_every_wait(card, cli, command):
    results = []
    _, launches, waits, _ = levels_of(
        card, lambda: results.append(cli(*command.split(), "--backend", "cuda"))
    )
    assert results[0].exit_code == 0 and launches and waits


def test_a_level_of_the_beam_waits_twice(card):
    _, launches, waits, _ = levels_of(card, lambda: beam.run(Resources("cuda")))
    levels = card.launches.count("beam_rank")
    assert launches <= 2 * levels and waits - len(card.downloads) <= levels


def test_a_listing_on_the_device_is_priced_by_its_threads(card):
    backend = backends.create("cuda")
    assert backend.price(1.0, 1) > 1 > backend.price(1.0, 1000) and NUMPY.price(1.0, 1000) == 1
    assert len(list(only("tightest").solutions(dominoes(4, 4)))) == 36 and "dive" in card.launches


def rattle(cubes, copies=1):
    """Loose cubes in a closed box."""
    box = [cell for cell in np.ndindex(6, 6, 3) if cell[2] != 1 or {0, 5} & set(cell[:2])]
    shape = np.array([[0, *[1] * cubes]] * copies, np.int32)
    corner = np.array([[(0, 0, 0), *((1, 1 + y, 1) for y in range(cubes))]] * copies, np.int32)
    groups = np.zeros(shape.shape, np.uint64)
    return Assemblies(axes_of("cube"), (as_rows(box), as_rows([(0, 0, 0)])), shape, corner, groups, groups)


def apart_launches(backend, monkeypatch, assemblies, memory=1 << 28):
    """The arguments of each launch, and the start of its first arena after it."""
    seen, args, launch = [], backend.args, backend.launch_teams

    def launch_teams(*values):
        launch(*values)
        seen.append((packed[-1], backend.to_host(packed[-1]["arena"][0, :8]).view(np.uint32).tolist()))

    packed = []
    monkeypatch.setattr(backend, "args", lambda kernel, values: packed.append(values) or args(kernel, values))
    monkeypatch.setattr(backend, "launch_teams", launch_teams)
    assert sum(each.locked for each in take_apart(backend, assemblies, memory)) == len(assemblies.shape)
    return seen


def test_a_table_of_positions_grows_within_the_budget_of_a_launch(cpu, monkeypatch):
    backend = backends.create(cpu, 1)
    backend.batch = 64 * 500
    seen = apart_launches(backend, monkeypatch, rattle(3))
    sizes, to_rebuild = ([progress[at] for _, progress in seen] for at in (10, 12))
    assert sizes[-1] == 16 * 15 * 14 and max(to_rebuild) > 8192
    assert all(before - after <= 500 for before, after in pairwise(to_rebuild))


def test_every_thread_of_the_device_has_room_to_take_an_assembly_apart(card, monkeypatch):
    (values, _), *_ = apart_launches(backends.create("cuda"), monkeypatch, rattle(1, 1024), memory=1 << 26)
    assert values["workers"] == 1024


def test_no_unwritten_entry_of_a_plan_leaves_the_device(card, monkeypatch):
    seen, to_host = [], CudaBackend.to_host
    monkeypatch.setattr(CudaBackend, "to_host", lambda *args: seen.append(to_host(*args)) or seen[-1])
    assert len({len(plan) for plan in motion.run(Resources("cuda")).values()}) > 1
    assert not any(bytes([0xA5] * 4) in array.tobytes() for array in seen)
