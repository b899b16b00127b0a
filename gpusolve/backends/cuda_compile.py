"""Compiling for a GPU takes seconds, in which a search must be able to stop and a process to exit.

NVRTC cannot be interrupted, and it crashes a process that exits while one of its threads is compiling. So
this module first runs as a program, which fills CuPy's cache and ends, whether or not it is still waited for.
"""

import atexit
import os
import subprocess
import sys
import threading
import zlib
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache
from pathlib import Path
from typing import Any

from gpusolve.backends import cuda_setup
from gpusolve.backends.signatures import source

OPTIONS = ("--std=c++17",)
PROGRAM = [sys.executable, "-P", "-m", "gpusolve.backends.cuda_compile"]


def _module(cupy: Any, device: int) -> Any:
    cupy.cuda.runtime.setDevice(device)
    module = cupy.RawModule(code=source(), options=OPTIONS)
    module.compile()
    return module


def _fill_cache(cupy: Any, device: int) -> None:
    """An empty file in CuPy's cache says that the kernels are there. `_module` will meet any failure."""
    properties = cupy.cuda.runtime.getDeviceProperties(device)
    key = zlib.crc32(f"{source()} {cupy.__version__} {properties['major']} {properties['minor']}".encode())
    folder = os.environ.get("CUPY_CACHE_DIR") or os.path.expanduser("~/.cupy/kernel_cache")
    if not os.path.exists(mark := os.path.join(folder, f"gpusolve-{key:08x}")):
        nothing, environment = subprocess.DEVNULL, os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        command = [*PROGRAM, str(device), mark]
        subprocess.run(command, stdin=nothing, stdout=nothing, stderr=nothing, env=environment)


@cache
def _compiling(cupy: Any) -> Future[Any]:
    future, device = Future[Any](), cupy.cuda.runtime.getDevice()

    def work() -> None:
        try:
            if cuda_setup.installed_driver():
                _fill_cache(cupy, device)
                atexit.register(wait, [future], timeout=1.0)  # reading the cache calls NVRTC too, briefly
            future.set_result(_module(cupy, device))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, name="gpusolve-compile", daemon=True).start()
    return future


def compiled_kernels(cupy: Any, tick: Callable[[], None]) -> Future[Any]:
    """CuPy's module, or the error in making it. Meanwhile `tick` is called, and may raise to stop."""
    future = _compiling(cupy)
    while not wait([future], timeout=0.05).done:
        tick()
    return future


def forget_kernels() -> None:
    """Have the next backend compile again."""
    _compiling.cache_clear()


if __name__ == "__main__":
    _module(cuda_setup.find_gpu()[0], int(sys.argv[1]))
    Path(sys.argv[2]).touch()
