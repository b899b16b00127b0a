"""A stand-in for CuPy, under which the real cuda backend launches the real kernels on the host.

It is stricter than NumPy where CuPy is: its arrays do not mix with host arrays or turn into them, new
memory is full of rubbish, and it has only the functions and methods that are listed here. Where CuPy is
installed, each call is checked against the signature of CuPy's own function.
"""

import ctypes
import inspect
import operator
import os
import shutil
import subprocess
from functools import cache, partial, partialmethod
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from types import SimpleNamespace as Names

import numpy as np
from conftest import missing

from gpusolve.backends.signatures import kernels

REAL = import_module("cupy") if find_spec("cupy") else None
FUNCTIONS = (
    "arange argsort count_nonzero cumsum diff flatnonzero frexp full minimum ones searchsorted where zeros"
)
METHODS = "all any argmax astype copy sum view"
OPERATORS = "add sub mul and or eq ne le invert getitem setitem"
FAULTS = {
    1: "the lanes of a warp parted ways",
    2: "shared memory was overrun",
    3: "the struct has the wrong size",
}
downloads = []  # the size in bytes of each copy to the host


class DeviceArray:
    __array_ufunc__ = None

    def __init__(self, array):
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
        downloads.append(self.nbytes)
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
    return wrap(function(*unwrap(args), **kwargs))


def checked(name, function):
    real = REAL and getattr(REAL, name)

    def call(*args, **kwargs):
        if inspect.isfunction(real):
            inspect.signature(real).bind(*args, **kwargs)
        return function(*args, **kwargs)

    return call


def method(self, function, *args, **kwargs):
    return on_device(function, self, *args, **kwargs)


def reflected(self, function, other):
    return on_device(function, other, self)


for name in METHODS.split():
    assert REAL is None or hasattr(REAL.ndarray, name)
    setattr(DeviceArray, name, partialmethod(method, getattr(np.ndarray, name)))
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
    downloads.append(array.nbytes)
    return array._array.copy()


class RawModule:
    def __init__(self, folder, *, code, options):
        self.folder, self.code, self.options = folder, code, options

    def compile(self):
        compiler = shutil.which(os.environ.get("CXX", "c++")) or missing("a C++ compiler")
        entries = "".join(
            f"EMULATE({kernel}, {struct})\n" for kernel, struct in kernels(on_device=True).items()
        )
        text = Path(__file__).with_suffix(".h").read_text() + self.code + entries
        flags = ["-O1", "-shared", "-fPIC", "-U_FORTIFY_SOURCE", "-fno-strict-aliasing", "-w", *self.options]
        library = self.folder / "emulated.so"
        subprocess.run([compiler, *flags, "-xc++", "-", "-o", library], input=text.encode(), check=True)
        self.library = ctypes.CDLL(library)

    def get_function(self, name):
        function = self.library[name.replace("gpusolve_", "emulate_")]
        function.argtypes = [ctypes.c_void_p, *[ctypes.c_int64] * 5]

        def launch(grid, block, args, *, shared_mem):
            struct, begin, end = args
            assert struct.size == 1 and type(begin) is type(end) is np.int64
            assert block == (128,) and 0 < grid[0] < 2**31 and shared_mem <= 48 * 1024
            fault = function(struct.ctypes.data, struct.nbytes, begin, end, grid[0], shared_mem)
            assert not fault, f"{name}: {FAULTS[fault]}"

        return launch


@cache
def cupy(folder):
    module = ModuleType("cupy")
    functions = {name: partial(on_device, getattr(np, name)) for name in FUNCTIONS.split()}
    functions |= {
        "empty": empty,
        "asnumpy": asnumpy,
        "asarray": lambda array: array if isinstance(array, DeviceArray) else DeviceArray(np.array(array)),
    }
    runtime = Names(
        getDevice=lambda: 0,
        getDeviceCount=lambda: 1,
        getDeviceProperties=lambda device: {"name": b"emulated", "multiProcessorCount": 1},
        CUDARuntimeError=RuntimeError,
    )
    vars(module).update(
        {name: checked(name, function) for name, function in functions.items()},
        __version__="0",
        ndarray=DeviceArray,
        RawModule=partial(RawModule, folder),
        get_default_memory_pool=lambda: Names(free_bytes=lambda: 0),
        cuda=Names(
            runtime=runtime,
            Device=lambda: Names(mem_info=(2**31, 2**31), pci_bus_id="0000:01:00.0"),
            driver=Names(CUDADriverError=RuntimeError),
            compiler=Names(CompileException=subprocess.CalledProcessError),
        ),
    )
    return module
