"""The device's lane, on the emulator: a fast device wins, and a slow or failing one does no harm."""

import threading
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import pytest
from sketches import dominoes, sketch

import gpusolve
from gpusolve.backends.base import DeviceError
from gpusolve.backends.cpu import CpuBackend
from gpusolve.model import SearchTimeout
from gpusolve.motion import search as motion
from gpusolve.search import tuning
from gpusolve.search.jobs import checkpoint
from gpusolve.search.race import device_count, lanes
from gpusolve.solver import Solver

pytestmark = pytest.mark.slow
TETROMINOES = "####", "##/##", "###/#..", "###/.#.", "##./.##"
COUNTS = {  # the method, and the puzzle
    "sweep": ("sweep", lambda: dominoes(4, 6)),
    "grouped sweep": ("sweep", lambda: sketch("4x4", *[(shape, [0, 2]) for shape in TETROMINOES])),
    "dives": ("tightest", lambda: dominoes(4, 3)),
}


def device_threads():
    return [thread for thread in threading.enumerate() if thread.name == "gpusolve device lane"]


def join_device():
    for thread in device_threads():
        thread.join()


@pytest.fixture(autouse=True)
def lane_starts_at_once(card, cpu, monkeypatch):
    monkeypatch.setattr(lanes, "TRIVIAL", 0)
    yield
    card.launch_time = 0
    join_device()


@pytest.fixture
def slow_cpu(card, monkeypatch):
    """A launch in the CPU's lane lasts until the device's lane has ended, or has to wait for the CPU's."""
    naps = []

    def nap(seconds):
        naps.append(seconds)
        time.sleep(0.0005)

    def slowed(launch):
        def slow(backend, *args):
            if threading.current_thread() is threading.main_thread():
                backend.tick()
                before = len(naps)
                while device_threads() and len(naps) < before + 2:
                    time.sleep(0.0005)
                backend.tick()
            return launch(backend, *args)

        return slow

    monkeypatch.setattr(lanes, "time", SimpleNamespace(monotonic=time.monotonic, sleep=nap))
    for name in ("launch", "launch_teams"):
        monkeypatch.setattr(CpuBackend, name, slowed(getattr(CpuBackend, name)))


def solver_of(method, backend="auto"):
    solver = Solver(backend, threads=1)
    solver.resources.only = method
    return solver


@pytest.fixture(params=COUNTS)
def count(request, card, monkeypatch):
    """A function that counts on a backend, and checks the answer."""
    monkeypatch.setattr(tuning, "LONGEST_TURN", 0)  # one step to a turn
    for module, prefix in ((checkpoint, ""), (device_count, "COPY_")):
        monkeypatch.setattr(module, f"{prefix}INTERVAL", 0)
        monkeypatch.setattr(module, f"{prefix}PATIENCE", 0)
    monkeypatch.setattr(
        "gpusolve.formats.files.write_atomic", Path.write_bytes
    )  # the disk would set the pace
    method, make = COUNTS[request.param]
    puzzle = make()
    expected = Solver("numpy").count(puzzle).count

    def run(backend, path=None, progress=None):
        solver = solver_of(method, backend)
        solver.resources.progress = progress
        try:
            with solver.checkpoint(path, [puzzle]) if path else solver.limits():
                result = solver.count(puzzle)
        finally:
            join_device()
        assert result.count == expected > 0
        assert ("grouped" in result.plan) == ("grouped" in request.param)
        return result

    return run


def test_a_short_job_does_not_start_the_device(card, monkeypatch):
    monkeypatch.setattr(lanes, "TRIVIAL", 1e9)
    assert Solver().count(dominoes(8, 8)).backend == "cpu"
    assert not card.launches and not device_threads()


def test_a_fast_device_wins_a_count(count, slow_cpu):
    assert count("auto").backend == "cuda"


def answers(puzzle, question, solver):
    match question:
        case "trace":
            return [(level.states, level.ways) for level in solver.trace(puzzle, "sweep").levels]
        case "trace by pieces":
            return [(level.states, level.ways) for level in solver.trace(puzzle, "pieces").levels]
        case "listing":
            return sorted(map(repr, solver.solutions(puzzle)))
        case "distinct listing":
            return sorted(map(repr, solver.solutions(puzzle, distinct=True)))
        case "sequence":
            return [each.count for each in solver.count_lengths(lambda n: dominoes(n, 3), 0, range(1, 9))]
        case "by pieces":
            return solver.count_by_pieces(COUNTS["grouped sweep"][1]())
        case "draws":
            return list(islice(solver.draws(puzzle, seed=1), 3))
        case "apart":
            return motion.take_apart(gpusolve.load("burr"), solver)


