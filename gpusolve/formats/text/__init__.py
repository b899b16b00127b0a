"""Plain text: pictures of a board and of pieces, drawn however people like.

The plain layout is the board and then a picture to a piece. Files depart from it in many ways, so each likely
reading is tried, and the one that makes most sense as a puzzle is taken: see `sense`. On a tie the plainest
wins. A reading that the author may not have meant gets a note, and one that cannot be told from another gets
an error that names both.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from gpusolve.formats.own.picture import SIZE
from gpusolve.formats.text.drawings import Drawing, Notes, find_drawings, tidied
from gpusolve.formats.text.headers import Header, headers
from gpusolve.formats.text.layouts import Layout, layouts
from gpusolve.formats.text.sense import Sense, area_of_pieces, sense_of
from gpusolve.formats.text.shapes import puzzle_of
from gpusolve.formats.text.trimmings import second_looks
from gpusolve.model import InputError, LimitError, Puzzle


@dataclass(frozen=True)
class Reading:
    layout: Layout
    puzzle: Puzzle


def parse(text: str, filename: str, *, size: str | None = None) -> tuple[Puzzle, ...]:
    """`size` is that of a board which will replace the file's, so that the file may hold only pieces."""
    sides = SIZE.fullmatch(size or "")
    return ((sides and _pieces_alone(text, filename, sides)) or _read(text, filename),)


def _pieces_alone(text: str, filename: str, size: re.Match[str]) -> Puzzle | None:
    """Every picture as a piece, if they fill a board of this size or none can be the file's board."""
    notes: Notes = {}
    drawings = find_drawings(text, filename, notes)
    if not drawings or drawings[0].size or any(each.called_board for each in drawings):
        return None
    notes["every picture is read as a piece, since the board is given by its size"] = None
    puzzle = _best(list(_readings([Drawing(0, size=size), *drawings], None, filename, notes, [])), filename)
    if puzzle is None or area_of_pieces(puzzle) == len(puzzle.board.shape.cells):
        return puzzle
    try:
        own = _read(text, filename)
    except InputError:
        return puzzle
    return puzzle if area_of_pieces(own) > len(own.board.shape.cells) else None


def _read(text: str, filename: str) -> Puzzle:
    notes: Notes = {}
    drawings = find_drawings(text, filename, notes)
    if not drawings:
        raise InputError(
            f"{filename}: there is no board; draw it or give its size, such as 8x5, then the pieces"
        )
    faults: list[InputError] = []
    if len(drawings) == 1:
        faults.append(
            InputError(
                f"{filename}, line {drawings[0].line}: there is only one picture; "
                "draw the board and then the pieces, with blank lines between them"
            )
        )
    readings = list(_readings(drawings, None, filename, notes, faults))
    plain = [reading for reading in readings[:1] if not reading.layout.notes]
    before, after = list[Reading](), list[Reading]()  # the plain reading
    for header in () if drawings[0].size else headers(text, drawings[0].line):
        notes = {}
        try:
            below = find_drawings(header.text, filename, notes)
        except LimitError:  # these numbers are too large to be a size
            continue
        (before if header.in_words else after).extend(_readings(below, header, filename, notes, []))
    puzzle = _best([*before, *plain, *after, *readings[len(plain) :]], filename)
    if puzzle is None:
        raise faults[0]
    if area_of_pieces(puzzle) > len(puzzle.board.shape.cells) and all(piece.low for piece in puzzle.pieces):
        puzzle = replace(puzzle, notes=(*puzzle.notes, f"{filename}: as it is read, it has {_areas(puzzle)}"))
    return puzzle


def _readings(
    drawings: list[Drawing], header: Header | None, filename: str, notes: Notes, faults: list[InputError]
) -> Iterator[Reading]:
    """The layouts that are puzzles at all. Why the others are not is added to `faults`."""
    for layout, found_notes in _layouts(drawings, filename, notes, faults):
        if header:
            rows = layout.board.rows
            drawn = sorted([len(rows), max(map(len, rows), default=0)])
            if header.pieces not in (None, len(layout.pieces)) or sorted(header.drawn) not in ([], drawn):
                continue
            needs_exact = layout.needs_exact or header.needs_exact
            layout = replace(layout, notes=(header.note, *layout.notes), needs_exact=needs_exact)
        try:
            yield Reading(
                layout,
                puzzle_of(layout.board, layout.pieces, filename, dict.fromkeys(layout.notes) | found_notes),
            )
        except InputError as fault:
            faults.append(fault)


def _layouts(
    drawings: list[Drawing], filename: str, notes: Notes, faults: list[InputError]
) -> Iterator[tuple[Layout, Notes]]:
    for version, remark in [(drawings, ""), *second_looks(drawings)]:
        found_notes = dict(notes)
        try:
            version = tidied(version, filename, found_notes)
        except InputError as fault:
            faults.append(fault)
            continue
        for layout in layouts(version) if version else ():
            yield (
                replace(layout, notes=(remark, *layout.notes), needs_exact=True) if remark else layout,
                found_notes,
            )


def _best(readings: list[Reading], filename: str) -> Puzzle | None:
    if len(readings) == 1 and not readings[0].layout.notes:
        return readings[0].puzzle
    believed: list[tuple[Reading, Sense]] = []
    for reading in readings:
        layout, sense = reading.layout, sense_of(reading.puzzle)
        whole = (
            made for other, made in believed if other.layout.board is layout.board and not other.layout.split
        )
        if (layout.needs_exact and not sense.exact) or (
            layout.last_resort and any(made.fits for made in whole)
        ):
            continue
        found_board = layout.board.line != readings[0].layout.board.line or not believed
        if layout.notes and found_board and not _plausible(layout, sense):
            continue
        believed.append((reading, sense))
    if not believed:
        return None
    best, sense = max(believed, key=lambda pair: pair[1].rank)
    if sense.packs is None and not best.layout.split:
        _refuse_rival(best, sense, believed, filename)
    if sense.packs is False and not sense.exact:
        for reading, made in believed:
            if reading.layout.sheet and made.too_many and made.fits:
                return _with_spare_pieces(reading.puzzle, filename)
    return best.puzzle


def _plausible(layout: Layout, sense: Sense) -> bool:
    """Whether to believe in a board that is not simply the first picture."""
    return bool(layout.board.size) or sense.exact or (sense.fits and len(layout.pieces) > 1)


def _refuse_rival(best: Reading, sense: Sense, believed: list[tuple[Reading, Sense]], filename: str) -> None:
    """Many pictures are in parts, and the short search cannot tell whether each is one piece."""
    for rival, made in believed:
        whole, split = len(best.layout.pieces), len(rival.layout.pieces)
        if rival.layout.board is best.layout.board and made.rank == sense.rank and 2 * split > 3 * whole:
            raise InputError(
                f"{filename}: this may be {split} pieces side by side, or {whole} pieces in separate parts; "
                "put blank lines between the pieces, or else draw the gaps within a piece with '.'"
            )


def _with_spare_pieces(puzzle: Puzzle, filename: str) -> Puzzle:
    note = f"{filename}: there are {_areas(puzzle)}; as they cannot all be used, any piece may be left over"
    pieces = tuple(replace(piece, low=0) for piece in puzzle.pieces)
    return replace(puzzle, pieces=pieces, notes=(*puzzle.notes, note))


def _areas(puzzle: Puzzle) -> str:
    return f"{area_of_pieces(puzzle):,} cells of pieces, {len(puzzle.board.shape.cells):,} of board"
