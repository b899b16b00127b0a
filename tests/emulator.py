"""A stand-in for CuPy, under which the real cuda backend launches the real kernels on the host.

It is stricter than NumPy where CuPy is: its arrays do not mix with host arrays or turn into them, new
memory is full of rubbish, and it has only the functions and methods that are listed here. Where CuPy is
installed, each call is checked against the signature of CuPy's own function.

It also refuses what would give right answers on a GPU, but slowly or without a pause: a reduction of CuPy's,
a long queue of launches that nothing waits for, and a launch of too few teams or too many. Through `card`, a
test can watch it, slow it down, deny it memory or make it fail. Any thread may use it.
"""

import ctypes
import inspect
import operator
import os
import shutil
import subprocess
import threading
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial, partialmethod
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from types import SimpleNamespace as Names

import numpy as np
from conftest import missing

from gpusolve.backends.signatures import DTYPES, kernels, length, members

REAL = import_module("cupy") if find_spec("cupy") else None
FUNCTIONS = """
    arange argsort cumsum diff flatnonzero full minimum ones searchsorted sort where zeros
"""
METHODS = "astype copy take view"
REDUCTIONS = "all any argmax argmin count_nonzero max min prod sum"
OPERATORS = "add sub mul and or xor lshift rshift eq ne le lt ge gt invert getitem setitem"
FAULTS = {
    1: "the lanes of a warp parted ways",
    2: "shared memory was overrun",
    3: "the struct has the wrong size",
}
LONGEST_QUEUE = 16  # launches; no one operation needs more unless it is working in batches
MEMORY = 2**31
# Blocks to a multiprocessor, where registers allow fewer than 8. These two are what NVRTC gives for sm_90.
OCCUPANCY = {"dive": 6, "join0": 6}
SHARED_BYTES = 228 * 1024  # in a multiprocessor


class CUDARuntimeError(RuntimeError):
    pass


class CUDADriverError(RuntimeError):
    pass


class OutOfMemoryError(MemoryError):
    pass


@dataclass
class Card:
    """The emulated device, and what has been done on it."""

    launches: list[str] = field(default_factory=list)  # by kernel
    builtins: list[str] = field(default_factory=list)  # CuPy's own kernels, fills and copies, by function
    downloads: list[int] = field(default_factory=list)  # the bytes of each copy to the host
    waits: int = 0
    allocations: int = 0  # with the one that `refuses` is being asked about
    queued: int = 0  # launches since the host last waited
    # Seconds of sleep, in which other threads run.
    launch_time: float = 0.0
    wait_time: float = 0.0
    compile_time: float = 0.0
    refuses: Callable[[int], bool] = lambda size: False  # whether an allocation of so many bytes fails
    lifetime: float = float("inf")  # launches that work; the next one fails, and spoils everything after it

    def reset(self):
        vars(self).update(vars(Card()))

    @property
    def failed(self):
        return len(self.launches) > self.lifetime

    def check(self):
        if self.failed:
            raise CUDARuntimeError("cudaErrorIllegalAddress: an illegal memory access was encountered")

    def wait(self):
        pause(self.wait_time)
        self.check()
        self.waits += 1
        self.queued = 0

    def allocate(self, size):
        self.allocations += 1
        if self.refuses(size):
            raise OutOfMemoryError(f"Out of memory allocating {size:,} bytes")

    def download(self, array):
        self.wait()
        self.downloads.append(array.nbytes)


card = Card()
one_grid = threading.Lock()  # emulator.h has one set of fibers


def pause(seconds):
    if seconds:
        time.sleep(seconds)


class DeviceArray:
    __array_ufunc__ = None

    def __init__(self, array):
        card.check()
        if array.base is None and array.nbytes:
            card.allocate(array.nbytes)
        self._array = array

    def __getattr__(self, name):
        if name not in ("shape", "dtype", "flags", "nbytes", "ndim", "size"):
            raise AttributeError(name)
        return getattr(self._array, name)

    @property
    def data(self):
        return Names(ptr=self._array.ctypes.data)

    def __array__(self, *args, **kwargs):
        raise TypeError("a device array was used as a host array")

    def __len__(self):
        return len(self._array)

    def __int__(self):
        card.download(self)
        return int(self._array.item())

    def __bool__(self):
        return bool(int(self))


