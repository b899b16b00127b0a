"""Where a grid's tiles and walls lie among the characters of a terminal.

A stencil gives each tile's centre and one line for each of its neighbours in the layer, in the order of
`Grid.steps`. Positions are (column, row). Columns are multiplied by a stretch, to make room for longer text.
"""

from dataclasses import dataclass
from functools import lru_cache

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Cell
from gpusolve.render.figure import squeeze

Spot = tuple[int, int]
Line = tuple[int, int, int, int]

MOST_CHARACTERS = 3_000_000  # a drawing that needs more is nearly all blank
LEFT, RIGHT, UP, DOWN, FALLING_IN, FALLING_OUT, RISING_IN, RISING_OUT = (1 << bit for bit in range(8))


@dataclass(frozen=True)
class Stencil:
    across: int  # columns for a step in x
    down: Spot  # for a step in y
    room: int  # the columns between the walls on either side of a centre, and one
    tiles: tuple[tuple[Spot, tuple[Line, ...]], ...]
    joints: bool = True  # whether the ends of lines are drawn


def _hexagon() -> Stencil:
    right, left = (2, -1, 2, 1), (-2, -1, -2, 1)
    slopes = ((-2, 0, 0, 2), (0, -2, 2, 0), (2, 0, 0, 2), (0, -2, -2, 0))
    return Stencil(4, (-2, 2), 4, (((0, 0), (right, left, *slopes)),), joints=False)


def _tan() -> Stencil:
    corners, centres = ((0, 0), (0, 4), (8, 4), (8, 0)), ((2, 2), (4, 3), (6, 2), (4, 1))
    sides = [(corners[t], corners[(t + 1) % 4]) for t in range(4)]
    tiles = [(centre, ((4, 2, *b), (4, 2, *a), (*a, *b))) for centre, (a, b) in zip(centres, sides)]
    return Stencil(8, (0, 4), 4, tuple(tiles))


def _octagon() -> Stencil:
    sides = ((12, 2, 12, 4), (0, 2, 0, 4), (4, 6, 8, 6), (4, 0, 8, 0))
    cuts = ((12, 4, 8, 6), (8, 0, 12, 2), (4, 0, 0, 2), (0, 4, 4, 6))
    diamond = ((12, 4, 8, 6), (8, 6, 12, 8), (16, 6, 12, 8), (12, 4, 16, 6))
    return Stencil(12, (0, 6), 8, (((6, 3), sides + cuts), ((12, 6), diamond)))


_SQUARE = Stencil(2, (0, 2), 2, (((1, 1), ((2, 0, 2, 2), (0, 0, 0, 2), (0, 2, 2, 2), (0, 0, 2, 0))),))
_TRIANGLE = Stencil(
    6,
    (-3, 3),
    4,
    (
        ((0, 2), ((0, 0, 3, 3), (0, 0, -3, 3), (-3, 3, 3, 3))),
        ((3, 1), ((0, 0, 3, 3), (6, 0, 3, 3), (0, 0, 6, 0))),
    ),
)
STENCILS = {
    "square": _SQUARE,
    "cube": _SQUARE,
    "hexagon": _hexagon(),
    "triangle": _TRIANGLE,
    "prism": _TRIANGLE,
    "tan": _tan(),
    "octagon": _octagon(),
    "sphere": Stencil(2, (0, 1), 2, (((0, 0), ()),)),
}


@dataclass(frozen=True)
class Wall:
    """The line between two cells, given by their indices; `other` is -1 at the edge of the figure."""

    cell: int
    other: int
    glyph: str
    body: tuple[int, ...]
    ends: tuple[tuple[int, int], ...]  # where, and in which direction the line leaves from there


@dataclass(frozen=True)
class Layout:
    """Layers of `height` rows of `width` characters, laid end to end and addressed by one index."""

    width: int
    height: int
    layers: tuple[int, ...]  # z of each
    texts: tuple[int, ...]  # where each cell's text starts
    insides: tuple[tuple[int, ...], ...]  # for each cell, its characters as offsets from its text
    walls: tuple[Wall, ...]
    shortened: bool


def _joint(ways: int) -> str:
    if ways & 15:
        return " ───│┘└┴│┐┌┬│┤├┼"[ways & 15]
    return {FALLING_IN | FALLING_OUT: "╲", RISING_IN | RISING_OUT: "╱"}.get(ways, "+")


JOINTS = tuple(map(_joint, range(256)))


@lru_cache(maxsize=4)
def layout(grid_name: str, cells: tuple[Cell, ...], text_width: int) -> Layout | None:
    """The place of every text and wall, or None if the cells are too scattered to draw."""
    grid, stencil = GRIDS[grid_name], STENCILS[grid_name]
    stretch = -(-(text_width + 1) // stencil.room)
    near, shortened = squeeze(grid, cells)
    split = [grid.split(cell) for cell in near]
    origins = [((p[0] * stencil.across + p[1] * stencil.down[0]), p[1] * stencil.down[1]) for _, p in split]
    tiles = [_stretched(stencil, tile, stretch, text_width) for tile in range(grid.tiles)]
    boxes = [(x * stretch, y, tiles[tile].box) for (x, y), (tile, _) in zip(origins, split)]
    left, top = min(x + box[0] for x, _, box in boxes), min(y + box[1] for _, y, box in boxes)
    width = max(x + box[2] for x, _, box in boxes) - left + 1
    height = max(y + box[3] for _, y, box in boxes) - top + 1
    depths = [cell[-1] if grid.solid else 0 for cell in cells]
    layers = {z: at for at, z in enumerate(sorted(set(depths)))}
    if width * height * len(layers) > MOST_CHARACTERS:
        return None

    index = {cell: at for at, cell in enumerate(near)}
    texts, walls = [], []
    for at, ((x, y, _), (tile, _)) in enumerate(zip(boxes, split)):
        base = (layers[depths[at]] * height + y - top) * width + x - left
        texts.append(base + tiles[tile].text[1] * width + tiles[tile].text[0])
        for (glyph, body, ends), neighbour in zip(tiles[tile].lines, grid.neighbours(near[at])):
            if (other := index.get(neighbour, -1)) < at:
                spots = tuple([base + row * width + column for column, row in body])
                joints = tuple([(base + row * width + column, way) for (column, row), way in ends])
                walls.append(Wall(at, other, glyph, spots, joints))
    inside = [tuple((r - t.text[1]) * width + c - t.text[0] for c, r in t.inside) for t in tiles]
    insides = tuple(inside[tile] for tile, _ in split)
    return Layout(width, height, tuple(layers), tuple(texts), insides, tuple(walls), shortened)


@dataclass(frozen=True)
class _Tile:
    text: Spot
    lines: list[tuple[str, list[Spot], list[tuple[Spot, int]]]]
    inside: list[Spot]
    box: Line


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
    return _Tile(text, lines, inside, box)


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
