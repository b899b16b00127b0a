import importlib
import os
import platform
import runpy
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from click.testing import CliRunner

ROOT = Path(__file__).resolve().parent.parent

# A shell's background job ignores Ctrl-C, and would pass that on to the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

if sys.platform != "emscripten":  # tests/site runs some tests in Pyodide, for which it has no build
    from hypothesis import settings

    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


def pytest_configure(config):
    """Build the host library if it is missing or out of date, so that `cpu` is tested wherever it can be."""
    if sys.platform == "emscripten":
        return
    script = runpy.run_path(str(ROOT / "kernels" / "compile.py"))
    builds = script["builds_for"](platform.machine()) if os.environ.get("GPUSOLVE_STRICT") else []
    if script["is_current"](builds) or not (script["system_compiler"]() or find_spec("ziglang")):
        return
    try:
        script["compile_in_place"](builds)
    except (OSError, subprocess.CalledProcessError) as error:
        raise pytest.UsageError(f"the kernels do not compile: {error}") from error


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is slow if it is marked so, or if it needs a browser or the emulated GPU."""
    for item in items:
        values = item.callspec.params.values() if hasattr(item, "callspec") else ()
        needs = {*item.fixturenames, *(value for value in values if isinstance(value, str))}
        if needs & {"chromium", "person", "device", "card", "cuda"}:
            item.add_marker(pytest.mark.slow)


def missing(what):
    """Skip for want of something optional. CI has everything, so there it is a failure."""
    if os.environ.get("GPUSOLVE_STRICT"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing", allow_module_level=True)


def need(module):
    try:
        return importlib.import_module(module)
    except ImportError:
        missing(module)


@pytest.hookimpl(wrapper=True)
def _skip_for_want_of_a_dependency():
    """gpusolve imports these only on the paths that need them, and a bare checkout may lack them."""
    try:
        return (yield)
    except ModuleNotFoundError as error:
        if error.name in ("tomli_w", "defusedxml", "PIL") and not find_spec(error.name):
            missing(error.name)
        raise


pytest_runtest_setup = pytest_runtest_call = _skip_for_want_of_a_dependency


@pytest.fixture(params=["numpy", "cpu", "cuda"])
def backend(request):
    from gpusolve.backends import trouble

    if reason := trouble(request.param):
        if request.param == "cuda":
            pytest.skip(reason)
        missing("the cpu backend")
    return request.param


@pytest.fixture
def card(monkeypatch, pytestconfig, tmp_path_factory):
    """Make the cuda backend run its kernels on the host. Gives the emulator's record of what it is asked."""
    if sys.platform != "linux":
        pytest.skip("the emulator needs Linux's <ucontext.h>")
    import emulator

    cache = getattr(pytestconfig, "cache", None)
    folder = cache.mkdir("emulator") if cache else tmp_path_factory.getbasetemp()
    monkeypatch.setitem(sys.modules, "cupy", emulator.cupy(folder))
    emulator.card.reset()
    yield emulator.card
    emulator.card.reset()


@pytest.fixture
def device(request):
    """The cuda backend: on the GPU if there is one, and otherwise on the emulator."""
    from gpusolve.backends.cuda import device_count

    if not device_count():
        request.getfixturevalue("card")
    return "cuda"


@pytest.fixture(params=["numpy", "cpu", "device"])
def any_backend(request):
    """Like `backend`, but cuda is never skipped. For tests that are small enough to emulate."""
    if request.param == "device":
        return request.getfixturevalue("device")
    return request.param if request.param == "numpy" else request.getfixturevalue("cpu")


@pytest.fixture
def cpu():
    from gpusolve.backends import trouble

    if trouble("cpu"):
        missing("the cpu backend")
    return "cpu"


@pytest.fixture
def samples():
    folder = ROOT.parent / "shared" / "samples"
    if not folder.parent.is_dir():
        pytest.skip("the samples are other people's files, and are not in the repository")
    return folder


@pytest.fixture
def cli():
    from gpusolve.cli import main

    def run(*args, input=None):
        return CliRunner().invoke(main, [str(a) for a in args], input=input, catch_exceptions=False)

    return run


@pytest.fixture
def fine_grain(monkeypatch):
    """Cut even a small depth-first count into many chunks."""
    monkeypatch.setattr("gpusolve.backends.cpu.CpuBackend.grain", 10_000)
