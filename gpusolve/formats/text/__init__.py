"""Plain text: pictures of a board and of pieces. docs/plain-text.md has the grammar.

Lines make `blocks`, in one or more `versions`, whose `rows` are tidied and whose `layers` make pictures.
Each of their `readings` as a board and pieces is given its `shapes`, and the `choice` falls on the best.
"""

import re
from contextlib import suppress
from dataclasses import replace

from gpusolve.formats.own.picture import SIZE
from gpusolve.formats.text.blocks import Block, find_blocks
from gpusolve.formats.text.choice import areas, best_of
from gpusolve.formats.text.layers import one_frame, picture_of, pictures_of
from gpusolve.formats.text.readings import Reading, readings_of
from gpusolve.formats.text.rows import tidied
from gpusolve.formats.text.shapes import board_with_set, puzzle_of, surplus
from gpusolve.formats.text.versions import versions
from gpusolve.model import InputError, LimitError, Message, Puzzle


def parse(
    text: str, filename: str, *, size: str | None = None, piece_set: str | None = None
) -> tuple[Puzzle, ...]:
    """With the `size` of a board to replace the file's, it may hold only pieces; with a set, only a board."""
    notes: list[str] = []
    if not (blocks := find_blocks(_as_figure(text) if piece_set else text, filename, notes)):
        raise InputError(f"{filename}: there is no board; draw it or give its size, then the pieces")
    sides = SIZE.fullmatch(size or "")
    if piece_set:
        return (_board_alone(blocks, filename, notes, piece_set),)
    if not sides or blocks[0].size or any(each.called_board for each in blocks):
        return (_board_and_pieces(blocks, filename, notes),)
    own = None
    with suppress(InputError):
        own = _board_and_pieces(blocks, filename, notes)
    try:
        note = "every picture is read as a piece, since the board is given by its size"
        alone = _best([Block(size=sides), *blocks], filename, [*notes, note])
    except InputError:
        if own is None:
            raise
        return (own,)
    return (own if own and surplus(alone) and surplus(own) <= 0 else alone,)


def _as_figure(text: str) -> str:
    """Published figures have `/` between the layers of every row, and pasted ones may be double-spaced."""
    if not re.search(r"\S[ \t]*+\n[ \t]*+\S", text) and "\n\n\n" in text.strip():
        text = text.replace("\n\n", "\n")
    return re.sub(r"(?m)(^[^\n/]*+/(?![/\n]).*+\n?){2,}+", lambda rows: rows[0].replace("/", "|"), text)


def _board_alone(blocks: list[Block], filename: str, notes: list[str], name: str) -> Puzzle:
    """Every picture as a layer of the board: in the first version that has the set's area, or as it is."""

    def read(version: list[Block], said: list[str]) -> Puzzle:
        drawn = [each for each in tidied(version, said, one_shape=True) if each.rows]
        puzzle = board_with_set(picture_of(drawn or version, filename, said, True), name, filename, said)
        if len(version) > max(len(drawn), 1) and (surplus(puzzle) or not drawn):
            raise InputError(f"{filename}: with a set, a file holds only a board: one size, or its layers")
        return puzzle

    for version, remark, _ in versions(blocks):
        with suppress(InputError):
            if not surplus(puzzle := read(version, [*notes, remark])):
                return puzzle
    return read(blocks, notes)


def _board_and_pieces(blocks: list[Block], filename: str, notes: list[str]) -> Puzzle:
    puzzle = _best(blocks, filename, notes)
    note = Message(f"{filename}: as it is read, it has {areas(puzzle)}")
    if surplus(puzzle) and blocks[1:] and one_frame(each.rows for each in tidied(blocks, [])):
        note = Message(f"{note}, but its pictures look like the layers of a board with no pieces", "set")
    elif surplus(puzzle) <= 0 or not all(piece.low for piece in puzzle.pieces):
        return puzzle
    return replace(puzzle, notes=(*puzzle.notes, note))


def _best(blocks: list[Block], filename: str, notes: list[str]) -> Puzzle:
    """The best of the readings that are puzzles at all. If none is, the fault of the plainest is raised."""
    proposals, faults = list[tuple[Reading, Puzzle]](), list[InputError]()
    for version, remark, exact in versions(blocks):
        said, pictures = list(notes), []
        try:
            pictures = pictures_of(tidied(version, said), filename, said)
        except InputError as fault:
            faults.append(fault)
        for found in readings_of(pictures) if pictures else ():
            reading = replace(found, notes=(remark, *found.notes), needs_exact=exact or found.needs_exact)
            try:
                puzzle = puzzle_of(reading.board, reading.pieces, filename, [*reading.notes, *said])
                proposals.append((reading, puzzle))
            except InputError as fault:
                faults.append(fault)
    if best := best_of(proposals, filename):
        return best
    alone = Message(f"{filename}, line {blocks[0].line}: there is only one picture, and no piece", "set")
    raise faults[0] if faults and (blocks[1:] or isinstance(faults[0], LimitError)) else InputError(alone)
