"""What the page sends with a task, and the way that the task answers.

Counts travel as strings, since JavaScript's numbers are exact only up to 2^53.
"""

import math
import time
from collections.abc import Callable
from typing import Annotated, Any, Literal

from msgspec import Meta

from gpusolve.model import Cover, InputError, Progress, Puzzle, Solution
from gpusolve.model.disassembly import MOST_BEVEL, Offset
from gpusolve.model.messages import worded
from gpusolve.operations import editor
from gpusolve.operations.run import Note, Reason, Run, Settings
from gpusolve.web import bounds
from gpusolve.web.document import Colour, Document, PlacedRecord, StrictModel, placed_of, puzzle_of
from gpusolve.web.remedies import REMEDIES, sentence

Suffix = Literal[".toml", ".json", ".dlx", ".xmpuzzle", ".stl", ".3mf", ".svg", ".png", ".html"]
Send = Callable[[dict[str, Any]], None]

PROGRESS_SECONDS = 0.2  # between two reports of it


class File(StrictModel):
    name: Annotated[str, Meta(max_length=255)]  # only a hint at the format, and a word for messages
    data: bytes  # in Base64


class Chosen(PlacedRecord):
    option: int | None = None  # of an exact cover
    look: tuple[Annotated[str, Meta(min_length=1, max_length=20)], Colour] | None = None  # its tag and fill


class TurnRecord(StrictModel):
    rotation: tuple[Offset, Offset, Offset]
    pivot: tuple[float, float, float]
    path: Annotated[tuple[tuple[float, float, float, float, float, float, float], ...], Meta(max_length=4096)]


class MoveRecord(StrictModel):
    pieces: Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=1)]
    by: tuple[int, int, int]
    removes: bool
    turn: TurnRecord | None = None


class PlanRecord(StrictModel):
    level: int
    moves: list[MoveRecord]
    bevel: Annotated[float, Meta(ge=0, le=MOST_BEVEL)] | None = None


class Posted(StrictModel):
    """It carries its puzzle, or names an entry of the catalogue. No field of it is a path."""

    puzzle: Document | None = None
    # open and set
    catalogue: str | None = None
    file: File | None = None
    board: Annotated[int, Meta(ge=0)] | None = None
    set: Annotated[str, Meta(max_length=100)] | None = None
    grid: str = ""
    holes: bool = True
    # The options of operations, which have the defaults and the checks.
    limit: Annotated[int, Meta(le=bounds.SOLUTIONS)] | None = None
    turns: bool | None = None
    bevel: float | None = None
    buildable_first: bool | None = None
    distinct: bool | None = None
    seed: int | None = None
    kind: str | None = None
    unique: bool | None = None
    level: int | None = None
    pieces: int | None = None
    flip: bool | None = None
    cell: float | None = None
    clearance: float | None = None
    plate: str | None = None
    whole: bool | None = None
    # What the page shows.
    overview: bool = False  # whether a solid comes with a picture of the whole
    suffix: Suffix = ".toml"
    solution: list[Chosen] | None = None
    fullest: bool = False  # the solution may leave cells empty
    plan: PlanRecord | None = None  # for the solution

    def options(self, *names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def draft(self) -> Puzzle | Cover:
        if self.puzzle is None:
            raise InputError("The request holds no puzzle.")
        return puzzle_of(self.puzzle)

    def finished(self) -> Puzzle | Cover:
        return editor.finished(self.draft())

    def shown(self) -> Solution:
        return tuple(placed_of(chosen, chosen.option) for chosen in self.solution or ())


class Reply:
    """Owns the run of one task, and sends its events. A task sets `on_event` for those that are its own."""

    def __init__(self, settings: Settings, send: Send) -> None:
        self.send = send
        self.on_event: Callable[[Any], None] = lambda event: None
        self.quiet_until = math.inf  # a GPU reports as it starts, before there is a run to time
        self.run = Run(settings, self._hear)
        self.quiet_until = time.monotonic() + PROGRESS_SECONDS

    def emit(self, event: str, **fields: Any) -> None:
        self.send({"event": event, **fields})

    def timed(self, event: str, **fields: Any) -> None:
        self.emit(event, seconds=self.run.seconds, backend=self.run.backend, **fields)

    def _hear(self, event: object) -> None:
        match event:
            case Reason(text):
                self.emit("note", text=sentence(text), reason=True)
            case Note(text):
                self.emit("note", text=worded(text, REMEDIES))
            case Progress(stage=stage, fraction=fraction):
                if time.monotonic() > self.quiet_until:
                    self.quiet_until = time.monotonic() + PROGRESS_SECONDS
                    self.timed("progress", stage=stage, fraction=fraction)
            case _:
                self.on_event(event)
