"""What the page can ask for. Each task calls what the command line calls, and reports in events.

Counts travel as strings, since JavaScript's numbers are exact only up to 2^53.
"""

import base64
import hashlib
from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import Annotated, Any, Literal, Protocol

from pydantic import Base64Bytes, Field

from gpusolve import formats
from gpusolve.formats import catalogue
from gpusolve.formats.adjust import select
from gpusolve.model import Cover, InputError, Level, Placed, Puzzle, Solution
from gpusolve.render import palette, pictures
from gpusolve.render.figure import shorten, solution_figure
from gpusolve.render.terminal import draw_solution
from gpusolve.solver import Solver, open_groups
from gpusolve.tools import explain, generate, hint, orchard, reasons
from gpusolve.tools.position import lifted
from gpusolve.tools.sources import ORCHARD
from gpusolve.web import bounds
from gpusolve.web.document import (
    Document,
    PlacedRecord,
    Record,
    cells_record,
    document_of,
    key,
    placed_of,
    puzzle_of,
)

MOST_REPAIRS = 12
WITHOUT_FLAGS = {  # the page has a switch where the command line has an option
    reasons.FLIPPING: "flipping would solve it, but the pieces may not flip now",
    reasons.REFLECTING: "mirror images of the pieces would solve it, so one may be drawn mirrored",
}


class Emit(Protocol):
    def __call__(self, event: str, **fields: Any) -> None: ...


class File(Record):
    name: Annotated[str, Field(max_length=255)]  # only a hint at the format, and a word for messages
    data: Base64Bytes


class Chosen(PlacedRecord):
    option: int | None = None  # of an exact cover


class Request(Record):
    """A request carries its puzzle, or names an entry of the catalogue. No field of it is a path."""

    puzzle: Document | None = None
    catalogue: str | None = None  # open
    file: File | None = None  # open
    board: Annotated[int, Field(ge=0)] | None = None  # open
    limit: Annotated[int, Field(ge=1, le=bounds.SOLUTIONS)] = 1  # solve
    kind: generate.Kind = "pieces"  # generate
    unique: bool = False  # generate
    seed: int = 0  # generate
    suffix: Literal[".toml", ".json", ".dlx", ".svg", ".png"] = ".toml"  # download
    solution: list[Chosen] | None = None  # download


def list_catalogue(request: Request, solver: Solver, emit: Emit) -> None:
    described = {name: catalogue.load(name)[0].description for name in catalogue.names()}
    described["orchard"] = ORCHARD
    emit("answer", entries=[{"name": name, "description": described[name]} for name in sorted(described)])


def open_puzzle(request: Request, solver: Solver, emit: Emit) -> None:
    puzzles: tuple[Puzzle | Cover, ...]
    if request.file:
        puzzles = formats.parse(request.file.data, request.file.name)
    elif request.catalogue == "orchard":
        puzzles = (orchard.orchard_puzzle(),)
    elif request.catalogue in catalogue.names():
        puzzles = catalogue.load(str(request.catalogue))
    elif request.catalogue is not None:
        raise InputError(f"The catalogue has no puzzle named {shorten(request.catalogue, 40)}.")
    else:
        puzzles = (_carried(request),)
    sound = (at for at, each in enumerate(puzzles) if isinstance(each, Cover) or not each.fault)
    at = next(sound, 0) if request.board is None else min(request.board, len(puzzles) - 1)
    [puzzle] = select(puzzles[at : at + 1], None)
    boards = [each.board.name for each in puzzles if isinstance(each, Puzzle)]
    emit("answer", puzzle=_plain(puzzle), boards=boards, board=at, notes=puzzle.notes)


def solve(request: Request, solver: Solver, emit: Emit) -> None:
    puzzle, found = _ready(request), 0
    proofs = reasons.proofs(puzzle, solver.limited(reasons.QUICK_SECONDS))
    for solution in () if proofs else islice(solver.solutions(puzzle), request.limit):
        emit("solution", **_timing(solver), **_shown(puzzle, solution))
        found += 1
    if not found:
        emit("impossible", **_timing(solver))
        _explain(puzzle, proofs, solver, emit)
    elif found < request.limit:
        emit("exhausted")


def count(request: Request, solver: Solver, emit: Emit) -> None:
    def report(level: Level) -> None:
        if not level.depth_first:  # the rest of such a search has no levels to show
            emit("level", level=level.level, states=str(level.states), ways=str(level.ways))

    result = solver.trace(_ready(request), on_level=report)
    emit("count", count=str(result.count), **_timing(solver))


def give_hint(request: Request, solver: Solver, emit: Emit) -> None:
    puzzle = _ready(request)
    found = hint.hint(puzzle, solver)
    mended = None
    if found.lifts and isinstance(puzzle, Puzzle):
        for placed in found.lifts[-1]:  # of several that would do, the one that was placed last
            puzzle = lifted(puzzle, placed)
        mended = {"puzzle": _plain(puzzle), "names": [placed.piece for placed in found.lifts[-1]]}
    text = " ".join([found.text, *map(_sentence, found.reasons)])
    placed_now = [_record(placed) for placed in found.pieces]
    emit("answer", possible=found.possible, text=text, pieces=placed_now, lift=mended, **_timing(solver))


