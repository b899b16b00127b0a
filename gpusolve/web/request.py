"""What the page sends with a task, and the parts that the tasks' answers share.

Counts travel as strings, since JavaScript's numbers are exact only up to 2^53.
"""

from typing import Annotated, Any, Literal, Protocol

from pydantic import Base64Bytes, Field

from gpusolve.model import Cover, InputError, Placed, Puzzle
from gpusolve.model.wording import listed
from gpusolve.solver import Solver, open_groups
from gpusolve.tools.generate.puzzles import Kind
from gpusolve.web import bounds
from gpusolve.web.document import Document, PlacedRecord, Record, document_of, plain, puzzle_of
from gpusolve.web.facts import key

Suffix = Literal[".toml", ".json", ".dlx", ".xmpuzzle", ".stl", ".3mf", ".svg", ".png", ".html"]


class Emit(Protocol):
    def __call__(self, event: str, **fields: Any) -> None: ...


class File(Record):
    name: Annotated[str, Field(max_length=255)]  # only a hint at the format, and a word for messages
    data: Base64Bytes


class Chosen(PlacedRecord):
    option: int | None = None  # of an exact cover


class MoveRecord(Record):
    pieces: Annotated[tuple[Annotated[int, Field(ge=0)], ...], Field(min_length=1)]
    by: tuple[int, int, int]
    removes: bool


class PlanRecord(Record):
    level: int
    moves: list[MoveRecord]


class Request(Record):
    """A request carries its puzzle, or names an entry of the catalogue. No field of it is a path."""

    puzzle: Document | None = None
    # open
    catalogue: str | None = None
    file: File | None = None
    board: Annotated[int, Field(ge=0)] | None = None
    leaving: Annotated[int, Field(ge=0)] | None = None  # the board of the same file that the page has now
    # the searches
    limit: Annotated[int, Field(ge=1, le=bounds.SOLUTIONS)] = 1
    overview: bool = True  # whether a solid comes with a picture of the whole
    distinct: bool = False
    seed: int = 0
    # generate, design and set
    kind: Kind = "pieces"
    unique: bool = False
    level: Annotated[int, Field(ge=1)] = 1
    pieces: Annotated[int, Field(ge=2)] = 3
    set: Annotated[str, Field(max_length=100)] = ""
    grid: str = "square"
    flips: bool = True
    holes: bool = True
    # download
    suffix: Suffix = ".toml"
    solution: list[Chosen] | None = None
    fullest: bool = False  # the solution may leave cells empty
    plan: PlanRecord | None = None  # for the solution
    cell: float = 10.0  # millimetres, for printing
    clearance: float = 0.2


def carried(request: Request, draft: bool = False) -> Puzzle | Cover:
    if request.puzzle is None:
        raise InputError("The request holds no puzzle.")
    return puzzle_of(request.puzzle, draft)


def with_board(request: Request) -> Puzzle | Cover:
    puzzle = carried(request)
    if isinstance(puzzle, Puzzle) and not puzzle.board.shape.cells:
        raise InputError("There is no board yet. Draw one, or pick a puzzle from the catalogue.")
    return puzzle


def with_pieces(request: Request) -> Puzzle | Cover:
    puzzle = with_board(request)
    if isinstance(puzzle, Puzzle) and not puzzle.pieces:
        raise InputError("There are no pieces yet. Add some, or let Random make a set for this board.")
    return puzzle


def ready(request: Request) -> Puzzle | Cover:
    """The puzzle, if it is complete. A half-drawn one is a slip, and not an impossible puzzle."""
    puzzle = with_pieces(request)
    for group in filter(None, open_groups(puzzle)):
        choice = f"from {group[0]} to {group[-1]}" if len(group) > 7 else f"one of {listed(group, 7, 'or')}"
        raise InputError(f"Under Place by hand, click the label to leave open, {choice}.")
    return puzzle


def puzzle_fields(puzzle: Puzzle | Cover) -> dict[str, Any]:
    return plain(document_of(puzzle))


def placed_fields(placed: Placed) -> dict[str, Any]:
    option = {} if placed.option is None else {"option": placed.option}
    return {"piece": placed.piece, "cells": list(map(key, sorted(placed.cells))), **option}


def timing(solver: Solver) -> dict[str, Any]:
    return {"seconds": solver.seconds, "backend": solver.backend}
