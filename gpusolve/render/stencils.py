"""Where a grid's tiles and walls lie among the characters of a terminal.

Each grid has a `Stencil`. Positions are (column, row). Columns are multiplied by a stretch, to make room for
longer text.
"""

from functools import lru_cache
from typing import NamedTuple

from gpusolve.geometry.grids.base import Stencil
from gpusolve.geometry.wrapping import Surface
from gpusolve.model import Cell
from gpusolve.model.record import record, value_record
from gpusolve.render.figure import cut_titles, in_rows, squeeze

Spot = tuple[int, int]
Line = tuple[int, int, int, int]

MOST_CHARACTERS = 3_000_000  # a drawing that needs more is nearly all blank
LEFT, RIGHT, UP, DOWN, FALLING_IN, FALLING_OUT, RISING_IN, RISING_OUT = (1 << bit for bit in range(8))


@value_record
class Wall:
    """The line between two cells, given by their indices; `other` is -1 at the edge of the figure."""

    cell: int
    other: int
    glyph: str
    body: tuple[int, ...]
    ends: tuple[tuple[int, int], ...]  # where, and in which direction the line leaves from there
    beyond: int = -1  # at a joined edge of the board, the cell on the other side


class Wedge(NamedTuple):
    """The part of a tile that belongs to one side, as offsets from the start of its text."""

    tag: int  # the middle of its label
    leans_right: bool  # where a label of even width has its spare character
    inside: tuple[int, ...]


@value_record
class TextPlan:
    """Layers of `height` rows of `width` characters, laid end to end and addressed by one index."""

    width: int
    height: int
    layers: tuple[str, ...]  # the title of each
    cells: tuple[int, ...]  # the cell of each text; one that several cuts meet has several texts
    texts: tuple[int, ...]  # where each text starts
    insides: tuple[tuple[int, ...], ...]  # for each text, its cell's characters as offsets from it
    walls: tuple[Wall, ...]
    shortened: bool
    wedges: tuple[tuple[Wedge, ...], ...]  # of each of the grid's tiles, for each side in the layer


def _joint(ways: int) -> str:
    if ways & 15:
        return " ───│┘└┴│┐┌┬│┤├┼"[ways & 15]
    return {FALLING_IN | FALLING_OUT: "╲", RISING_IN | RISING_OUT: "╱"}.get(ways, "+")


JOINTS = tuple(map(_joint, range(256)))


