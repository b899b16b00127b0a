"""Reading puzzles, with one module per format. A reader is imported only when its format is met."""

import importlib
import io
import os
import sys
from pathlib import Path

from gpusolve.model import Cover, InputError, Puzzle, limits

READERS = {
    "toml": "toml_read",
    "text": "text",
    "polysolve": "polysolve",
    "psv": "psv",
    "polycube": "polycube",
    "burrtools": "burrtools",
    "dlx": "dlx",
}
ALIASES = {"txt": "text", "json": "polysolve", "xmpuzzle": "burrtools"}  # what users know a format by


def read(
    source: str | Path, format: str | None = None, *, placed: bool = False
) -> tuple[Puzzle | Cover, ...]:
    """The puzzles in a file, on standard input ("-"), or under a name in the catalogue.

    A file wins over a catalogue entry of the same name. A folder does not.
    """
    if isinstance(source, str) and source != "-" and (os.path.isdir(source) or not os.path.exists(source)):
        from gpusolve.formats import catalogue

        if source.lower() in catalogue.names():
            return catalogue.load(source.lower())
        if not os.path.isdir(source):
            raise InputError(f"{source}: {catalogue.not_found(source)}")
    return parse(load_bytes(source), "stdin" if source == "-" else str(source), format, placed=placed)


def load_bytes(source: str | Path) -> bytes:
    """The content of a file, or of standard input for "-", or as much as shows it to be too long."""
    most = limits.LIMITS["file bytes"] + 1
    try:
        if source == "-":
            return sys.stdin.buffer.read(most)
        with open(source, "rb") as file:
            return file.read(most)
    except OSError as error:
        raise InputError(f"{source}: cannot read: {error.strerror}") from None


def decode(data: bytes, filename: str) -> str:
    """Text without a byte-order mark, its lines ending in a line feed."""
    limits.check("file bytes", len(data), filename)
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{filename}, line {line}: this is not UTF-8 text; save the file as UTF-8") from None


def parse(
    data: bytes, filename: str, format: str | None = None, *, placed: bool = False
) -> tuple[Puzzle | Cover, ...]:
    """The puzzles in a file's content. `placed` honours the placed pieces of polysolve JSON."""
    limits.check("file bytes", len(data), filename)
    if format is None:
        from gpusolve.formats.detect import detect

        format = detect(data, filename)
    name = ALIASES.get(format.lower(), format.lower())
    if name not in READERS:
        raise InputError(f"{filename}: unknown format {format!r}; the formats are {', '.join(READERS)}")
    reader = importlib.import_module(f"gpusolve.formats.{READERS[name]}")
    content = data if name == "burrtools" else decode(data, filename)
    return reader.parse(content, filename, **({"placed": placed} if name == "polysolve" else {}))
