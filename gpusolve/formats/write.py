"""Saving puzzles in the format that a file's extension names."""

import importlib.util
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any

from gpusolve.formats import load_bytes, parse
from gpusolve.formats.files import write_atomic
from gpusolve.formats.meshes.printing import Printing
from gpusolve.model import Cover, InputError, Puzzle
from gpusolve.model.messages import Message, prefixed

TARGETS = {
    ".toml": "toml",
    ".json": "polysolve",
    ".dlx": "dlx",
    ".xmpuzzle": "burrtools",
    ".stl": "stl",
    ".3mf": "3mf",
}
SEVERAL_BOARDS = ("toml", "burrtools")
PRINTED = ("stl", "3mf")


def target_format(path: str | Path) -> str:
    suffix = PurePath(path).suffix.lower()
    if suffix not in TARGETS:
        raise InputError(f"{path}: the name must end in one of {', '.join(TARGETS)}, to choose the format")
    return TARGETS[suffix]


def write(puzzles: Sequence[Puzzle | Cover], path: str | Path) -> None:
    """Write all of the puzzles, or leave the file as it was and say what the format cannot express."""
    write_atomic(path, encode(puzzles, path))


def encode(puzzles: Sequence[Puzzle | Cover], path: str | Path, **printing: Any) -> bytes:
    """The content for a file of this name, which is not touched. The keywords are those of `Printing`."""
    form = target_format(path)
    if form in PRINTED:
        return printed(puzzles, path, Printing(**printing), one_file=True)[0][0]
    with _blaming(path):
        data = _described(puzzles, form)
    parse(data, str(path), form)  # a format may be wordier than its source, and so pass a limit
    return data


def printed(
    puzzles: Sequence[Puzzle | Cover], path: str | Path, printing: Printing, one_file: bool
) -> tuple[list[bytes], list[str]]:
    """The content of a file for each plate, or of one that has the plates side by side; and notes."""
    form = target_format(path)
    with _blaming(path):
        first, *others = packings = _packings(puzzles)
        if any((other.grid, other.pieces) != (first.grid, first.pieces) for other in others):
            raise InputError(Message("these boards have different pieces", "board"))
        if not importlib.util.find_spec("manifold3d"):
            raise InputError("printing needs manifold3d; install it with: pip install 'gpusolve[print]'")
        from gpusolve.formats.meshes import layout, plate, stl_write, threemf_write

        plates, notes = plate.plates(max(packings, key=lambda each: len(each.board.shape.cells)), printing)
    if one_file and plates[1:]:
        notes.append(f"The file has {len(plates)} plates, side by side.")
        plates = [layout.side_by_side(plates)]
    return [
        stl_write.dumps(each) if form == "stl" else threemf_write.dumps(each, first.name) for each in plates
    ], notes


@contextmanager
def _blaming(path: str | Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(prefixed(f"{path}: ", error)) from None


def may_replace(path: str | Path) -> bool:
    """Whether writing here loses no puzzle of the user's own.

    A puzzle file is gpusolve's if writing what it holds gives the same bytes. With a comment added it is not.
    """
    form = TARGETS.get(PurePath(path).suffix.lower())
    if form is None or form in PRINTED or not os.path.isfile(path) or not os.path.getsize(path):
        return True
    try:
        data = load_bytes(path)
        return data == _described(parse(data, str(path), form), form)
    except InputError:
        return False


def _packings(puzzles: Sequence[Puzzle | Cover]) -> list[Puzzle]:
    if packings := [puzzle for puzzle in puzzles if isinstance(puzzle, Puzzle)]:
        return packings
    raise InputError("an exact cover has no board or pieces, so only DLX can express it")


def _described(puzzles: Sequence[Puzzle | Cover], form: str) -> bytes:
    from gpusolve.formats.covers import dlx_write
    from gpusolve.formats.programs import burrtools_write, polysolve_write

    if form == "dlx" and isinstance(puzzles[0], Cover):
        return dlx_write.dumps(puzzles[0]).encode(errors="replace")
    first, *others = packings = _packings(puzzles)
    if form == "toml":
        from gpusolve.formats.own import toml_write

        return toml_write.dumps(packings).encode()
    if others and form not in SEVERAL_BOARDS:
        raise InputError(Message("this format cannot express several boards, as TOML can", "board"))
    for puzzle in packings:
        _check_opened(puzzle)
    if form == "dlx" and first.board.opening is not None:
        raise InputError("DLX cannot express a box or tray with an opening")
    if form == "burrtools":
        return burrtools_write.dumps(packings)
    return (dlx_write if form == "dlx" else polysolve_write).dumps(first).encode(errors="replace")


def _check_opened(puzzle: Puzzle) -> None:
    """Other formats hold one challenge of a labelled board, so the whole of one must have been chosen."""
    board = puzzle.board
    if board.labels and not board.opened:
        raise InputError(Message("this format cannot express labelled cells, as TOML can", "open"))
    if unchosen := [group[0] for group in board.open_groups]:
        raise InputError(
            Message(
                "this format cannot express a choice of labelled cells; write TOML, or finish the choice",
                "open-these",
                labels=",".join([*board.opened, *unchosen]),
            )
        )
