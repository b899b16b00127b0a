"""What the command line can change about a file's puzzles: which board, flips, gaps and open cells."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from gpusolve.formats.spelling import suggest
from gpusolve.model import Cover, InputError, Mobility, Puzzle

P = TypeVar("P", bound=Puzzle | Cover)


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


def adjust(puzzle: P, *, flip: bool | None = None, gaps: bool = False, opened: Sequence[str] = ()) -> P:
    """Let the pieces that turn also reflect, or not; let any cell stay empty; keep labelled cells empty."""
    if flip is None and not gaps and not opened:
        return puzzle
    if not isinstance(puzzle, Puzzle):
        raise InputError(
            f"{puzzle.name}: an exact cover has no board, so flips, gaps and labels do not apply"
        )
    turning: Mobility = "mirror" if flip else "rotate"
    pieces = tuple(
        replace(piece, mobility=turning)
        if flip is not None and piece.mobility in ("mirror", "rotate")
        else piece
        for piece in puzzle.pieces
    )
    labels = dict.fromkeys([*puzzle.board.opened, *(_label(puzzle, word) for word in opened)])
    changed = replace(puzzle, pieces=pieces, board=replace(puzzle.board, opened=tuple(labels)))
    return replace(changed, gaps=True, max_gaps=None) if gaps else changed


def _label(puzzle: Puzzle, word: str) -> str:
    labels = puzzle.board.labels
    if not labels:
        raise InputError(f"{puzzle.name}: cannot open '{word}', because the board has no labelled cells")
    if word in labels:
        return word
    loose = [label for label in labels if label.lower() in (word.lower(), word.lstrip("0"))]
    if len(loose) != 1:
        raise InputError(f"{puzzle.name}: no cell is labelled '{word}'; {suggest(word, labels)}")
    return loose[0]
