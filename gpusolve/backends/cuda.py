"""The kernels on a CUDA device, through CuPy. Tensors stay there; a level sends back only sizes.

A launch returns at once. Python waits for the device only when it reads a result or calls `wait`, and that
is also where it learns that a kernel has failed.
"""

import copy
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from gpusolve.backends.base import Backend, DeviceError, number
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.backends.cuda_compile import compiled_kernels
from gpusolve.backends.cuda_setup import find_gpu
from gpusolve.model import Array, BackendError

BLOCK = 128  # as in kernels/device.cu
LANE_SLOWNESS = 80  # the time that one of a GPU's threads takes, next to a core's


@dataclass
class Traffic:
    """What this process has asked of its GPU."""

    launches: Counter[str] = field(default_factory=Counter)  # of our kernels; CuPy launches a few of its own
    waits: int = 0


traffic = Traffic()


@cache
def _function(module: Any, kernel: str) -> Any:
    return module.get_function(f"gpusolve_{kernel}")


def device_count() -> int:
    try:
        return int(find_gpu()[0].cuda.runtime.getDeviceCount())
    except BackendError:
        return 0


def bus_address() -> str | None:
    """Which of this machine's GPUs would be used, if any."""
    return str(find_gpu()[0].cuda.Device().pci_bus_id) if device_count() else None


class CudaBackend(CompiledBackend):
    # None of these figures has been measured on a GPU.
    name = "cuda"
    node_cost = 4.0
    lanes = 32
    grain = 1_000
    team_work = 1  # warps cost nothing to start
    shared_words = 48 * 1024 // 8  # what a block may have without asking
    block_teams = BLOCK // lanes

    def __init__(self, host: Backend, tick: Callable[[], None] | None = None) -> None:
        super().__init__()
        self.xp, device = find_gpu()
        self._host, self._multiprocessors = host, device["multiProcessorCount"]
        self.teams = self._multiprocessors * 32
        self.batch, self.widest = self._multiprocessors << 27, min(self._multiprocessors << 22, 1 << 29)
        self.about = f"{device['name'].decode()}, CuPy {self.xp.__version__}"
        with self.guard():
            self.scratch_room = self.free_memory() // 16
        compiled = compiled_kernels(self.xp, tick or self.tick)
        try:
            self._module = compiled.result()
        except (ImportError, OSError, RuntimeError, self.xp.cuda.compiler.CompileException) as error:
            raise BackendError(
                "the cuda backend could not compile and load its kernels. That needs NVRTC and the CUDA "
                f"headers, which come with gpusolve's extra cuda12 or cuda13: {error}"
            ) from error

    @property
    def host(self) -> Backend:
        host = copy.copy(self._host)
        host.tick = self.tick
        return host

    def _is_failure(self, error: Exception) -> bool:
        cuda = self.xp.cuda
        kinds = cuda.runtime.CUDARuntimeError, cuda.driver.CUDADriverError, cuda.compiler.CompileException
        # A sort reports the device's errors in a plain RuntimeError.
        return isinstance(error, kinds) or (isinstance(error, RuntimeError) and "cudaError" in str(error))

    @contextmanager
    def guard(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not self._is_failure(error):
                raise
            raise DeviceError(f"the GPU failed ({error}); the cpu backend does without it") from error

    def wait(self) -> None:
        traffic.waits += 1
        self.xp.cuda.get_current_stream().synchronize()

    def to_host(self, array: Array) -> Array:
        if isinstance(array, self.xp.ndarray):
            traffic.waits += 1
        return self.xp.asnumpy(array)

    def flatnonzero(self, values: Array) -> Array:
        traffic.waits += 1  # for the size of the result
        return self.xp.flatnonzero(values)

    def price(self, work: float, threads: int) -> float:
        return work * LANE_SLOWNESS / min(max(1, threads), self.teams * self.lanes)

    def free_memory(self) -> int:
        pool = self.xp.get_default_memory_pool()
        free = int(self.xp.cuda.Device().mem_info[0] + pool.free_bytes())
        limit = int(pool.get_limit())  # CUPY_GPU_MEMORY_LIMIT, or 0
        return min(free, max(0, limit - int(pool.used_bytes()))) if limit else free

    def _add_up(self, values: Array, where: Array | None = None, counting: bool = False) -> Array:
        """The sum of each column, on the host."""
        rows, columns = len(values), 1 if values.ndim == 1 else values.shape[1]
        if not rows:
            return np.zeros(columns, np.uint64)
        values = values if values.flags.c_contiguous else values.copy()
        threads, sums = min(rows, self.teams * self.lanes), self.xp.zeros(columns, np.uint64)
        arguments = {
            "values": values.view(np.uint8),
            "item_bytes": values.dtype.itemsize,
            "rows": rows,
            "columns": columns,
            "where": None if where is None else where.view(np.uint8),
            "counting": int(counting),
            "threads": threads,
            "sums": sums,
        }
        self.launch("add_up", self.args("add_up", arguments), 0, threads, values.size, 0)
        return self.to_host(sums)

    def total(self, ways: Array, where: Array | None = None) -> int:
        return number(self._add_up(ways, where))

    def sum(self, values: Array) -> int:
        return int(self._add_up(values)[0])

    def count_nonzero(self, values: Array) -> int:
        return int(self._add_up(values, counting=True)[0])

    def trim(self, entries: Array, used: int) -> Array:
        return entries[:used].copy()

    def address(self, array: Array) -> int:
        assert isinstance(array, self.xp.ndarray), "a kernel was given an array that is not on the device"
        return array.data.ptr

    def resident_teams(self, kernel: str, shared_words: int = 0) -> int:
        blocks = self.xp.cuda.driver.occupancyMaxActiveBlocksPerMultiprocessor(
            _function(self._module, kernel).kernel.ptr, BLOCK, 8 * shared_words * self.block_teams
        )
        return max(1, int(blocks)) * self.block_teams * self._multiprocessors

    def _run(self, kernel: str, args: Array, begin: int, end: int, threads: int, shared_bytes: int) -> None:
        struct = args.view(np.dtype([("words", np.uint64, args.shape)]))  # one element is passed by value
        grid, values = (-(-threads // BLOCK),), (struct, np.int64(begin), np.int64(end))
        traffic.launches[kernel] += 1
        _function(self._module, kernel)(grid, (BLOCK,), values, shared_mem=shared_bytes)

    def launch(self, kernel: str, args: Array, begin: int, end: int, work: int, shared_words: int) -> None:
        # Blocks that copy tables to shared memory are few, and each takes many states, to repay the copy.
        threads = min(end - begin, 4 * self.teams * self.lanes) if shared_words else end - begin
        self._run(kernel, args, begin, end, threads, 8 * shared_words)

    def launch_teams(self, kernel: str, args: Array, teams: int, shared_words: int = 0) -> None:
        self._run(kernel, args, 0, teams, teams * self.lanes, 8 * shared_words * self.block_teams)