def unwrap(value):
    assert not isinstance(value, np.ndarray | list), "a host array was used on the device"
    if isinstance(value, tuple):
        return tuple(map(unwrap, value))
    return value._array if isinstance(value, DeviceArray) else value


def wrap(value):
    if isinstance(value, tuple):
        return tuple(map(wrap, value))
    return None if value is None else DeviceArray(np.asarray(value))


def on_device(function, *args, **kwargs):
    # The host waits to learn how large such a result is.
    masked = function is operator.getitem and getattr(args[1], "dtype", None) == np.dtype(bool)
    if masked or function is np.flatnonzero:
        card.wait()
    result = function(*unwrap(args), **kwargs)
    index = args[1] if function is operator.getitem else ()
    gathers = any(isinstance(part, DeviceArray) for part in (index if isinstance(index, tuple) else (index,)))
    if gathers or function not in (operator.getitem, np.ndarray.view):
        card.builtins.append(function.__name__)
    return wrap(result)


def checked(name, function):
    real = REAL and getattr(REAL, name)

    def call(*args, **kwargs):
        if inspect.isfunction(real):
            inspect.signature(real).bind(*args, **kwargs)
        return function(*args, **kwargs)

    return call


def method(self, function, *args, **kwargs):
    return on_device(function, self, *args, **kwargs)


def reduction(*args, **kwargs):
    raise AssertionError("CuPy would compile a kernel for this reduction: use Backend.sum or its neighbours")


def reflected(self, function, other):
    return on_device(function, other, self)


for name in METHODS.split():
    assert REAL is None or hasattr(REAL.ndarray, name)
    setattr(DeviceArray, name, partialmethod(method, getattr(np.ndarray, name)))
for name in REDUCTIONS.split():
    setattr(DeviceArray, name, partialmethod(reduction))
for name in OPERATORS.split():
    setattr(DeviceArray, f"__{name}__", partialmethod(method, getattr(operator, f"__{name}__")))
for name in ("add", "sub", "mul"):
    setattr(DeviceArray, f"__r{name}__", partialmethod(reflected, getattr(operator, name)))


def empty(shape, dtype):
    array = np.empty(shape, dtype)
    array.view(np.uint8).fill(0xA5)
    return DeviceArray(array)


def asnumpy(array):
    if isinstance(array, np.ndarray):
        return array
    if not array.flags.c_contiguous:
        card.builtins.append("ascontiguousarray")
    card.download(array)
    return array._array.copy()


