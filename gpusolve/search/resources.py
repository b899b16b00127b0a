"""What a search may use: a backend, memory and time."""

import copy
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from numbers import Real
from typing import TypeVar

from gpusolve import backends
from gpusolve.backends.base import Backend, DeviceError
from gpusolve.model import BackendError, InputError, Progress, SearchTimeout, allowance

T = TypeVar("T")
LEAST_MEMORY = 16 * 2**20  # half of what Python itself takes; less would only lose merges


@dataclass
class _Status:
    """What the progress bar shows, and whether the GPU can be used. The parts of some resources share one."""

    stage: str = "planning"
    fraction: float | None = None
    span: float = 0.0
    reached: float = 0.0  # of the span
    may_move: bool = False  # whether a GPU is still to be looked for
    gpu: Backend | None = None  # the one that work has moved to, until it fails


class Resources:
    """With `auto`, work starts on the CPU, and moves to a GPU once it proves long enough to repay that."""

    def __init__(
        self,
        backend: str = "auto",
        threads: int | None = None,
        memory: int | None = None,
        timeout: float | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        for name, value in (("threads", threads), ("memory", memory), ("timeout", timeout)):
            if value is not None and not (isinstance(value, Real) and value >= 0):
                raise InputError(f"{name} must be a number, 0 or more, not {value!r}")
        self.began = time.monotonic()
        self.deadline = None if timeout is None else self.began + timeout
        self.requested, self.threads, self.budget, self.progress = (
            backend,
            int(threads or 0),
            int(memory or 0),
            progress,
        )
        self._status = _Status(may_move=backend == "auto")
        self.only: str | None = None  # the name of the one method that may race, to test or time it
        self.moves_bar = True  # see `without_bar`
        self.widest: int | None = None  # a cap on the children of one step, beyond what memory sets
        self.use(
            backends.on_host(self.threads) if backend == "auto" else backends.create(backend, self.threads)
        )

    def use(self, backend: Backend) -> None:
        self.backend = backend
        backend.tick = self.tick
        self.machine_memory = free = backend.free_memory()
        self.memory = min(max(self.budget, LEAST_MEMORY), free * 4 // 5) if self.budget else free * 2 // 5

    def until(self, deadline: float) -> "Resources":
        """A copy that stops at this moment at the latest."""
        other = copy.copy(self)
        other.deadline = deadline if self.deadline is None else min(deadline, self.deadline)
        other.backend = copy.copy(self.backend)
        other.backend.tick = other.tick
        return other

    def part(self, memory: float) -> "Resources":
        """For one of several methods that run side by side: this fraction of the memory budget."""
        other = copy.copy(self)
        other.memory = int(self.memory * memory)
        return other

    def without_bar(self) -> "Resources":
        """The same for a count that is part of another search, which keeps the progress bar to itself."""
        other = copy.copy(self)
        other.moves_bar = False
        return other

    def on_host(self) -> "Resources":
        """The same without a GPU: for planning, and for methods that only a CPU has."""
        if self.backend.host is self.backend:
            return self
        other = copy.copy(self)
        other.use(self.backend.host)
        return other

    @property
    def table_room(self) -> int:
        """The bytes that building a method's tables may take. Unlike a frontier, they cannot be split."""
        return min(max(self.budget, LEAST_MEMORY) if self.budget else 2**62, self.machine_memory // 2)

    @contextmanager
    def limits(self) -> Iterator[None]:
        """A block in which placing and planning keep to the limits, and a GPU's failure is a BackendError."""
        with allowance.limited_by(self.tick, self.table_room), self.backend.guard():
            yield

    def within_limits(self, items: Iterator[T]) -> Iterator[T]:
        """The same for a stream. The caller's code between its items is outside the block."""
        while True:
            with self.limits():
                try:
                    item = next(items)
                except StopIteration:
                    return
            yield item

    def gpu(self) -> "Resources | None":
        """A copy on the GPU, if the user left the choice open and there is one that works."""
        status = self._status
        if status.may_move:
            status.may_move = False
            with suppress(BackendError):
                status.gpu = backends.create("cuda", self.threads)
        if status.gpu is None:
            return None
        other = copy.copy(self)
        try:
            with status.gpu.guard():
                other.use(copy.copy(status.gpu))
        except DeviceError:
            self.give_up_gpu()
            return None
        return other

    def give_up_gpu(self) -> None:
        self._status.gpu = None

    @property
    def backend_name(self) -> str:
        return (self._status.gpu or self.backend).name

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def tick(self, done: float = 0.0) -> None:
        if self.deadline is not None and time.monotonic() >= self.deadline:
            raise SearchTimeout(f"Out of time after {self.seconds:.1f} s. The search did not finish.")
        if self.progress:
            status = self._status
            status.reached = max(status.reached, status.span * done)
            self.progress(Progress(status.stage, status.fraction and status.fraction + status.reached))

    @property
    def stage(self) -> Progress:
        return Progress(self._status.stage, self._status.fraction)

    @property
    def shown(self) -> float:
        """The fraction that the progress bar has reached."""
        return self._status.fraction + self._status.reached if self._status.fraction else 0.0

    def report(self, stage: str, fraction: float | None = None, span: float = 0.0) -> None:
        """Say how far the work is, and how much further the next level of rows will take it."""
        self._status.stage, self._status.fraction, self._status.span = stage, fraction, span
        self._status.reached = 0.0
        self.tick()
