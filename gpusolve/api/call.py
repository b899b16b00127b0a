"""One call of a public function: its settings, its puzzle, and its notes and errors in Python's words."""

import os
import sys
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, TypeVar

from gpusolve import model
from gpusolve.model import Error, InputError, NoteWarning, Progress
from gpusolve.model.messages import Kind, Remedy, message_of, worded
from gpusolve.operations import reading
from gpusolve.operations.requests import file_name, wrong
from gpusolve.operations.run import Note, Run, Settings

T = TypeVar("T")
FileName = str | os.PathLike[str]
Symmetry = Literal["all", "rotations"]
# A puzzle, the name of a file or of a catalogue entry, or the rows of an exact cover.
Source = model.Puzzle | model.Cover | FileName | Iterable[Any]

REMEDIES: dict[Kind, Remedy] = {
    "memory": "{fact}; raise it with memory=",
    "board": "{fact}; choose one with board=",
    "boards": "{fact}. Choose with load(..., board=), or use load_all.",
    "flip": "{fact} (flip=True)",
    "no-flip": "{fact}; forbid that with load(..., flip=False)",
    "same-flip": "{fact}; use load(..., flip=True) or flip=False",
    "gaps": "{fact} (gaps=True)",
    "open": "{fact}; choose the cells to leave empty with load(..., open=)",
    "open-these": lambda fact, labels: f"{fact}, such as load(..., open={labels.split(',')})",
    "keep-placed": "{fact}; load(..., keep_placed=True) honours them.",
    "size": '{fact}; give the board\'s size, as in load(..., size="10x6")',
    "size-for": '{fact}; give it one, as in load("{name}", size="10x6")',
    "set": '{fact}; name a set of pieces, as in load(..., set="soma")',
    "catalogue": "{fact}; gpusolve.catalogue() lists its names",
    "explain": "{fact}; gpusolve.explain says more",
    "apart": "{fact}; gpusolve.apart tells which do",
    "moves": "{fact}; gpusolve.apart gives the moves, to be read backwards",
    "turns": "{fact}; gpusolve.apart(..., turns=True) looks for a way",
    "estimate": "{fact}; gpusolve.estimate takes seconds",
    "example": "{fact}\n{lines}",
}


class Keywords(TypedDict, total=False):
    """Those of every function that searches."""

    backend: str
    threads: int | None
    memory: int | None
    timeout: float | None
    progress: bool | Callable[[str, float | None], None] | None
    optional: Iterable[Hashable] | None


def words(message: str | Exception) -> str:
    return worded(message, REMEDIES)


def check_keywords(given: Mapping[str, object], known: Iterable[str]) -> None:
    for key in given.keys() - set(known):
        raise InputError(f"there is no keyword {key!r}; choose from {', '.join(known)}")


class Call:
    """Its clock starts now. Work is done in a `with` block of it. With no keywords, it cannot search."""

    def __init__(self, keywords: Keywords | None = None) -> None:
        given: dict[str, Any] = dict(keywords or {})
        check_keywords(given, Keywords.__annotations__)
        self._optional, self._progress = given.pop("optional", None), given.pop("progress", None)
        self.watch: Callable[[Any], None] = lambda event: None  # for the events of one operation
        self._bar = None
        if not (isinstance(self._progress, bool | None) or callable(self._progress)):
            raise wrong("progress", "False, or a function of a stage and a fraction", self._progress)
        if self._progress in (None, True) and "ipykernel" in sys.modules:
            from gpusolve.api.notebook import notebook_bar

            self._bar = notebook_bar()
        self.run = Run(None if keywords is None else Settings(**given), self._on_event)

    def _on_event(self, event: object) -> None:
        if isinstance(event, Note):
            warnings.warn(words(event.text), NoteWarning, stacklevel=_callers_level())
        elif not isinstance(event, Progress):
            self.watch(event)
        elif callable(self._progress):
            self._progress(event.stage, event.fraction)
        elif self._bar:
            self._bar(event)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._bar:
            self._bar.clear()
        if isinstance(error, Error) and message_of(error).kind:
            error.args = (words(error),)

    def lazily(self, items: Iterator[T]) -> Iterator[T]:
        """The items, none of which is None, each made within the block."""
        while True:
            with self:
                item = next(items, None)
            if item is None:
                return
            yield item

    def read(
        self, source: Source, need: reading.Need = "puzzle", size: str | None = None
    ) -> model.Puzzle | model.Cover:
        """The puzzle that an argument stands for."""
        if not isinstance(source, model.Puzzle | model.Cover | str | os.PathLike):
            return reading.from_rows(source, () if self._optional is None else self._optional, None, self.run)
        if self._optional is not None:
            raise InputError("`optional` is for a matrix or lists of items, not for a puzzle")
        if isinstance(source, model.Puzzle | model.Cover):
            return source
        return reading.load(named(source), reading.Read(size=size), self.run, need)[0]


def named(source: FileName) -> str | Path:
    """Only a string may be a name in the catalogue."""
    name = file_name("load", source)
    return name if isinstance(source, str) else Path(name)


def _callers_level() -> int:
    """The `stacklevel` of the nearest line outside gpusolve."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("gpusolve."):
        level, frame = level + 1, frame.f_back
    return level