def make_puzzle(request: Request, solver: Solver, emit: Emit) -> None:
    puzzle = _with_board(_carried(request))
    [made] = generate.generate(puzzle, solver, request.seed, request.kind, unique=request.unique)
    emit("answer", puzzle=_plain(made.puzzle), text=str(made.difficulty), **_timing(solver))


def download(request: Request, solver: Solver, emit: Emit) -> None:
    puzzle = _with_board(_carried(request))
    if request.suffix not in (".svg", ".png"):
        from gpusolve.formats.write import encode

        data = encode([puzzle], f"puzzle{request.suffix}")
    elif request.solution is None:
        data = pictures.picture(request.suffix, puzzle)
    else:
        from gpusolve.geometry.verify import verify

        solution = tuple(placed_of(chosen, chosen.option) for chosen in request.solution)
        try:
            verify(puzzle, solution)
        except AssertionError:
            raise InputError("That is not a solution of this puzzle.") from None
        data = pictures.picture(request.suffix, puzzle, [solution])
    emit("answer", data=base64.b64encode(data).decode())


def _carried(request: Request) -> Puzzle | Cover:
    if request.puzzle is None:
        raise InputError("The request holds no puzzle.")
    return puzzle_of(request.puzzle)


def _with_board(puzzle: Puzzle | Cover) -> Puzzle | Cover:
    if isinstance(puzzle, Puzzle) and not puzzle.board.shape.cells:
        raise InputError("There is no board yet. Draw one, or pick a puzzle from the catalogue.")
    return puzzle


def _ready(request: Request) -> Puzzle | Cover:
    """The puzzle, if it is complete. A half-drawn one is a slip, and not an impossible puzzle."""
    puzzle = _with_board(_carried(request))
    if isinstance(puzzle, Puzzle) and not puzzle.pieces:
        raise InputError("There are no pieces yet. Add some, or let Random make a set for this board.")
    for group in filter(None, open_groups(puzzle)):
        raise InputError(
            f"Under Place by hand, click the label to leave open, from {group[0]} to {group[-1]}."
        )
    return puzzle


def _explain(puzzle: Puzzle | Cover, proofs: list[str], solver: Solver, emit: Emit) -> None:
    emit("reasons", reasons=list(map(_sentence, proofs)))
    [verdict] = explain.explain([puzzle], solver.limited(explain.SECONDS)).verdicts
    further = [reason for reason in verdict.reasons if reason not in proofs]
    emit("reasons", reasons=list(map(_sentence, further or ([] if proofs else [explain.SEARCHED]))))
    repairs = [
        {
            "text": _sentence(repair.change.text),
            "puzzle": _plain(repair.puzzle),
            "piece": repair.change.piece,
            "shapes": [cells_record(shape) for shape in (repair.change.old, repair.change.shape) if shape],
        }
        for repair in verdict.repairs[:MOST_REPAIRS]
    ]
    remarks = []
    if len(verdict.repairs) > MOST_REPAIRS:
        remarks.append(f"These are the smallest {MOST_REPAIRS} of {len(verdict.repairs):,} repairs.")
    if verdict.unfinished:
        remarks.append(f"Not tried to the end, for lack of time: {'; '.join(verdict.unfinished)}.")
    elif not repairs:
        remarks.append("No single small change was found that makes it solvable.")
    emit("repairs", repairs=repairs, remarks=remarks)


def _shown(puzzle: Puzzle | Cover, solution: Solution) -> dict[str, Any]:
    """A solution as the page draws it, with an `id` that is the same however it was found."""
    pieces = list(map(_record, solution))
    shown = {"id": hashlib.sha256(str(sorted(map(str, pieces))).encode()).hexdigest(), "pieces": pieces}
    if isinstance(puzzle, Cover):
        return {**shown, "text": draw_solution(puzzle, solution)}
    figure = solution_figure(puzzle, solution)
    letters = Counter(name for name, _ in set(zip(figure.names, figure.letters)))
    copies: Counter[str] = Counter()
    for record, name, colour in zip(pieces, figure.names, palette.colours(figure)):
        copies[name] += 1
        record["colour"] = colour, palette.ink_on(colour)
        record["copy"] = copies[name] if letters[name] > 1 else None
    return {**shown, "picture": pictures.overview(figure)}


def _record(placed: Placed) -> dict[str, Any]:
    option = {} if placed.option is None else {"option": placed.option}
    return {"piece": placed.piece, "cells": list(map(key, sorted(placed.cells))), **option}


def _plain(puzzle: Puzzle | Cover) -> dict[str, Any]:
    return document_of(puzzle).model_dump()


def _timing(solver: Solver) -> dict[str, Any]:
    return {"seconds": solver.seconds, "backend": solver.backend}


def _sentence(text: str) -> str:
    text = WITHOUT_FLAGS.get(text, text)
    return text[:1].upper() + text[1:].removesuffix(".") + "."


TASKS: dict[str, Callable[[Request, Solver, Emit], None]] = {
    "catalogue": list_catalogue,
    "open": open_puzzle,
    "generate": make_puzzle,
    "solve": solve,
    "count": count,
    "hint": give_hint,
    "download": download,
}
