"""Making, reading, saving and drawing puzzles. Nothing here searches."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal, TypedDict, Unpack

from gpusolve import formats, model
from gpusolve.api.arguments import Call, FileName, file_name, text, words, wrong
from gpusolve.api.records import Drawn, ExactCover, Picture, Puzzle, Solution, picture_of, public, values
from gpusolve.model import InputError

Readable = FileName | IO[str] | IO[bytes] | model.Puzzle | model.Cover
Amount = int | tuple[int, int | Literal["any"]] | Literal["any"]


class Changes(TypedDict, total=False):
    """The keywords of `load` and `load_all`. Each is the command line's option of that name."""

    flip: bool | None
    gaps: bool
    open: Iterable[str | int] | str | int
    size: str | None
    only: Iterable[str] | str
    placed: str | None
    format: str | None
    keep_placed: bool
    memory: int | None
    timeout: float | None


def puzzle(board: Any = None, pieces: Any = None, **keys: Any) -> Puzzle:
    """Build a puzzle from the keys of a TOML file. With the key `boards`, `board` names the one to take."""
    from gpusolve.formats.adjust import select
    from gpusolve.formats.own.toml_read import from_keys

    if keys.get("boards") is None:
        return public(from_keys({"board": board, "pieces": pieces, **keys})[0])
    chosen = select(from_keys({"pieces": pieces, **keys}), None if board is None else str(board))
    if len(chosen) > 1:
        raise InputError("puzzle returns one board, so name one")
    return public(chosen[0])


def exact_cover(
    rows: Iterable[Any],
    *,
    optional: Iterable[Hashable] = (),
    amounts: Mapping[Any, Amount] | None = None,
    names: Iterable[Hashable] | None = None,
) -> ExactCover:
    """Build an exact cover from a 0/1 matrix, from rows of items, or from a mapping of names to rows.

    An `optional` item may have a colour, as "x:red" or in a row that maps items to colours. `amounts` gives
    the number of rows, or (least, most), for each item that is not to be covered exactly once.
    """
    from gpusolve.formats.covers.matrix import coloured_cover

    if not isinstance(amounts, Mapping | None):
        raise wrong("amounts", "a mapping of items to amounts", amounts)
    cover = coloured_cover(rows, () if optional is None else optional, amounts or {})
    if names is None and isinstance(rows, Mapping):
        names = rows
    if not isinstance(names, Iterable | None):
        raise wrong("names", "a name for each row", names)
    listed = None if names is None else tuple(islice(names, len(cover.options) + 1))
    if listed is not None and len(listed) != len(cover.options):
        raise InputError(f"names: expected {len(cover.options):,}, one for each row")
    return ExactCover(**values(cover), names=listed)


def load(
    source: Readable, *, board: str | int | None = None, **changes: Unpack[Changes]
) -> Puzzle | ExactCover:
    """Read a puzzle from a file or the catalogue or, given a puzzle, make a changed copy of it."""
    chosen = _load(source, None if board is None else str(board), changes)
    if len(chosen) > 1:
        raise InputError(f"{source}: load returns one board, so name one, or use load_all")
    return chosen[0]


def load_all(source: Readable, **changes: Unpack[Changes]) -> list[Puzzle | ExactCover]:
    """Read every board or problem of a file."""
    return _load(source, "all", changes)


def _load(source: Readable, board: str | None, changes: Changes) -> list[Puzzle | ExactCover]:
    from gpusolve.formats.adjust import adjust
    from gpusolve.formats.own.position import with_placed

    for key in changes.keys() - Changes.__optional_keys__:
        raise InputError(
            f"there is no keyword {key!r}; load takes board, {', '.join(Changes.__annotations__)}"
        )
    size, picture, form = changes.get("size"), changes.get("placed"), changes.get("format")
    for name, value, expected in (
        ("size", size, 'a size such as "5x4"'),
        ("placed", picture, 'a picture such as "UU.../U..../UU..."'),
        ("format", form, "the name of a format"),
    ):
        if value is not None:
            text(name, value, expected)
    opened, only = words("open", changes.get("open", ())), words("only", changes.get("only", ()))
    memory, timeout = changes.get("memory"), changes.get("timeout")
    unlimited = memory is None and timeout is None
    with nullcontext() if unlimited else Call({"memory": memory, "timeout": timeout}).running():
        loaded = []
        for each in read_boards(source, board, form, size, changes.get("keep_placed", False)):
            flip, gaps = changes.get("flip"), changes.get("gaps", False)
            each = adjust(each, flip=flip, gaps=gaps, opened=opened, size=size, only=only)
            if picture is not None:
                if isinstance(each, model.Cover):
                    raise InputError(f"{each.name}: an exact cover has no board to place pieces on")
                each = with_placed(each, picture, "placed")
            loaded.append(public(each))
    return loaded


