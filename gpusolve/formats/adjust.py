"""What the command line can change about a file's puzzles: the board, the pieces, flips, gaps, open cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar, cast

from gpusolve.formats.fields import quoted
from gpusolve.formats.spelling import suggest
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Board, Cover, InputError, Mobility, Piece, Puzzle, Shape

P = TypeVar("P", bound=Puzzle | Cover)

SOLID_GRID = {"square": "cube", "triangle": "prism"}  # the grid on which flat pieces are packed in a box


def select(puzzles: Sequence[P], board: str | None) -> tuple[P, ...]:
    """The first board for None; else "all", or one by its name or its position from 1."""
    chosen = _choose(puzzles, board)
    for puzzle in chosen:
        if isinstance(puzzle, Puzzle) and puzzle.fault:
            raise InputError(puzzle.fault)
    return chosen


def _choose(puzzles: Sequence[P], board: str | None) -> tuple[P, ...]:
    names = [puzzle.board.name if isinstance(puzzle, Puzzle) else "1" for puzzle in puzzles]
    first = puzzles[0]
    if board is None:
        if len(puzzles) == 1:
            return (first,)
        note = (
            f"{first.name} has {len(puzzles)} boards; this is board {names[0]}. Choose with --board NAME|all."
        )
        return (replace(first, notes=(note, *first.notes)),)
    if board.lower() == "all":
        return tuple(puzzles)
    positions = [str(number) for number in range(1, len(puzzles) + 1)]
    for word, known in (
        (board, names),
        (board.lower(), [name.lower() for name in names]),
        (board, positions),
    ):
        if word in known:
            return (puzzles[known.index(word)],)
    raise InputError(f"{first.name}: no board is named '{board}'; {suggest(board, [*names, 'all'])}")


def adjust(
    puzzle: P,
    *,
    flip: bool | None = None,
    gaps: bool = False,
    opened: Sequence[str] = (),
    size: str | None = None,
    only: Sequence[str] = (),
) -> P:
    """Apply the options --flip, --gaps, --open, --size and --only."""
    if flip is None and not gaps and not opened and size is None and not only:
        return puzzle
    if not isinstance(puzzle, Puzzle):
        raise InputError(
            f"{puzzle.name}: an exact cover has no board, so flips, gaps, sizes and labels do not apply"
        )
    turning: Mobility = "mirror" if flip else "rotate"
    pieces = tuple(
        replace(piece, mobility=turning)
        if flip is not None and piece.mobility in ("mirror", "rotate")
        else piece
        for piece in (_only(puzzle, only) if only else puzzle.pieces)
    )
    changed: Puzzle = replace(puzzle, pieces=pieces)
    if size is not None:
        changed = resize(changed, size)
    if opened:
        from gpusolve.formats.own.labels import with_opened

        changed = with_opened(changed, opened)
    return cast(P, replace(changed, gaps=True, max_gaps=None) if gaps else changed)


def resize(puzzle: Puzzle, size: str) -> Puzzle:
    """The same pieces on a plain rectangle or box, such as "5x4", which is also the new board's name."""
    from gpusolve.formats.own.picture import SIZE, read_size

    if not (sides := SIZE.fullmatch(size)):
        ranges = "; only `count` takes a range of sizes" * (".." in size)
        raise InputError(f"{quoted(size)} is not a size such as 5x4 or 3x4x5{ranges}")
    notes = list(puzzle.notes)
    if sides[3] and puzzle.grid in SOLID_GRID:
        if any(piece.mobility == "rotate" for piece in puzzle.pieces):
            notes.append(f"{puzzle.name}: in a box, a flat piece that turns can also turn over.")
        puzzle = replace(puzzle, grid=SOLID_GRID[puzzle.grid], pieces=tuple(map(_solid, puzzle.pieces)))
    if puzzle.placed:
        notes.append(f"{puzzle.name}: the pieces that were placed on the old board are lifted.")
    shape = read_size(sides, GRIDS[puzzle.grid], f"{puzzle.name}: the size {quoted(size)}")
    name = "x".join(side.lstrip("0") for side in sides.groups() if side)
    return replace(puzzle, board=Board(shape, name, wrap=puzzle.board.wrap), placed=(), notes=tuple(notes))


def _solid(piece: Piece) -> Piece:
    """A flat piece as one layer. Turning it over in space is what reflecting it was."""
    shapes = tuple(
        Shape(tuple((*cell, 0) for cell in shape.cells), {(*c, 0): mark for c, mark in shape.marks.items()})
        for shape in piece.shapes
    )
    return replace(piece, shapes=shapes, mobility="rotate" if piece.mobility == "mirror" else piece.mobility)


def _only(puzzle: Puzzle, words: Sequence[str]) -> list[Piece]:
    """The named pieces. Each keeps its amount, unless it is named several times for so many copies."""
    pieces = {piece.name: piece for piece in puzzle.pieces}
    wanted: Counter[str] = Counter()
    for word in words:
        for name in [word] if word in pieces else re.findall(r"[^\s,;]+", word) or [word]:
            loose = [name] if name in pieces else [each for each in pieces if each.lower() == name.lower()]
            if len(loose) != 1:
                raise InputError(f"{puzzle.name}: no piece is named {quoted(name)}; {suggest(name, pieces)}")
            wanted[loose[0]] += 1
    if stray := next((placed.piece for placed in puzzle.placed if placed.piece not in wanted), None):
        raise InputError(f"{puzzle.name}: piece {stray} is already placed, so it cannot be left out")
    return [
        replace(piece, low=wanted[name], high=wanted[name]) if wanted[name] > 1 else piece
        for name, piece in pieces.items()
        if name in wanted
    ]
