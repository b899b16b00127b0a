import importlib
import os
import signal
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

ROOT = Path(__file__).resolve().parent.parent

# A shell's background job ignores Ctrl-C, and would pass that on to the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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


@pytest.fixture(params=["numpy", "cpu", "cuda"])
def backend(request):
    from gpusolve.backends import trouble

    if reason := trouble(request.param):
        if request.param == "cuda":
            pytest.skip(reason)
        missing("the cpu backend")
    return request.param


@pytest.fixture
def device(monkeypatch, tmp_path_factory):
    """The cuda backend: on the GPU if there is one, and otherwise with its kernels run on the host."""
    from gpusolve.backends import trouble

    if trouble("cuda"):
        import emulator

        monkeypatch.setitem(sys.modules, "cupy", emulator.cupy(tmp_path_factory.getbasetemp()))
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
    if not folder.is_dir():
        missing("the folder of samples")
    return folder


@pytest.fixture
def cli():
    from gpusolve.cli import main

    def run(*args, input=None):
        return CliRunner().invoke(main, [str(a) for a in args], input=input, catch_exceptions=False)

    return run
