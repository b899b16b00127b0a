"""Reading puzzles, with one module per format. A reader is imported only when its format is met."""

import importlib
import io
import os
import re
import sys
from typing import BinaryIO

from gpusolve.formats.detect import detect, encoding_of, has_pictures
from gpusolve.formats.registry import FORMATS
from gpusolve.formats.spelling import suggest
from gpusolve.formats.waiting import wait_for
from gpusolve.model import Cover, InputError, LimitError, Message, Puzzle, SearchTimeout, limits
from gpusolve.model.allowance import reserve
from gpusolve.model.messages import prefixed

BARE_BOARD = r"\d+[xX×]\d+([xX×]\d+)?|[?./\s]*[#*xo][#*xo?./\s]*"  # in place of a file's name
SAMPLE = """\
In plain text, give the board and then each piece, with '|' between layers:
    2x2x2

    ## | #.
    #. | ..

    ## | #.
    #. | ..
In TOML, a shape may also be a list of cells:
    board = "3x2"
    pieces = ["##/#.", [[0, 0], [1, 0], [0, 1]]]"""


def read(
    source: str | os.PathLike[str],
    format: str | None = None,
    *,
    placed: bool = False,
    draft: bool = False,
    size: str | None = None,
    piece_set: str | None = None,
) -> tuple[Puzzle | Cover, ...]:
    """The puzzles in a file, on standard input ("-"), or under a name in the catalogue.

    A file wins over a catalogue entry of the same name. A folder does not.
    """
    if isinstance(source, str) and source != "-" and (os.path.isdir(source) or not os.path.exists(source)):
        from gpusolve.formats.own import catalogue

        if entry := catalogue.entry_for(source):
            return _with_set(catalogue.load(entry), piece_set)
        if piece_set and re.fullmatch(BARE_BOARD, source):
            from gpusolve.formats.own.sets import SETS, set_name

            # Plain text knows only squares and cubes. In TOML a size is on the grid of the set.
            if source[0].isdigit() and SETS[set_name(piece_set, source)].grids[0] not in ("square", "cube"):
                return parse(f'board = "{source}"'.encode(), source, "toml", piece_set=piece_set)
            return parse(
                source.encode(), source if source[0].isdigit() else "board", "text", piece_set=piece_set
            )
        if not os.path.isdir(source):
            raise InputError(prefixed(f"{source}: ", catalogue.not_found(source)))
    filename = "stdin" if source == "-" else os.fspath(source)
    return parse(
        load_bytes(source), filename, format, placed=placed, draft=draft, size=size, piece_set=piece_set
    )


def load_bytes(source: str | os.PathLike[str]) -> bytes:
    """The content of a file, or of standard input for "-", or as much as shows it to be too long."""
    try:
        if source == "-":
            if sys.stdin is None:
                raise InputError("cannot read standard input: it is closed")
            # Unbuffered, as Python cannot shut down while an abandoned thread holds the buffer's lock.
            return wait_for(lambda: _drain(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)))
        if not os.path.isfile(source):
            return wait_for(lambda: _read_file(source))
        limits.check("file bytes", size := os.path.getsize(source), str(source))
        reserve(size, f"reading {source}")
        return _read_file(source)
    except SearchTimeout:  # it is an OSError too
        raise
    except OSError as error:
        raise InputError(f"{source}: cannot read: {error.strerror}") from None


def _read_file(path: str | os.PathLike[str]) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return _drain(file)


def _drain(file: BinaryIO) -> bytes:
    content = io.BytesIO()
    while content.tell() <= limits.LIMITS["file bytes"] and (block := file.read(2**20)):
        content.write(block)
    return content.getvalue()


def decode(data: bytes, filename: str) -> str:
    """Text without a byte-order mark, its lines ending in a line feed."""
    limits.check("file bytes", len(data), filename)
    reserve(2 * len(data), f"reading {filename}")
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding=encoding_of(data)).read()
    except UnicodeDecodeError as error:
        if re.search(rb"[\x01-\x08\x0e-\x19]", data[:4096]) and encoding_of(data) != "utf-16":
            raise InputError(f"{filename}: this is not a puzzle file; it is not text of any kind") from None
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{filename}, line {line}: this is not UTF-8 text; save the file as UTF-8") from None


def parse(
    data: bytes,
    filename: str,
    format: str | None = None,
    *,
    placed: bool = False,
    draft: bool = False,
    size: str | None = None,
    piece_set: str | None = None,
) -> tuple[Puzzle | Cover, ...]:
    """The puzzles in a file's content.

    `placed` honours the placed pieces of polysolve JSON. With `draft`, a TOML file may be unfinished: its
    board may have no cells, it may have no pieces, and a piece may have no cells or a mark of its own.
    `size` says that the board will be replaced by one of this size, so plain text need not draw one.
    With `piece_set`, the file holds only a board, and the pieces are the set of that name.
    """
    limits.check("file bytes", len(data), filename)
    guessed = format is None
    if format is None or format.lower() == "json":  # JSON is ours or polysolve's, as its keys say
        format = detect(data, filename if guessed else "any.json", board_only=bool(piece_set))
    named = {name: each for key, each in FORMATS.items() for name in (key, *each.aliases)}
    if not (chosen := named.get(format.lower())):
        raise InputError(f"{filename}: unknown format {format!r}; {suggest(format, FORMATS)}")
    reader = importlib.import_module(f"gpusolve.formats.{chosen.module}")
    given = {"placed": placed, "draft": draft, "size": size, "piece_set": piece_set}
    options = {key: given[key] for key in chosen.options}
    content = data if chosen.binary else decode(data, filename)
    try:
        puzzles = reader.parse(content, filename, **options)
    except InputError as fault:
        if (
            guessed
            and format == "text"
            and not isinstance(fault, LimitError)
            and not has_pictures(str(content))
        ):
            fact = f"{filename}: this format is not known"
            raise InputError(Message(fact, "example", lines=SAMPLE)) from None
        raise
    return puzzles if "piece_set" in options else _with_set(puzzles, piece_set)


def _with_set(puzzles: tuple[Puzzle | Cover, ...], name: str | None) -> tuple[Puzzle | Cover, ...]:
    if name is None:
        return puzzles
    from gpusolve.formats.own.sets import with_set

    return tuple(with_set(each, name) for each in puzzles)
