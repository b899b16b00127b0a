"""Saving puzzles in the format that a file's extension names."""

import importlib.util
import os
from collections.abc import Sequence
from pathlib import Path, PurePath

from gpusolve.formats import load_bytes, parse
from gpusolve.formats.files import write_atomic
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
CELL = 10.0  # millimetres
CLEARANCE = 0.2


def target_format(path: str | Path) -> str:
    suffix = PurePath(path).suffix.lower()
    if suffix not in TARGETS:
        raise InputError(f"{path}: the name must end in one of {', '.join(TARGETS)}, to choose the format")
    return TARGETS[suffix]


def write(
    puzzles: Sequence[Puzzle | Cover],
    path: str | Path,
    cell: float = CELL,
    clearance: float = CLEARANCE,
    thickness: float | None = None,
) -> None:
    """Write all of the puzzles, or leave the file as it was and say what the format cannot express."""
    write_atomic(path, encode(puzzles, path, cell, clearance, thickness))


def encode(
    puzzles: Sequence[Puzzle | Cover],
    path: str | Path,
    cell: float = CELL,
    clearance: float = CLEARANCE,
    thickness: float | None = None,
) -> bytes:
    """The content for a file of this name, which is not touched. The sizes are for STL and 3MF."""
    form = target_format(path)
    try:
        if form in PRINTED:
            return _printed(_packings(puzzles), form, cell, clearance, thickness)
        data = _described(puzzles, form)
    except InputError as error:
        raise type(error)(prefixed(f"{path}: ", error)) from None
    parse(data, str(path), form)  # a format may be wordier than its source, and so pass a limit
    return data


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
    if unchosen := [group[0] for group in board.groups if not set(group) & set(board.opened)]:
        raise InputError(
            Message(
                "this format cannot express a choice of labelled cells; write TOML, or finish the choice",
                "open-these",
                labels=",".join([*board.opened, *unchosen]),
            )
        )


def _printed(
    puzzles: Sequence[Puzzle], form: str, cell: float, clearance: float, thickness: float | None
) -> bytes:
    first, *others = puzzles
    if any((other.grid, other.pieces) != (first.grid, first.pieces) for other in others):
        raise InputError(Message("these boards have different pieces", "board"))
    if not importlib.util.find_spec("manifold3d"):
        raise InputError("printing needs manifold3d; install it with: pip install 'gpusolve[print]'")
    from gpusolve.formats.meshes import plate, stl_write, threemf_write

    largest = max(puzzles, key=lambda puzzle: len(puzzle.board.shape.cells))
    bodies = plate.plate(largest, cell, clearance, thickness)
    return stl_write.dumps(bodies) if form == "stl" else threemf_write.dumps(bodies, first.name)
