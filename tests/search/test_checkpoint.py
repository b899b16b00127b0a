import csv
import errno
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
from conftest import ROOT
from sketches import dominoes

import gpusolve
from gpusolve.model import InputError, SearchTimeout
from gpusolve.search import tuning
from gpusolve.search.jobs import checkpoint, recorder
from gpusolve.search.levels.counting.method import Counting
from gpusolve.search.levels.encoding import keys
from gpusolve.solver import Solver

STORED = Path(__file__).parents[1] / "stored" / "checkpoints"
# The command line, made to work in small chunks and to save after each, so that a kill can land anywhere.
EAGER = """
import sys
from gpusolve.cli import main
from gpusolve.search.jobs import checkpoint
from gpusolve.search import resources, tuning
tuning.LONGEST_TURN = 0
checkpoint.INTERVAL = checkpoint.PATIENCE = 0
setup = resources.Resources.use
def use(self, backend):
    setup(self, backend)
    self.widest, self.only = int(sys.argv[1]), "sweep"
resources.Resources.use = use
main(sys.argv[2:])
"""


@pytest.fixture(autouse=True)
def one_step_to_a_turn(monkeypatch):
    monkeypatch.setattr(tuning, "LONGEST_TURN", 0)


def count_in_stages(puzzle, path, backends, changes=1, widest=None, distinct=False, only="sweep", growth=1):
    """Stop after every few changes to the ledger, and resume on the next backend. Also returns the stops."""
    for stops in range(500):
        solver = Solver(backends[stops % len(backends)], threads=1 + stops % 3)
        solver.resources.widest, solver.resources.only, left = widest, only, [changes * growth**stops]
        try:
            with solver.checkpoint(path, [puzzle]):
                offer = solver._checkpoint.offer

                def stop(*args, offer=offer, left=left):
                    offer(*args)
                    left[0] -= 1
                    if not left[0]:
                        raise SearchTimeout

                solver._checkpoint.offer = stop
                return solver.count(puzzle, distinct), stops
        except SearchTimeout:
            continue
    raise AssertionError("the count makes no headway")


@pytest.mark.slow
def test_stopped_and_resumed_at_every_level(tmp_path, cpu, device):
    result, stops = count_in_stages(dominoes(6, 6), tmp_path / "c", ["numpy", cpu, device], distinct=True)
    assert (result.count, result.distinct) == (6728, 930) and stops > 18


@pytest.mark.slow
def test_parts_resume_on_any_backend(tmp_path, cpu, device):
    puzzle = gpusolve.load("pentominoes", board="3x20")
    result, stops = count_in_stages(puzzle, tmp_path / "c", [cpu, device, "numpy"], widest=60)
    assert result.count == 8 and "grouped" in result.plan and stops > 4


@pytest.mark.slow
def test_a_depth_first_count_resumes_on_any_backend(tmp_path, cpu, fine_grain):
    result, stops = count_in_stages(
        gpusolve.load("meiji-white"),
        tmp_path / "c",
        [cpu, cpu, "numpy"],
        changes=2,
        widest=2,
        only="tightest",
    )
    assert result.count == 538 and "tightest" in result.plan and stops > 4


@pytest.mark.slow
def test_the_backtracker_resumes_on_any_backend(tmp_path, cpu):
    path = tmp_path / "c"
    # A turn is one step, and going back down a saved path takes some dozens.
    result, stops = count_in_stages(dominoes(4, 4), path, [cpu, "numpy"], changes=60, only="backtrack")
    assert (result.count, result.plan) == (36, "backtrack") and stops > 4


@pytest.mark.slow
def test_a_whole_race_resumes(tmp_path, monkeypatch, cpu):
    for module, name in ((tuning, "HEAD_START"), (tuning, "OPENING"), (recorder, "RESUMED_START")):
        monkeypatch.setattr(module, name, 0)
    puzzle = gpusolve.load(STORED / "loose.toml")
    # The stages grow, since a method saves nothing until it has had a few turns of its own.
    result, stops = count_in_stages(puzzle, tmp_path / "c", [cpu], changes=2, widest=300, only=None, growth=2)
    assert result.count == 360090 and stops


