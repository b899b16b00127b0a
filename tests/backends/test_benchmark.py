"""benchmarks/gpu.py publishes as the GPU's only what the GPU did."""

import json
import runpy

import pytest
from conftest import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture
def probe(card, monkeypatch, tmp_path):
    """Runs a probe, and gives its exit status and its records."""
    probes, results = runpy.run_path(str(ROOT / "benchmarks" / "gpu_probes.py")), tmp_path / "results.jsonl"
    monkeypatch.setenv("GPUSOLVE_RESULTS", str(results))

    def run(name, *words):
        with pytest.raises(SystemExit) as end:
            probes["PROBES"][name](*words)
        return end.value.code, [json.loads(line) for line in results.read_text().splitlines()]

    return run


def test_a_timing_has_its_winner_and_what_the_device_was_asked_for(probe, card):
    failed, records = probe("time", "cuda", "0", "tetrahexes", "apart:burr")
    assert not failed and {(each["kind"], each["winner"]) for each in records} == {("time", "cuda")}
    assert sum(each["launches"] for each in records) == len(card.launches)
    assert sum(each["waits"] for each in records) == card.waits
    assert "apart" in records[-1]["kernels"]


def test_a_cuda_timing_that_the_cpu_won_is_a_failure(probe, card):
    card.refuses = lambda size: True
    failed, records = probe("time", "cuda", "0", "soma")
    assert failed and [each["kind"] for each in records] == ["failure"]
    assert "the device did not win" in records[0]["reason"]


def test_the_stages_that_matter_most_take_under_ten_minutes():
    stages = list(runpy.run_path(str(ROOT / "benchmarks" / "gpu.py"))["stages"](False, []))
    names = [stage.name for stage in stages]
    first = stages[: names.index("one-thread") + 1]
    assert sum(stage.seconds for stage in first) < 600
    assert {"doctor", "tests", "memcheck", "cuda", "auto"} <= set(names[: len(first)])
