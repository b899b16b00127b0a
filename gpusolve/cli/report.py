"""What every command prints in the same way: notes, JSON lines and exit statuses."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from gpusolve.cli.progress import ProgressBar
from gpusolve.cli.remedies import REMEDIES
from gpusolve.model import Cover, Puzzle, SearchTimeout, Solution, printable
from gpusolve.model.messages import worded

if TYPE_CHECKING:
    from gpusolve.solver import Solver

IMPOSSIBLE = 1
TIMEOUT = 3


def say(text: str = "", *, nl: bool = True) -> None:
    """Print a result. Any of the user's text in it has been through `printable`."""
    ProgressBar.clear()
    click.echo(text, nl=nl)


def note(text: str) -> None:
    """Print a remark or an error on standard error."""
    ProgressBar.clear()
    click.echo("\n".join(map(printable, worded(text, REMEDIES).split("\n"))), err=True)


def colourful() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def board_name(puzzle: Puzzle | Cover) -> str:
    return puzzle.board.name if isinstance(puzzle, Puzzle) else "1"


def heading(puzzle: Puzzle | Cover, puzzles: Sequence[Puzzle | Cover]) -> str:
    """What goes before a result, to say which of several boards it is for."""
    return f"Board {printable(board_name(puzzle))}: " if len(puzzles) > 1 else ""


def total_in_words(count: int) -> str:
    return f"{count:,} solution{'s' * (count != 1)} in total"


def record(puzzle: Puzzle | Cover, solver: "Solver", status: str, **more: Any) -> dict[str, Any]:
    """The keys that every JSON line has, and `more`."""
    return {
        "puzzle": puzzle.name,
        "board": board_name(puzzle),
        "backend": solver.backend,
        "seconds": round(solver.seconds, 6),
        "status": status,
        **more,
    }


def say_json(puzzle: Puzzle | Cover, solver: "Solver", status: str, **more: Any) -> None:
    say(json.dumps(record(puzzle, solver, status, **more)))


@contextmanager
def timeouts_reported(
    unfinished: Sequence[Puzzle | Cover], solver: "Solver", as_json: bool
) -> Iterator[None]:
    """If the time runs out, give each of these boards its JSON line."""
    try:
        yield
    except SearchTimeout:
        for puzzle in unfinished if as_json else ():
            say_json(puzzle, solver, "timeout")
        raise


def solution_json(puzzle: Puzzle | Cover, solution: Solution) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [{"piece": placed.piece, "cells": placed.cells} for placed in solution]
    if isinstance(puzzle, Cover):
        for row, placed in zip(rows, solution):
            assert placed.option is not None
            row["option"] = placed.option
            row["items"] = [puzzle.items[item].name for item in puzzle.options[placed.option]]
    return rows
