"""What the command line can change about a file's puzzles: the board, the pieces, and the rules."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar, cast

from gpusolve.formats.fields import integer, quoted
from gpusolve.formats.rule_names import with_rules
from gpusolve.formats.spelling import suggest
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import ANY, Board, Cover, InputError, Mobility, Piece, Puzzle
from gpusolve.model.messages import Message
from gpusolve.rules.gaps import with_gaps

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
        note = Message(f"{first.name} has {len(puzzles)} boards; this is board {names[0]}", "boards")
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
    rules: Sequence[str] = (),
) -> P:
    """Apply the options --flip, --gaps, --open, --size, --only and --rule."""
    if flip is None and not gaps and not opened and size is None and not only and not rules:
        return puzzle
    if not isinstance(puzzle, Puzzle):
        raise InputError(
            f"{puzzle.name}: an exact cover has no board, so flips, gaps, sizes "
            "and labels do not apply, nor do rules"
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
    changed = with_rules(changed, rules, puzzle.name)
    return cast(P, with_gaps(changed) if gaps else changed)


def resize(puzzle: Puzzle, size: str) -> Puzzle:
    """The same pieces on a plain rectangle or box, such as "5x4", which is also the new board's name."""
    from gpusolve.formats.own.picture import SIZE, read_size

    if not (sides := SIZE.fullmatch(size)):
        ranges = "; only a count takes a range of sizes" if ".." in size else ""
        raise InputError(f"{quoted(size)} is not a size such as 5x4 or 3x4x5{ranges}")
    notes = list(puzzle.notes)
    if sides[3] and puzzle.grid in SOLID_GRID:
        if any(piece.mobility == "rotate" for piece in puzzle.pieces):
            notes.append(f"{puzzle.name}: in a box, a flat piece that turns can also turn over.")
        puzzle = replace(puzzle, grid=SOLID_GRID[puzzle.grid], pieces=tuple(map(_solid, puzzle.pieces)))
    if puzzle.placed:
        notes.append(f"{puzzle.name}: the pieces that were placed on the old board are lifted.")
    if puzzle.board.opening is not None:
        notes.append(f"{puzzle.name}: the new board has no walls, as the opening belonged to the old one.")
    shape = read_size(sides, GRIDS[puzzle.grid], f"{puzzle.name}: the size {quoted(size)}")
    name = "x".join(side.lstrip("0") for side in sides.groups() if side)
    return replace(puzzle, board=Board(shape, name, wrap=puzzle.board.wrap), placed=(), notes=tuple(notes))


def _solid(piece: Piece) -> Piece:
    """A flat piece as one layer. Turning it over in space is what reflecting it was."""
    from gpusolve.formats.own.sets import as_layer

    shapes = tuple(map(as_layer, piece.shapes))
    return replace(piece, shapes=shapes, mobility="rotate" if piece.mobility == "mirror" else piece.mobility)


def _only(puzzle: Puzzle, words: Sequence[str]) -> list[Piece]:
    """The pieces that a list such as `L,Y*2,T*any` names. The copies of a name that is repeated add up."""
    pieces = {piece.name: piece for piece in puzzle.pieces}
    wanted: dict[str, list[str | None]] = {}  # for each mention, what follows its `*`
    for word in words:
        whole = word in pieces or re.sub(r"\*\w+$", "", word) in pieces  # a name may hold a space or a comma
        for term in (
            [word] if whole else re.findall(r"[^\s,;]+", re.sub(r"(?<!\s)\s*\*\s*", "*", word)) or [word]
        ):
            name, copies = (term, None) if term in pieces or "*" not in term else term.rsplit("*", 1)
            loose = [name] if name in pieces else [each for each in pieces if each.lower() == name.lower()]
            if len(loose) != 1:
                raise InputError(f"{puzzle.name}: no piece is named {quoted(name)}; {suggest(name, pieces)}")
            wanted.setdefault(loose[0], []).append(copies)
    chosen = [
        _with_copies(piece, wanted[name], puzzle.name) for name, piece in pieces.items() if name in wanted
    ]
    most = {piece.name: piece.high for piece in chosen}
    for name, times in Counter(placed.piece for placed in puzzle.placed).items():
        if times > most.get(name, 0):
            raise InputError(f"{puzzle.name}: piece {name} is already placed, so it cannot be left out")
    return chosen


def _with_copies(piece: Piece, mentions: list[str | None], where: str) -> Piece:
    """A bare name is one copy. Named once, a piece whose amount is no bounded range keeps that amount."""
    if mentions == [None] and not piece.low < piece.high < ANY:
        return piece
    amounts = ["1" if copies is None else copies.strip().lower() for copies in mentions]
    what = f"the amount of {piece.name}, unless it is 'any',"
    low = sum(integer(amount, where, what, 0) for amount in amounts if amount != "any")
    high = ANY if "any" in amounts else low
    together = tuple((group, high if most >= piece.high else most) for group, most in piece.together)
    return replace(piece, low=low, high=high, together=together)
