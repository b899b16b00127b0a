"""The progress that a count reports."""

import pytest

import gpusolve
from gpusolve.solver import Solver


def test_progress_moves_forward_to_near_the_end(backend):
    seen = []
    Solver(backend, progress=seen.append).count(gpusolve.load("langford-12"))
    fractions = [progress.fraction for progress in seen if progress.stage == "counting"]
    assert fractions == pytest.approx(sorted(fractions)) and 0.5 <= fractions[-1] <= 1


@pytest.mark.slow
def test_progress_does_not_go_back_to_that_of_a_leader_which_is_behind(monkeypatch, cpu):
    monkeypatch.setattr("gpusolve.search.queries.count._progress", lambda race: 0.0)
    seen = []
    solver = Solver(cpu, 1, progress=seen.append)
    solver.resources.only, solver.resources.widest = "sweep", 100
    solver.count(gpusolve.load("langford-12"))
    fractions = [progress.fraction for progress in seen if progress.fraction is not None]
    assert fractions == pytest.approx(sorted(fractions)) and fractions[-1] == 1
