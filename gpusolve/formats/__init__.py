"""Reading puzzles, with one module per format. A reader is imported only when its format is met."""

import importlib
import io
import os
import sys
from pathlib import Path
from typing import BinaryIO

from gpusolve.formats.registry import FORMATS
from gpusolve.formats.spelling import suggest
from gpusolve.formats.waiting import wait_for
from gpusolve.model import Cover, InputError, Puzzle, SearchTimeout, limits
from gpusolve.model.allowance import reserve


def read(
    source: str | Path,
    format: str | None = None,
    *,
    placed: bool = False,
    draft: bool = False,
    size: str | None = None,
) -> tuple[Puzzle | Cover, ...]:
    """The puzzles in a file, on standard input ("-"), or under a name in the catalogue.

    A file wins over a catalogue entry of the same name. A folder does not.
    """
    if isinstance(source, str) and source != "-" and (os.path.isdir(source) or not os.path.exists(source)):
        from gpusolve.formats.own import catalogue

        if entry := catalogue.entry_for(source):
            return catalogue.load(entry)
        if not os.path.isdir(source):
            raise InputError(f"{source}: {catalogue.not_found(source)}")
    filename = "stdin" if source == "-" else str(source)
    return parse(load_bytes(source), filename, format, placed=placed, draft=draft, size=size)


def load_bytes(source: str | Path) -> bytes:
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


def _read_file(path: str | Path) -> bytes:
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
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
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
) -> tuple[Puzzle | Cover, ...]:
    """The puzzles in a file's content.

    `placed` honours the placed pieces of polysolve JSON. With `draft`, a TOML file may be unfinished: its
    board may have no cells, it may have no pieces, and a piece may have no cells or a mark of its own.
    `size` says that the board will be replaced by one of this size, so plain text need not draw one.
    """
    limits.check("file bytes", len(data), filename)
    if format is None:
        from gpusolve.formats.detect import detect

        format = detect(data, filename)
    named = {name: each for key, each in FORMATS.items() for name in (key, *each.aliases)}
    if not (chosen := named.get(format.lower())):
        raise InputError(f"{filename}: unknown format {format!r}; {suggest(format, FORMATS)}")
    reader = importlib.import_module(f"gpusolve.formats.{chosen.module}")
    options = {
        key: value
        for key, value in (("placed", placed), ("draft", draft), ("size", size))
        if key in chosen.options
    }
    return reader.parse(data if chosen.binary else decode(data, filename), filename, **options)
