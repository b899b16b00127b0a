"""Writing gpusolve's own TOML, as docs/puzzle-files.md describes it, with pictures wherever they will do."""

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import tomli_w

from gpusolve.formats.own import sticks
from gpusolve.formats.own.picture import spot_of
from gpusolve.formats.own.toml_edges import edge_keys
from gpusolve.formats.own.toml_shapes import FILE_KEYS, NOT_DRAWN, VERSION
from gpusolve.geometry.grids import GRIDS, Grid, Sticks
from gpusolve.geometry.orientations import normalise
from gpusolve.model import ANY, Cell, InputError, Piece, Puzzle, Shape
from gpusolve.model.messages import Message

Table = dict[str, Any]

WIDEST = 200  # a wider picture is harder to read than its coordinates


def dumps(puzzles: Sequence[Puzzle], *, draft: bool = False) -> str:
    """One file for these boards. Their pieces are written once if they all have the same.

    In a `draft`, a piece with no cells is one that is still to be drawn, which commands leave out.
    """
    first = puzzles[0]
    if any(puzzle.grid != first.grid for puzzle in puzzles):
        raise InputError(Message("a TOML file cannot express boards on different grids", "board"))
    mobilities = [piece.mobility for puzzle in puzzles for piece in puzzle.pieces]
    usual = max(dict.fromkeys(["mirror", *mobilities]), key=mobilities.count)
    top: Table = {"version": VERSION, "name": first.name}
    if first.description:
        top["description"] = first.description
    top |= {"grid": first.grid, "mobility": usual}
    shared = all(puzzle.pieces == first.pieces for puzzle in puzzles)
    boards = {}
    for puzzle in puzzles:
        board = _board(puzzle) | ({} if shared else {"pieces": _pieces(puzzle, usual, draft)})
        boards[puzzle.board.name] = board
    if len(boards) < len(puzzles):
        raise InputError("a TOML file cannot express two boards with the same name")
    top |= {"board": _brief(boards)["1"]} if list(boards) == ["1"] else {"boards": _brief(boards)}
    if shared:
        top["pieces"] = _pieces(first, usual, draft)
    return re.sub(r"[^\n -~]", _escaped, "".join(_lines(top, "")).encode(errors="replace").decode())


def _escaped(match: re.Match[str]) -> str:
    """A character of some quoted text. tomli_w leaves some as they are that can steer a terminal."""
    if match[0].isprintable():
        return match[0]
    return f"\\u{code:04x}" if (code := ord(match[0])) < 2**16 else f"\\U{code:08x}"


def _brief(tables: dict[str, Table]) -> Table:
    """Bare shapes in place of tables that hold nothing else: for all or none, which keeps their order."""
    if all(list(table) == ["shape"] and name not in FILE_KEYS for name, table in tables.items()):
        return {name: table["shape"] for name, table in tables.items()}
    return tables


def _board(puzzle: Puzzle) -> Table:
    board = puzzle.board
    table = _box(GRIDS[puzzle.grid], board.shape) if not board.optional else {}
    table = table or _shape(GRIDS[puzzle.grid], board.shape, board.optional)
    if not board.shape.cells:
        table["shape"] = NOT_DRAWN
    if puzzle.gaps or puzzle.max_gaps is not None:
        table["gaps"] = puzzle.gaps
    if puzzle.max_gaps is not None:
        table["max_gaps"] = puzzle.max_gaps
    if puzzle.fits is not None:
        table["fits"] = sorted(puzzle.fits)
    if board.opening is not None:
        table["opening"] = sorted(board.opening)
    if puzzle.matches is not None:
        table["matches"] = sorted(puzzle.matches)
    more = {
        "border": puzzle.border,
        "placed": [
            {
                "piece": placed.piece,
                "cells": placed.cells,
                **edge_keys(puzzle.grid, placed.cells, placed.edges),
            }
            for placed in puzzle.placed
        ],
        "labels": dict(board.labels),
        "groups": board.groups,
        "unreal": board.unreal,
        "open": board.opened,
        "wrap": board.wrap,
        "rules": puzzle.rules,
    }
    return table | {key: value for key, value in more.items() if value}


def _pieces(puzzle: Puzzle, usual: str, draft: bool) -> Table:
    return _brief({piece.name: _piece(GRIDS[puzzle.grid], piece, usual, draft) for piece in puzzle.pieces})


def _piece(grid: Grid, piece: Piece, usual: str, draft: bool) -> Table:
    moves = piece.mobility != "stationary"
    shapes = [_shape(grid, _to_corner(grid, shape) if moves else shape) for shape in piece.shapes]
    if draft and not any(shape.cells for shape in piece.shapes):
        shapes = [{"shape": NOT_DRAWN}] * max(len(shapes), 1)
    table: Table = (
        shapes[0] if len(shapes) == 1 else {"shapes": [_alternative(grid, each) for each in shapes]}
    )
    if piece.high == ANY:
        table["amount"] = [piece.low, "any"] if piece.low else "any"
    elif (piece.low, piece.high) != (1, 1):
        table["amount"] = piece.low if piece.low == piece.high else [piece.low, piece.high]
    if piece.mobility != usual:
        table["mobility"] = piece.mobility
    if piece.colour:
        table["colour"] = piece.colour
    if [copies for _, copies in piece.together] == [piece.high]:
        table["group"] = piece.together[0][0]
    elif piece.together:
        table["groups"] = {str(group): copies for group, copies in piece.together}
    return table


