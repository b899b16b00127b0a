"""The array operations of one level, three times over. All three give the same arrays, in the same order."""

from collections.abc import Callable

from gpusolve.backends.base import Backend
from gpusolve.model import BackendError

NAMES = ("cuda", "cpu", "numpy")


def create(name: str, threads: int | None = None, tick: Callable[[], None] | None = None) -> Backend:
    """The named backend, or a BackendError that says why it cannot run.

    `tick` is called while a GPU's kernels compile, and may raise to stop waiting for them.
    """
    if name == "numpy":
        from gpusolve.backends.reference import NumpyBackend

        return NumpyBackend()
    if name == "cpu":
        from gpusolve.backends.cpu import CpuBackend

        return CpuBackend(threads)
    if name == "cuda":
        from gpusolve.backends.cuda import CudaBackend

        return CudaBackend(on_host(threads), tick)
    raise BackendError(f"there is no backend {name!r}: choose auto, {', '.join(NAMES)}")


def on_host(threads: int | None = None) -> Backend:
    """The fastest backend that needs no GPU."""
    try:
        return create("cpu", threads)
    except BackendError:
        return create("numpy")


def trouble(name: str) -> str | None:
    """Why a backend cannot run, if it cannot."""
    try:
        create(name)
    except BackendError as error:
        return str(error)
    return None
