import json

import pytest

from gpusolve.backends.cpu import CpuBackend
from gpusolve.backends.cuda import CudaBackend
from gpusolve.backends.signatures import kernels
from gpusolve.operations import doctor
from gpusolve.search.levels.counting import check as rows

pytestmark = pytest.mark.slow


def cuda_finding():
    return next(finding for finding in doctor.examine() if finding.name == "cuda")


def test_every_kernel_is_launched_and_agrees_with_numpy(card, cpu, cli, monkeypatch):
    on_host, launch = set(), CpuBackend.launch_teams
    monkeypatch.setattr(CpuBackend, "launch_teams", lambda *args: (on_host.add(args[1]), launch(*args)))
    findings = {line["name"]: line for line in map(json.loads, cli("doctor", "--json").stdout.splitlines())}
    assert [findings[name] for name in ("cuda", "cpu", "numpy") if not findings[name]["works"]] == []
    assert set(card.launches) == kernels(on_device=True).keys()
    assert kernels().keys() - set(card.launches) <= on_host


@pytest.fixture
def only_rows(monkeypatch):
    monkeypatch.setattr(doctor, "families", lambda: {"rows": rows.run})


def test_a_kernel_that_gives_a_wrong_answer_is_named(card, only_rows, monkeypatch):
    launch = CudaBackend.launch_teams
    monkeypatch.setattr(CudaBackend, "launch_teams", lambda *args: args[1] == "join0" or launch(*args))
    assert cuda_finding() == doctor.Finding(
        "cuda", False, "do not use it: its rows kernels disagree with NumPy"
    )


def test_a_device_that_fails_is_reported(card, only_rows):
    card.lifetime = 3
    finding = cuda_finding()
    assert not finding.works and "the GPU failed (cudaErrorIllegalAddress" in finding.detail