def _alternative(grid: Grid, table: Table) -> Any:
    """One of a list of shapes, on one line."""
    shape = table["shape"]
    if isinstance(shape, str) and grid.sticks:
        shape = shape.splitlines()
    elif isinstance(shape, str):
        shape = shape.rstrip("\n").replace("\n", "/")
    return table | {"shape": shape} if len(table) > 1 else shape


def _to_corner(grid: Grid, shape: Shape) -> Shape:
    """Shift a shape to the top left of its picture."""
    shape = normalise(grid, shape)
    if grid.sticks:
        return sticks.as_read(grid, shape)
    if not grid.skewed or not shape.cells:
        return shape
    by = [-(min(spot_of(grid, cell)[0] for cell in shape.cells) // 2), 0, 0]
    cells = tuple(grid.shift(cell, by) for cell in shape.cells)
    edges = tuple((grid.shift(cell, by), grid.shift(near, by), label) for cell, near, label in shape.edges)
    return Shape(cells, {grid.shift(cell, by): mark for cell, mark in shape.marks.items()}, edges)


def _box(grid: Grid, shape: Shape) -> Table:
    """The shape as a size such as 8x5, or nothing if it is no plain, full box."""
    axes = list(zip(*shape.cells))[grid.first_axis :]
    sides = [max(axis) + 1 for axis in axes]
    full = axes and min(map(min, axes)) == 0 and grid.tiles * math.prod(sides) == len(shape.cells)
    if isinstance(grid, Sticks) and axes:  # the far edges belong to the next tiles
        sides = [side - 1 for side in sides]
        tiles = (
            grid.tiling.join(t, point)
            for t in range(grid.tiling.tiles)
            for point in product(*map(range, sides))
        )
        full = (
            min(sides) > 0
            and math.prod(sides) < len(shape.cells)
            and set(grid.edges_of(tiles)) == set(shape.cells)
        )
    return {"shape": "x".join(map(str, sides))} if full and not shape.marks and not grid.even else {}


def _shape(grid: Grid, shape: Shape, optional: Collection[Cell] = ()) -> Table:
    """The keys shape, marks and optional. The last two list only what the picture cannot show."""
    letters = {cell: mark for cell, mark in shape.marks.items() if re.fullmatch("[a-wyzA-WYZ]", mark)}
    symbols = dict.fromkeys(shape.cells, "#") | dict.fromkeys(optional, "?") | letters
    picture = _picture(grid, symbols)
    shown = symbols if picture else {}
    table: Table = {"shape": picture or sorted(shape.cells)}
    for cell, mark in sorted(shape.marks.items()):
        if not (picture and cell in letters):
            table.setdefault("marks", {}).setdefault(mark, []).append(cell)
    if hidden := sorted(cell for cell in optional if shown.get(cell) != "?"):
        table["optional"] = hidden
    return table | edge_keys(grid.name, shape.cells, shape.edges)


def _picture(grid: Grid, symbols: Mapping[Cell, str]) -> str | list[str] | None:
    """A picture or its layers; None if the cells are too far apart, or start before its first column."""
    if grid.sticks and symbols:
        rows = sticks.exact_picture(grid, symbols)
        return (
            None if not rows or max(map(len, rows)) > WIDEST else "\n".join(rows) + ("\n" if rows[1:] else "")
        )
    spots = {spot_of(grid, cell): symbol for cell, symbol in symbols.items()}
    if not spots or not grid.pictured or min(map(min, spots)) < 0:
        return None
    width, height, depth = (max(axis) + 1 for axis in zip(*spots))
    if width > WIDEST or width * height * depth > 20 * len(spots) + 400:
        return None

    def draw(row: int, layer: int) -> str:
        blanks = (" " if grid.spaced and (column + row) % 2 else "." for column in range(width))
        return "".join(spots.get((column, row, layer), blank) for column, blank in enumerate(blanks)).rstrip()

    layers = [[draw(row, layer) or "." for row in range(height)] for layer in range(depth)]
    if depth > 1:
        return ["/".join(rows) for rows in layers]
    return "\n".join(layers[0]) + ("\n" if height > 1 else "")


def _lines(table: Table, path: str) -> Iterator[str]:
    """tomli_w would give each number of a list a line of its own, so it is left only keys and text."""
    tables = {key: value for key, value in table.items() if isinstance(value, dict)}
    if path and (len(tables) < len(table) or not table):
        yield f"\n[{path[1:]}]\n"
    for key, value in table.items():
        if isinstance(value, str) and "\\" in value and re.fullmatch(r"[-+|/\\.?A-Za-z \n]*\n", value):
            yield f"{_key(key)} = '''\n{value}'''\n"  # doubled backslashes would put a picture out of line
        elif isinstance(value, str):
            yield tomli_w.dumps({key: value}, multiline_strings=key != "name" and "\r" not in value)
        elif key not in tables:
            yield f"{_key(key)} = {_listed(value)}\n"
    for key, value in tables.items():
        yield from _lines(value, f"{path}.{_key(key)}")


def _listed(value: Any) -> str:
    """A value on one line or, if it is a long list, on several."""
    text = _inline(value)
    if len(text) < 90 or not isinstance(value, list | tuple):
        return text
    rows = [""]
    for entry in map(_inline, value):
        if rows[-1] and (len(rows[-1]) + len(entry) > 90 or entry.startswith('"')):
            rows.append("")
        rows[-1] += f" {entry},"
    return "[\n" + "".join(f"   {row}\n" for row in rows) + "]"


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_inline(entry)}" for key, entry in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, str):
        return tomli_w.dumps({"_": value}).removeprefix("_ = ").removesuffix("\n")
    return json.dumps(value)


def _key(name: str) -> str:
    return tomli_w.dumps({name: 0}).removesuffix(" = 0\n")
