"""Reading polysolve's JSON.

polysolve truncates fractions and cuts a coordinate short at a non-number, without a word. Both are
refused here, since the puzzle that results is not the one that was meant.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePath
from typing import Any, get_args

from gpusolve.formats import fields, json_text
from gpusolve.formats.fields import quoted
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.model import Board, Cell, InputError, LimitError, Mobility, Piece, Placed, Puzzle, Shape, limits
from gpusolve.model.messages import Message

GRID_NAMES = ("square", "cube", "hexagon", "triangle", "tan", "octagon")
PIECE_KEYS = ("morphs", "mobility", "amount", "name", "color")


def parse(text: str, filename: str, *, placed: bool = False) -> tuple[Puzzle, ...]:
    """The file's one puzzle. Its `placement` counts only if `placed` is set."""
    if len(text) > 2**20:
        _check_size(text, filename)
    top = _object(json_text.load(text, filename), f"{filename}: the top level")
    grid = GRIDS[_word(_needed(top, "grid", filename), GRID_NAMES, f"{filename}: grid")]
    board = _shape(_needed(top, "board", filename), grid, f"{filename}: board")
    entries = _filled(_needed(top, "shapes", filename), f"{filename}: shapes")
    limits.check("kinds of piece", len(entries), f"{filename}: shapes")
    places = [f"{filename}: shapes[{i}]" for i in range(len(entries))]
    entries = [_object(entry, where) for entry, where in zip(entries, places)]
    copies = [_copy_names(entry.get("name")) for entry in entries]
    names = fields.piece_names([given[0] if given else "" for given in copies])
    pieces = tuple(_piece(entry, name, grid, where) for entry, name, where in zip(entries, names, places))
    notes = [note for entry, where in zip(entries, places) for note in _misspelt(entry, where)]
    about = [top.get(key) for key in ("description", "notes", "note")]
    description = "\n".join(part for part in about if part and isinstance(part, str))
    puzzle = Puzzle(PurePath(filename).stem, grid.name, Board(board), pieces, description=description)
    if top.get("placement") and placed:
        laid = _placements(top["placement"], puzzle, f"{filename}: placement")
        puzzle = replace(puzzle, placed=fields.checked_placed(puzzle, laid))
        notes.append(f"{filename}: keeping its placed pieces ({len(puzzle.placed)}) where they are.")
    elif top.get("placement"):
        notes.append(Message(f"{filename}: ignoring its placed pieces, as polysolve does", "keep-placed"))
    return (replace(puzzle, notes=tuple(notes)),)


def _check_size(text: str, filename: str) -> None:
    """Look for the limits in the text itself, because parsed JSON takes thirty times the room."""
    kinds = islice(re.finditer(r'"morphs"\s*:', text), limits.LIMITS["kinds of piece"] + 1)
    limits.check("kinds of piece", sum(1 for _ in kinds), f"{filename}: shapes")
    most = limits.LIMITS["cells"]
    for match in re.finditer(r'"(coords|tiles)"\s*:([^"}]*)', text):
        if match.end() - match.start() > most:
            sign = re.compile(r"\[(?!\s*\[)" if match[1] == "coords" else r"[1-9](?<![-.\d].)")
            cells = sum(1 for _ in islice(sign.finditer(text, *match.span(2)), most + 1))
            if cells > most:
                line = text.count("\n", 0, match.start()) + 1
                limits.check("cells", cells, f"{filename}, line {line}")


def _piece(entry: dict[str, Any], name: str, grid: Grid, where: str) -> Piece:
    morphs = _filled(_needed(entry, "morphs", where), f"{where}.morphs")
    shapes = tuple(_shape(morph, grid, f"{where}.morphs[{i}]") for i, morph in enumerate(morphs))
    mobility: Any = _word(entry.get("mobility", "rotate"), get_args(Mobility), f"{where}.mobility")
    low, high = _amount(entry.get("amount", 1), f"{where}.amount")
    return Piece(name, shapes, low, high, mobility, _copy_names(entry.get("name")))


def _amount(value: Any, where: str) -> tuple[int, int]:
    if isinstance(value, dict):
        bounds = _object(value, where)
        low, high = (_whole(_needed(bounds, key, where), f"{where}.{key}") for key in ("min", "max"))
    else:
        low = high = _whole(value, where)
    if min(low, high) < 0:
        raise InputError(f"{where}: an amount cannot be negative")
    if low > high:
        raise InputError(f"{where}: min {low} is more than max {high}")
    return low, high


