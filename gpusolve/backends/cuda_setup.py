"""Whether this machine can run the cuda backend and, if it cannot, what its user should do about it.

CUDA's versions are numbers such as 12040 for 12.4. A driver runs programs built for its own major version
of CUDA or an earlier one.
"""

import ctypes
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import Any

from numpy.lib import NumpyVersion

from gpusolve.model import BackendError

OLDEST_CUPY = "14.1.0"  # before it, a sort that ran out of memory returned wrong data and no error
OLDEST_GPU_FOR_13 = 7, 5  # the compute capability; CUDA 13 dropped Maxwell, Pascal and Volta


@cache
def installed_driver() -> int:
    version = ctypes.c_int(0)
    with suppress(OSError):
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
        driver.cuDriverGetVersion(ctypes.byref(version))
    return version.value


def driver_version() -> int:
    """The newest CUDA that the driver supports, or 0 with no driver. CuPy is too slow to import for this."""
    cupy = sys.modules.get("cupy")
    return int(cupy.cuda.runtime.driverGetVersion()) if cupy else installed_driver()


def _has_cupy() -> bool:
    return bool(sys.modules.get("cupy") or find_spec("cupy"))


def may_have_gpu() -> bool:
    """Whether there is a driver and CuPy is installed. It is quick, since it starts neither."""
    return _has_cupy() and driver_version() > 0


def _instead(built_for: int, wanted: int) -> str:
    return f"`pip uninstall cupy-cuda{built_for}x`, then install gpusolve with the extra cuda{wanted}"


def find_gpu() -> tuple[Any, dict[str, Any]]:
    """CuPy and the properties of its device, or a BackendError that names what is missing."""
    if not (driver := driver_version()):
        fault = "the cuda backend needs an NVIDIA GPU and its driver, and no driver was found"
        if not _has_cupy():
            fault += ". It also needs CuPy: install gpusolve with the extra cuda12 or cuda13"
        raise BackendError(fault)
    supports = f"this NVIDIA driver supports CUDA {driver // 1000}.{driver % 1000 // 10}"
    if driver < 12000:
        raise BackendError(f"{supports}, which is too old: the cuda backend needs driver 525 or later")
    extra = min(driver // 1000, 13)
    try:
        import cupy
    except ModuleNotFoundError as error:
        raise BackendError(
            f"the cuda backend needs CuPy, and {supports}: install gpusolve with the extra cuda{extra}"
        ) from error
    except ImportError as error:
        cause = error.__cause__ or error
        raise BackendError(
            f"CuPy is installed but does not load ({cause}): uninstall it, "
            f"then install gpusolve with the extra cuda{extra}"
        ) from error
    if NumpyVersion(cupy.__version__) < OLDEST_CUPY:
        raise BackendError(
            f"CuPy {cupy.__version__} is too old, as it can sort wrongly when memory is short: "
            f"install gpusolve with the extra cuda{extra}, which brings {OLDEST_CUPY} or later"
        )
    runtime = cupy.cuda.runtime
    if (built_for := runtime.runtimeGetVersion() // 1000) > driver // 1000:
        raise BackendError(
            f"CuPy was built for CUDA {built_for}, but {supports}: "
            f"update the driver, or {_instead(built_for, extra)}"
        )
    try:
        device = runtime.getDeviceProperties(runtime.getDevice())
    except runtime.CUDARuntimeError as error:
        hidden = os.environ.get("CUDA_VISIBLE_DEVICES")
        hint = "" if hidden is None else f"; CUDA_VISIBLE_DEVICES is {hidden!r}"
        raise BackendError(f"the NVIDIA driver offers no GPU that can be used ({error}){hint}") from error
    if built_for >= 13 and (device["major"], device["minor"]) < OLDEST_GPU_FOR_13:
        raise BackendError(
            f"CUDA {built_for} no longer supports the {device['name'].decode()}: {_instead(built_for, 12)}"
        )
    return cupy, device
