"""The compiled backends against NumPy, operation by operation and level by level."""

import re
from dataclasses import replace

import numpy as np
import pytest
from conftest import missing, need
from random_puzzles import random_cover, random_puzzle
from sketches import dominoes, problem_of, sketch

import gpusolve
from gpusolve import backends
from gpusolve.backends import cuda, cuda_compile, signatures
from gpusolve.backends.base import number
from gpusolve.backends.cpu import BUILDS, CpuBackend, runnable_builds
from gpusolve.model.tensors import Edges, Inflow, Rows
from gpusolve.search import tuning
from gpusolve.search.levels import launcher, loop
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.depth_first import dive
from gpusolve.search.levels.encoding.plan import sweep_plan, tightest_plan
from gpusolve.search.levels.loop import (
    finished_states,
    finished_ways,
    placements_tested,
    root,
    walk,
    ways_after,
)
from gpusolve.search.levels.space import open_space
from gpusolve.search.presolve.orders import best_order
from gpusolve.search.presolve.symmetry import symmetries
from gpusolve.search.resources import Resources

SIZES = [0, 1, 31, 32, 33, 127, 128, 129, 3000]
NUMPY = backends.create("numpy")


@pytest.fixture(params=[*BUILDS, pytest.param("device", marks=pytest.mark.slow)])
def resources(request):
    if request.param == "device":
        return Resources(request.getfixturevalue("device"))
    request.getfixturevalue("cpu")
    if request.param not in runnable_builds():
        pytest.skip("this build was not made, or this processor cannot run it")
    resources = Resources("cpu")
    resources.use(CpuBackend(3, request.param))
    return resources


@pytest.mark.slow
@pytest.mark.parametrize("architecture", ["sm_80", "sm_90"])
def test_every_kernel_compiles_for_a_gpu_without_spills(architecture):
    need("cupy")
    from cupy_backends.cuda.libs import nvrtc

    try:
        program = nvrtc.createProgram(signatures.source(), "device.cu", [], [])
    except (RuntimeError, OSError):
        missing("NVRTC")
    options = [*cuda_compile.OPTIONS, "-ftz=true", f"-arch={architecture}", "--ptxas-options=-v"]
    try:
        nvrtc.compileProgram(program, options)
    except nvrtc.NVRTCError:
        pytest.fail(nvrtc.getProgramLog(program))
    log = nvrtc.getProgramLog(program)
    report = re.findall(
        r"properties for gpusolve_(\w+)\n.*?(\d+) bytes stack.*?(\d+) bytes spill stores", log
    )
    assert {name: (stack, spills) for name, stack, spills in report} == dict.fromkeys(
        signatures.kernels(on_device=True), ("0", "0")
    )
    assert "warning" not in log


def test_launchers_refuse_arguments_that_a_kernel_would_misread():
    good = dict.fromkeys(signatures.members("WaysArgs")) | {"limbs": 1, "new_limbs": 1}
    assert len(signatures.pack("WaysArgs", good, id)) == len(good)
    wrongs = [
        {"ways": np.zeros(4, np.int64)},
        {"ways": np.zeros(4, np.uint32)[::2]},
        {"limbs": 1.0},
        {"more": 1},
    ]
    for wrong in wrongs:
        with pytest.raises(AssertionError):
            signatures.pack("WaysArgs", good | wrong, id)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(("words", "soft"), [(1, 0), (3, 0), (2, 0b110)])
def test_merging(resources, size, words, soft):
    keys = np.random.default_rng(size).integers(0, 8, (size, words)).astype(np.uint64)
    expected = {}
    for *head, last in keys.tolist():
        name = (*head, last & ~soft)
        expected[name] = [*head, expected.get(name, [last])[-1] & last]
    for backend in (NUMPY, resources.backend):
        merged, target = map(backend.to_host, backend.merge(backend.xp.asarray(keys), soft))
        assert merged.tolist() == list(expected.values())
        assert np.array_equal(merged[target] | np.uint64(soft), keys | np.uint64(soft))


def test_numpy_keeps_apart_keys_whose_hashes_meet():
    # The second word undoes what the first did to the hash.
    first = np.arange(5, dtype=np.uint64) * np.uint64(0xA0761D6478BD642F)
    keys = np.tile(np.column_stack([np.arange(5, dtype=np.uint64), first ^ first >> np.uint64(31)]), (3, 1))
    merged, target = NUMPY.merge(keys, 0)
    assert np.array_equal(merged, keys[:5]) and target.tolist() == [0, 1, 2, 3, 4] * 3