QUESTIONS = {  # and the method to which each is held, so that the CPU has launches to be slow in
    "trace": None,
    "trace by pieces": None,
    "listing": "sweep",
    "distinct listing": "sweep",
    "sequence": "strip",
    "by pieces": "tally sweep",
    "apart": "backtrack",
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_fast_device_gives_the_same_answers(question, slow_cpu):
    puzzle, solver = dominoes(4, 4), solver_of(QUESTIONS[question])
    assert answers(puzzle, question, solver) == answers(puzzle, question, Solver("numpy"))
    assert "cuda" in solver.backend and not solver.gpu_fault


def test_a_seed_draws_the_same_solutions_beside_a_fast_device(card, slow_cpu):
    puzzle = dominoes(4, 6)
    assert answers(puzzle, "draws", solver_of("descent")) == answers(puzzle, "draws", Solver("numpy"))
    assert card.launches


@pytest.mark.parametrize("backend", ["auto", "cuda"])
def test_the_device_finds_the_beams_first_solution(card, slow_cpu, backend):
    puzzle = sketch("6x6", *[(shape, [0, 4]) for shape in TETROMINOES])
    solver = solver_of("beam", backend)
    assert solver.solve(puzzle) == solver_of("beam", "numpy").solve(puzzle)
    assert solver.backend == "cuda" and "beam_rank" in card.launches


@pytest.mark.parametrize("question", QUESTIONS)
def test_no_answer_waits_for_a_device_that_is_stuck(question, card, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr("gpusolve.backends.cuda.CudaBackend._run", lambda *args: released.wait())
    puzzle, solver = dominoes(4, 4), Solver()
    try:
        assert answers(puzzle, question, solver) == answers(puzzle, question, Solver("numpy"))
        assert solver.count(dominoes(8, 8)).count == 12988816 and solver.backend == "cpu"
    finally:
        card.lifetime = -1
        released.set()


@pytest.mark.parametrize("question", QUESTIONS)
def test_a_device_that_fails_changes_no_answer(question, card, slow_cpu):
    puzzle, card.lifetime = dominoes(4, 4), 0
    solver = solver_of(QUESTIONS[question])
    assert answers(puzzle, question, solver) == answers(puzzle, question, Solver("numpy"))
    assert solver.backend == "cpu" and "the GPU failed" in solver.gpu_fault


def test_a_device_that_fails_at_any_launch_spoils_no_count_and_no_checkpoint(count, card, slow_cpu, tmp_path):
    def stop_once_it_has_failed(progress):
        if card.failed and not device_threads() and next(ticks, None) is None:
            raise SearchTimeout

    count("auto")
    for lifetime in range(len(card.launches)):
        card.reset()
        card.lifetime, path, ticks = lifetime, tmp_path / str(lifetime), iter(range(lifetime % 5))
        with suppress(SearchTimeout):
            assert count("auto", path, stop_once_it_has_failed).backend == "cpu"
        assert card.failed
        count("numpy", path)


def test_a_device_that_is_refused_any_allocation_spoils_no_count(count, card, slow_cpu, tmp_path):
    count("auto")
    allocations = card.allocations
    for refused in range(0, allocations, -(-allocations // 12)):
        for refuses in (refused.__eq__, refused.__le__):  # once, and from then on
            card.reset()
            card.refuses = lambda size, refuses=refuses: refuses(card.allocations)
            count("auto", tmp_path / f"{refused}{refuses.__name__}")


@pytest.mark.parametrize("count", ["sweep"], indirect=True)
def test_the_work_of_a_device_that_fails_late_is_not_done_again(count, card, slow_cpu, monkeypatch):
    levels, merge = [], CpuBackend.merge
    count("auto")
    monkeypatch.setattr(CpuBackend, "merge", lambda *args: levels.append(1) or merge(*args))
    card.lifetime, card.launches = len(card.launches) - 3, []
    assert count("auto").backend == "cpu" and card.failed and len(levels) < 8  # of 12


def test_a_gpu_that_was_asked_for_does_the_work_however_slow_it_is(card):
    card.launch_time = 0.01
    solver = Solver("cuda")
    assert (solver.count(dominoes(4, 4)).count, solver.backend) == (36, "cuda")
    assert solver.solve(dominoes(4, 4)) and solver.backend == "cuda"


def test_an_answer_that_the_gpu_had_no_room_for_is_credited_to_the_cpu(card):
    solver, card.refuses = Solver("cuda"), lambda size: True
    assert (solver.count(dominoes(4, 4)).count, solver.backend) == (36, "cpu")
    assert solver.solve(dominoes(4, 4)) and solver.backend == "cpu"


def test_a_gpu_that_was_asked_for_fails_clearly_and_leaves_a_good_checkpoint(count, card, tmp_path):
    count("cuda")
    launches = len(card.launches)
    for lifetime in range(0, launches, -(-launches // 8)):
        card.reset()
        card.lifetime, path = lifetime, tmp_path / str(lifetime)
        with pytest.raises(DeviceError, match="the GPU failed"):
            count("cuda", path)
        count("numpy", path)


@pytest.mark.parametrize(
    "command",
    ["count soma", "count soma --distinct", "trace soma", "trace soma --order pieces", "apart burr"],
)
def test_every_command_reports_a_failed_or_full_gpu_in_one_line(card, cli, command):
    card.lifetime = 0
    result = cli(*command.split(), "--backend", "cuda")
    assert result.exit_code == 2 and result.stderr.startswith("Error: the GPU failed"), result.output
    card.reset()
    card.refuses = lambda size: True
    result = cli(*command.split(), "--backend", "cuda")
    if result.exit_code:
        assert result.exit_code == 2 and "memory" in result.stderr, result.output
    else:  # a method that needs no GPU has answered
        assert result.stdout == cli(*command.split(), "--backend", "cpu").stdout