@lru_cache(maxsize=4)
def layout(surface: Surface, cells: tuple[Cell, ...], text_width: int, tag_width: int = 0) -> TextPlan | None:
    """The place of every text and wall, or None if the cells are too scattered to draw.

    With a `tag_width`, the tiles are large enough for a label at each side too.
    """
    grid, stencil = surface.grid, _doubled(surface.grid.stencil) if tag_width else surface.grid.stencil
    stretch = -(-(text_width + 1 + (2 * tag_width + 4 if tag_width else 0)) // stencil.room)
    near, shortened = squeeze(grid, cells)
    tiles = [_stretched(stencil, tile, stretch, text_width) for tile in range(grid.tiles)]
    origins = [
        (
            (x * stencil.across + y * stencil.down[0] + sum(z) * stencil.up) * stretch,
            y * stencil.down[1],
            tiles[t],
        )
        for t, (x, y, *z) in map(grid.split, near)
    ]
    if rows := in_rows(grid, near):
        origins = [(across * stretch, down // 2, tiles[0]) for across, down in rows]
    left, top = min(x + t.box[0] for x, _, t in origins), min(y + t.box[1] for _, y, t in origins)
    width = max(x + t.box[2] for x, _, t in origins) - left + 1
    height = max(y + t.box[3] for _, y, t in origins) - top + 1
    meeting = [[k for k, cut in enumerate(grid.cuts) if tile in cut.outlines] for tile in range(grid.tiles)]
    shown = [
        (at, (cell[-1] if grid.solid else 0, cut))
        for at, cell in enumerate(cells)
        for cut in meeting[grid.split(cell)[0]]
    ]
    layers = {layer: at for at, layer in enumerate(sorted({layer for _, layer in shown}))}
    if width * height * len(layers) > MOST_CHARACTERS:
        return None

    index = {cell: at for at, cell in enumerate(cells)}
    texts, insides, walls = [], [], []
    inside = {t: tuple((r - t.text[1]) * width + c - t.text[0] for c, r in t.inside) for t in tiles}
    for at, layer in shown:
        x, y, tile = origins[at]
        base = (layers[layer] * height + y - top) * width + x - left
        texts.append(base + tile.text[1] * width + tile.text[0])
        insides.append(inside[tile])
        for (glyph, body, ends), neighbour in zip(tile.lines, grid.neighbours(cells[at])):
            if (other := index.get(neighbour, -1)) < at:
                spots = tuple([base + row * width + column for column, row in body])
                joints = tuple([(base + row * width + column, way) for (column, row), way in ends])
                beyond = index.get(surface.home(neighbour), -1) if other < 0 and surface.wraps else -1
                walls.append(Wall(at, other, glyph, spots, joints, beyond))
    titles = tuple(cut_titles(grid, z)[cut] for z, cut in layers)
    of_texts = tuple(at for at, _ in shown)
    wedges = tuple(_wedges(tile, width) for tile in tiles) if tag_width else ()
    return TextPlan(
        width, height, titles, of_texts, tuple(texts), tuple(insides), tuple(walls), shortened, wedges
    )


def _doubled(stencil: Stencil) -> Stencil:
    """Twice the size. Where lines have no joints, an upright one bridges just one row."""

    def doubled(line: Line) -> Line:
        x0, y0, x1, y1 = line
        rows = 1 if x0 == x1 and not stencil.joints else 2
        return 2 * x0, rows * y0, 2 * x1, rows * y1

    tiles = tuple(
        ((2 * column, 2 * row), tuple(map(doubled, lines))) for (column, row), lines in stencil.tiles
    )
    down = 2 * stencil.down[0], 2 * stencil.down[1]
    return stencil._replace(across=2 * stencil.across, down=down, room=2 * stencil.room, tiles=tiles)


def _wedges(tile: "_Tile", width: int) -> tuple[Wedge, ...]:
    def offset(spot: Spot) -> int:
        return (spot[1] - tile.text[1]) * width + spot[0] - tile.text[0]

    def nearest_side(spot: Spot) -> Line:
        return min(tile.segments, key=lambda line: _side(line, *spot) / _side(line, *tile.centre))

    wedges = []
    for line in tile.segments:
        column, row = (round(0.45 * tile.centre[at] + 0.275 * (line[at] + line[at + 2])) for at in (0, 1))
        own = (spot for spot in tile.inside if nearest_side(spot) == line)
        wedges.append(Wedge(offset((column, row)), column > tile.centre[0], tuple(map(offset, own))))
    return tuple(wedges)


@record
class _Tile:
    text: Spot
    lines: list[tuple[str, list[Spot], list[tuple[Spot, int]]]]
    inside: list[Spot]
    box: Line
    centre: Spot
    segments: list[Line]


@lru_cache
def _stretched(stencil: Stencil, tile: int, stretch: int, text_width: int) -> _Tile:
    (column, row), plain = stencil.tiles[tile]
    column *= stretch
    segments = [(x0 * stretch, y0, x1 * stretch, y1) for x0, y0, x1, y1 in plain]
    lines = [(glyph, body, ends if stencil.joints else []) for glyph, body, ends in map(_line, segments)]
    text = (column - text_width // 2, row)
    spots = [text, (text[0] + text_width - 1, row)]
    spots += [spot for _, body, ends in lines for spot in (*body, *(end for end, _ in ends))]
    columns, rows = zip(*spots)
    box = (min(columns), min(rows), max(columns), max(rows))
    inside = [
        (c, r)
        for r in range(box[1], box[3] + 1)
        for c in range(box[0], box[2] + 1)
        if all(_side(segment, c, r) * _side(segment, column, row) > 0 for segment in segments)
    ]
    return _Tile(text, lines, inside, box, (column, row), segments)


def _side(line: Line, column: int, row: int) -> int:
    x0, y0, x1, y1 = line
    return (x1 - x0) * (row - y0) - (y1 - y0) * (column - x0)


def _line(line: Line) -> tuple[str, list[Spot], list[tuple[Spot, int]]]:
    (y0, x0), (y1, x1) = sorted([(line[1], line[0]), (line[3], line[2])])
    if y0 == y1:
        return "─", [(x, y0) for x in range(x0 + 1, x1)], [((x0, y0), RIGHT), ((x1, y1), LEFT)]
    if x0 == x1:
        glyph, start, end = "│", DOWN, UP
    else:
        glyph, start, end = ("╲", FALLING_OUT, FALLING_IN) if x0 < x1 else ("╱", RISING_OUT, RISING_IN)
    body = [(x0 + (x1 - x0) * (y - y0) // (y1 - y0), y) for y in range(y0 + 1, y1)]
    return glyph, body, [((x0, y0), start), ((x1, y1), end)]
