"""What a search may use: a backend, memory and time."""

import copy
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Real
from typing import TypeVar

from gpusolve import backends
from gpusolve.backends.base import Backend
from gpusolve.model import InputError, Progress, SearchTimeout, allowance

T = TypeVar("T")
LEAST_MEMORY = 16 * 2**20  # half of what Python itself takes; less would only lose merges


class Shared:
    """What all the copies of some resources have in common, on whichever thread they are used."""

    may_use_gpu: bool = False  # whether the user left the choice open, and no GPU has been found wanting
    gpu_fault: str = ""  # why a GPU that was found could not be used
    found_on: str = ""  # the backends on which the latest answer was found


class _Bar:
    """What the progress bar shows."""

    stage: str = "planning"
    fraction: float | None = None
    span: float = 0.0
    reached: float = 0.0  # of the span


class Resources:
    """With `auto` the backend is the CPU's, and race/lanes.py runs a GPU beside it."""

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
        self.shared = Shared()
        self.shared.may_use_gpu = backend == "auto"
        self.requested, self.progress = backend, progress
        self.threads, self.budget = int(threads or 0), int(memory or 0)
        self.only: str | None = None  # the name of the one method that may race, to test or time it
        self.in_device_lane = False  # see race/lanes.py
        self.moves_bar = True  # see `without_bar`
        self.long_chunks = False  # whether chunks may take minutes, since none is stored or shared
        self.widest: int | None = None  # a cap on the children of one step, beyond what memory sets
        self._bar = _Bar()
        self._checks: tuple[Callable[[], None], ...] = ()  # see `watched`
        self._share = 1.0  # of the memory budget
        self._open(backend)

    def _open(self, name: str) -> None:
        threads = self.threads
        self.use(backends.on_host(threads) if name == "auto" else backends.create(name, threads, self.tick))

    def use(self, backend: Backend) -> None:
        self.backend = backend
        backend.tick = self.tick
        self.machine_memory = free = backend.free_memory()
        whole = min(max(self.budget, LEAST_MEMORY), free * 4 // 5) if self.budget else free * 2 // 5
        self.memory = int(whole * self._share)

    def copy(self) -> "Resources":
        """A copy whose limits and progress can be changed without changing these."""
        other = copy.copy(self)
        other.backend = copy.copy(self.backend)
        other.backend.tick = other.tick
        return other

    def until(self, deadline: float) -> "Resources":
        """A copy that stops at this moment at the latest."""
        other = self.copy()
        other.deadline = deadline if self.deadline is None else min(deadline, self.deadline)
        return other

    def watched(self, check: Callable[[], None]) -> "Resources":
        """A copy that calls `check` whenever it looks at the clock. That may raise, to stop the work."""
        other = self.copy()
        other._checks = (*self._checks, check)
        return other

    def part(self, share: float) -> "Resources":
        """For one of several methods that run side by side: this share of the memory budget."""
        other = copy.copy(self)
        other.memory, other._share = int(self.memory * share), self._share * share
        return other

    def without_bar(self) -> "Resources":
        """The same for a count that is part of another search, which keeps the progress bar to itself."""
        other = copy.copy(self)
        other.moves_bar = False
        return other

    @property
    def on_gpu(self) -> bool:
        return self.backend.name == "cuda"

    def on_host(self) -> "Resources":
        """The same without a GPU: for planning, and for methods that only a CPU has."""
        if not self.on_gpu:
            return self
        other = copy.copy(self)
        other._open("auto")
        return other

    def for_device_lane(self, check: Callable[[], None]) -> "Resources":
        """The same limits on a GPU, for another thread. It reports no progress, and calls only `check`."""
        other = copy.copy(self)
        other.requested, other.progress, other._bar, other._checks = "cuda", None, _Bar(), (check,)
        other.in_device_lane = True
        other._open("cuda")
        return other

    def found_on(self, backends: set[str]) -> None:
        """Note where the answer to the user's question was found."""
        self.shared.found_on = "+".join(sorted(backends))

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

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def tick(self, done: float = 0.0) -> None:
        if self.deadline is not None and time.monotonic() >= self.deadline:
            raise SearchTimeout(f"Out of time after {self.seconds:.1f} s. The search did not finish.")
        for check in self._checks:
            check()
        if self.progress:
            bar = self._bar
            bar.reached = max(bar.reached, bar.span * done)
            self.progress(Progress(bar.stage, bar.fraction and bar.fraction + bar.reached))

    @property
    def stage(self) -> Progress:
        return Progress(self._bar.stage, self._bar.fraction)

    @property
    def shown(self) -> float:
        """The fraction that the progress bar has reached."""
        return self._bar.fraction + self._bar.reached if self._bar.fraction else 0.0

    def report(self, stage: str, fraction: float | None = None, span: float = 0.0) -> None:
        """Say how far the work is, and how much further the next level of rows will take it."""
        self._bar.stage, self._bar.fraction, self._bar.span, self._bar.reached = stage, fraction, span, 0.0
        self.tick()
