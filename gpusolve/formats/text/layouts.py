"""The ways in which a file's pictures might be a board and pieces, the plainest first."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from gpusolve.formats.own.picture import OPTIONAL, PLAIN
from gpusolve.formats.text.drawings import Drawing
from gpusolve.formats.text.shapes import parts
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Cell

Splitter = Callable[[Drawing], list[Drawing]]

SIDE_BY_SIDE = (
    "pictures side by side are read as separate pieces, not as one piece in parts; "
    "for that, draw its gaps with '.'"
)
ON_DOTS = "the separate parts of a picture are read as separate pieces, since as one piece it fits nowhere"
BY_LETTER = "each letter is read as a piece"


@dataclass(frozen=True)
class Layout:
    board: Drawing
    pieces: list[Drawing]
    notes: tuple[str, ...] = ()  # how it departs from the plain layout: the board, then a picture to a piece
    split: bool = False  # some picture is read as several
    needs_exact: bool = False  # it is believed only if the pieces have the area of the board
    last_resort: bool = False  # it is believed only if some picture, read as one piece, fits nowhere
    sheet: bool = False  # a row of pieces as in a catalogue, which may hold more than the board needs


def layouts(drawings: list[Drawing]) -> Iterator[Layout]:
    """The plain layout comes first, if there are two pictures or more."""
    known = _known_board(drawings)
    seen = set()
    for splitter in (_whole, _at_spaces, _by_letter, _at_gaps):
        cut = {each: [each] if each is known or each.size else splitter(each) for each in drawings}
        units = [unit for each in drawings for unit in cut[each]]
        if (outcome := (splitter is _by_letter, len(units))) in seen:
            continue
        seen.add(outcome)
        for board in dict.fromkeys(
            [known] if known else [drawings[0], *_largest(drawings), *_largest(units)]
        ):
            groups = [group for each, group in cut.items() if each is not board]
            layout = Layout(board, [unit for group in groups for unit in group if unit is not board])
            if board is not drawings[0]:
                why = "" if known else ", as it is the largest; to choose another, write Board: above that"
                layout = replace(
                    layout, notes=(f"the picture on line {board.line} is read as the board{why}",)
                )
            several = [group for group in groups if len(group) > 1]
            found = layout if splitter is _whole else _after_splitting(layout, splitter, several, bool(known))
            if found and found.pieces:
                yield from _with_amounts(found)


def _after_splitting(
    layout: Layout, splitter: Splitter, several: list[list[Drawing]], known: bool
) -> Layout | None:
    """The layout with its note and the evidence that it needs. `several` has each split picture's parts."""
    if not several:
        return None
    specks = all(unit.area() == 1 for group in several for unit in group if unit is not layout.board)
    if splitter is _at_spaces:
        sheet = not known and max(map(len, several)) > 2
        return replace(
            layout, notes=(*layout.notes, SIDE_BY_SIDE), split=True, last_resort=specks, sheet=sheet
        )
    if splitter is _at_gaps and not specks:
        return replace(layout, notes=(*layout.notes, ON_DOTS), split=True, needs_exact=True, last_resort=True)
    if splitter is _by_letter and _lettered(layout, several):
        stacked = all(a.line + len(a.rows) <= b.line for group in several for a, b in pairwise(group))
        return replace(layout, notes=(*layout.notes, BY_LETTER), split=True, needs_exact=not stacked)
    return None


def _known_board(drawings: list[Drawing]) -> Drawing | None:
    """The picture that a caption calls the board, or else a size that comes first."""
    called = [each for each in drawings if each.called_board]
    return called[0] if len(called) == 1 else drawings[0] if drawings[0].size else None


def _largest(drawings: list[Drawing]) -> list[Drawing]:
    """The one picture that is larger than any other, or the second of two."""
    areas = [each.area() for each in drawings]
    most = max(areas)
    return [drawings[-1 - areas[::-1].index(most)]] if areas.count(most) == 1 or len(areas) == 2 else []


def _with_amounts(layout: Layout) -> Iterator[Layout]:
    """A caption such as "x3" counts copies, unless they are all drawn. A bare number may count them."""
    pieces = layout.pieces
    yield layout
    if any(each.copies is not None for each in pieces):
        yield replace(layout, pieces=[replace(each, copies=None) for each in pieces], needs_exact=True)
    elif any(each.number is not None for each in pieces):
        counted = [replace(each, copies=each.number) for each in pieces]
        notes = (*layout.notes, "a number above a piece is read as its number of copies")
        yield replace(layout, pieces=counted, notes=notes, needs_exact=True)


def _whole(drawing: Drawing) -> list[Drawing]:
    return [drawing]


def _at_spaces(drawing: Drawing) -> list[Drawing]:
    """Split where only spaces lie between. A '.' belongs to the picture that it touches, even by a corner."""
    if not any(" " in row for row in drawing.rows) or any(row.strip() == "." for row in drawing.rows):
        return [drawing]
    return _connected(drawing, "[^ ]", corners=True)


def _at_gaps(drawing: Drawing) -> list[Drawing]:
    """Split a row of pieces on a background of dots, but not what looks like one piece in a few parts."""
    found = _connected(drawing, "[^ .]") if re.search("[ .]", "".join(drawing.rows)) else [drawing]
    in_a_row = all(row.strip(" .") for row in drawing.rows) and all(part.area() > 1 for part in found)
    return found if in_a_row or len(found) > 3 else _at_spaces(drawing)


def _connected(drawing: Drawing, solid: str, corners: bool = False) -> list[Drawing]:
    """The connected parts that have a cell, from left to right."""
    spots = {(found.start(), y) for y, row in enumerate(drawing.rows) for found in re.finditer(solid, row)}
    found = [
        cells
        for part in parts(spots, _around if corners else GRIDS["square"].neighbours)
        if (cells := sorted((x, y) for x, y in part if drawing.rows[y][x] != "."))
    ]
    return [drawing.cut_out(cells) for cells in sorted(found)] if len(found) > 1 else [drawing]


def _around(spot: Cell) -> list[Cell]:
    return [(spot[0] + dx, spot[1] + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]


def _by_letter(drawing: Drawing) -> list[Drawing]:
    spots: dict[str, list[tuple[int, int]]] = {}
    for x, y, symbol in drawing.drawn():
        spots.setdefault("#" if symbol == OPTIONAL else symbol, []).append((x, y))
    return (
        [drawing.cut_out(cells, symbol) for symbol, cells in spots.items()] if len(spots) > 1 else [drawing]
    )


def _lettered(layout: Layout, several: list[list[Drawing]]) -> bool:
    """Whether the letters are names rather than marks: the board has one symbol, and each piece its own."""
    uses = Counter(symbol for each in layout.pieces for symbol in each.symbols())
    return len(layout.board.symbols() - {OPTIONAL}) < 2 and all(
        unit.name.isalnum()
        and unit.name not in PLAIN + "o"
        and uses[unit.name] == 1
        and len(_connected(unit, "[^ .]")) == 1
        for group in several
        for unit in group
        if unit is not layout.board
    )
