"""Writing puzzles and pictures, and the checks that come before a search whose result is to be written."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gpusolve.formats import files, read, write
from gpusolve.formats.meshes.printing import Printing
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import signature
from gpusolve.model import Cover, InputError, Message, Puzzle
from gpusolve.model.wording import listed
from gpusolve.operations.requests import Request, option, request, wrong
from gpusolve.operations.run import Run

PUZZLE_FILES = tuple(write.TARGETS)
PLATE = re.compile(r"([0-9]{1,5}(?:\.[0-9]+)?) ?[xX×] ?([0-9]{1,5}(?:\.[0-9]+)?)")
write_file = files.write_atomic


@request
class Convert(Request):
    cell: float | None = option(None, f"The printed size of a cell. [default: {Printing.cell:g}]", "MM")
    clearance: float | None = option(
        None, f"What each printed face is moved in by. [default: {Printing.clearance:g}]", "MM"
    )
    thickness: float | None = option(None, "Of printed flat pieces. [default: one cell]", "MM")
    bevel: float | None = option(
        None, f"Of printed edges, as a share of a cell. [default: {Printing.bevel:g}]", "SHARE", most=0.4
    )
    turns: bool = option(
        False, "Find a plan in which pieces may turn, and take a bevel that suffices for it."
    )
    plate: str | None = option(None, "The printer's plate, in millimetres. [default: 220x220]", "220x220")
    whole: bool = option(False, "Split no piece, even if it needs supports.")

    @property
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None and value is not False}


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
    """The content for a file of this name, which is not touched. Several plates lie side by side in it."""
    return _contents(puzzles, name, request, run, one_file=True)[0]


def save(
    puzzles: Sequence[Puzzle | Cover], path: str, run: Run, request: Convert | None = None, name: str = ""
) -> None:
    """Write a file, in the format of `name` if that is given. A second plate goes in PATH-2.3mf."""
    contents = _contents(puzzles, name or path, request or Convert(), run, one_file=False)
    stem, suffix = os.path.splitext(path)
    paths = [path, *(f"{stem}-{number}{suffix}" for number in range(2, len(contents) + 1))]
    for each in paths[1:]:
        files.check_writable(each)
    for each, data in zip(paths, contents):
        write_file(each, data)
    if paths[1:]:
        run.note(f"There are {len(paths)} plates, each in a file: {listed(paths)}.")


def _contents(
    puzzles: Sequence[Puzzle | Cover], name: str, request: Convert, run: Run, one_file: bool
) -> list[bytes]:
    if not is_printed(name) or isinstance(puzzle := puzzles[0], Cover):
        return [write.encode(puzzles, name)]
    contents, notes = write.printed(puzzles, name, _printing(puzzle, request, run), one_file)
    for text in (*notes, *_unprinted(puzzle)):
        run.note(text)
    return contents


def _printing(puzzle: Puzzle, request: Convert, run: Run) -> Printing:
    from gpusolve.render.figure import piece_letters

    given = {name: value for name, value in request.given.items() if name != "turns"}
    if request.plate is not None:
        if not (sides := PLATE.fullmatch(request.plate.strip())) or min(map(float, sides.groups())) < 20:
            raise wrong("plate", "a size such as 250x210, of 20 mm or more each way", request.plate)
        given["plate"] = tuple(map(float, sides.groups()))
    printing = Printing(**given, letters=piece_letters(tuple(piece.name for piece in puzzle.pieces)))
    return _fit_for_turns(puzzle, printing, request, run) if request.turns else printing


def _fit_for_turns(puzzle: Puzzle, printing: Printing, request: Convert, run: Run) -> Printing:
    """The same, with a clearance and a bevel with which the pieces can follow the hardest plan."""
    from gpusolve.model.disassembly import CLEARANCE, DEFAULT_BEVEL, MOST_BEVEL
    from gpusolve.operations.searches.apart import Apart, apart

    least = round(CLEARANCE * printing.cell, 9)
    if request.clearance is not None and request.clearance < least:
        raise wrong("clearance", f"{least:g} mm or more, for pieces of this size to turn", request.clearance)
    for tried in (DEFAULT_BEVEL, 0.25, MOST_BEVEL) if request.bevel is None else (request.bevel,):
        if plans := apart(puzzle, Apart(limit=1, turns=True, bevel=tried), run).plans:
            break
    else:
        raise InputError(f"{puzzle.name}: no way was found to take it apart, with a bevel of up to {tried:g}")
    if not plans[0].turns:
        run.note("The plan needs no turn.")
        return printing
    bevel, clearance = max(printing.bevel, plans[0].bevel or 0), max(printing.clearance, least)
    run.note(
        f"A bevel of {bevel:g} and a clearance of {clearance:g} mm suffice for the plan that is found "
        f"with turns and a bevel of {tried:g}."
    )
    return replace(printing, bevel=bevel, clearance=clearance)


def as_toml(puzzles: Sequence[Puzzle]) -> str:
    from gpusolve.formats.own.toml_write import dumps

    return dumps(puzzles)


def _unprinted(puzzle: Puzzle) -> Iterator[str]:
    """What the rules allow or demand that the printed pieces do not show."""
    grid = GRIDS[puzzle.grid]
    if any(shape.marks for piece in puzzle.pieces for shape in piece.shapes):
        yield "The pieces' marks are not printed."
    if any(piece.labelled for piece in puzzle.pieces):
        yield "The labels of the pieces' edges are not printed."
    mirrored = [piece for piece in puzzle.pieces if grid.solid and piece.mobility == "mirror"]
    if any(signature(grid, each) != signature(grid, replace(each, mobility="rotate")) for each in mirrored):
        yield Message("The rules let pieces become mirror images, and printed ones cannot", "no-flip")
