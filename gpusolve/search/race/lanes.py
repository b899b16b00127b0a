"""The device's lane: a GPU works at a question on a thread of its own, while the CPU does the same.

The first answer wins, so nothing has to guess which of them is quicker. The CPU's lane is the caller's
thread. It never waits for the device's, and it goes on alone if that fails.
"""

import atexit
import threading
import time
from collections.abc import Callable
from typing import Generic, Self, TypeVar

from gpusolve.model import LimitError, SearchTimeout
from gpusolve.search.race.race import NoAnswerError
from gpusolve.search.resources import Resources

T = TypeVar("T")
TRIVIAL = 0.3  # seconds. A shorter job would only be slowed by the start of CuPy


class _OvertakenError(Exception):
    """Unwinds the CPU's work when the device has the answer."""


class _StoppedError(Exception):
    """Unwinds the device's work when its lane is closed."""


class DeviceLane(Generic[T]):
    """In a `with` block, the CPU does its work with `host`. The block is left early if the device wins.

    `work` is the same job for the device, and its result is `answer`. It begins once the job has lasted a
    while, counted from `since`, and only if the backend is `auto` and there is a GPU.
    """

    answer: T

    def __init__(
        self, resources: Resources, work: Callable[[Resources], T], since: float | None = None
    ) -> None:
        self.won = False  # whether there is an answer
        self.lost = False  # whether it has ended without one
        self._resources, self._work = resources, work
        self._start: float | None = (time.monotonic() if since is None else since) + TRIVIAL
        self._closed = resources.requested != "auto" or not resources.shared.may_use_gpu
        self.host = resources if self._closed else resources.watched(self._look)

    @property
    def is_open(self) -> bool:
        """Whether the device is at work, or may yet be."""
        return not self._closed and not self.lost

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool | None:
        self.close()
        return isinstance(error, _OvertakenError) and error.args[0] is self

    def close(self) -> None:
        """The device stops at its next launch. Nothing waits for that."""
        self._closed, self._start = True, None

    def _look(self) -> None:
        if self.won and not self._closed:
            raise _OvertakenError(self)
        if self._start is not None and time.monotonic() >= self._start:
            from gpusolve.backends.cuda_setup import may_have_gpu

            self._start, shared = None, self._resources.shared
            shared.may_use_gpu = shared.may_use_gpu and may_have_gpu()
            if shared.may_use_gpu:
                atexit.register(self._stop)
                self._thread = threading.Thread(target=self._run, name="gpusolve device lane", daemon=True)
                self._thread.start()
            else:
                self.close()

    def _stop(self) -> None:
        """Python can crash if it shuts down while a thread is inside CUDA's compiler."""
        self.close()
        self._thread.join(1.0)

    def _check(self) -> None:
        if self._closed:
            raise _StoppedError

    def _run(self) -> None:
        try:
            device = self._resources.for_device_lane(self._check)
            with device.limits():
                device.tick()
                self.answer = self._work(device)
            self.won = not self._closed
        except (_StoppedError, SearchTimeout, NoAnswerError, MemoryError, LimitError):
            pass
        except Exception as error:  # a fault on the device can trip any of the code that reads from it
            shared = self._resources.shared
            shared.may_use_gpu, shared.gpu_fault = False, str(error) or repr(error)
        self.lost = not self.won
        atexit.unregister(self._stop)


def wait(device: Resources, until: Callable[[], bool]) -> None:
    """On the device's thread, wait for the CPU's lane to do something."""
    while not until():
        time.sleep(0.01)
        device.tick()


def first_answer(resources: Resources, work: Callable[[Resources], T]) -> T:
    """The result of some work, from whichever lane ends first."""
    with DeviceLane(resources, work) as lane:
        return work(lane.host)
    return lane.answer
