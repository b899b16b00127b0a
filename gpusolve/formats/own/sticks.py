r"""Sticks drawn with strokes, as docs/sticks.md shows them.

    +-+-+     +---+       / \
    | |      / \ /       |   |
    +-+     +   +         \ /

A letter or `?` may stand in place of a stroke. The points `+` say nothing that strokes do not, so they may
be left out. On squares a stick may be any number of characters long, if all are alike and have their points.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from gpusolve.formats.fields import quoted
from gpusolve.geometry.grids import Grid, Sticks
from gpusolve.model import Cell, InputError, Shape, limits

Place = tuple[int, int]  # column, row

STROKES = "-|/\\"
POINT = "+"
TYPED = str.maketrans("─–—│¦╱╲*•┌┐└┘├┤┬┴┼·", "---||/\\" + POINT * 11 + ".")
LONGEST = (8, 4)  # columns and rows from one point of the square grid to the next


class Strokes(NamedTuple):
    glyphs: str  # for each tile
    middles: tuple[Place, ...]  # of each tile at the origin
    example: str


STYLES = {
    "square-sticks": Strokes("-|", ((1, 0), (0, 1)), "+-+\n| |\n+-+"),
    "triangle-sticks": Strokes("-/\\", ((2, 0), (-1, 1), (1, 1)), "+---+\n \\ /\n  +"),
    "hexagon-sticks": Strokes("|\\/", ((0, 1), (3, 0), (1, 0)), " / \\\n|   |\n \\ /"),
}


def read_sticks(rows: Iterable[str], grid: Grid, where: str) -> dict[Cell, str]:
    """What is drawn for each stick: a stroke, a letter or `?`."""
    first, *others = readings(rows, grid, where)
    if others:
        raise InputError(f"{where}: letters alone do not show which way the sticks lie; {advice(grid)}")
    for symbol in filter(str.isnumeric, first.values()):
        raise InputError(f"{where}: {quoted(symbol)} means nothing in a picture; draw marks with letters")
    return first


def drawn_on(board: Shape, rows: Iterable[str], grid: Grid, where: str) -> dict[Cell, str]:
    """What a picture of a whole board shows on each of its sticks."""
    for found in readings(rows, grid, where):
        by = [a - b for a, b in zip(min(board.cells, default=(0, 0, 0))[1:], min(found)[1:])]
        moved = {grid.shift(cell, by): symbol for cell, symbol in found.items()}
        if moved.keys() == set(board.cells):
            return moved
    raise InputError(
        f"{where}: this is not the board; draw all of its {len(board.cells):,} sticks, "
        "each as a letter or, if it is empty, as a stroke"
    )


def readings(rows: Iterable[str], grid: Grid, where: str) -> list[dict[Cell, str]]:
    """The ways in which a picture lies on the grid: at least one, and only one if it has a stroke."""
    symbols = _symbols(rows, grid, where)
    lengths = [(4, 2)] if grid.skewed else product(*(range(2, most + 1) for most in LONGEST))
    strays = []
    for length in lengths:
        tried = [_read(symbols, grid, length, margin) for margin in product(*map(range, length))]
        if found := [cells for cells, stray in tried if stray is None]:
            limits.check("cells", len(found[0]), where)
            return found
        strays += [stray for _, stray in tried if stray]
    column, row = max(strays, key=lambda place: place[::-1])  # where the best attempt failed
    raise InputError(
        f"{where}, row {row + 1}, column {column + 1}: {quoted(symbols[column, row])} is out of line; "
        + advice(grid)
    )


def draw_sticks(grid: Grid, symbols: Mapping[Cell, str], from_origin: bool = False) -> list[str] | None:
    """Rows with a stroke for each `#`, and the other symbols as they are. None if they would be vast."""
    assert isinstance(grid, Sticks)
    style, drawn = STYLES[grid.name], {(0, 0): "."} if from_origin else {}
    for (tile, x, y), symbol in symbols.items():
        column, row = style.middles[tile]
        column, row = column + (4 * x - 2 * y if grid.skewed else 2 * x), row + 2 * y
        if style.glyphs[tile] == "-" and grid.skewed:
            drawn[column - 1, row] = drawn[column + 1, row] = "-"
        drawn[column, row] = style.glyphs[tile] if symbol == "#" else symbol
        for u, v in grid.ends((tile, x, y)) if "-" in style.glyphs else ():
            drawn[(4 * u - 2 * v if grid.skewed else 2 * u) // 3, 2 * v // 3] = POINT
    columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*drawn))
    if len(columns) * len(rows) > 60 * len(symbols) + 400:
        return None
    return ["".join(drawn.get((column, row), " ") for column in columns).rstrip() for row in rows]


def as_read(grid: Grid, shape: Shape) -> Shape:
    """A shape, moved to where it lies when its picture is read."""
    with suppress(InputError):
        if shape.cells and (rows := draw_sticks(grid, dict.fromkeys(shape.cells, "#"))):
            by = [a - b for a, b in zip(min(read_sticks(rows, grid, ""))[1:], min(shape.cells)[1:])]
            marks = {grid.shift(cell, by): mark for cell, mark in shape.marks.items()}
            return Shape(tuple(grid.shift(cell, by) for cell in shape.cells), marks)
    return shape


def exact_picture(grid: Grid, symbols: Mapping[Cell, str]) -> list[str] | None:
    """Rows that are read back as these very cells, if there are any."""
    for rows in (draw_sticks(grid, symbols), draw_sticks(grid, symbols, from_origin=True)):
        with suppress(InputError):
            if rows and read_sticks(rows, grid, "").keys() == symbols.keys():
                return rows
    return None


def advice(grid: Grid) -> str:
    return f"one tile of the {grid.name} grid is drawn as\n{STYLES[grid.name].example}"


def _symbols(rows: Iterable[str], grid: Grid, where: str) -> dict[Place, str]:
    found = {}
    for row, text in enumerate(rows):
        for column, symbol in enumerate(text.translate(TYPED)):
            if symbol in f"{STYLES[grid.name].glyphs}{POINT}?" or symbol.isalnum():
                found[column, row] = symbol
            elif symbol == "\t" or not (symbol == "." or symbol.isspace()):
                place = f"{where}, row {row + 1}, column {column + 1}"
                raise InputError(f"{place}: {quoted(symbol)} is no stick; {advice(grid)}")
        limits.check("cells", len(found) // 16, where)  # a stick and its points take no more characters
    if set(found.values()) <= {POINT}:
        raise InputError(f"{where}: the picture has no sticks; {advice(grid)}")
    return found


def _read(
    symbols: Mapping[Place, str], grid: Grid, length: tuple[int, ...], margin: tuple[int, ...]
) -> tuple[dict[Cell, str], Place | None]:
    """The sticks of a picture that is moved by this margin, or else the first symbol that is out of line."""
    style, (width, height) = STYLES[grid.name], length
    cells: dict[Cell, str] = {}
    for (column, row), symbol in symbols.items():
        y, down = divmod(row + margin[1], height)
        x, across = divmod(column + margin[0] + (2 * y if grid.skewed else 0), width)
        if not grid.skewed:
            middle = (min(across, 1), min(down, 1))
        elif (
            "-" in style.glyphs and across
        ):  # a level stick fills its row, and one that rises starts further on
            middle = (2, 0) if not down else (-1, 1) if across == 3 else (across, 1)
        else:
            middle = (across, down)
        if middle not in style.middles:
            if symbol == POINT and (middle == (0, 0) or "-" not in style.glyphs):
                continue
            return {}, (column, row)
        tile = style.middles.index(middle)
        cell = (tile, x + 1 if middle[0] < 0 else x, y)
        wrong = symbol in STROKES + POINT and symbol != style.glyphs[tile]
        twice = symbol not in STROKES and cells.get(cell, "-") not in STROKES + symbol
        ends = [(column - across + width * k * (1 - tile), row - down + height * k * tile) for k in (0, 1)]
        unbounded = not grid.skewed and length[tile] > 2 and any(symbols.get(end) != POINT for end in ends)
        if wrong or twice or unbounded:
            return {}, (column, row)
        if symbol not in STROKES or cell not in cells:
            cells[cell] = symbol
    return cells, None
