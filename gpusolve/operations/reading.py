"""Where puzzles come from: files, the catalogue, and a program's own values."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import IO, Any, Literal, NamedTuple, TypeVar

from gpusolve import formats
from gpusolve.formats.adjust import adjust, select
from gpusolve.formats.detect import stem
from gpusolve.model import Cover, InputError, Message, Puzzle, SearchTimeout, limits
from gpusolve.operations.requests import Request, Words, option, request
from gpusolve.operations.run import Run
from gpusolve.rules import NAMED

# A string is a file, "-" or a name in the catalogue.
Source = str | os.PathLike[str] | IO[Any] | Puzzle | Cover
P = TypeVar("P", bound=Puzzle | Cover)
Need = Literal["puzzle", "pieces", "board"]
ORCHARD = "Dr Wood's Orchard: four varieties of tree, each in five lines of four"


@request
class Read(Request):
    """Which puzzle of a source, and what to change about it."""

    board: str | None = option(None, "Which board or problem of the file. [default: first]", "NAME|all")
    size: str | None = option(None, "Replace the board by a rectangle or box.", "5x4")
    set: str | None = option(None, "The file holds only a board, and the pieces are this named set.", "NAME")
    only: Words = option((), "Use only these pieces, such as L,Y*2,T*any.", "PIECES")
    flip: bool | None = option(None, "Let the pieces become their mirror images, or forbid it.")
    gaps: bool = option(False, "Let any cell stay empty.")
    rule: Words = option((), f"Add a rule, or several: {', '.join(NAMED)}.", "NAME")
    open: Words = option((), "Leave cells empty: A1,B4 or Dec,25 or today.", "LABELS")
    format: str | None = option(None, "The file's format, if the guess is wrong.", "NAME")
    keep_placed: bool = option(False, "Honour the placed pieces of a polysolve JSON file.")


@request
class ReadPosition(Read):
    placed: str | None = option(
        None, "Pieces already on the board, a letter to each, such as UU.../U..../UU...", "PICTURE|FILE"
    )


class Entry(NamedTuple):
    name: str
    grid: str
    boards: list[str]
    description: str


def load(source: Source, request: Read, run: Run, need: Need = "puzzle") -> tuple[Puzzle | Cover, ...]:
    """The chosen boards, with a note for each thing to say about how they were read.

    Who needs only "pieces" gives a range as the size, and replaces the board later. Who needs only a "board"
    may give a bare one as the source, such as "6x5".
    """
    size = None if need == "pieces" else request.size
    change = partial(
        adjust,
        size=size,
        flip=request.flip,
        gaps=request.gaps,
        opened=request.open,
        only=request.only,
        rules=request.rule,
    )
    try:
        with run.limits():
            puzzles = tuple(map(change, _chosen(source, request, need)))
            if isinstance(request, ReadPosition) and request.placed is not None:
                puzzles = (_position(one_board(puzzles, "a position is on"), request.placed),)
    except SearchTimeout:
        raise SearchTimeout(
            f"Out of time after {run.seconds:.1f} s, while reading {source_name(source)}."
        ) from None
    told = source.notes if isinstance(source, Puzzle | Cover) else ()
    for text in dict.fromkeys(text for puzzle in puzzles for text in puzzle.notes if text not in told):
        run.note(text)
    return puzzles


def one_board(puzzles: Sequence[P], what: str) -> P:
    """Refuse several boards. `what` is such as "a picture shows"."""
    if len(puzzles) > 1:
        raise InputError(Message(f"{what} one board, and here are {len(puzzles):,}", "board"))
    return puzzles[0]


def source_name(source: Source) -> str:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "input")
    return "stdin" if name == "-" else stem(str(name))


def _chosen(source: Source, request: Read, need: Need) -> Sequence[Puzzle | Cover]:
    if need == "board" and isinstance(source, str | os.PathLike) and request.set is None:
        from gpusolve.formats.empty_board import bare_board

        source = bare_board(source if isinstance(source, str) else os.path.abspath(source)) or source
    puzzles, board = _read(source, request), request.board
    if request.size is None or isinstance(source, Puzzle):
        return select(puzzles, board)
    # The board is about to be replaced, and so may be missing.
    packings = [puzzle for puzzle in puzzles if isinstance(puzzle, Puzzle)]
    if board is None and packings and all(puzzle.pieces == packings[0].pieces for puzzle in packings):
        board = packings[0].board.name  # there is no choice to tell of
    chosen = select(puzzles, board)
    for puzzle in (puzzle for puzzle in chosen if isinstance(puzzle, Puzzle)):
        if not puzzle.pieces:
            raise InputError(f"{source}: there are no pieces")
        if undrawn := [piece.name for piece in puzzle.pieces if not any(s.cells for s in piece.shapes)]:
            raise InputError(f"{source}: piece {undrawn[0]} has no cells; draw them with '#'")
    return chosen


def _read(source: Source, request: Read) -> Sequence[Puzzle | Cover]:
    if isinstance(source, str) and source.lower() == "orchard" and not os.path.isfile(source):
        (source,) = entry("orchard")
    if isinstance(source, Puzzle | Cover):
        from gpusolve.formats.own.sets import with_set

        return [source if request.set is None else with_set(source, request.set)]
    sized = request.size is not None
    options: dict[str, Any] = {"placed": request.keep_placed, "draft": sized, "size": request.size}
    options["piece_set"] = request.set
    if isinstance(source, str | os.PathLike):
        from gpusolve.formats.own.catalogue import bare_set

        return (bare_set(source) if sized else ()) or formats.read(source, request.format, **options)
    content = source.read(limits.LIMITS["file bytes"] + 1)
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return formats.parse(data, str(getattr(source, "name", "input")), request.format, **options)


def _position(puzzle: Puzzle | Cover, picture: str) -> Puzzle:
    from gpusolve.formats.own.position import with_placed

    if isinstance(puzzle, Cover):
        raise InputError(f"{puzzle.name}: an exact cover has no board to place pieces on")
    if picture == "-" or os.path.isfile(picture) or picture.lower().endswith(".txt"):
        return with_placed(puzzle, formats.decode(formats.load_bytes(picture), picture), picture)
    return with_placed(puzzle, picture, "the placed pieces")


def from_keys(keys: Mapping[str, Any], board: str | None, run: Run) -> Puzzle:
    """The puzzle that a TOML file with these keys would hold."""
    from gpusolve.formats.own import toml_read

    return _noted(one_board(select(toml_read.from_keys(keys), board), "this makes"), run)


def from_rows(
    rows: Iterable[Any], optional: Iterable[Hashable], amounts: Mapping[Any, Any] | None, run: Run
) -> Cover:
    """An exact cover from a matrix or lists of items. Only with `amounts` may the items have colours."""
    from gpusolve.formats.covers.matrix import coloured_cover, cover_of

    with run.limits():
        cover = cover_of(rows, optional) if amounts is None else coloured_cover(rows, optional, amounts)
    return _noted(cover, run)


def _noted(puzzle: P, run: Run) -> P:
    for text in puzzle.notes:
        run.note(text)
    return puzzle


def entry_names() -> list[str]:
    from gpusolve.formats.own.catalogue import names

    return sorted([*names(), "orchard"])


def entry(name: str) -> tuple[Puzzle, ...]:
    """All the boards of a name in the catalogue. No file is ever read in its place."""
    from gpusolve.formats.own.catalogue import load

    if name not in entry_names():
        raise InputError(f"the catalogue has no puzzle named {name[:40]!r}")
    if name == "orchard":  # its pieces are found by search, so it has no file
        from gpusolve.operations.searches.orchard import Plant, as_puzzle

        return (as_puzzle(Plant()),)
    return load(name)


def catalogue() -> list[Entry]:
    entries = [Entry("orchard", "square", ["1"], ORCHARD)]
    for name in set(entry_names()) - {"orchard"}:
        boards = entry(name)
        entries.append(
            Entry(name, boards[0].grid, [each.board.name for each in boards], boards[0].description)
        )
    return sorted(entries)
