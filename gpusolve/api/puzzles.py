"""Making, reading, saving and drawing puzzles. Nothing here searches."""

import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
from typing import IO, Any, Literal, TypedDict, Unpack

from gpusolve import model
from gpusolve.api.call import Call, FileName, Keywords, check_keywords, named
from gpusolve.api.records import Drawn, ExactCover, Picture, Puzzle, Solution, picture_of, public, values
from gpusolve.model import InputError
from gpusolve.operations import reading
from gpusolve.operations.requests import file_name, wrong

Readable = FileName | IO[str] | IO[bytes] | model.Puzzle | model.Cover
Amount = int | tuple[int, int | Literal["any"]] | Literal["any"]


class Changes(TypedDict, total=False):
    """The keywords of `load` and `load_all`. Each is the command line's option of that name."""

    flip: bool | None
    gaps: bool
    rule: Iterable[str] | str
    open: Iterable[str | int] | str | int
    size: str | None
    set: str | None
    only: Iterable[str] | str
    placed: str | None
    format: str | None
    keep_placed: bool
    memory: int | None
    timeout: float | None


def puzzle(board: Any = None, pieces: Any = None, **keys: Any) -> Puzzle:
    """Build a puzzle from the keys of a TOML file. With the key `boards`, `board` names the one to take."""
    chosen = None if board is None or keys.get("boards") is None else str(board)
    if keys.get("boards") is None:
        keys["board"] = board
    with Call() as call:
        return public(reading.from_keys({"pieces": pieces, **keys}, chosen, call.run))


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
    if not isinstance(amounts, Mapping | None):
        raise wrong("amounts", "a mapping of items to amounts", amounts)
    with Call() as call:
        cover = reading.from_rows(rows, () if optional is None else optional, amounts or {}, call.run)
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
    check_keywords(changes, Changes.__annotations__)
    options: dict[str, Any] = dict(changes)
    limits: Any = {
        key: value for key in ("memory", "timeout") if (value := options.pop(key, None)) is not None
    }
    request = reading.ReadPosition(board=board, **options)
    if isinstance(source, str | os.PathLike):
        source = named(source)
    elif not (isinstance(source, model.Puzzle | model.Cover) or hasattr(source, "read")):
        advice = "; gpusolve.puzzle(**keys) builds a puzzle from keys" if isinstance(source, Mapping) else ""
        raise InputError(f"{wrong('load', 'the name of a file or of a catalogue entry', source)}{advice}")
    with Call(limits or None) as call:
        return [public(each) for each in reading.load(source, request, call.run)]


def catalogue() -> list[str]:
    """The names of the puzzles that come with gpusolve."""
    return reading.entry_names()


def save(
    puzzle: Puzzle | ExactCover | Sequence[Puzzle],
    file: FileName | IO[bytes],
    *,
    format: str | None = None,
    cell: float | None = None,
    clearance: float | None = None,
    thickness: float | None = None,
    bevel: float | None = None,
    turns: bool = False,
    plate: str | None = None,
    whole: bool = False,
    **settings: Unpack[Keywords],
) -> None:
    """Write a puzzle, or several as the boards of one file. `format` is an extension, such as "toml"."""
    from gpusolve.operations import writing

    puzzles: list[Any] = list(puzzle) if isinstance(puzzle, list | tuple) else [puzzle]
    if not puzzles or not all(isinstance(each, model.Puzzle | model.Cover) for each in puzzles):
        raise wrong("save", "a puzzle or a list of puzzles", puzzle)
    name = str(getattr(file, "name", "output")) if hasattr(file, "write") else file_name("file", file)
    if format is not None:
        name = f"{name}.{str(format).lstrip('.')}"
    sizes = {"cell": cell, "clearance": clearance, "thickness": thickness, "bevel": bevel}
    request = writing.Convert(**sizes, turns=turns, plate=plate, whole=whole)
    with Call(settings if turns or settings else None) as call:
        if not hasattr(file, "write"):
            return writing.save(puzzles, os.fspath(file), call.run, request, name)
        data = writing.encode(puzzles, name, request, call.run)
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
        from gpusolve.operations.writing import check_target, write_file

        check_target(name := file_name("file", file), (".svg", ".png"))
        write_file(name, picture.png if name.lower().endswith(".png") else picture.svg.encode())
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
