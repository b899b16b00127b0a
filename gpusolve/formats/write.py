"""Saving puzzles in the format that a file's extension names."""

from collections.abc import Sequence
from pathlib import Path, PurePath

from gpusolve.formats import dlx_write, parse, polysolve_write
from gpusolve.formats.files import write_atomic
from gpusolve.model import Cover, InputError, Puzzle

TARGETS = {".toml": "toml", ".json": "polysolve", ".dlx": "dlx"}


def target_format(path: str | Path) -> str:
    suffix = PurePath(path).suffix.lower()
    if suffix not in TARGETS:
        raise InputError(f"{path}: the name must end in one of {', '.join(TARGETS)}, to choose the format")
    return TARGETS[suffix]


def write(puzzles: Sequence[Puzzle | Cover], path: str | Path) -> None:
    """Write all of the puzzles, or leave the file as it was and say what the format cannot express."""
    write_atomic(path, encode(puzzles, path))


def encode(puzzles: Sequence[Puzzle | Cover], path: str | Path) -> bytes:
    """The content for a file of this name, which is not touched."""
    form = target_format(path)
    try:
        data = _dumps(puzzles, form).encode(errors="replace")
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    parse(data, str(path), form)  # a format may be wordier than its source, and so pass a limit
    return data


def _dumps(puzzles: Sequence[Puzzle | Cover], form: str) -> str:
    packings = [puzzle for puzzle in puzzles if isinstance(puzzle, Puzzle)]
    if not packings:
        if form != "dlx":
            raise InputError("an exact cover has no board or pieces, so only DLX can express it")
        return dlx_write.dumps(puzzles[0])
    if form == "toml":
        from gpusolve.formats import toml_write

        return toml_write.dumps(packings)
    first, *others = packings
    if others:
        raise InputError("this format cannot express several boards; choose one with --board, or write TOML")
    if first.board.labels and not first.board.opened:
        raise InputError("this format cannot express labelled cells; choose some with --open, or write TOML")
    return dlx_write.dumps(first) if form == "dlx" else polysolve_write.dumps(first)
