"""The ways in which a file's pictures might be a board and pieces, the plainest first."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from gpusolve.formats.own.picture import OPTIONAL, PLAIN
from gpusolve.formats.text.layers import Drawing
from gpusolve.geometry.position import connected, parts, reading_order
from gpusolve.model import Cell
from gpusolve.model.record import value_record

SIDE_BY_SIDE = (
    "pictures side by side are read as separate pieces; for one piece in parts, draw its gaps with '.', "
    "and for one in layers, put '|' between them"
)
ON_DOTS = "the separate parts of a picture are read as separate pieces, since as one piece it fits nowhere"
LARGEST = ", as it is the largest; to choose another, write Board: above that"
BY_LETTER = "each letter is read as a piece"


@value_record
class Reading:
    board: Drawing
    pieces: list[Drawing]
    notes: tuple[str, ...] = ()  # how it departs from the plain one: the board, then a picture to a piece
    split: bool = False  # some picture is read as several
    needs_exact: bool = False  # it is believed only if the pieces have the area of the board
    last_resort: bool = False  # it is believed only if some picture, read as one piece, fits nowhere
    sheet: bool = False  # a row of pieces as in a catalogue, which may hold more than the board needs


def readings_of(pictures: list[Drawing]) -> Iterator[Reading]:
    called = [each for each in pictures if each.block.called_board]
    known = called[0] if len(called) == 1 else pictures[0] if pictures[0].block.size else None
    seen = set()
    for note, cut in (("", None), (SIDE_BY_SIDE, _at_spaces), (BY_LETTER, _by_letter), (ON_DOTS, _at_gaps)):
        groups = {each: cut(each) if cut and each is not known else [each] for each in pictures}
        units = [unit for group in groups.values() for unit in group]
        boards = [known] if known else [pictures[0], *_largest(pictures), *_largest(units)]
        for board in () if (outcome := (cut is _by_letter, len(units))) in seen else dict.fromkeys(boards):
            rest = [group for each, group in groups.items() if each is not board]
            pieces = [unit for group in rest for unit in group if unit is not board]
            several = [group for group in rest if group[1:]]
            if not pieces or (cut and not several):
                continue
            moved = f"the picture on line {board.block.line} is read as the board{'' if known else LARGEST}"
            reading = Reading(board, pieces, ("" if board is pictures[0] else moved, note), split=bool(cut))
            specks = all(len(unit.cells) == 1 for group in several for unit in group if unit is not board)
            if cut is _at_spaces:
                reading = replace(reading, last_resort=specks, sheet=not known and max(map(len, several)) > 2)
            elif cut is _at_gaps and not specks:
                reading = replace(reading, needs_exact=True, last_resort=True)
            elif cut is _by_letter and _letters_are_names(reading, several):
                rows = [[{y for _, y, _ in unit.spots} for unit in group] for group in several]
                reading = replace(reading, needs_exact=any(a & b for ys in rows for a, b in pairwise(ys)))
            elif cut:
                continue
            yield from _with_amounts(reading)
        seen.add(outcome)


def _largest(pictures: list[Drawing]) -> list[Drawing]:
    """The one picture that is larger than any other, or the second of two."""
    areas = [len(each.cells) for each in pictures]
    most = max(areas)
    return [pictures[-1 - areas[::-1].index(most)]] if areas.count(most) == 1 or len(areas) == 2 else []


def _with_amounts(reading: Reading) -> Iterator[Reading]:
    """A caption such as "x3" counts copies, unless they are all drawn. A bare number may count them."""
    yield reading
    counted = any(each.block.copies is not None for each in reading.pieces)
    if counted or any(each.block.number is not None for each in reading.pieces):
        pieces = [replace(each, copies=None if counted else each.block.number) for each in reading.pieces]
        note = "" if counted else "a number above a piece is read as its number of copies"
        yield replace(reading, pieces=pieces, notes=(*reading.notes, note), needs_exact=True)


def _at_spaces(picture: Drawing) -> list[Drawing]:
    """Cut where only spaces lie between. A '.' belongs to the picture that it touches, even by a corner."""
    spots = picture.spots if any(" " in row for row in picture.block.rows) else {}
    corners = [(x, y + 1, z) for x, y, z in spots if (x - 1, y + 1, z) in spots or (x + 1, y + 1, z) in spots]
    return _at_gaps(picture, [*spots, *corners]) if spots else [picture]


def _at_gaps(picture: Drawing, joined: Iterable[Cell] = ()) -> list[Drawing]:
    """The connected parts of a flat picture, from left to right."""
    cells, found = picture.cells, () if picture.solid else parts("cube", joined or picture.cells)
    drawn = sorted(filter(None, (sorted(cells.keys() & part, key=reading_order) for part in found)), key=min)
    cut = [replace(picture, spots={spot: cells[spot] for spot in part}) for part in drawn]
    return cut if cut[1:] else [picture]


def _by_letter(picture: Drawing) -> list[Drawing]:
    spots: dict[str, dict[Cell, str]] = {}
    for spot, symbol in picture.cells.items():
        spots.setdefault("#" if symbol == OPTIONAL else symbol, {})[spot] = symbol
    cut = [replace(picture, spots=own, name=name) for name, own in spots.items()]
    return cut if cut[1:] else [picture]


def _letters_are_names(reading: Reading, several: list[list[Drawing]]) -> bool:
    """They are names rather than marks if the board has one symbol, and each piece its own."""
    uses = Counter(symbol for each in reading.pieces for symbol in set(each.cells.values()))
    units = [unit for group in several for unit in group if unit is not reading.board]
    named = all(u.name.isalnum() and u.name not in PLAIN + "o" and uses[u.name] == 1 for u in units)
    plain = len(set(reading.board.cells.values()) - {OPTIONAL}) < 2
    return plain and named and all(connected("cube", unit.cells) for unit in units)