@pytest.mark.slow
def test_a_stored_plan_can_still_lose_the_race(tmp_path, monkeypatch, cpu):
    puzzle, solver = gpusolve.load("n-5x5x5"), Solver(cpu)

    def stop_early(progress):
        if progress.stage == "counting" and progress.fraction:
            raise SearchTimeout

    solver.resources.progress, solver.resources.only = stop_early, "sweep"
    with pytest.raises(SearchTimeout), solver.checkpoint(tmp_path / "c", [puzzle]):
        solver.count(puzzle)
    monkeypatch.undo()
    with (solver := Solver(cpu)).checkpoint(tmp_path / "c", [puzzle]):
        assert [ledger.plan.rule for ledger in ledgers(solver)] == ["sweep"]
        result = solver.count(puzzle)
    assert result.count == 192 and result.plan.startswith("tightest")


def ledgers(solver):
    return [stored.ledger for record in solver._checkpoint.records.values() for stored in record.ledgers]


def stored_cases():
    yield "sweep-1.checkpoint", ("dominoes", "8x8"), 12988816, None
    yield "parts-1.checkpoint", ("pentominoes", "4x15"), 1472, None
    yield "tightest-1.checkpoint", ("meiji-white", None), 538, None
    yield "parts-2.checkpoint", ("pentominoes", "4x15"), 1472, None
    yield "copies-gaps-sweep-2.checkpoint", (STORED / "copies-gaps.toml", None), 4001648, None
    yield "colours-sweep-2.checkpoint", (STORED / "colours.dlx", None), 4045, None
    yield "multiplicities-sweep-2.checkpoint", (STORED / "multiplicities.dlx", None), 3026, None
    yield "counters-tightest-2.checkpoint", (STORED / "counters.toml", None), 1269646, None
    with (STORED / "expected.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            yield row["checkpoint"], (STORED / row["puzzle"], None), int(row["total"]), row["distinct"]


@pytest.mark.parametrize(("name", "puzzle", "total", "distinct"), list(stored_cases()))
def test_checkpoints_stored_in_each_format_still_resume(
    tmp_path, monkeypatch, backend, name, puzzle, total, distinct
):
    monkeypatch.undo()
    monkeypatch.setattr(recorder, "RESUMED_START", 1e9)
    path, loaded = shutil.copy(STORED / name, tmp_path), gpusolve.load(puzzle[0], board=puzzle[1])
    solver, repeats = Solver(backend), 4 if name.startswith("loose") else 1
    with solver.checkpoint(path, [loaded]):
        if distinct:
            assert len(ledgers(solver)) > 1 and solver.count(loaded, True).distinct == int(distinct)
            return
        (ledger,) = ledgers(solver)
        solver.resources.only = ledger.plan.rule
        ledger.total += repeats  # which would be lost if the count began again
        assert solver.count(loaded).count == total + 1


def test_the_backtrackers_stored_branches_still_resume(tmp_path, monkeypatch, cpu):
    monkeypatch.undo()
    puzzle, solver = gpusolve.load(STORED / "colours.dlx"), Solver(cpu)
    solver.resources.only = "backtrack"
    with solver.checkpoint(shutil.copy(STORED / "backtrack-2.checkpoint", tmp_path), [puzzle]):
        records = solver._checkpoint.records
        ((key, record),) = records.items()
        records[key] = replace(record, branches=(record.branches[0] + 1, record.branches[1]))
        assert solver.count(puzzle).count == 4045 + 1  # the 1 would be lost if the count began again


@pytest.mark.slow
def test_keys_of_another_format_are_refused_and_left_alone(tmp_path, monkeypatch):
    puzzle, path, solver = gpusolve.load(STORED / "copies-gaps.toml"), tmp_path / "c", Solver()
    solver.resources.only = "sweep"

    def stop(progress):
        if (progress.fraction or 0) > 0.1:
            raise SearchTimeout

    solver.resources.progress = stop
    with pytest.raises(SearchTimeout), solver.checkpoint(path, [puzzle]):
        solver.count(puzzle)
    data, pack = path.read_bytes(), keys.CounterFields.__init__
    with monkeypatch.context() as patch:
        patch.setattr(keys.CounterFields, "__init__", lambda self, p, soft, bit: pack(self, p, soft, bit + 1))
        with pytest.raises(InputError, match="keys are of another version"):
            gpusolve.count(puzzle, checkpoint=path)
    assert path.read_bytes() == data and gpusolve.count(puzzle, checkpoint=path) == 4001648


def start(widest, *args):
    command = [sys.executable, "-c", EAGER, str(widest), *map(str, args)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def wait_for_a_change(process, path):
    """Returns once the file has been replaced by one with work in it, or the process has ended."""
    before = path.read_bytes() if path.exists() else b""
    while process.poll() is None:
        if path.exists() and (now := path.read_bytes()) != before and len(now) > 1000:
            return
        time.sleep(0.002)


@pytest.mark.parametrize(
    ("name", "widest", "total"), [("langford-12", 4, 216288), ("dominoes-14x14", 10**6, None)]
)
@pytest.mark.slow
def test_killed_at_twenty_random_moments(tmp_path, cpu, name, widest, total):
    path, dice, kills = tmp_path / "c", random.Random(1), 0
    total = total or 112202208776036178000000
    while kills < 20:
        backend, threads = dice.choice([cpu, "numpy"]), dice.randint(1, 3)
        process = start(
            widest, "count", name, "--json", "--checkpoint", path, "--backend", backend, "--threads", threads
        )
        wait_for_a_change(process, path)
        time.sleep(dice.uniform(0, 0.01))
        process.kill()
        if output := process.communicate()[0]:  # it had finished already: start afresh
            assert json.loads(output)["count"] == total
            path.unlink()
        else:
            kills += 1
    assert gpusolve.count(name, checkpoint=path) == total


@pytest.mark.slow
def test_ctrl_c_keeps_the_work(tmp_path, cpu):
    path = tmp_path / "c"
    process = start(2, "count", "langford-12", "--checkpoint", path)
    wait_for_a_change(process, path)
    process.send_signal(signal.SIGINT)
    assert process.communicate() == ("", "Interrupted.\n") and process.returncode == 130
    assert gpusolve.count("langford-12", checkpoint=path) == 216288


@pytest.mark.slow
def test_a_timeout_gives_no_count_and_the_same_command_finishes(tmp_path, cli):
    command = ["count", "coincidix", "--board", "all", "--json", "--checkpoint", tmp_path / "c"]
    stopped = cli(*command, "--timeout", 0)
    lines = [json.loads(line) for line in stopped.stdout.splitlines()]
    assert stopped.exit_code == 3 and len(lines) == 38
    assert all(line["status"] == "timeout" and "count" not in line for line in lines)
    assert sum(json.loads(line)["count"] for line in cli(*command).stdout.splitlines()) == 56


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-9], "damaged"),
        (lambda data: data[:300] + bytes([data[300] ^ 1]) + data[301:], "damaged"),
        (lambda data: data.replace(b"checkpoint 2", b"checkpoint 3"), "later version"),
        (lambda data: b"my notes\n", "not a gpusolve checkpoint"),
        (lambda data: b"", "not a gpusolve checkpoint"),
    ],
)
def test_a_damaged_file_is_refused_and_left_alone(tmp_path, cli, spoil, cause):
    path = tmp_path / "c"
    gpusolve.count("soma", checkpoint=path)
    path.write_bytes(data := spoil(path.read_bytes()))
    result = cli("count", "soma", "--checkpoint", path)
    assert result.exit_code == 2 and cause in result.stderr and path.read_bytes() == data


