"""The kernels compiled for the host, on all cores."""

import ctypes
import os
from collections.abc import Callable
from functools import cache

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.backends.machine import cores
from gpusolve.backends.signatures import KERNELS, kernels, length
from gpusolve.model import Array, BackendError

WORTH_A_THREAD = 200_000  # words of work; starting a thread takes about as long
# Each needs more of the processor than the last; as in kernels/features.cpp.
BUILDS = ("portable", "avx2", "avx512bw", "avx512")
SUFFIX = ".dll" if os.name == "nt" else ".so"


def _file(build: str) -> str:
    return os.path.join(KERNELS, f"host-{build}{SUFFIX}")


@cache
def runnable_builds() -> tuple[str, ...]:
    """The builds that are installed and that this processor can run, the fastest last."""
    level = ctypes.CDLL(_file("features")).gpusolve_best_build()
    return tuple(name for name in BUILDS[: level + 1] if os.path.exists(_file(name)))


@cache
def library(build: str | None = None) -> tuple[ctypes.CDLL, str]:
    """The named build, or the best one that this processor can run."""
    try:
        build = build or runnable_builds()[-1]
        return ctypes.CDLL(_file(build)), build
    except (OSError, IndexError) as error:
        raise BackendError(
            "the cpu backend was not built: install a C++ compiler (g++ or clang++), "
            "then install gpusolve again or, in a checkout, run kernels/compile.py"
        ) from error


@cache
def entry_point(loaded: ctypes.CDLL, kernel: str) -> Callable[[bytes, int, int, int], None]:
    """A kernel's function. A library that is older than the headers would misread its arguments."""
    size = f"gpusolve_size_{kernel}"
    if not hasattr(loaded, size) or loaded[size]() != 8 * length(kernels()[kernel]):
        raise BackendError(f"the kernel {kernel} has changed since it was built: run kernels/compile.py")
    function = loaded[f"gpusolve_{kernel}"]
    function.argtypes, function.restype = [ctypes.c_void_p, *[ctypes.c_int64] * 3], None
    return function


class CpuBackend(CompiledBackend):
    name = "cpu"
    widest = 1 << 27
    grain = 30_000  # each state gets smaller tables of its own, which only a large one repays
    node_cost = 1.5
    team_work = 10_000
    scratch_room = 1 << 28

    def __init__(self, threads: int | None = None, build: str | None = None) -> None:
        super().__init__()
        self._library, build = library(build)
        self.teams = threads or cores()
        self.batch = min(self.teams, cores()) << 28
        self.about = f"{self.teams} {'threads' if self.teams > 1 else 'thread'}, {build} instructions"

    def address(self, array: Array) -> int:
        if array.size and array.flags.writeable:  # three times as quick, which shows on small puzzles
            return ctypes.addressof(ctypes.c_char.from_buffer(array))
        return array.ctypes.data

    def launch(self, kernel: str, args: Array, begin: int, end: int, work: int, shared_words: int) -> None:
        threads = min(self.teams, 1 + work // WORTH_A_THREAD)
        entry_point(self._library, kernel)(args.tobytes(), begin, end, threads)

    def launch_teams(self, kernel: str, args: Array, teams: int, shared_words: int = 0) -> None:
        entry_point(self._library, kernel)(args.tobytes(), 0, teams, teams)
