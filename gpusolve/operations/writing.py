"""Writing puzzles and pictures, and the checks that come before a search whose result is to be written."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from gpusolve.formats import files, read, write
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import signature
from gpusolve.model import Cover, InputError, Message, Puzzle
from gpusolve.model.wording import listed
from gpusolve.operations.requests import Request, option, request
from gpusolve.operations.run import Run

PUZZLE_FILES = tuple(write.TARGETS)
write_file = files.write_atomic


@request
class Convert(Request):
    cell: float | None = option(None, f"The printed size of a cell. [default: {write.CELL:g}]", "MM")
    clearance: float | None = option(
        None, f"What each printed face is moved in by. [default: {write.CLEARANCE:g}]", "MM"
    )
    thickness: float | None = option(None, "Of printed flat pieces. [default: one cell]", "MM")


def is_printed(name: str) -> bool:
    return write.target_format(name) in write.PRINTED


def holds_boards(name: str) -> bool:
    return write.target_format(name) in write.SEVERAL_BOARDS


def check_target(path: str, suffixes: Sequence[str], inputs: Iterable[str] = ()) -> None:
    """Refuse a file of another kind, one that cannot be written, and one that is being read."""
    if not path.lower().endswith(tuple(suffixes)):
        raise InputError(f"{path}: the name must end in {listed(suffixes, 9, 'or')}, to choose the format")
    if any(_is_same_file(source, path) for source in inputs):
        raise InputError(
            f"{path}: this is the file being read, and writing would replace it; choose another name"
        )
    files.check_writable(path)


def check_puzzle_target(
    path: str, inputs: Iterable[str], force: bool, suffixes: Sequence[str] = PUZZLE_FILES
) -> None:
    """The same, and unless it is forced, refuse to replace a puzzle that someone may have typed."""
    check_target(path, suffixes, () if force else inputs)
    if not force and not write.may_replace(path):
        raise InputError(Message(f"{path}: gpusolve did not write this file, and it would be lost", "force"))


def check_position_target(path: str, suffixes: Sequence[str], inputs: Iterable[str], force: bool) -> None:
    """The same, but a position that gpusolve wrote may be read, and replaced by the next."""
    saved = path.lower().endswith(".toml") and os.path.isfile(path) and write.may_replace(path)
    is_position = saved and len(read(path, draft=True)) == 1
    check_puzzle_target(path, () if is_position else inputs, force, suffixes)


def _is_same_file(source: str, path: str) -> bool:
    """Whether `path` is the file that `source` is read from, under any of its names."""
    with suppress(OSError, ValueError, AttributeError):  # either may not exist, or standard input be closed
        if os.path.isfile(path):
            return os.path.samestat(os.stat(sys.stdin.fileno() if source == "-" else source), os.stat(path))
    return False


def encode(puzzles: Sequence[Puzzle | Cover], name: str, request: Convert, run: Run) -> bytes:
    """The content for a file of this name, which is not touched."""
    data = write.encode(puzzles, name, **{key: mm for key, mm in vars(request).items() if mm is not None})
    if is_printed(name) and isinstance(puzzles[0], Puzzle):
        for text in _unprinted(puzzles[0]):
            run.note(text)
    return data


def save(puzzles: Sequence[Puzzle | Cover], path: str, run: Run) -> None:
    write_file(path, encode(puzzles, path, Convert(), run))


def as_toml(puzzles: Sequence[Puzzle]) -> str:
    from gpusolve.formats.own.toml_write import dumps

    return dumps(puzzles)


def _unprinted(puzzle: Puzzle) -> Iterator[str]:
    """What the rules allow or demand that the printed pieces do not show."""
    grid = GRIDS[puzzle.grid]
    if any(shape.marks for piece in puzzle.pieces for shape in piece.shapes):
        yield "The pieces' marks are not printed."
    mirrored = [piece for piece in puzzle.pieces if grid.solid and piece.mobility == "mirror"]
    if any(signature(grid, each) != signature(grid, replace(each, mobility="rotate")) for each in mirrored):
        yield Message("The rules let pieces become mirror images, and printed ones cannot", "no-flip")
