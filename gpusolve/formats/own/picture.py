"""Shapes and labels drawn as rows of characters.

A spot is a place in a picture: (column, row, layer). `cell_at` and `spot_of` relate it to a grid.
"""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from gpusolve.formats.fields import quoted
from gpusolve.geometry.grids import GRIDS, Grid, Sticks
from gpusolve.model import Cell, InputError, Shape, limits

PLAIN = "#*x"
OPTIONAL = "?"
SIZE = re.compile(r"\s*+([0-9]++)\s*+[xX×]\s*+([0-9]++)(?:\s*+[xX×]\s*+([0-9]++))?\s*+")
PICTURE = re.compile(r"[xo./\s]+|[-+|/\\.\s]+|[.\s]*[+|].*|.*[#*].*", re.DOTALL)  # rather than a name

Spot = tuple[int, int, int]


def cell_at(grid: Grid, column: int, row: int, layer: int) -> Cell:
    x, tile = divmod(column + row, 2) if grid.skewed else divmod(column, grid.tiles)
    return grid.join(tile, (x, row, layer) if grid.solid else (x, row))


def spot_of(grid: Grid, cell: Cell) -> Spot:
    tile, (x, y, *z) = grid.split(cell)
    return (2 * x - y if grid.skewed else grid.tiles * x) + tile, y, sum(z)


def split_rows(line: str, where: str) -> list[str]:
    """The rows on one line. Spaces around every `/` are only padding, if they cannot be meant as no cell."""
    rows = line.split("/")
    if len(rows) > 1 and line.count(" / ") == len(rows) - 1:
        if "." not in line and len(set(map(len, line.strip().split("/")))) == 1:
            raise InputError(f"{where}: a space beside '/' may or may not be a gap; remove it, or write '.'")
        return line.strip().split(" / ")
    return rows


def dedent(rows: Sequence[str]) -> list[str]:
    rows = [row.rstrip() for row in rows]
    margin = os.path.commonprefix([row[: len(row) - len(row.lstrip())] for row in rows if row])  # noqa: RUF071
    return [row[len(margin) :] for row in rows]


def _rows(layers: Sequence[str], grid: Grid, where: str) -> Iterator[tuple[int, int, str]]:
    """The layer, the row number and the text of each row. All layers share one margin."""
    if len(layers) > 1 and not grid.solid:
        raise InputError(
            f'{where}: the {grid.name} grid has no layers; separate rows with "/", or set a solid grid'
        )
    limits.check(
        "cells in a file", sum(text.count("\n") + text.count("/") for text in layers), f"{where}: rows"
    )
    numbers, rows = [], []
    for layer, text in enumerate(layers):
        lines = text[text.rfind("\n", 0, len(text) - len(text.lstrip())) + 1 :].rstrip().split("\n")
        found = [row for line in lines for row in split_rows(line, where)]
        numbers += [(layer, number) for number in range(len(found))]
        rows += found
    return ((layer, number, row) for (layer, number), row in zip(numbers, dedent(rows)))


def stick_rows(layers: Sequence[str], grid: Grid, where: str) -> list[str]:
    """The rows of a picture of sticks, which may be a list of them. On two grids `/` is a stroke."""
    text = "\n".join(layers).replace(";", "\n")
    limits.check("cells in a file", text.count("\n"), f"{where}: rows")
    if grid.skewed:
        return dedent(text.rstrip().lstrip("\n").split("\n"))
    return [row for _, _, row in _rows([text], grid, where)]


def symbols_in(layers: Sequence[str], grid: Grid, where: str, words: bool = False) -> dict[Spot, str]:
    """Each character, or each word, other than `.`."""
    if not grid.pictured:
        raise InputError(
            f"{where}: the {grid.name} grid has no pictures; list the cells, as [[t, x, y, z], ...]"
        )
    if grid.sticks:
        raise InputError(f"{where}: sticks have no room for words; write a table of name = [t, x, y]")
    found: dict[Spot, str] = {}
    for layer, number, row in _rows(layers, grid, where):
        if "\t" in row and not words:
            raise InputError(f"{where}, row {number + 1}: a tab may stand for any number of cells; write '.'")
        for index, match in enumerate(re.finditer(r"\S+" if words else r"[^\s.]", row)):
            if match[0] != ".":
                found[index if words else match.start(), number, layer] = match[0]
                limits.check("cells", len(found), where)
    return found


def _cells(symbols: dict[Spot, str], grid: Grid, where: str) -> dict[Cell, str]:
    if grid.spaced and len({(column + row) % 2 for column, row, _ in symbols}) > 1:
        raise InputError(f"{where}: draw hexagons with a space between them, and each row offset by one")
    return {cell_at(grid, *spot): symbol for spot, symbol in symbols.items()}


