"""What an editor asks for. Its puzzle is a draft: the board, the pieces or a piece's cells may be missing."""

from dataclasses import replace
from typing import NamedTuple

from gpusolve import formats
from gpusolve.compile.validate import validate
from gpusolve.formats.adjust import select
from gpusolve.formats.own import sets
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.position import lifted
from gpusolve.model import Board, Cover, InputError, Message, Mobility, Placed, Puzzle, Shape
from gpusolve.model.wording import listed
from gpusolve.operations.run import Run
from gpusolve.rules.edges import settled
from gpusolve.solver import open_groups
from gpusolve.tools.explain.repairs import placed_name

SHAREABLE = (
    "matches",
    "border",
    "name",
    "description",
    "pieces",
    "gaps",
    "max_gaps",
    "rules",
    "fits",
)  # among the boards of a file


class OpenBoard(NamedTuple):
    """One board of a file."""

    puzzle: Puzzle | Cover
    at: int
    boards: list[str]
    shared: list[str]  # the fields of the puzzle that all the boards have alike


class Lift(NamedTuple):
    """A position with some pieces taken off."""

    puzzle: Puzzle
    names: list[str]  # that tell them from their copies


def read_draft(data: bytes, name: str, piece_set: str | None = None) -> tuple[Puzzle | Cover, ...]:
    return formats.parse(data, name, draft=bool(data.strip()), piece_set=piece_set)


def open_board(puzzles: tuple[Puzzle | Cover, ...], at: int | None, run: Run) -> OpenBoard:
    """The board at this position, or else the first that has no fault."""
    sound = (at for at, each in enumerate(puzzles) if isinstance(each, Cover) or not each.fault)
    at = next(sound, 0) if at is None else min(at, len(puzzles) - 1)
    [puzzle] = select(puzzles[at : at + 1], None)
    for text in puzzle.notes:
        run.note(text)
    packings = [each for each in puzzles if isinstance(each, Puzzle)]
    usable = [each for each in packings if not each.fault]
    shared = [
        name for name in SHAREABLE if all(getattr(each, name) == getattr(puzzle, name) for each in usable)
    ]
    return OpenBoard(puzzle, at, [each.board.name for each in packings], shared)


def usual_mobility(grid: str) -> Mobility:
    if grid not in GRIDS:
        raise InputError(f"unknown grid {grid[:40]!r}; the grids are {listed(list(GRIDS), len(GRIDS))}")
    return GRIDS[grid].usual_mobility


def named_set(name: str, grid: str, flip: bool | None, holes: bool) -> Puzzle:
    """A draft with only these pieces. Where `flip` is as usual for the grid, a one-sided set stays so."""
    asked: Mobility = "mirror" if flip else "rotate"
    mobility = None if usual_mobility(grid) == asked or flip is None else asked
    return Puzzle(
        name, grid, Board(Shape(())), tuple(sets.piece_set(name, GRIDS[grid], mobility, "set", holes))
    )


def check_draft(puzzle: Puzzle) -> None:
    validate(puzzle)


def placed_pieces(puzzle: Puzzle) -> tuple[Placed, ...]:
    """With their labels, where those can lie in only one way."""
    return settled(puzzle)


def with_board(draft: Puzzle | Cover) -> Puzzle | Cover:
    """Without the pieces that have not been drawn yet."""
    if isinstance(draft, Cover):
        return draft
    if not draft.board.shape.cells:
        raise InputError("There is no board yet. Draw one, or pick a puzzle from the catalogue.")
    return replace(draft, pieces=tuple(p for p in draft.pieces if any(shape.cells for shape in p.shapes)))


def with_pieces(draft: Puzzle | Cover) -> Puzzle | Cover:
    puzzle = with_board(draft)
    if isinstance(puzzle, Puzzle) and not puzzle.pieces:
        raise InputError("There are no pieces yet. Add some, or have a random set made for this board.")
    return puzzle


def finished(draft: Puzzle | Cover) -> Puzzle | Cover:
    """The puzzle, if it can be searched. A half-drawn one is a slip, and not an impossible puzzle."""
    puzzle = with_pieces(draft)
    for group in filter(None, open_groups(puzzle)):
        choice = f"from {group[0]} to {group[-1]}" if len(group) > 7 else f"of {listed(group, 7, 'or')}"
        raise InputError(Message(f"One label {choice} must stay open", "open"))
    return puzzle


def lift(puzzle: Puzzle, pieces: tuple[Placed, ...]) -> Lift:
    on_board = [placed.piece for placed in puzzle.placed]
    names = [placed_name(each) if on_board.count(each.piece) > 1 else each.piece for each in pieces]
    for placed in pieces:
        puzzle = lifted(puzzle, placed)
    return Lift(puzzle, names)