@pytest.mark.parametrize("other", [["tangram"], ["meiji-white", "--flip"], ["meiji-white", "--gaps"]])
def test_another_puzzles_file_is_refused_and_left_alone(tmp_path, cli, other):
    path = tmp_path / "c"
    gpusolve.count("meiji-white", checkpoint=path)
    data, result = path.read_bytes(), cli("count", *other, "--checkpoint", path)
    assert result.exit_code == 2 and "another puzzle" in result.stderr and path.read_bytes() == data


def test_a_full_disk_is_an_error_that_keeps_the_last_good_file(tmp_path, monkeypatch):
    path, fsync, writes = tmp_path / "c", os.fsync, []

    def fill_up(descriptor):
        if len(writes) == 5:
            raise OSError(errno.ENOSPC, "No space left on device")
        writes.append(fsync(descriptor))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        patch.setattr(checkpoint, "INTERVAL", 0)
        patch.setattr(checkpoint, "PATIENCE", 0)
        with pytest.raises(InputError, match="cannot write: No space left"):
            count_in_stages(dominoes(6, 6), path, ["numpy"], changes=100)
    assert list(tmp_path.iterdir()) == [path]
    result, stops = count_in_stages(dominoes(6, 6), path, ["numpy"])
    assert (result.count, stops) == (6728, 19 - 3)