def random_inflow(random, targets, tallies, limbs, largest):
    """An inflow as a function of a backend, and the dense tensor of Python integers that it should give."""
    dense = random.integers(0, largest, (9, tallies, limbs)) * (random.random((9, tallies, 1)) < 0.4)
    shape, tally = np.nonzero(dense.any(axis=2))
    sizes = np.bincount(shape, minlength=9).astype(np.int32)
    rows = [np.cumsum(sizes) - sizes, sizes, np.column_stack([tally, dense[shape, tally]]).astype(np.uint32)]
    room = -(-tallies // 32) * 32
    moves = np.array([random.permutation(tallies) for _ in range(3)], np.int32)
    moves[random.random(moves.shape) < 0.3] = room + 5
    offsets = np.cumsum([0, *random.integers(0, 5, targets)])
    source, placement = (random.integers(0, n, offsets[-1]).astype(np.int32) for n in (9, 4))
    tables = [np.array([0, 1, 2, 1], np.int32), np.array([1, 1, 48, 2], np.uint32), moves]

    ways, expected = (
        (dense.astype(object) << 32 * np.arange(limbs)).sum(axis=2),
        np.zeros((targets, room + 8), object),
    )
    for target, s, p in zip(np.repeat(np.arange(targets), np.diff(offsets)), source, placement):
        expected[target, moves[tables[0][p]]] += ways[s] * int(tables[1][p])

    def inflow(backend):
        put = backend.xp.asarray
        return Inflow(
            Rows(*map(put, rows)), Edges(*map(put, (offsets, source, placement))), *map(put, tables), room
        )

    return inflow, expected[:, :room]


@pytest.mark.parametrize(("targets", "tallies"), [(1, 1), (31, 31), (32, 32), (33, 33), (40, 257), (6, 2100)])
@pytest.mark.parametrize(("limbs", "largest"), [(1, 9), (1, 2**32), (3, 2**32)])
def test_rows_and_their_join(resources, targets, tallies, limbs, largest):
    random = np.random.default_rng(tallies)
    forward, ahead = random_inflow(random, targets, tallies, limbs, largest)
    backward, behind = random_inflow(random, targets, tallies, 1, largest)
    for backend in (NUMPY, resources.backend):
        starts, sizes, entries = map(
            backend.to_host, vars(backend.accumulate(forward(backend), 2**30)).values()
        )
        for start, size, row in zip(starts, sizes, ahead):
            got = sorted((entry[0], number(entry[1:])) for entry in entries[start : start + size])
            assert got == [(tally, ways) for tally, ways in enumerate(row) if ways]
        assert backend.join(forward(backend), backward(backend)) == (ahead * behind).sum()
        if len(entries):
            with pytest.raises(MemoryError):
                backend.accumulate(forward(backend), entries.nbytes - 1)


def levels(problem, plan, resources, most=6000, with_ways=True, prepare=lambda space: None):
    space, steps = open_space(problem, plan, resources), []
    prepare(space)
    for step in walk(space, [root(space, with_ways)]):
        children, last = step.children, step.after.ways if with_ways else step.target
        arrays = children.done, children.keys, children.source, children.placement, step.after.keys, last
        sums = [finished_states, placements_tested, *([finished_ways, ways_after] if with_ways else [])]
        steps.append([resources.backend.to_host(a).tolist() for a in arrays] + [f(space, step) for f in sums])
        if (most := most - len(step.children)) < 0 or len(steps) > 150:
            break
    return steps


PUZZLES = {
    "pentominoes": lambda: gpusolve.load("pentominoes"),
    "soma": lambda: gpusolve.load("soma"),
    "seven words": lambda: dominoes(3, 140),
    "ranges": lambda: sketch("5x30", ("##/#.", [2, 30]), ("###", [0, 40]), "####", top="gaps = true"),
    "more than a window to a cell": lambda: sketch(
        "6x6", *["####/#..."] * 40, ("#", [0, 36]), top="gaps = true"
    ),
    **{f"puzzle {seed}": lambda seed=seed: random_puzzle(seed) for seed in range(8)},
    **{f"cover {seed}": lambda seed=seed: random_cover(seed) for seed in range(6)},
}


@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.parametrize(("window", "table_bytes"), [(4, 2**25), (8, 0), (16, 2**15)])
@pytest.mark.slow
def test_frontiers_match_numpy_level_by_level(resources, monkeypatch, name, window, table_bytes):
    monkeypatch.setattr(tuning, "TABLE_BYTES", table_bytes)
    problem = problem_of(PUZZLES[name]())
    order = best_order(problem)
    sweep = replace(sweep_plan(problem, order), window=window)
    sweeps = sweep, replace(sweep, grouped=True, forgets=window == 8), replace(sweep, forgets=True)
    for plan in (*sweeps[: 2 + (window == 4)], replace(tightest_plan(problem, order), window=window)):
        assert levels(problem, plan, resources) == levels(problem, plan, Resources("numpy"))


@pytest.mark.parametrize(
    "case", ["edges", "many limbs", "mirrors", "few mirrored", "unmerged", "little room"]
)
def test_a_level_made_whole_matches_numpy(resources, monkeypatch, case):
    """On a CPU too, where teams really run at the same time."""
    monkeypatch.setattr(resources.backend, "lanes", 32)
    problem = problem_of(dominoes(4, 50) if case == "many limbs" else dominoes(6, 6))
    plan = (tightest_plan if "mirror" in case else sweep_plan)(problem, problem.orders[0])
    if case == "many limbs":
        plan = replace(plan, weights=plan.weights * np.uint32(47))
    if case == "little room":
        monkeypatch.setattr(launcher, "LEAST_CAPACITY", 1)
        monkeypatch.setattr(launcher, "MARGIN", 1)

    def prepare(space):
        space.merge_depth = 3 if case == "unmerged" else None
        if "mirror" in case:
            space.merge_mirrors(problem, symmetries(problem))
            space.mirror_work = 200 if case == "few mirrored" else np.inf

    made, whole_level = [], loop.whole_level
    monkeypatch.setattr(loop, "whole_level", lambda *args: made.append(whole_level(*args)) or made[-1])
    settings = {"with_ways": case != "edges", "prepare": prepare}
    assert levels(problem, plan, resources, **settings) == levels(
        problem, plan, Resources("numpy"), **settings
    )
    assert any(made) and all(made) == (case != "little room")


@pytest.mark.parametrize("name", ["soma", "meiji-white", "blocks-3"])
def test_a_dive_that_is_paused_at_every_few_nodes_counts_as_the_level_loop_does(resources, name):
    problem = problem_of(gpusolve.load(name, flip=True))
    plan = tightest_plan(problem, best_order(problem))
    job, reference = Job(problem, plan, resources), Job(problem, plan, Resources("numpy"))
    steps = walk(reference.space, [root(reference.space)])
    start = next(step.after for step in steps if len(step.after) > 300).cut(0, 6)
    ledger = replace(reference.start(), pending=[start])
    list(reference.run(ledger))
    resources.backend.batch = 1
    put = resources.backend.xp.asarray
    dive, pauses = job.chunks.dive(replace(start, keys=put(start.keys), ways=put(start.ways))), 0
    with pytest.raises(StopIteration) as end:
        while next(dive):
            pauses += 1
    assert end.value.value[0] == ledger.total and (pauses or not ledger.total)


def listed_by_diving(problem, resources, room, nodes):
    space = open_space(problem, tightest_plan(problem, problem.orders[0]), resources)
    return [row for _, rows, _ in space.dive.solutions(room, lambda: nodes) for row in rows.tolist()]


@pytest.mark.parametrize(("room", "nodes"), [(1, 10**6), (40, 8), (5000, 100)])
@pytest.mark.parametrize(
    "puzzle",
    [dominoes(4, 7), dominoes(3, 3), sketch("4x3", ("##/#.", [0, 4]), ("##", [1, 3]), top="gaps = true")],
    ids=["dominoes", "none", "of several lengths"],
)
def test_a_listing_that_many_teams_share_has_the_order_of_one_search(
    device, cpu, monkeypatch, puzzle, room, nodes
):
    monkeypatch.setattr(dive, "STATES_TO_A_TEAM", 2)
    problem, teams, launch = problem_of(puzzle), [], cuda.CudaBackend.launch_teams
    monkeypatch.setattr(cuda.CudaBackend, "launch_teams", lambda *a: (teams.append(a[3]), launch(*a)))
    expected = listed_by_diving(problem, Resources(cpu), 1000, 1000)
    assert listed_by_diving(problem, Resources(device), room, nodes) == expected
    assert len(expected) == gpusolve.count(puzzle, backend="numpy")
    assert not expected or min(teams) > 1
