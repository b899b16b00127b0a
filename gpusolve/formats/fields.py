"""What the readers of other programs' files all meet: lines, numbers, cells and names.

`where` is the file and the place in it, as it should open a message.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from operator import itemgetter

from gpusolve.geometry.grids import Grid
from gpusolve.model import Cell, InputError, LimitError, Placed, Puzzle, Shape, limits, printable
from gpusolve.model.allowance import tick

DIGITS = 30  # no number of a real puzzle has more, and Python converts long ones in quadratic time
BLOCK = 2**14  # characters split into lines at a time


def quoted(value: object) -> str:
    """A short form of the user's text for a message."""
    text = str(value)
    return f"'{printable(text[:40])}{'...' if len(text) > 40 else ''}'"


def lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped, with their numbers from 1."""
    start, first = 0, 1
    while start < len(text):
        end = text.find("\n", start + BLOCK) + 1 or len(text)
        block = text[start:end].split("\n")
        yield from filter(itemgetter(1), enumerate(map(str.strip, block), first))
        start, first = end, first + len(block) - 1
        if start < len(text):
            tick()


def integer(word: str, where: str, what: str, least: int | None = None) -> int:
    if not re.fullmatch(r"[-+]?[0-9]+", word):
        raise InputError(f"{where}: {what} must be a whole number, not {quoted(word)}")
    if len(word) > DIGITS:
        raise LimitError(f"{where}: {what} is past the limit on numbers, which is {DIGITS} digits")
    if least is not None and int(word) < least:
        raise InputError(f"{where}: {what} must be at least {least}, not {word}")
    return int(word)


def grid_cell(grid: Grid, components: Sequence[int], where: str) -> Cell:
    """A cell from numbers in the grid's order. Missing ones are 0, and so must any extra ones be."""
    size = len(grid.axes)
    cell = (*components[:size], *(0,) * (size - len(components)))
    if any(components[size:]):
        raise InputError(f"{where}: a cell of the {grid.name} grid has only {', '.join(grid.axes)}")
    if grid.first_axis and not 0 <= cell[0] < grid.tiles:
        raise InputError(f"{where}: the {grid.name} grid has tiles 0 to {grid.tiles - 1}, not {cell[0]}")
    limits.check("coordinate", max(map(abs, cell)), where)
    return cell


def shape_of(cells: Iterable[Cell], where: str) -> Shape:
    """Collect cells, stopping at the first that is repeated or past the limit."""
    seen: dict[Cell, None] = {}
    for cell in cells:
        if cell in seen:
            raise InputError(f"{where}: the cell {cell} is listed twice")
        seen[cell] = None
        limits.check("cells", len(seen), where)
        if not len(seen) % 1024:
            tick()
    return Shape(tuple(seen))


def piece_names(given: Sequence[str]) -> list[str]:
    """Different names for the pieces: unused letters for those without one, and a number on a repeat."""
    reserved, names = set(given), dict[str, None]()
    letters = (name for name in map(_letters, count()) if name not in reserved)
    for name in given:
        if name in names:
            name = next(other for n in count(2) if (other := f"{name} ({n})") not in reserved)
        name = name or next(letters)
        names[name] = None
        reserved.add(name)
    return list(names)


def _letters(index: int) -> str:
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def checked_placed(puzzle: Puzzle, entries: Iterable[tuple[str, Placed]]) -> tuple[Placed, ...]:
    """Pieces that a file has put on the board, each with its place in the file, if they can lie there."""
    free = set(puzzle.board.shape.cells)
    left = {piece.name: piece.high for piece in puzzle.pieces}
    found = []
    for where, placed in entries:
        left[placed.piece] -= 1
        if left[placed.piece] < 0:
            raise InputError(f"{where}: piece {quoted(placed.piece)} is placed more often than its amount")
        for cell in placed.cells:
            if cell not in free:
                fault = "covered twice" if cell in puzzle.board.shape.cells else "not on the board"
                raise InputError(
                    f"{where}: the cell {cell} of placed piece {quoted(placed.piece)} is {fault}"
                )
            free.remove(cell)
        found.append(placed)
    return tuple(found)
