"""The kernels on a CUDA device, through CuPy. Tensors stay there; a level sends back only sizes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np

from gpusolve import backends
from gpusolve.backends.base import Backend, DeviceError, number
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.backends.signatures import source
from gpusolve.model import Array, BackendError

BLOCK = 128  # as in kernels/device.cu
OPTIONS = ("--std=c++17",)


@cache
def _compiled(cupy: Any) -> Any:
    module = cupy.RawModule(code=source(), options=OPTIONS)
    module.compile()
    return module


def device_count() -> int:
    try:
        import cupy

        return int(cupy.cuda.runtime.getDeviceCount())
    except (ImportError, RuntimeError):
        return 0


def bus_address() -> str | None:
    """Which of this machine's GPUs would be used, if any."""
    if not device_count():
        return None
    import cupy

    return str(cupy.cuda.Device().pci_bus_id)


class CudaBackend(CompiledBackend):
    name = "cuda"
    widest = 1 << 29
    node_cost = 4.0
    lanes = 32
    batch = 1 << 34
    grain = 1_000
    shared_words = 48 * 1024 // 8  # what a block may have without asking
    block_teams = BLOCK // lanes

    def __init__(self, threads: int | None = None) -> None:
        super().__init__()
        self._threads = threads
        try:
            import cupy
        except ImportError as error:
            raise BackendError(
                "the cuda backend needs CuPy: install gpusolve with the extra cuda12 or cuda13, "
                "to match the CUDA version that nvidia-smi shows"
            ) from error
        try:
            device = cupy.cuda.runtime.getDeviceProperties(cupy.cuda.runtime.getDevice())
        except cupy.cuda.runtime.CUDARuntimeError as error:
            raise BackendError(f"the cuda backend needs an NVIDIA GPU and its driver: {error}") from error
        try:
            self._module = _compiled(cupy)
        except (ImportError, OSError, RuntimeError, cupy.cuda.compiler.CompileException) as error:
            raise BackendError(
                f"the cuda backend could not compile its kernels; it needs the CUDA toolkit's NVRTC: {error}"
            ) from error
        self.xp = cupy
        self.teams = device["multiProcessorCount"] * 32
        self.scratch_room = self.free_memory() // 16
        self.about = f"{device['name'].decode()}, CuPy {cupy.__version__}"

    @property
    def host(self) -> Backend:
        host = backends.on_host(self._threads)
        host.tick = self.tick
        return host

    @contextmanager
    def guard(self) -> Iterator[None]:
        cuda = self.xp.cuda
        try:
            yield
        except (
            cuda.runtime.CUDARuntimeError,
            cuda.driver.CUDADriverError,
            cuda.compiler.CompileException,
        ) as error:
            raise DeviceError(f"the GPU failed: {error}. Use --backend cpu to do without it") from error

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

    def to_host(self, array: Array) -> Array:
        return self.xp.asnumpy(array)

    def free_memory(self) -> int:
        return int(self.xp.cuda.Device().mem_info[0] + self.xp.get_default_memory_pool().free_bytes())

    def trim(self, entries: Array, used: int) -> Array:
        return entries[:used].copy()

    def address(self, array: Array) -> int:
        assert isinstance(array, self.xp.ndarray), "a kernel was given an array that is not on the device"
        return array.data.ptr

    def _run(self, kernel: str, args: Array, begin: int, end: int, threads: int, shared_bytes: int) -> None:
        struct = args.view(np.dtype([("words", np.uint64, args.shape)]))  # one element is passed by value
        grid, values = (-(-threads // BLOCK),), (struct, np.int64(begin), np.int64(end))
        self._module.get_function(f"gpusolve_{kernel}")(grid, (BLOCK,), values, shared_mem=shared_bytes)

    def launch(self, kernel: str, args: Array, begin: int, end: int, work: int, shared_words: int) -> None:
        # Blocks that copy tables to shared memory are few, and each takes many states, to repay the copy.
        threads = min(end - begin, 4 * self.teams * self.lanes) if shared_words else end - begin
        self._run(kernel, args, begin, end, threads, 8 * shared_words)

    def launch_teams(self, kernel: str, args: Array, teams: int, shared_words: int = 0) -> None:
        self._run(kernel, args, 0, teams, teams * self.lanes, 8 * shared_words * self.block_teams)
