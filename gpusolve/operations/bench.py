"""Time the backends on catalogue puzzles whose answers are known."""

import csv
import os
from collections.abc import Iterator, Sequence
from typing import Literal

from gpusolve import backends
from gpusolve.formats.adjust import select
from gpusolve.formats.own import catalogue
from gpusolve.formats.spelling import suggest
from gpusolve.model import BackendError, InputError, Puzzle, SearchTimeout
from gpusolve.model.record import value_record
from gpusolve.operations.requests import Request, option, request
from gpusolve.solver import Solver

CASES = (
    *("pentominoes-6x10", "kanoodle-5x11", "lonpos-triangle", "langford-15", "one-sided-5x18"),
    *("one-sided-6x15", "y-15x15", "n-5x5x5", "bedlam"),
)
REPEAT_FOR = 2.0  # seconds; a quicker case is run up to five times, and the best time kept


@request
class Bench(Request):
    backend: Literal["cuda", "cpu", "numpy"] | None = option(None, "[default: each that works]")
    threads: int | None = option(None, "[default: all cores]", most=1024)
    timeout: float = option(60, "For each count. [default: 60]", "SECONDS")


@value_record
class Timing:
    puzzle: str
    board: str
    backend: str
    hardware: str
    count: int | None  # None if the time ran out
    seconds: float


def known_answer(name: str) -> tuple[Puzzle, int | None, int | None]:
    """The first board of a catalogue entry that has a known count; its total, and its distinct count."""
    with open(os.path.join(catalogue.FOLDER, "answers.tsv"), encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    for row in rows:
        if row["puzzle"] == name:
            total, distinct = (None if row[key] == "-" else int(row[key]) for key in ("total", "distinct"))
            return select(catalogue.load(name), row["board"])[0], total, distinct
    raise InputError(
        f"{name}: no count is known to check it by; {suggest(name, {row['puzzle'] for row in rows})}"
    )


def bench(names: Sequence[str], request: Bench) -> Iterator[Timing]:
    """Each time is from a loaded puzzle to its count, planning included, and the count is checked."""
    cases = [known_answer(name) for name in names or CASES]
    working = (name for name in backends.NAMES if not backends.trouble(name))
    chosen = [request.backend] if request.backend else list(working)
    for puzzle, total, distinct in cases:
        for name in chosen:
            times: list[float] = []
            count = None
            while len(times) < 5 and sum(times) < REPEAT_FOR:
                solver = Solver(name, request.threads, timeout=request.timeout)
                try:
                    result = solver.count(puzzle, distinct=total is None)
                except SearchTimeout:
                    times.append(solver.seconds)
                    break
                got, wanted = (result.distinct, distinct) if total is None else (result.count, total)
                if got != wanted:
                    raise BackendError(
                        f"{name} counted {got:,} for {puzzle.name}, but the answer is {wanted:,}"
                    )
                count = result.count
                times.append(result.seconds)
            yield Timing(
                puzzle.name, puzzle.board.name, name, solver.resources.backend.about, count, min(times)
            )
