"""What all operations share: the limits that they keep, and the way that their events reach the user."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from gpusolve.model import Progress
from gpusolve.model.allowance import limited_by
from gpusolve.operations.requests import Request, option, request

if TYPE_CHECKING:
    from gpusolve.solver import Solver


@request
class Engine(Request):
    backend: Literal["auto", "cuda", "cpu", "numpy"] = option("auto", "Where the search runs.")
    threads: int | None = option(None, "For each search. [default: all cores]", most=1024)


@request
class Settings(Engine):
    memory: float | None = option(None, "Memory budget, such as 500M.", "SIZE", most=1e30)  # in bytes
    timeout: float | None = option(None, "Stop with status 3.", "SECONDS")


class Note(NamedTuple):
    """Something that the user should be told beside the result."""

    text: str  # it may be a Message


class Reason(Note):
    """A note that says why there is no solution."""


class Advice(Note):
    """A note that is of use only while the search runs."""


class Run:
    """One user's request, over all its boards. Its clock starts now.

    `on_event` gets each Progress and Note, and what an operation reports on the way: a Level of a trace, say.
    With no settings it can only read and write, and starts quicker.
    """

    def __init__(
        self, settings: Settings | None = None, on_event: Callable[[Any], None] = lambda event: None
    ) -> None:
        self.settings, self.emit = settings, on_event
        self.notes: list[str] = []
        self.best: Any = None  # the best so far, which a front end can give however the search ends
        self._watching_gpu = False  # a solver reports progress even while it is being made
        if settings:
            from gpusolve.solver import Solver

            self.solver = Solver(**vars(settings), progress=self._on_progress)
            self._watching_gpu = True

    def _on_progress(self, progress: Progress) -> None:
        if self._watching_gpu and self.solver.gpu_fault:
            self._watching_gpu = False
            self.note(f"the GPU was given up, and the CPU went on alone: {self.solver.gpu_fault}")
        self.emit(progress)

    @property
    def seconds(self) -> float:
        return self.solver.seconds

    @property
    def backend(self) -> str:
        """Where the answer was found. Ask after the work."""
        return self.solver.backend

    def solver_for(self, seconds: float) -> "Solver":
        """For a search that has no end of its own: the user's timeout, or else this one."""
        return self.solver.limited(seconds) if self.solver.remaining is None else self.solver

    def limits(self) -> AbstractContextManager[None]:
        """A block in which reading keeps to the time and the memory."""
        return limited_by(self.solver.check, self.solver.memory) if self.settings else nullcontext()

    def note(self, text: str, kind: type[Note] = Note) -> None:
        self.notes.append(text)
        self.emit(kind(text))

    def improve(self, best: object) -> None:
        self.best = best
        self.emit(best)
