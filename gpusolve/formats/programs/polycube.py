"""Reading the puzzle definitions of Matt Busche's Polycube.

A box of one layer whose pieces are drawn flat becomes a puzzle on the square grid, where turning a
piece over in space is the mobility `mirror`.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import field, replace
from itertools import product
from pathlib import PurePath

from gpusolve.formats import fields
from gpusolve.formats.fields import quoted
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import signature
from gpusolve.model import Board, Cell, InputError, Mobility, Piece, Puzzle, Shape, limits
from gpusolve.model.record import value_record

SETTINGS = {
    "D": ("xDim", "yDim", "zDim", "oneSide"),
    "C": ("name", "type", "layout"),
    "L": ("stationary",),
    "~L": (),
    "~D": (),
}

Lines = Iterator[tuple[str, str]]  # where each is, and what it holds besides a comment


@value_record
class Outline:
    where: str
    cells: tuple[Cell, ...]
    stationary: bool


@value_record
class Definition:
    """What lies between D and ~D."""

    where: str
    box: tuple[int, ...]
    one_side: bool
    pieces: dict[str, Outline] = field(default_factory=dict)


def parse(text: str, filename: str) -> tuple[Puzzle, ...]:
    bare = ((number, line.partition("#")[0].strip()) for number, line in fields.lines(text))
    lines = ((f"{filename}, line {number}", line) for number, line in bare if line)
    definitions, cells = [], 0
    for where, line in lines:
        tag, settings = _directive(line, where)
        if tag != "D":
            raise InputError(f"{where}: {tag} is outside a puzzle; a puzzle starts with D:xDim=...:yDim=...")
        definition = _opened(settings, where)
        limits.check("cells in a file", cells := cells + math.prod(definition.box), where)
        for name, drawn in _drawings(lines, definition):
            if name in definition.pieces:
                raise InputError(f"{drawn.where}: the piece {quoted(name)} is defined twice")
            limits.check("cells in a file", cells := cells + len(drawn.cells), drawn.where)
            definition.pieces[name] = drawn
            limits.check("cells", len(definition.pieces), drawn.where)
        definitions.append(definition)
    if not definitions:
        raise InputError(f"{filename}: there is no puzzle; one starts with D:xDim=...:yDim=...")
    return tuple(_puzzle(each, number, filename) for number, each in enumerate(definitions, 1))


def _directive(line: str, where: str) -> tuple[str, dict[str, str]]:
    written, *parts = (part.strip() for part in line.split(":", 20))
    tag = written.upper()
    if tag not in SETTINGS:
        raise InputError(f"{where}: {quoted(written)} is not a directive; they are {', '.join(SETTINGS)}")
    known = {key.lower(): key for key in SETTINGS[tag]}
    settings = {}
    for part in filter(None, parts):
        written, equals, value = (each.strip() for each in part.partition("="))
        key = known.get(written.lower())
        if key is None:
            takes = ", ".join(SETTINGS[tag]) or "none"
            raise InputError(f"{where}: {quoted(written)} is not a setting of {tag}, which takes {takes}")
        if key in settings:
            raise InputError(f"{where}: {key} is set twice")
        if not value and (equals or key != "oneSide"):
            raise InputError(f"{where}: {key} has no value")
        settings[key] = value or "1"
    return tag, settings


def _needed(settings: dict[str, str], key: str, where: str) -> str:
    if key not in settings:
        raise InputError(f"{where}: {key} is missing")
    return settings[key]


def _opened(settings: dict[str, str], where: str) -> Definition:
    settings = {"zDim": "1", "oneSide": "0", **settings}
    box = tuple(fields.integer(_needed(settings, key, where), where, key, 1) for key in SETTINGS["D"][:3])
    limits.check("cells", math.prod(box), where)
    if settings["oneSide"] not in ("0", "1"):
        raise InputError(f"{where}: oneSide must be 0 or 1, not {quoted(settings['oneSide'])}")
    if settings["oneSide"] == "1" and box[2] > 1:
        raise InputError(f"{where}: oneSide needs zDim=1")
    return Definition(where, box, settings["oneSide"] == "1")


def _drawings(lines: Lines, definition: Definition) -> Iterator[tuple[str, Outline]]:
    for where, line in lines:
        tag, settings = _directive(line, where)
        if tag == "~D":
            return
        if tag == "C":
            yield _needed(settings, "name", where), _listed(settings, where)
        elif tag == "L":
            yield from _picture(lines, settings.get("stationary", "").split(), definition.box[1], where)
        elif tag == "D":
            raise InputError(f"{where}: a second D, before ~D has closed the first")
        else:
            raise InputError(f"{where}: ~L with no L before it")
    raise InputError(f"{definition.where}: the file ends before ~D closes this puzzle")


def _listed(settings: dict[str, str], where: str) -> Outline:
    kind = settings.get("type", "M").upper()
    if kind not in ("M", "S"):
        raise InputError(f"{where}: type must be M or S, not {quoted(settings['type'])}")
    layout = _needed(settings, "layout", where)
    limits.check("cells", layout.count(",") + 1, where)
    shape = fields.shape_of((_triple(entry, where) for entry in layout.split(",")), where)
    return Outline(where, shape.cells, kind == "S")


def _triple(entry: str, where: str) -> Cell:
    words = entry.split(None, 3)
    if len(words) != 3:
        raise InputError(f"{where}: a cell of a layout is three whole numbers, not {quoted(entry.strip())}")
    return fields.grid_cell(GRIDS["cube"], [fields.integer(w, where, "a coordinate") for w in words], where)


def _picture(lines: Lines, stationary: list[str], height: int, start: str) -> Iterator[tuple[str, Outline]]:
    found: dict[str, list[Cell]] = {}
    cells = 0
    for row, (where, line) in enumerate(lines):
        if line.upper() == "~L":
            break
        if line.upper() == "~D":
            raise InputError(f"{where}: ~D comes before ~L has closed the picture")
        x = z = 0
        for match in re.finditer(r"[^\s,]+|,", line):
            word = match[0]
            if word not in (",", "."):
                found.setdefault(word, []).append((x, height - 1 - row, z))
                limits.check("cells", max(len(found), len(found[word])), where)
                limits.check("cells in a file", cells := cells + 1, where)
            x, z = (0, z + 1) if word == "," else (x + 1, z)
    else:
        raise InputError(f"{start}: the file ends before ~L closes this picture")
    for name in stationary:
        if name not in found:
            raise InputError(f"{start}: the stationary piece {quoted(name)} is not in this picture")
    fixed = set(stationary)
    return ((name, Outline(start, tuple(drawn), name in fixed)) for name, drawn in found.items())


def _puzzle(definition: Definition, number: int, filename: str) -> Puzzle:
    if not definition.pieces:
        raise InputError(f"{definition.where}: this puzzle has no pieces")
    _check_stationary(definition)
    solid = [name for name, drawn in definition.pieces.items() if len({z for *_, z in drawn.cells}) > 1]
    if solid and definition.one_side:
        where = definition.pieces[solid[0]].where
        raise InputError(f"{where}: the piece {quoted(solid[0])} has several layers, but oneSide is set")
    flat = definition.box[2] == 1 and not solid
    grid, axes = (GRIDS["square"], 2) if flat else (GRIDS["cube"], 3)
    mobility: Mobility = "mirror" if flat and not definition.one_side else "rotate"
    kinds: dict[object, list[Piece]] = {}
    for name, drawn in definition.pieces.items():
        shape = Shape(tuple(cell[:axes] for cell in drawn.cells))
        piece = Piece(name, (shape,), mobility="stationary" if drawn.stationary else mobility)
        kinds.setdefault(signature(grid, piece), []).append(piece)
        limits.check("kinds of piece", len(kinds), drawn.where)
    pieces = tuple(replace(same[0], low=len(same), high=len(same)) for same in kinds.values())
    notes = tuple(
        f"{filename}: {len(same)} pieces have the shape of {quoted(same[0].name)}, and are copies of it."
        for same in kinds.values()
        if len(same) > 1
    )
    board = Board(Shape(tuple(product(*map(range, definition.box[:axes])))), str(number))
    return Puzzle(PurePath(filename).stem, grid.name, board, pieces, notes=notes)


def _check_stationary(definition: Definition) -> None:
    taken: dict[Cell, str] = {}
    for name, drawn in definition.pieces.items():
        for cell in drawn.cells if drawn.stationary else ():
            what = f"{drawn.where}: the stationary piece {quoted(name)}"
            if not all(0 <= at < side for at, side in zip(cell, definition.box)):
                raise InputError(f"{what} has the cell {cell}, which is outside the box")
            if taken.setdefault(cell, name) != name:
                raise InputError(f"{what} overlaps {quoted(taken[cell])} at {cell}")
