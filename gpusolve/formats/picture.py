"""Shapes, labels and placed pieces drawn as rows of characters.

A spot is a place in a picture: (column, row, layer). `cell_at` and `spot_of` relate it to a grid.
"""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from gpusolve.formats.fields import quoted
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import orientations
from gpusolve.geometry.validate import check_placed, may_lie
from gpusolve.model import Cell, InputError, Piece, Placed, Puzzle, Shape, limits

PLAIN = "#*x"
OPTIONAL = "?"
SIZE = re.compile(r"\s*+([0-9]++)\s*+[xX×]\s*+([0-9]++)(?:\s*+[xX×]\s*+([0-9]++))?\s*+")
PICTURE = re.compile(r"[xo./\s]+|.*[#*].*", re.DOTALL)  # rather than a name
SPLIT_STEPS = 5_000  # spent on telling apart copies that share a letter, before the user is asked to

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


def _symbols(layers: Sequence[str], grid: Grid, where: str, words: bool = False) -> dict[Spot, str]:
    """Each character, or each word, other than `.`."""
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
    if grid.name == "hexagon" and len({(column + row) % 2 for column, row, _ in symbols}) > 1:
        raise InputError(f"{where}: draw hexagons with a space between them, and each row offset by one")
    return {cell_at(grid, *spot): symbol for spot, symbol in symbols.items()}


