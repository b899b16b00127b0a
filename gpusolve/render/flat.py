"""A figure seen from above: true tiles, with a wall round each piece. A solid is drawn layer by layer."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import TypeVar

from gpusolve.geometry.wrapping import Surface
from gpusolve.model import Cell
from gpusolve.model.record import value_record
from gpusolve.render.figure import OPENED, Figure, cut_titles, in_rows, shorten, squeeze
from gpusolve.render.labels.styles import backdrop
from gpusolve.render.labels.wedges import label_items
from gpusolve.render.palette import BLANK, INK, PAPER, QUIET, RULE, ink_on, mix
from gpusolve.render.scene import (
    Circle,
    Lines,
    Point,
    Polygons,
    Primitive,
    Scene,
    Text,
    bounds,
    caption,
    column,
    fitted,
    flow,
)

T = TypeVar("T")
Side = tuple[Point, Point]
LABELLED = 1.6  # how much larger tiles are drawn if their edges have labels


@value_record
class Layer:
    """One cut through the board. Cells are given by their indices in the figure."""

    title: str
    outlines: dict[int, list[Point]]
    centres: dict[int, Point]
    edges: list[tuple[int, int, Side]]  # two cells, the second -1 outside, and their side
    links: list[tuple[int, int]]  # neighbours, both ways round
    beyond: dict[Side, int]  # for a side on a joined edge of the board, the cell across it


@value_record
class Tiling:
    corners: list[Point]  # of the box that holds every layer
    layers: list[Layer]


def flat_scene(figure: Figure, fills: Sequence[str], size: float, width: float = 900) -> Scene:
    """`fills` has a colour for each owner, and `size` is about the width of a tile."""
    size, fills = size * LABELLED if figure.labelling.labels else size, backdrop(figure, fills)
    tiling = _tiling(figure.surface, figure.cells, size)
    paint = _spheres if figure.grid.round else _tiles
    scenes = []
    for layer in tiling.layers:
        scene = fitted(
            paint(figure, layer, fills, size) + _writing(figure, layer, fills, size), tiling.corners
        )
        scenes.append(column([caption(layer.title, 12, QUIET), scene], 2) if figure.grid.solid else scene)
    return flow(scenes, width, size / 2)


def mark_items(at: Point, mark: str, size: float) -> list[Primitive]:
    """A hole, which is all that the usual mark `o` needs; other marks are named inside it."""
    hole = Circle(at, size * 0.24, PAPER, INK, size / 28)
    text = shorten(mark, 2)
    return [hole] if mark == "o" else [hole, Text(at, text, size * 0.42 / math.sqrt(len(text) or 1))]


def side_key(*corners: Sequence[float]) -> frozenset[tuple[int, ...]]:
    """The same for two tiles' views of one side, in spite of rounding."""
    return frozenset(tuple(round(value * 1000) for value in corner) for corner in corners)


def sides(outline: Sequence[T]) -> list[tuple[T, T]]:
    return list(zip(outline, [*outline[1:], outline[0]]))


