"""A GPU that fails or runs out of memory gives the right count by other means, or a clear error."""

from itertools import count

import pytest
from sketches import dominoes, sketch

from gpusolve.backends.base import DeviceError
from gpusolve.backends.cpu import CpuBackend
from gpusolve.search import tuning
from gpusolve.search.jobs import checkpoint
from gpusolve.search.levels.counting import method as counting
from gpusolve.search.methods.sweep import counter as sweep
from gpusolve.solver import Solver

pytestmark = pytest.mark.slow
TETROMINOES = "####", "##/##", "###/#..", "###/.#.", "##./.##"
# The method, the puzzle and its count.
CASES = {
    "sweep": ("sweep", lambda: dominoes(4, 6), 281),
    "grouped sweep": ("sweep", lambda: sketch("4x4", *[(shape, [0, 2]) for shape in TETROMINOES]), None),
    "dives": ("tightest", lambda: dominoes(4, 6), 281),
}


@pytest.fixture(params=CASES)
def case(request, card, monkeypatch):
    """A function that counts on a backend and checks the answer. With `auto`, it moves to the GPU at once."""
    monkeypatch.setattr(tuning, "WORTH_A_GPU", -1)
    monkeypatch.setattr(tuning, "LONGEST_TURN", 0)  # one step to a turn, so that every run is the same
    method, make, known = CASES[request.param]
    puzzle = make()
    expected = known or Solver("numpy").count(puzzle).count

    def run(backend, path=None):
        solver = Solver(backend, threads=1)
        solver.resources.only = method
        if path:
            with solver.checkpoint(path, [puzzle]):
                result = solver.count(puzzle)
        else:
            result = solver.count(puzzle)
        assert result.count == expected > 0
        assert ("grouped" in result.plan) == ("grouped" in request.param)
        return result

    return run


def some_of(total):
    return sorted({0, 1, total - 1, *range(0, total, -(-total // 6))})


def test_auto_moves_only_long_work_to_the_gpu(card, cpu):
    assert Solver().count(dominoes(8, 8)).backend == "cpu" and not card.launches


def test_auto_goes_back_to_the_cpu_whenever_the_gpu_fails(case, card, cpu, tmp_path, monkeypatch):
    assert case("auto").backend == "cuda"
    monkeypatch.setattr(checkpoint, "INTERVAL", 0)
    monkeypatch.setattr(checkpoint, "PATIENCE", 0)
    for lifetime in some_of(len(card.launches)):
        for path in (None, tmp_path / str(lifetime)):
            card.reset()
            card.lifetime = lifetime
            assert case("auto", path).backend == "cpu" and card.failed


@pytest.mark.parametrize("case", ["sweep"], indirect=True)
def test_the_work_of_a_gpu_that_fails_late_is_not_done_again(case, card, monkeypatch):
    monkeypatch.setattr(counting, "COPY_INTERVAL", 0)
    monkeypatch.setattr(counting, "COPY_PATIENCE", 0)
    on_host, merge = [], CpuBackend.merge
    monkeypatch.setattr(CpuBackend, "merge", lambda *args: on_host.append(1) or merge(*args))
    case("auto")
    card.lifetime, card.launches = len(card.launches) - 3, []
    assert case("auto").backend == "cpu" and card.failed and len(on_host) <= 2


@pytest.mark.parametrize("case", ["sweep"], indirect=True)
def test_a_sweep_that_starts_again_with_a_better_plan_stays_on_the_gpu(case, card, monkeypatch):
    case("auto")
    whole, card.launches, asked = card.launches.count("elect"), [], []
    monkeypatch.setattr(
        sweep, "worth_sampling", lambda *args: "elect" in card.launches and not asked.append(1)
    )
    case("auto")
    assert asked and card.launches.count("elect") >= whole


def test_a_gpu_that_was_asked_for_fails_clearly_and_leaves_a_good_checkpoint(
    case, card, tmp_path, monkeypatch
):
    monkeypatch.setattr(checkpoint, "INTERVAL", 0)
    monkeypatch.setattr(checkpoint, "PATIENCE", 0)
    case("cuda")
    for lifetime in some_of(len(card.launches)):
        card.reset()
        card.lifetime, path = lifetime, tmp_path / str(lifetime)
        with pytest.raises(DeviceError, match="the GPU failed"):
            case("cuda", path)
        case("numpy", path)


def test_auto_counts_rightly_whichever_allocation_is_refused(case, card):
    sizes = []
    card.refuses = sizes.append
    case("auto")
    for refused in some_of(len(sizes)):
        for refuses in (refused.__eq__, refused.__le__):  # once, and from then on
            card.refuses = lambda size, refuses=refuses, turn=count(): refuses(next(turn))  # noqa: B008
            case("auto")


@pytest.mark.parametrize(
    "command",
    [
        "count soma",
        "count soma --distinct",
        "trace soma",
        "trace soma --order pieces",
        "apart burr",
    ],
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
        assert result.stdout == cli(*command.split()).stdout
