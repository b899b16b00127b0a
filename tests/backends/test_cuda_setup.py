"""What a user is told when the cuda backend cannot run."""

import os
import runpy
import subprocess
import sys
import threading
import tomllib

import pytest
from conftest import ROOT

from gpusolve import backends
from gpusolve.backends import cuda, cuda_compile, cuda_setup
from gpusolve.model import SearchTimeout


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
    monkeypatch.setattr(cuda_setup, "installed_driver", lambda: driver)
    assert backends.trouble("cuda").endswith(f"with the extra {extra}")


def test_a_hidden_gpu(card, monkeypatch):
    import cupy

    def no_device():
        raise cupy.cuda.runtime.CUDARuntimeError("cudaErrorNoDevice")

    monkeypatch.setattr(cupy.cuda.runtime, "getDevice", no_device)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert "cudaErrorNoDevice); CUDA_VISIBLE_DEVICES is ''" in backends.trouble("cuda")


@pytest.fixture
def uncompiled(card):
    cuda_compile.forget_kernels()
    yield
    cuda_compile.forget_kernels()


def test_no_compiler_for_the_gpu(uncompiled, monkeypatch):
    def no_nvrtc(cupy, device):
        raise RuntimeError("CuPy failed to load libnvrtc.so.13")

    monkeypatch.setattr(cuda_compile, "_module", no_nvrtc)
    assert "NVRTC and the CUDA headers, which come with gpusolve's extra" in backends.trouble("cuda")


@pytest.mark.parametrize("stop", [SearchTimeout, KeyboardInterrupt])
def test_the_wait_for_the_compiler_can_be_stopped_and_taken_up_again(uncompiled, monkeypatch, stop):
    may_end, module, begun = threading.Event(), cuda_compile._module, []
    monkeypatch.setattr(
        cuda_compile, "_module", lambda *args: (begun.append(1), may_end.wait(60), module(*args))[-1]
    )

    def tick():
        raise stop

    with pytest.raises(stop):
        backends.create("cuda", tick=tick)
    may_end.set()
    assert backends.create("cuda").name == "cuda" and len(begun) == 1


def test_compiling_keeps_to_the_timeout(uncompiled, monkeypatch, cli):
    may_end = threading.Event()
    monkeypatch.setattr(cuda_compile, "_module", lambda *args: may_end.wait(60))
    result = cli("count", "soma", "--backend", "cuda", "--timeout", "0.1")
    may_end.set()
    assert result.exit_code == 3, result.output


def test_another_process_fills_cupys_cache_once(uncompiled, monkeypatch, tmp_path):
    program = "import sys; open(sys.argv[2], 'a').write('x')"
    monkeypatch.setattr(cuda_compile, "PROGRAM", [sys.executable, "-c", program])
    monkeypatch.setattr(cuda_setup, "installed_driver", lambda: 13000)
    monkeypatch.setenv("CUPY_CACHE_DIR", str(tmp_path))
    for _ in range(2):
        backends.create("cuda")
        cuda_compile.forget_kernels()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["x"]


def test_a_process_exits_while_its_kernels_compile(card, tmp_path):
    program = f"""
import sys, emulator
from gpusolve import backends
sys.modules["cupy"], emulator.card.compile_time = emulator.cupy({str(tmp_path)!r}), 3600
backends.create("cuda", tick=lambda: sys.exit(7))
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests")])}
    assert subprocess.run([sys.executable, "-c", program], env=environment, timeout=120).returncode == 7


def test_the_program_that_fills_the_cache_marks_it(card, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "argv", ["cuda_compile", "0", str(tmp_path / "mark")])
    runpy.run_path(cuda_compile.__file__, run_name="__main__")
    assert (tmp_path / "mark").exists()


def test_a_launch_is_sized_to_the_card(card, monkeypatch):
    import cupy

    small, properties = backends.create("cuda"), cupy.cuda.runtime.getDeviceProperties(0)
    large_card = properties | {"multiProcessorCount": 128}
    monkeypatch.setattr(cupy.cuda.runtime, "getDeviceProperties", lambda _: large_card)
    assert backends.create("cuda").batch == 128 * small.batch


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
cuda_setup.installed_driver = lambda: 0
assert trouble("cuda") and "cupy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