def sides(size: re.Match[str], grid: Grid, where: str) -> list[int]:
    """The length along each axis of the grid, from a match of SIZE."""
    lengths = [int(side) if len(side) <= 30 else 10**30 for side in size.groups() if side]
    if len(lengths) == 3 and not grid.solid:
        raise InputError(f'{where}: a box needs a solid grid, such as grid = "cube"')
    if not all(lengths):
        raise InputError(f"{where}: a side of 0 leaves no cells")
    cells = math.prod(lengths) * grid.tiles
    limits.check("cells", (cells + 1) // 2 if grid.even else cells, where)
    return [*lengths, 1] if grid.solid and len(lengths) == 2 else lengths


def read_size(size: re.Match[str], grid: Grid, where: str) -> Shape:
    """The cells of a rectangle or a box, in the order in which a picture would give them."""
    if isinstance(grid, Sticks):
        edges = grid.edges_of(read_size(size, grid.tiling, where).cells)
        limits.check("cells", len(edges), where)
        return Shape(edges)
    lengths = [grid.tiles] * grid.first_axis + sides(size, grid, where)
    cells = [cell[::-1] for cell in product(*map(range, lengths[::-1]))]
    return Shape(tuple(filter(grid.holds, cells) if grid.even else cells))


def read_picture(layers: Sequence[str], grid: Grid, where: str) -> tuple[Shape, frozenset[Cell]]:
    """A picture or a size as a shape, and the cells that are drawn as optional."""
    if len(layers) == 1 and (size := SIZE.fullmatch(layers[0])):
        return read_size(size, grid, where), frozenset()
    if isinstance(grid, Sticks):
        return _read_sticks(layers, grid, where)
    if grid.even:
        layers = [_drawn_out(layer, where) for layer in layers]
    symbols = _with_sizes(layers, grid, where)
    for (column, row, _), symbol in symbols.items():
        if symbol not in PLAIN + OPTIONAL and not symbol.isalpha():
            raise InputError(
                f"{where}, row {row + 1}, column {column + 1}: {quoted(symbol)} means nothing in a picture; "
                "draw cells with '#', gaps with '.' and marks with letters"
            )
    if not symbols:
        raise InputError(f"{where}: the picture has no cells; draw them with '#'")
    return _marked(_square_layers(symbols, layers, grid, where) or _cells(symbols, grid, where))


def draws_tiles(layers: Sequence[str], grid: Grid) -> bool:
    """Whether this picture, on a grid of sticks, shows the tiles whose edges are meant."""
    return grid.sticks and "#" in (text := "".join(layers)) and not text.strip("#./ \n")


def _read_sticks(layers: Sequence[str], grid: Sticks, where: str) -> tuple[Shape, frozenset[Cell]]:
    if draws_tiles(layers, grid):
        return Shape(grid.edges_of(read_picture(layers, grid.tiling, where)[0].cells)), frozenset()
    from gpusolve.formats.own import sticks

    drawn = sticks.read_sticks(stick_rows(layers, grid, where), grid, where)
    return _marked({cell: "#" if symbol in sticks.STROKES else symbol for cell, symbol in drawn.items()})


def _marked(cells: dict[Cell, str]) -> tuple[Shape, frozenset[Cell]]:
    marks = {cell: symbol for cell, symbol in cells.items() if symbol not in PLAIN + OPTIONAL}
    return Shape(tuple(cells), marks), frozenset(cell for cell, symbol in cells.items() if symbol == OPTIONAL)


def _with_sizes(layers: Sequence[str], grid: Grid, where: str) -> dict[Spot, str]:
    """The symbols of layers, any of which may be given as a size."""
    sizes = {layer: size for layer, size in enumerate(map(SIZE.fullmatch, layers)) if size}
    symbols = symbols_in(["" if layer in sizes else text for layer, text in enumerate(layers)], grid, where)
    for layer, size in sizes.items():
        if size[3]:
            raise InputError(f"{where}: a layer has only a width and a height, not {quoted(size[0])}")
        symbols |= {(*spot_of(grid, cell)[:2], layer): "#" for cell in read_size(size, grid, where).cells}
        limits.check("cells", len(symbols), where)
    return symbols


def _drawn_out(layer: str, where: str) -> str:
    """A layer of spheres that is given as a size, as a picture."""
    if not (size := SIZE.fullmatch(layer)):
        return layer
    width, height = sides(size, GRIDS["square"], where)
    return "/".join(["#" * width] * height)


def _square_layers(
    symbols: dict[Spot, str], layers: Sequence[str], grid: Grid, where: str
) -> dict[Cell, str]:
    """The cells of a picture of spheres that is drawn in square layers. Nothing for any other picture."""
    if not grid.even or not any(sum(spot) % 2 for spot in symbols):
        return {}
    drawn = [
        [row for _, _, row in _rows([layer], grid, where)] for layer in layers
    ]  # each without its margin
    if not any(row[1::2].strip() for rows in drawn for row in rows):  # a space between every two spheres
        drawn = [[row[::2] for row in rows] for rows in drawn]
    found = {
        (column, number, layer): symbol
        for layer, rows in enumerate(drawn)
        for number, row in enumerate(rows)
        for column, symbol in enumerate(row)
        if symbol != "." and not symbol.isspace()
    }
    from gpusolve.formats.own import spheres

    if not spheres.side_by_side(found):
        return {}
    frames = [(0, 0, max(map(len, rows)), len(rows)) for rows in drawn]
    return dict(zip(spheres.centred(found, frames, where), found.values()))


def in_square_layers(layers: Sequence[str], grid: Grid) -> bool:
    """Whether `read_picture` has read this as square layers of spheres, not in the grid's own coordinates."""
    if not grid.even or (len(layers) == 1 and SIZE.fullmatch(layers[0])):
        return False
    return any(sum(spot) % 2 for spot in symbols_in([_drawn_out(each, "") for each in layers], grid, ""))


def read_labels(layers: Sequence[str], grid: Grid, where: str) -> dict[str, Cell]:
    cells = _cells(symbols_in(layers, grid, where, words=True), grid, where)
    for label, times in Counter(cells.values()).items():
        if times > 1:
            raise InputError(f"{where}: {times} cells are labelled {quoted(label)}")
    return {label: cell for cell, label in cells.items()}
