"""A trace keeps its rivals."""

import pytest
from sketches import sketch

from gpusolve.solver import Solver


@pytest.mark.slow
def test_a_rival_that_finds_the_total_ends_a_hopeless_trace(monkeypatch):
    monkeypatch.setattr("gpusolve.search.queries.trace.TRIAL", 0.01)
    monkeypatch.setattr("gpusolve.search.queries.tracer.PATIENCE", 0.02)
    rows = ["." + "#" * 39, *["#" * 40] * 38, "#" * 39 + "."]
    result = Solver(timeout=120).trace(sketch("/".join(rows), ("##", 799)))
    assert result.count == 0 and result.levels[-1].depth_first and result.levels[0].states
