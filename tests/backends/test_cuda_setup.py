"""What a user is told when the cuda backend cannot run."""

import subprocess
import sys
import tomllib

import pytest
from conftest import ROOT

from gpusolve import backends
from gpusolve.backends import cuda, cuda_setup


@pytest.fixture
def machine(card, monkeypatch):
    """Change some of what CuPy reports, and return why the backend cannot run."""
    import cupy

    def trouble(driver=13000, built_for=13000, version="14.1.0", capability=(9, 0)):
        runtime = cupy.cuda.runtime
        device = runtime.getDeviceProperties(0) | dict(zip(("major", "minor"), capability))
        monkeypatch.setattr(cupy, "__version__", version)
        monkeypatch.setattr(runtime, "driverGetVersion", lambda: driver)
        monkeypatch.setattr(runtime, "runtimeGetVersion", lambda: built_for)
        monkeypatch.setattr(runtime, "getDeviceProperties", lambda _: device)
        return backends.trouble("cuda")

    return trouble


@pytest.mark.parametrize(
    ("state", "advice"),
    [
        ({"driver": 0}, "no driver was found"),
        ({"driver": 11040}, "CUDA 11.4, which is too old"),
        ({"driver": 12040}, "`pip uninstall cupy-cuda13x`, then install gpusolve with the extra cuda12"),
        ({"capability": (7, 0)}, "no longer supports the emulated: `pip uninstall cupy-cuda13x`"),
        ({"version": "13.6.0"}, "CuPy 13.6.0 is too old"),
        ({"version": "14.0.1"}, "CuPy 14.0.1 is too old"),
    ],
)
def test_what_is_wrong_is_named(machine, state, advice):
    assert advice in machine(**state)
    assert cuda.device_count() == 0


@pytest.mark.parametrize(
    "state", [{"built_for": 12090, "capability": (6, 1)}, {"built_for": 13020}, {"version": "15.0.0a1"}]
)
def test_what_is_compatible_is_accepted(machine, state):
    assert machine(**state) is None


@pytest.mark.parametrize(
    ("driver", "extra"), [(0, "cuda12 or cuda13"), (12020, "cuda12"), (13000, "cuda13"), (14000, "cuda13")]
)
def test_without_cupy_the_extra_for_the_driver_is_named(monkeypatch, driver, extra):
    monkeypatch.setitem(sys.modules, "cupy", None)
    monkeypatch.setattr(cuda_setup, "_ask_the_driver", lambda: driver)
    assert backends.trouble("cuda").endswith(f"with the extra {extra}")


def test_a_hidden_gpu(card, monkeypatch):
    import cupy

    def no_device():
        raise cupy.cuda.runtime.CUDARuntimeError("cudaErrorNoDevice")

    monkeypatch.setattr(cupy.cuda.runtime, "getDevice", no_device)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "cudaErrorNoDevice); CUDA_VISIBLE_DEVICES is ''" in backends.trouble("cuda")


def test_no_compiler_for_the_gpu(card, monkeypatch):
    def no_nvrtc(cupy):
        raise RuntimeError("CuPy failed to load libnvrtc.so.13")

    monkeypatch.setattr(cuda, "_compiled", no_nvrtc)
    assert "NVRTC and the CUDA headers, which come with gpusolve's extra" in backends.trouble("cuda")


def test_a_limit_on_cupys_pool_limits_the_budget(card, monkeypatch):
    import cupy

    pool = cupy.get_default_memory_pool()
    pool.get_limit, pool.used_bytes = lambda: 1000, lambda: 300
    monkeypatch.setattr(cupy, "get_default_memory_pool", lambda: pool)
    assert backends.create("cuda").free_memory() == 700


@pytest.mark.parametrize("major", [12, 13])
def test_an_extra_brings_all_but_the_driver(major):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["optional-dependencies"][f"cuda{major}"] == [
        f"cupy-cuda{major}x>={cuda_setup.OLDEST_CUPY.removesuffix('.0')}",
        f"cuda-toolkit[nvrtc,cudart]=={major}.*",
    ]


@pytest.mark.slow
def test_cupy_is_not_imported_where_there_is_no_driver():
    program = """
import sys
from gpusolve.backends import cuda_setup, trouble
cuda_setup._ask_the_driver = lambda: 0
assert trouble("cuda") and "cupy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
