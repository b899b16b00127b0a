"""The kernels compiled for the host, on all cores."""

import ctypes
import os
from functools import cache

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.backends.signatures import KERNELS, kernels
from gpusolve.model import Array, BackendError

WORTH_A_THREAD = 200_000  # words of work; starting a thread takes about as long


@cache
def library(build: str | None = None) -> tuple[ctypes.CDLL, str]:
    """The named build, or the best one that this processor can run."""
    try:
        loaded = ctypes.CDLL(str(KERNELS / f"host-{build or 'plain'}.so"))
    except OSError as error:
        raise BackendError(
            "the cpu backend was not built: "
            "install a C++ compiler (g++ or clang++), then install gpusolve again"
        ) from error
    if build is None and loaded.gpusolve_has_avx2():
        return library("avx2")
    for kernel in kernels():
        function = loaded[f"gpusolve_{kernel}"]
        function.argtypes, function.restype = [ctypes.c_void_p, *[ctypes.c_int64] * 3], None
        setattr(loaded, kernel, function)
    return loaded, build or "plain"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class CpuBackend(CompiledBackend):
    name = "cpu"
    widest = 1 << 27
    node_cost = 1.5
    lanes = 1
    grain = 10_000
    scratch_room = 1 << 28

    def __init__(self, threads: int | None = None, build: str | None = None) -> None:
        super().__init__()
        self._library, build = library(build)
        self.teams = threads or cores()
        self.batch = min(self.teams, cores()) << 28
        self.about = f"{self.teams} thread{'s' * (self.teams > 1)}, {build} instructions"

    def address(self, array: Array) -> int:
        return array.ctypes.data

    def launch(self, kernel: str, args: Array, begin: int, end: int, work: int, shared_words: int) -> None:
        threads = min(self.teams, 1 + work // WORTH_A_THREAD)
        getattr(self._library, kernel)(args.ctypes.data, begin, end, threads)

    def launch_teams(self, kernel: str, args: Array, teams: int, shared_words: int = 0) -> None:
        getattr(self._library, kernel)(args.ctypes.data, 0, teams, teams)