def resident_blocks(kernel, threads, shared_bytes):
    return min(OCCUPANCY.get(kernel, 8), SHARED_BYTES // (shared_bytes + 1024))


def unpack(struct, words):
    """The members of a struct by name, less the inner structs."""
    values, at = {}, 0
    for name, kind in members(struct).items():
        if kind == "i64" or kind in DTYPES:
            values[name], at = words[at], at + 1
        else:
            at += length(kind)
    return values


def check_teams(kernel, args, teams, shared_bytes):
    """Teams that draw targets or states from a queue should fill the device once, if there are enough."""
    if kernel.startswith(("accumulate", "join")):
        jobs, words = args["end"] - args["begin"], 3 * args["scratch_words"]
    elif kernel == "dive":
        jobs, words = args["states"], args["arena_words"]
    else:
        return
    resident = 4 * resident_blocks(kernel, 128, shared_bytes)
    assert teams <= resident, f"{kernel}: {teams} teams, of which only {resident} run at once"
    wanted = min(jobs, resident, MEMORY // 16 // (8 * words))
    assert teams >= wanted, f"{kernel}: {teams} teams for {jobs} jobs leave the device idle"


class RawKernel:
    def __init__(self, library, name):
        self.name = name.removeprefix("gpusolve_")
        self.kernel = Names(ptr=self.name)
        self.function = library[f"emulate_{self.name}"]
        self.function.argtypes = [ctypes.c_void_p, *[ctypes.c_int64] * 5]

    def __call__(self, grid, block, args, *, shared_mem):
        struct, begin, end = args
        assert struct.size == 1 and type(begin) is type(end) is np.int64
        assert block == (128,) and 0 < grid[0] < 2**31 and shared_mem <= 48 * 1024
        check_teams(self.name, unpack(kernels()[self.name], struct.view(np.uint64).tolist()), end, shared_mem)
        card.launches.append(self.name)
        card.queued += 1
        assert card.queued <= LONGEST_QUEUE, f"nothing waited for {card.launches[-card.queued :]}"
        pause(card.launch_time)
        if not card.failed:  # as on a GPU, the launch itself reports nothing
            with one_grid:
                fault = self.function(struct.ctypes.data, struct.nbytes, begin, end, grid[0], shared_mem)
            assert not fault, f"{self.name}: {FAULTS[fault]}"


class RawModule:
    def __init__(self, folder, *, code, options):
        self.folder, self.code, self.options = Path(folder), code, options

    def compile(self):
        """The library stays in the folder, for the next process that has the same source."""
        pause(card.compile_time)
        entries = "".join(f"EMULATE({name}, {struct})\n" for name, struct in kernels(on_device=True).items())
        text = (Path(__file__).with_suffix(".h").read_text(encoding="utf-8") + self.code + entries).encode()
        library = self.folder / f"emulated-{zlib.crc32(text):08x}.so"
        if not library.exists():
            compiler = shutil.which(os.environ.get("CXX", "c++")) or missing("a C++ compiler")
            flags = ["-O1", "-shared", "-fPIC", "-U_FORTIFY_SOURCE", "-fno-strict-aliasing", "-w"]
            fresh = library.with_suffix(f".{os.getpid()}.{threading.get_ident()}")
            subprocess.run(
                [compiler, *flags, *self.options, "-xc++", "-", "-o", fresh], input=text, check=True
            )
            fresh.replace(library)
        self.library = ctypes.CDLL(str(library))

    def get_function(self, name):
        return RawKernel(self.library, name)


@cache
def cupy(folder):
    module = ModuleType("cupy")
    functions = {name: partial(on_device, getattr(np, name)) for name in FUNCTIONS.split()}
    functions |= {
        **dict.fromkeys(REDUCTIONS.split(), reduction),
        "empty": empty,
        "concatenate": lambda arrays, **kwargs: on_device(np.concatenate, tuple(arrays), **kwargs),
        "asnumpy": asnumpy,
        "asarray": lambda array: array if isinstance(array, DeviceArray) else DeviceArray(np.array(array)),
    }
    runtime = Names(
        getDevice=lambda: 0,
        setDevice=lambda device: None,
        getDeviceCount=lambda: 1,
        getDeviceProperties=lambda device: {
            "name": b"emulated",
            "multiProcessorCount": 1,
            "major": 9,
            "minor": 0,
        },
        driverGetVersion=lambda: 13000,
        runtimeGetVersion=lambda: 13000,
        CUDARuntimeError=CUDARuntimeError,
    )
    vars(module).update(
        {name: checked(name, function) for name, function in functions.items()},
        __version__="14.1.0",
        ndarray=DeviceArray,
        RawModule=partial(RawModule, folder),
        get_default_memory_pool=lambda: Names(
            free_bytes=lambda: 0, used_bytes=lambda: 0, get_limit=lambda: 0
        ),
        cuda=Names(
            runtime=runtime,
            set_allocator=lambda allocator: None,
            Device=lambda: Names(mem_info=(MEMORY, MEMORY), pci_bus_id="0000:01:00.0"),
            get_current_stream=lambda: Names(synchronize=card.wait),
            driver=Names(
                CUDADriverError=CUDADriverError, occupancyMaxActiveBlocksPerMultiprocessor=resident_blocks
            ),
            compiler=Names(CompileException=subprocess.CalledProcessError),
        ),
    )
    return module
