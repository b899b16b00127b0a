"""What every command does in the same way: reading its puzzles, and printing notes and JSON lines."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

from gpusolve.cli.progress import ProgressBar
from gpusolve.cli.terminal import colourful, put, remark, words
from gpusolve.model import Cover, Placed, Progress, Puzzle, SearchTimeout, Solution
from gpusolve.operations.reading import Need, Read, load, one_board, source_name
from gpusolve.operations.run import Advice, Note, Reason, Run, Settings

PICTURES = (".svg", ".png")


class Console:
    """One running command. A note waits for the result that it belongs to, and is printed after it."""

    def __init__(self, given: dict[str, Any], settings: Settings | None, as_json: bool) -> None:
        self.given = given  # the arguments and options on the command line
        self.inputs = [given[key] for key in ("source", "placed") if isinstance(given.get(key), str)]
        self.as_json, self.bar = as_json, ProgressBar()
        self.watch: Callable[[Any], None] = lambda event: None  # for the events of one operation
        self.run = Run(settings, self._on_event)
        self.puzzles: Sequence[Puzzle | Cover] = ()
        self.unanswered: list[dict[str, Any]] = []  # the first keys of each JSON line that is still owed
        self._waiting: list[Note] = []
        self._printed: list[str] = []  # but for reasons, which are about one board alone

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        ProgressBar.clear()
        if isinstance(error, SearchTimeout):
            while self.as_json and self.unanswered:
                self.answer("timeout")
        elif isinstance(error, OSError):
            return  # the result could not be printed, so its notes are about nothing
        self.flush()

    def _on_event(self, event: object) -> None:
        if isinstance(event, Progress):
            self.bar(event)
        elif isinstance(event, Note):
            self._waiting.append(event)
            if isinstance(event, Advice):
                self.flush()
        else:
            self.watch(event)

    def load(self, request: Read, need: Need = "puzzle") -> None:
        source = self.given["source"]
        self.unanswered = [{"puzzle": source_name(source), "board": request.board or "1"}]
        self.puzzles = load(source, request, self.run, need)
        self.unanswered = list(map(names, self.puzzles))
        self.flush()

    def load_for(self, output: str | None, request: Read, suffixes: Sequence[str] = PICTURES) -> None:
        """Load the puzzles, and refuse at once an output that could not be written after the search."""
        if output is not None:
            from gpusolve.operations.writing import check_target

            check_target(output, suffixes, self.inputs)
        self.load(request)
        if output is not None:
            one_board(self.puzzles, "a picture shows")

    def boards(self) -> Iterator[tuple[Puzzle | Cover, str]]:
        """Each puzzle, with what goes before its result to say which of several boards it is for."""
        for puzzle in self.puzzles:
            self.run.best = None
            yield puzzle, f"Board {names(puzzle)['board']}: " if len(self.puzzles) > 1 else ""
            self.flush()

    @contextmanager
    def keeping_best(self, report: Callable[[Any], None]) -> Iterator[None]:
        """If the search in this block ends early, even by Ctrl-C, its best so far is reported."""
        try:
            yield
        except BaseException:
            if self.run.best is not None:
                report(self.run.best)
            raise

    def take_reasons(self) -> list[str]:
        """For a command that prints them as part of its result."""
        reasons = [note.text for note in self._waiting if isinstance(note, Reason)]
        self._waiting = [note for note in self._waiting if not isinstance(note, Reason)]
        return reasons

    def flush(self) -> None:
        while self._waiting:
            note = self._waiting.pop(0)
            remark(note.text)
            if not isinstance(note, Reason):
                self._printed.append(words(note.text))

    def line(self, keys: dict[str, Any], opening: str = "{") -> None:
        """Print a JSON line, or the rest of one."""
        import json

        notes = [*self._printed, *(words(note.text) for note in self._waiting)]
        put(opening + json.dumps(keys | {"notes": notes})[1:] + "\n")
        self.flush()

    def answer(self, status: str, opening: str = "{", /, **more: Any) -> None:
        """Print the JSON line of the next board."""
        work = {"backend": self.run.backend, "seconds": round(self.run.seconds, 6), "status": status}
        reasons = [words(note.text) for note in self._waiting if isinstance(note, Reason)]
        self.line(self.unanswered.pop(0) | work | ({"reasons": reasons} if reasons else {}) | more, opening)


def names(puzzle: Puzzle | Cover) -> dict[str, Any]:
    return {"puzzle": puzzle.name, "board": puzzle.board.name if isinstance(puzzle, Puzzle) else "1"}


def status_of(solved: object) -> str:
    return "solved" if solved else "impossible"


def placed_json(placed: Placed) -> dict[str, Any]:
    labels = {"edges": placed.edges, "sides": placed.sides}
    return {"piece": placed.piece, "cells": placed.cells} | {
        key: each for key, each in labels.items() if each
    }


def solution_json(puzzle: Puzzle | Cover, solution: Solution) -> list[dict[str, Any]]:
    rows = list(map(placed_json, solution))
    if isinstance(puzzle, Cover):
        for row, placed in zip(rows, solution):
            assert placed.option is not None
            row["option"] = placed.option
            row["items"] = [puzzle.items[item].name for item in puzzle.options[placed.option]]
    return rows


def say_solution(puzzle: Puzzle | Cover, solution: Solution) -> None:
    from gpusolve.render.terminal import draw_solution

    if drawing := draw_solution(puzzle, solution, colourful()):
        put(drawing + "\n")


def write_picture(
    output: str, puzzle: Puzzle | Cover, solutions: Sequence[Solution], about: str = ""
) -> None:
    from gpusolve.operations.writing import write_file
    from gpusolve.render.pictures import picture

    write_file(output, picture(output[-4:].lower(), puzzle, solutions, about))