def test_a_folder_that_does_not_exist_is_reported_before_any_work(tmp_path, cli):
    result = cli("count", "one-sided-9x10", "--checkpoint", tmp_path / "nowhere" / "c")
    assert result.exit_code == 2 and "cannot write" in result.stderr


def test_a_second_count_cannot_use_a_checkpoint_that_is_in_use(tmp_path, cli):
    path, puzzle = tmp_path / "c", gpusolve.load("soma")
    with Solver().checkpoint(path, [puzzle]):
        data, second = path.read_bytes(), start(1000, "count", "soma", "--checkpoint", path)
        assert "another count is using" in second.communicate()[1] and second.returncode == 2
        with pytest.raises(InputError, match="another count is using"):
            gpusolve.count(puzzle, checkpoint=tmp_path / ".." / tmp_path.name / "c")
        assert path.read_bytes() == data
    assert gpusolve.count(puzzle, checkpoint=path) == 11520 and list(tmp_path.iterdir()) == [path]


def sweep_levels(puzzle, path, monkeypatch, stop_after=None):
    """The sweep's plan and its forecast of its next step at each level, in a count that may be stopped."""
    levels, watch = [], Counting._watch

    def watched(method, space, step):
        watch(method, space, step)
        levels.append((method.outset.plan, method.next_step))
        if len(levels) == stop_after:
            raise SearchTimeout

    solver = Solver()
    solver.resources.only = "sweep"
    with monkeypatch.context() as patch, suppress(SearchTimeout), solver.checkpoint(path, [puzzle]):
        patch.setattr(Counting, "_watch", watched)
        solver.count(puzzle)
    return levels


def test_a_resumed_sweep_asks_no_more_of_the_race_than_one_that_was_never_stopped(tmp_path, monkeypatch):
    puzzle = dominoes(10, 10)
    whole = sweep_levels(puzzle, tmp_path / "whole", monkeypatch)
    sweep_levels(puzzle, tmp_path / "c", monkeypatch, stop_after=20)
    resumed = sweep_levels(puzzle, tmp_path / "c", monkeypatch)
    assert len(resumed) == len(whole) - 19
    assert all(after < 2 * before for (_, before), (_, after) in zip(whole[19:], resumed))


def test_a_resumed_sweep_still_gives_up_a_first_guess_that_proves_long(tmp_path, monkeypatch):
    monkeypatch.setattr("gpusolve.search.methods.sweep.counter.PRUNED", 2)
    sweep_levels(dominoes(8, 8), tmp_path / "c", monkeypatch, stop_after=5)
    monkeypatch.setattr("gpusolve.search.methods.sweep.counter.WORTH_PRUNING", 1)
    plans = [plan for plan, _ in sweep_levels(dominoes(8, 8), tmp_path / "c", monkeypatch)]
    assert 0 < plans.count(plans[0]) < 20 and plans[-1] is not plans[0]