def sides(size: re.Match[str], grid: Grid, where: str) -> list[int]:
    """The length along each axis of the grid, from a match of SIZE."""
    lengths = [int(side) if len(side) <= 30 else 10**30 for side in size.groups() if side]
    if len(lengths) == 3 and not grid.solid:
        raise InputError(f'{where}: a box needs a solid grid, such as grid = "cube"')
    if not all(lengths):
        raise InputError(f"{where}: a side of 0 leaves no cells")
    limits.check("cells", (math.prod(lengths) * grid.tiles + grid.even) // (1 + grid.even), where)
    return lengths + [1] * (2 + grid.solid - len(lengths))


def read_size(size: re.Match[str], grid: Grid, where: str) -> Shape:
    """The cells of a rectangle or a box, in the order in which a picture would give them."""
    lengths = [grid.tiles] * grid.first_axis + sides(size, grid, where)
    cells = [cell[::-1] for cell in product(*map(range, lengths[::-1]))]
    return Shape(tuple(filter(grid.holds, cells) if grid.even else cells))


def read_picture(layers: Sequence[str], grid: Grid, where: str) -> tuple[Shape, frozenset[Cell]]:
    """A picture or a size as a shape, and the cells that are drawn as optional."""
    if len(layers) == 1 and (size := SIZE.fullmatch(layers[0])):
        return read_size(size, grid, where), frozenset()
    symbols = _symbols(layers, grid, where)
    for (column, row, _), symbol in symbols.items():
        if symbol not in PLAIN + OPTIONAL and not symbol.isalpha():
            raise InputError(
                f"{where}, row {row + 1}, column {column + 1}: {quoted(symbol)} means nothing in a picture; "
                "draw cells with '#', gaps with '.' and marks with letters"
            )
    if not symbols:
        raise InputError(f"{where}: the picture has no cells; draw them with '#'")
    cells = _cells(symbols, grid, where)
    marks = {cell: symbol for cell, symbol in cells.items() if symbol not in PLAIN + OPTIONAL}
    return Shape(tuple(cells), marks), frozenset(cell for cell, symbol in cells.items() if symbol == OPTIONAL)


def read_labels(layers: Sequence[str], grid: Grid, where: str) -> dict[str, Cell]:
    cells = _cells(_symbols(layers, grid, where, words=True), grid, where)
    for label, times in Counter(cells.values()).items():
        if times > 1:
            raise InputError(f"{where}: {times} cells are labelled {quoted(label)}")
    return {label: cell for cell, label in cells.items()}


def with_placed(puzzle: Puzzle, picture: str | Sequence[str], where: str) -> Puzzle:
    """The puzzle with more pieces placed, from a picture of its board with a letter per piece.

    Layers are a list, or are separated by blank lines or `|`. A letter that is no piece's name stands
    for whichever piece fits it. Pieces that were placed before may be drawn again, or left out.
    """
    grid, pieces = GRIDS[puzzle.grid], {piece.name: piece for piece in puzzle.pieces}
    if isinstance(picture, str):
        picture = re.split(r"\n\s*\n|\|", picture.strip("\n")) if grid.solid else [picture]
    regions = _regions(puzzle, picture, where)
    placed = list(puzzle.placed)
    for symbol in sorted(regions, key=lambda symbol: symbol not in pieces):
        region = regions[symbol]
        region = region.difference(*(each.cells for each in puzzle.placed if region.issuperset(each.cells)))
        if not region:
            continue
        place = f"{where}: {quoted(symbol)}"
        splits = ((p, _split(puzzle, p, region, most, place)) for p, most in _guesses(puzzle, placed, symbol))
        piece, copies = next(((piece, copies) for piece, copies in splits if copies), (None, []))
        if piece is None or (symbol in pieces and piece.name != symbol):
            wanted = f"piece {symbol} does not fit" if symbol in pieces else "no piece fits"
            other = f"; piece {piece.name} does" if piece else ""
            raise InputError(f"{where}: {wanted} the {len(region)} cells drawn as {quoted(symbol)}{other}")
        placed += [Placed(piece.name, cells) for cells in copies]
    puzzle = replace(puzzle, placed=tuple(placed))
    check_placed(puzzle, where)
    return puzzle


def _guesses(puzzle: Puzzle, placed: Sequence[Placed], symbol: str) -> list[tuple[Piece, int]]:
    """What a letter may stand for, the likeliest first: a piece, and at most how many copies of it."""
    used = Counter(each.piece for each in placed)
    pieces = sorted(
        puzzle.pieces,
        key=lambda p: (p.name.lower() != symbol.lower(), not p.name.lower().startswith(symbol.lower())),
    )
    left = [(piece, piece.high - used[piece.name]) for piece in pieces]
    return [
        *((piece, max(most, 1)) for piece, most in left if piece.name == symbol),
        *((piece, 1) for piece, most in left if most > 0),
        *((piece, most) for piece, most in left if most > 1),
        *((piece, 1) for piece, most in left if most < 1),  # so that the message can say that none is left
    ]


def _regions(puzzle: Puzzle, layers: Sequence[str], where: str) -> dict[str, frozenset[Cell]]:
    """The board's cells under each letter. The picture may start at the board's corner, or at the origin."""
    grid, board = GRIDS[puzzle.grid], puzzle.board
    names = {piece.name for piece in puzzle.pieces}
    cell_of = {spot_of(grid, cell): cell for cell in board.shape.cells}
    corner = [min((spot[axis] for spot in cell_of), default=0) for axis in range(3)]
    words = {word for text in layers for word in text.replace("/", " ").split()}
    by_word = any(len(word) > 1 and (word in names or word in board.labels) for word in words)
    # Alone, a word such as AB may be two letters; it is a name only in a picture with spaces.
    by_word = by_word and any(re.search(r"\S[ \t]+\S", text) for text in layers)
    symbols = _symbols(layers, grid, where, by_word or any(re.search(r"\S\t", text) for text in layers))
    spaced = not by_word and not grid.skewed and max(map(len, words), default=0) == 1
    spaced = spaced and not any(column % 2 for column, _, _ in symbols) and not any("\t" in t for t in layers)
    strays: list[Spot] = []
    for step, start in product((2, 1) if spaced else (1,), (corner, (0, 0, 0))):
        under = {
            (c, r, z): cell_of.get((c // step + start[0], r + start[1], z + start[2])) for c, r, z in symbols
        }
        if None not in under.values():
            break
        strays = strays or [spot for spot, cell in under.items() if cell is None]
    else:
        column, row, _ = strays[0]
        raise InputError(f"{where}, row {row + 1}, column {column + 1}: this is outside the board")
    regions: dict[str, set[Cell]] = {}
    for spot, symbol in symbols.items():
        cell = under[spot]
        assert cell is not None
        bare = symbol in (*PLAIN, OPTIONAL, "-", "_", "·", board.shape.marks.get(cell))
        if symbol in names or not (bare or board.labels.get(symbol) == cell):
            regions.setdefault(symbol, set()).add(cell)
    return {symbol: frozenset(cells) for symbol, cells in regions.items()}


def _split(
    puzzle: Puzzle, piece: Piece, region: frozenset[Cell], most: int, where: str
) -> list[tuple[Cell, ...]]:
    """The one way in which at most `most` copies of a piece make up a region, or [] if there is none."""
    grid, marks = GRIDS[puzzle.grid], puzzle.board.shape.marks
    held = orientations(grid, piece)
    ways: list[list[tuple[Cell, ...]]] = []
    stack: list[tuple[frozenset[Cell], list[tuple[Cell, ...]]]] = [(region, [])]
    for _ in range(SPLIT_STEPS):
        if not stack or len(ways) > 1:
            break
        left, copies = stack.pop()
        if not left:
            ways.append(copies)
        elif len(copies) < most:
            first, found = min(left), set()
            for image in held:
                by = [a - b for a, b in zip(grid.split(first)[1], grid.split(image.cells[0])[1])]
                cells = (
                    image.cells
                    if piece.mobility == "stationary"
                    else tuple(grid.shift(c, by) for c in image.cells)
                )
                pairs = ((image.marks.get(a, ""), marks.get(b, "")) for a, b in zip(image.cells, cells))
                if (
                    cells[0] == first
                    and left.issuperset(cells)
                    and all(may_lie(puzzle, *pair) for pair in pairs)
                ):
                    found.add(cells)
            stack += [(left.difference(cells), [*copies, cells]) for cells in found]
    if stack or len(ways) > 1:
        raise InputError(f"{where} could be copies of {piece.name} in several ways; give each its own letter")
    return ways[0] if ways else []