def read_boards(
    source: object, board: str | None, form: str | None = None, size: str | None = None, placed: bool = False
) -> Sequence[model.Puzzle | model.Cover]:
    """The chosen puzzles of a source. One whose board is about to be given a `size` need not have any."""
    from gpusolve.formats.adjust import select
    from gpusolve.operations.sources import read, read_pieces

    if isinstance(source, model.Puzzle | model.Cover):
        return select([source], board)
    if hasattr(source, "read"):
        content, name = source.read(model.limits.LIMITS["file bytes"] + 1), getattr(source, "name", "input")
        data = content.encode(errors="replace") if isinstance(content, str) else content
        return select(formats.parse(data, str(name), form, placed=placed), board)
    if not isinstance(source, str | os.PathLike):
        advice = "; gpusolve.puzzle(**keys) builds a puzzle from keys" * isinstance(source, Mapping)
        raise InputError(f"{wrong('load', 'the name of a file or of a catalogue entry', source)}{advice}")
    name = file_name("load", source)
    where = name if isinstance(source, str) else Path(name)
    return read_pieces(where, form, board, size) if size else select(read(where, form, placed=placed), board)


def catalogue() -> list[str]:
    """The names of the puzzles that come with gpusolve."""
    from gpusolve.formats.own.catalogue import names

    return sorted([*names(), "orchard"])


def save(
    puzzle: Puzzle | ExactCover | Sequence[Puzzle],
    file: FileName | IO[bytes],
    *,
    format: str | None = None,
    cell: float = 10.0,
    clearance: float = 0.2,
) -> None:
    """Write a puzzle, or several as the boards of one file. `format` is an extension, such as "toml"."""
    from gpusolve.formats.files import write_atomic
    from gpusolve.formats.write import encode

    puzzles = list(puzzle) if isinstance(puzzle, list | tuple) else [puzzle]
    if not puzzles or not all(isinstance(each, model.Puzzle | model.Cover) for each in puzzles):
        raise wrong("save", "a puzzle or a list of puzzles", puzzle)
    for key, length in (("cell", cell), ("clearance", clearance)):
        if not isinstance(length, int | float):
            raise wrong(key, "a length in millimetres", length)
    name = str(getattr(file, "name", "output")) if hasattr(file, "write") else file_name("file", file)
    if format is not None:
        name = f"{name}.{text('format', format, 'an extension').lstrip('.')}"
    data = encode(puzzles, name, cell=cell, clearance=clearance)  # type: ignore[arg-type]
    if not hasattr(file, "write"):
        return write_atomic(os.fspath(file), data)
    try:
        file.write(data)
    except TypeError:
        raise wrong("file", "a file that takes bytes", file) from None


def draw(thing: Drawn | FileName | Iterable[Solution], file: FileName | None = None) -> Picture:
    """The picture of a puzzle, of any result that has one, or of several solutions. It may be saved too."""
    if isinstance(thing, str | os.PathLike):
        thing = load(thing)
    picture = thing.picture() if isinstance(thing, Drawn) else _sheet(thing)
    if file is not None:
        from gpusolve.formats.files import write_atomic

        name = file_name("file", file)
        if not name.lower().endswith((".svg", ".png")):
            raise InputError(f"{name}: the name must end in .svg or .png, to choose the format")
        write_atomic(name, picture.png if name.lower().endswith(".png") else picture.svg.encode())
    return picture


def _sheet(things: object) -> Picture:
    from gpusolve.render.pictures import MOST_SOLUTIONS

    solutions = list(islice(things, MOST_SOLUTIONS)) if isinstance(things, Iterable) else []
    if not solutions or not all(isinstance(each, Solution) for each in solutions):
        raise wrong("draw", "a puzzle, a result that has a picture, or some solutions of a puzzle", things)
    if any(
        each.puzzle is not solutions[0].puzzle and each.puzzle != solutions[0].puzzle for each in solutions
    ):
        raise InputError("draw: the solutions on one sheet must be of one puzzle")
    return picture_of(solutions[0].puzzle, solutions)