def _shape(value: Any, grid: Grid, where: str) -> Shape:
    shape = _object(value, where)
    if ("coords" in shape) == ("tiles" in shape):
        raise InputError(f'{where}: a shape needs exactly one of "coords" and "tiles"')
    if "coords" in shape:
        where += ".coords"
        coords = enumerate(_array(shape["coords"], where))
        return fields.shape_of((_cell(cell, grid, f"{where}[{i}]") for i, cell in coords), where)
    where += ".tiles"
    depth, first = 0, _array(shape["tiles"], where)
    while isinstance(first, list):
        # An empty row says nothing about the depth, so follow the first one that has something in it.
        depth, first = depth + 1, next((row for row in first if row != []), [] if first else None)
    if depth > 4:
        raise InputError(f"{where}: arrays are nested {depth} deep, and at most 4 is allowed")
    return fields.shape_of(_tiles(shape["tiles"], depth, (), grid, where), where)


def _tiles(value: Any, depth: int, outer: Cell, grid: Grid, where: str) -> Iterator[Cell]:
    if not isinstance(value, list):
        raise InputError(f"{where}: arrays are unevenly nested: expected an array, found {_kind(value)}")
    for i, entry in enumerate(value):
        if depth > 1:
            yield from _tiles(entry, depth - 1, (i, *outer), grid, f"{where}[{i}]")
        elif not isinstance(entry, int | float) or entry != entry:
            raise InputError(f"{where}[{i}]: expected a number, found {_kind(entry)}")
        elif entry > 0:
            yield fields.grid_cell(grid, (i, *outer), f"{where}[{i}]")


def _cell(value: Any, grid: Grid, where: str) -> Cell:
    return fields.grid_cell(grid, [_whole(number, where) for number in _array(value, where)], where)


def _placements(value: Any, puzzle: Puzzle, path: str) -> Iterator[tuple[str, Placed]]:
    from gpusolve.geometry.orientations import cell_rows, turned

    grid = GRIDS[puzzle.grid]
    for i, listed in enumerate(_array(value, path)):
        where = f"{path}[{i}]"
        entry = _object(listed, where)
        piece = _chosen(puzzle.pieces, _needed(entry, "id", where), 1, f"{where}.id")
        cells = _chosen(piece.shapes, entry.get("morph", 1), 1, f"{where}.morph").cells
        if not cells:
            raise InputError(f"{where}: an empty morph cannot be placed")
        if piece.mobility != "stationary":
            images = turned(grid, cell_rows(grid, cells), piece.mobility).tolist()
            rows = _chosen(images, entry.get("orientation", 0), 0, f"{where}.orientation")
            _, corner = grid.split(_cell(_needed(entry, "position", where), grid, f"{where}.position"))
            cells = tuple(grid.shift(grid.join(tile, point), corner) for tile, *point in rows)
        yield where, Placed(piece.name, tuple(sorted(cells)))


def _chosen(choices: Sequence[Any], value: Any, first: int, where: str) -> Any:
    number = _whole(value, where)
    if not 0 <= number - first < len(choices):
        raise InputError(f"{where}: expected {first} to {len(choices) + first - 1}, found {number}")
    return choices[number - first]


def _copy_names(value: Any) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    return tuple(name for name in names if isinstance(name, str))


def _misspelt(entry: dict[str, Any], where: str) -> Iterator[str]:
    for key in islice((key for key in entry if key not in PIECE_KEYS), 10):
        from difflib import get_close_matches

        for meant in get_close_matches(key[:40], ("mobility", "amount"), 1, 0.7):
            yield f"{where}: ignoring the unknown key {quoted(key)}; did you mean '{meant}'?"


def _object(value: Any, where: str) -> dict[str, Any]:
    """An object whose keys are in lower case. Of two that differ only in case, polysolve's spelling wins."""
    if not isinstance(value, dict):
        raise InputError(f"{where}: expected an object, found {_kind(value)}")
    return {key.lower(): entry for key, entry in value.items() if key.islower() or key.lower() not in value}


def _needed(entry: dict[str, Any], key: str, where: str) -> Any:
    if key not in entry:
        raise InputError(f'{where}: "{key}" is missing')
    return entry[key]


def _array(value: Any, where: str) -> Any:
    if not isinstance(value, list):
        raise InputError(f"{where}: expected an array, found {_kind(value)}")
    return value


def _filled(value: Any, where: str) -> list[Any]:
    if not _array(value, where):
        raise InputError(f"{where}: the array must not be empty")
    return value


def _word(value: Any, choices: Sequence[str], where: str) -> str:
    if not isinstance(value, str) or value.strip().lower() not in choices:
        raise InputError(f"{where}: expected one of {', '.join(choices)}; found {_kind(value)}")
    return value.strip().lower()


def _whole(value: Any, where: str) -> int:
    if isinstance(value, float) and abs(value) >= 10**fields.DIGITS:
        raise LimitError(f"{where}: this is past the limit on numbers, which is {fields.DIGITS} digits")
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise InputError(f"{where}: expected a whole number, found {_kind(value)}")


def _kind(value: Any) -> str:
    if isinstance(value, list | dict):
        return "an array" if isinstance(value, list) else "an object"
    return quoted(value) if isinstance(value, str) else json.dumps(value)
