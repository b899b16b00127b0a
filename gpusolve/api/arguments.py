"""What the public functions have in common: their checks of arguments, and the solver of one call."""

import os
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral
from typing import Any, Literal, TypedDict, TypeVar

from gpusolve import model
from gpusolve.model import InputError
from gpusolve.model.allowance import limited_by
from gpusolve.solver import Solver, require_opened

T = TypeVar("T")
FileName = str | os.PathLike[str]
Symmetry = Literal["all", "rotations"]
# A puzzle, the name of a file or of a catalogue entry, or the rows of an exact cover.
Source = model.Puzzle | model.Cover | FileName | Iterable[Any]


class Settings(TypedDict, total=False):
    """The keywords of every function that searches."""

    backend: str
    threads: int | None
    memory: int | None
    timeout: float | None
    progress: bool | Callable[[str, float | None], None] | None
    optional: Iterable[Hashable] | None


def wrong(name: str, expected: str, value: object) -> InputError:
    shown = repr(value) if isinstance(value, str | int | float | None) else f"a {type(value).__name__}"
    return InputError(f"{name}: expected {expected}, not {shown[:80]}")


def whole(name: str, value: object, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise wrong(name, f"a whole number, {least} or more", value)
    return int(value)


def text(name: str, value: object, expected: str) -> str:
    if not isinstance(value, str):
        raise wrong(name, expected, value)
    return value


def file_name(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike) or "\0" in os.fsdecode(value):
        raise wrong(name, "the name of a file", value)
    return os.fsdecode(value)


def words(name: str, value: object) -> list[str]:
    """One word or several. A number stands for its digits."""
    listed = list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    for word in listed:
        if not isinstance(word, str | Integral):
            raise wrong(name, "a name or a list of names", word)
    return list(map(str, listed))


def seed_of(seed: object) -> int:
    return int.from_bytes(os.urandom(6)) if seed is None else whole("seed", seed)


def classes(distinct: bool, symmetry: object) -> tuple[bool, bool]:
    """Whether to count classes, which naming a symmetry implies; and whether reflections are among them."""
    if not (symmetry is None or isinstance(symmetry, str)) or symmetry not in (None, "all", "rotations"):
        raise wrong("symmetry", '"all" or "rotations"', symmetry)
    return bool(distinct) or symmetry is not None, symmetry != "rotations"


class Call:
    """One call of a public function. Its clock starts now."""

    def __init__(self, settings: Settings) -> None:
        for key in settings.keys() - Settings.__optional_keys__:
            raise InputError(
                f"there is no keyword {key!r}; the settings are {', '.join(Settings.__annotations__)}"
            )
        self._optional, self._bar = settings.get("optional"), None
        progress, watch = settings.get("progress"), None
        if callable(progress):
            watch = _watcher(progress)
        elif not isinstance(progress, bool | None):
            raise wrong("progress", "False, or a function of a stage and a fraction", progress)
        elif progress is not False and "ipykernel" in sys.modules:
            from gpusolve.api.notebook import notebook_bar

            watch = self._bar = notebook_bar()
        backend = text("backend", settings.get("backend", "auto"), '"auto", "cuda", "cpu" or "numpy"')
        limits = settings.get("threads"), settings.get("memory"), settings.get("timeout")
        self.solver = Solver(backend, *limits, watch)

    @contextmanager
    def running(self) -> Iterator[Solver]:
        """Within this block the limits hold, for reading too. When it ends, the progress bar goes."""
        try:
            with limited_by(self.solver.check, self.solver.resources.memory):
                yield self.solver
        finally:
            if self._bar:
                self._bar.clear()

    def lazily(self, items: Iterator[T]) -> Iterator[T]:
        """The items, none of which is None, each made within `running`."""
        while True:
            with self.running():
                item = next(items, None)
            if item is None:
                return
            yield item

    def read(self, source: Source, opened: bool = True) -> model.Puzzle | model.Cover:
        """The puzzle that an argument stands for. If `opened`, a labelled board must have its challenge."""
        if not isinstance(source, model.Puzzle | model.Cover | str | os.PathLike):
            from gpusolve.formats.covers.matrix import cover_of

            with self.running():
                return cover_of(source, () if self._optional is None else self._optional)
        if self._optional is not None:
            raise InputError("`optional` is for a matrix or lists of items, not for a puzzle")
        if not isinstance(source, model.Puzzle | model.Cover):
            from gpusolve.api.puzzles import load

            with self.running():
                source = load(source)
        if opened:
            require_opened(source, lambda labels: f"load(..., open={labels})")
        return source

    def read_packing(self, source: Source, opened: bool = True) -> model.Puzzle:
        puzzle = self.read(source, opened)
        if isinstance(puzzle, model.Cover):
            raise InputError(f"{puzzle.name}: expected a puzzle with a board and pieces, not an exact cover")
        return puzzle


def _watcher(progress: Callable[[str, float | None], None]) -> Callable[[model.Progress], None]:
    return lambda report: progress(report.stage, report.fraction)
