"""A trace keeps its rivals, and moves to a GPU when it is long."""

import pytest
from sketches import dominoes, sketch

from gpusolve.search import tuning
from gpusolve.solver import Solver


@pytest.mark.slow
def test_a_rival_that_finds_the_total_ends_a_hopeless_trace(monkeypatch):
    monkeypatch.setattr(tuning, "TRIAL", 0.01)
    monkeypatch.setattr("gpusolve.search.queries.tracer.PATIENCE", 0.02)
    rows = ["." + "#" * 39, *["#" * 40] * 38, "#" * 39 + "."]
    result = Solver(timeout=120).trace(sketch("/".join(rows), ("##", 799)))
    assert result.count == 0 and result.levels[-1].depth_first and result.levels[0].states


def test_auto_moves_only_a_long_trace_to_the_gpu(device, cpu, monkeypatch):
    short = Solver().trace(dominoes(6, 6))
    monkeypatch.setattr(tuning, "WORTH_A_GPU", -1)
    long = Solver().trace(dominoes(6, 6))
    assert (short.backend, long.backend, long.count) == ("cpu", "cuda", 6728)
    assert [level.states for level in short.levels] == [level.states for level in long.levels]
