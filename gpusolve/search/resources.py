"""What a search may use: a backend, memory and time."""

import copy
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from numbers import Real

from gpusolve import backends
from gpusolve.backends.base import Backend
from gpusolve.model import BackendError, InputError, Progress, SearchTimeout

LEAST_MEMORY = 16 * 2**20  # half of what Python itself takes; less would only lose merges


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
        self.stage, self._span = Progress("planning", None), 0.0
        self.widest: int | None = None  # a cap on the children of one step, beyond what memory sets
        self._may_move = backend == "auto"
        try:
            self.use(backends.create("cpu" if self._may_move else backend, self.threads))
        except BackendError:
            if not self._may_move:
                raise
            self.use(backends.create("numpy"))

    def use(self, backend: Backend) -> None:
        self.backend = backend
        backend.tick = self.tick
        self.machine_memory = free = backend.free_memory()
        self.memory = min(max(self.budget, LEAST_MEMORY), free * 4 // 5) if self.budget else free * 2 // 5

    def until(self, deadline: float) -> "Resources":
        """A copy that stops at this moment at the latest."""
        other = copy.copy(self)
        other.deadline = deadline if self.deadline is None else min(deadline, self.deadline)
        other.use(copy.copy(self.backend))
        return other

    def expect_long_work(self) -> bool:
        """Move to the GPU, if there is one and the user left the choice open. Returns whether it moved."""
        if self._may_move:
            self._may_move = False
            with suppress(BackendError):
                self.use(backends.create("cuda"))
                return True
        return False

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.began

    def tick(self, done: float = 0.0) -> None:
        if self.deadline is not None and time.monotonic() >= self.deadline:
            raise SearchTimeout(f"Out of time after {self.seconds:.1f} s. The search did not finish.")
        if self.progress:
            fraction = self.stage.fraction
            self.progress(replace(self.stage, fraction=fraction and fraction + self._span * done))

    def report(self, stage: str, fraction: float | None = None, span: float = 0.0) -> None:
        """Say how far the work is, and how much further the next level of rows will take it."""
        self.stage, self._span = Progress(stage, fraction), span
        self.tick()