def middle(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


@lru_cache(maxsize=2)
def _tiling(surface: Surface, cells: tuple[Cell, ...], size: float) -> Tiling:
    grid = surface.grid
    near = squeeze(grid, cells)[0]
    cuts: dict[tuple[int, int], dict[int, list[Point]]] = defaultdict(dict)
    rows = in_rows(grid, near)
    for at, (tile, point) in enumerate(map(grid.split, near)):
        left, top = [grid.radius * value for value in rows[at]] if rows else grid.place(point)[:2]
        for number, cut in enumerate(grid.cuts):
            if outline := cut.outlines.get(tile):
                cuts[cells[at][-1] if grid.solid else 0, number][at] = [
                    (left + x, top + y) for x, y in outline
                ]
    layers = [
        _layer(surface, cut_titles(grid, z)[number], polygons, near, size * grid.magnification)
        for (z, number), polygons in sorted(cuts.items())
    ]
    points = [point for layer in layers for outline in layer.outlines.values() for point in outline]
    left, top, right, bottom = bounds(points)
    return Tiling([(left, top), (right, bottom)], layers)


def _layer(
    surface: Surface, title: str, polygons: dict[int, list[Point]], cells: list[Cell], step: float
) -> Layer:
    grid = surface.grid
    outlines = {at: [(x * step, y * step) for x, y in polygon] for at, polygon in polygons.items()}
    centres = {at: middle(outline) for at, outline in outlines.items()}
    if grid.round:
        index = {cells[at]: at for at in polygons}
        links = [(at, index[near]) for at in polygons for near in grid.neighbours(cells[at]) if near in index]
        return Layer(title, outlines, centres, [], links, {})
    edges: dict[object, tuple[int, int, Side]] = {}
    for at, polygon in polygons.items():
        for side, drawn in zip(sides(polygon), sides(outlines[at])):
            key = side_key(*side)
            edges[key] = (at, edges[key][0] if key in edges else -1, drawn)
    links = [pair for a, b, _ in edges.values() if b >= 0 for pair in ((a, b), (b, a))]
    laps = [
        grid.place(lap) for lap in product(*({-period, 0, period} for period in surface.periods)) if any(lap)
    ]
    beyond = {
        side: edges[key][0]
        for _, other, side in edges.values()
        if other < 0
        for dx, dy, _ in laps
        if (key := side_key(*((x / step + dx, y / step + dy) for x, y in side))) in edges
    }
    return Layer(title, outlines, centres, list(edges.values()), links, beyond)


def _fill(figure: Figure, at: int, fills: Sequence[str]) -> str:
    owner = figure.owners[at]
    if owner >= 0:
        return fills[owner]
    return PAPER if owner == OPENED or figure.cells[at] in figure.optional else BLANK


def _tiles(figure: Figure, layer: Layer, fills: Sequence[str], size: float) -> list[Primitive]:
    by_fill = defaultdict(list)
    for at in layer.outlines:
        by_fill[_fill(figure, at, fills)].append(layer.outlines[at])
    items: list[Primitive] = [
        Polygons(outlines, fill, RULE if fill in (BLANK, PAPER) else mix(fill, INK, 0.13), size / 40)
        for fill, outlines in by_fill.items()
    ]
    owners = [*figure.owners, None]  # the last is the outside
    walls = [
        side
        for a, b, side in layer.edges
        if owners[a] != owners[b]
        and not (figure.owners[a] >= 0 and owners[a] == owners[layer.beyond.get(side, -1)])
    ]
    return [
        *items,
        *label_items(figure, layer.centres, size),
        Lines(walls, INK, size / (24 if figure.edges else 14)),
    ]


def _spheres(figure: Figure, layer: Layer, fills: Sequence[str], size: float) -> list[Primitive]:
    """Balls, with a neck between those of one piece: first all in ink, then a little smaller in colour."""
    owners, centres = figure.owners, layer.centres
    necks = [(a, b) for a, b in layer.links if a < b and owners[a] == owners[b] >= 0]
    items: list[Primitive] = [Lines([(centres[a], centres[b]) for a, b in necks], INK, size * 0.5)]
    for at in layer.outlines:
        rim = INK if owners[at] >= 0 else RULE
        items.append(Circle(centres[at], size * 0.46, _fill(figure, at, fills), rim, size * 0.05))
    return items + [Lines([(centres[a], centres[b])], fills[owners[a]], size * 0.4) for a, b in necks]


def _writing(figure: Figure, layer: Layer, fills: Sequence[str], size: float) -> list[Primitive]:
    items: list[Primitive] = []
    for at in layer.outlines:
        cell, centre = figure.cells[at], layer.centres[at]
        if figure.owners[at] < 0 and cell in figure.labels:
            label = figure.labels[cell]
            ink = INK if figure.owners[at] == OPENED else QUIET
            items.append(Text(centre, label, size * min(0.38, 1.4 / max(len(label), 1)), ink))
        elif cell in figure.marks:
            items += mark_items(centre, figure.marks[cell], size / 2 if figure.edges else size)
        elif figure.owners[at] < 0 and cell in figure.optional:
            items.append(Text(centre, "?", size * 0.38, QUIET))
    for part in _parts(figure, layer):
        owner, centre = figure.owners[part[0]], middle([layer.centres[at] for at in part])
        if not (letter := figure.letters[owner]):
            continue
        at = min(
            part, key=lambda at: (figure.cells[at] in figure.marks, math.dist(layer.centres[at], centre))
        )
        (x, y), height = layer.centres[at], size * 0.45 / math.sqrt(len(letter))
        if figure.cells[at] in figure.marks:  # the mark has the middle of the tile
            x, y, height = x - size * 0.3, y - size * 0.3, height * 0.6
        if figure.edges:
            height /= 2.3
            items.append(Circle((x, y), size * 0.125, fills[owner], INK, size / 70))
        items.append(Text((x, y), letter, height, ink_on(fills[owner])))
    return items


def _parts(figure: Figure, layer: Layer) -> list[list[int]]:
    """The connected parts of each piece in this layer. Each part shows the piece's letter once."""
    joined = defaultdict(list)
    for a, b in layer.links:
        if figure.owners[a] == figure.owners[b]:
            joined[a].append(b)
    parts, seen = [], set()
    for start in layer.outlines:
        if figure.owners[start] >= 0 and start not in seen:
            part = [start]
            seen.add(start)
            for at in part:  # grows as it is read
                fresh = [other for other in joined[at] if other not in seen]
                seen.update(fresh)
                part += fresh
            parts.append(part)
    return parts
