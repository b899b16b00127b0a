"""A figure on a solid grid, seen from above one corner. Far things are drawn first."""

import math
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache, partial

from gpusolve.geometry.faces import faces
from gpusolve.geometry.grids import Grid
from gpusolve.geometry.grids.base import Corner, dot, mean
from gpusolve.model import Cell
from gpusolve.model.record import value_record
from gpusolve.render.figure import Figure, squeeze
from gpusolve.render.flat import mark_items, middle, side_key, sides
from gpusolve.render.glass import glass
from gpusolve.render.labels.styles import backdrop, by_cell
from gpusolve.render.palette import BLANK, INK, PAPER, mix
from gpusolve.render.scene import Circle, Lines, Point, Polygons, Primitive, Scene, fitted

# The turn about z and the tilt, in degrees. Neither is a multiple of 30 or 45, at which far edges would hide
# behind near ones. Tetrahedra would show a single face from near a cube's diagonal, so they have their own.
ANGLES = (36, 31)
TETRAHEDRA_ANGLES = (17, 24)


Angles = tuple[float, float]


@value_record
class Facet:
    """A face that is turned to the viewer and that no cell covers, on a page where a step is 1 long."""

    at: int  # the cell
    outline: Sequence[Point]
    edges: Sequence[tuple[Point, Point]]  # those of its sides at which the piece's surface bends or ends
    normal: Corner
    height: float  # of its middle, in space
    near: float  # how near its middle is to the viewer


def solid_scene(
    figure: Figure, fills: Sequence[str], size: float, opening: Collection[Cell] | None = None
) -> Scene:
    """The pieces as they lie, or the bare board if there are none. With an `opening`, they lie in a box."""
    if opening is not None:
        return _boxed(figure, fills, size, opening)
    cells = squeeze(figure.grid, figure.cells)[0]
    fills = backdrop(figure, fills)
    shown = [at for at, owner in enumerate(figure.owners) if owner >= 0] or list(range(len(cells)))
    colours = {at: fills[figure.owners[at]] if figure.owners[at] >= 0 else BLANK for at in shown}
    return (_balls if figure.grid.round else _blocks)(figure, cells, colours, size)


def _boxed(figure: Figure, fills: Sequence[str], size: float, opening: Collection[Cell]) -> Scene:
    cells = squeeze(figure.grid, [*figure.cells, *opening])[0]
    inside, size = cells[: len(figure.cells)], 0.8 * size
    box = glass(inside, cells[len(inside) :], partial(view, ANGLES), size)
    shown = {inside[at]: at for at, owner in enumerate(figure.owners) if owner >= 0}
    items = list(box.behind)
    for facet in facets(figure.grid, ANGLES, shown, figure.owners):
        items += painted(facet, fills[figure.owners[facet.at]], INK, size, size)
    return fitted([*items, *box.before], box.points)


def view(angles: Angles, corner: Sequence[float], step: float = 1) -> Corner:
    """Where a point appears on the page, and how near it is."""
    turn, tilt = map(math.radians, angles)
    x, y, z = corner
    across, forward = x * math.cos(turn) - y * math.sin(turn), x * math.sin(turn) + y * math.cos(turn)
    down, near = forward * math.sin(tilt) - z * math.cos(tilt), forward * math.cos(tilt) + z * math.sin(tilt)
    return across * step, down * step, near


def _balls(figure: Figure, cells: list[Cell], colours: dict[int, str], size: float) -> Scene:
    step = size * figure.grid.magnification
    radius, upright = step * figure.grid.radius, _upright(cells)
    items: list[Primitive] = []
    points: list[Point] = []
    for at in sorted(colours, key=lambda at: view(ANGLES, upright[at])[2]):
        x, y, _ = view(ANGLES, upright[at], step)
        items.append(Circle((x, y), radius, mix(colours[at], INK, 0.2), INK, size / 24))
        for share, light in ((0.85, 0), (0.5, 0.15), (0.2, 0.4)):
            away = (0.97 - share) * radius * 0.5
            items.append(Circle((x - away, y - away), radius * share, mix(colours[at], PAPER, light)))
        if mark := figure.marks.get(figure.cells[at]):
            items += mark_items((x, y), mark, size * 0.7)
        points += [(x - radius, y - radius), (x + radius, y + radius)]
    return fitted(items, points)


def _upright(cells: list[Cell]) -> list[Cell]:
    """Turn a heap of spheres so that it stands on its largest side, as a pyramid does."""
    turned = [[(cell[k - 2], cell[k - 1], cell[k]) for cell in cells] for k in (2, 0, 1)]
    turned += [[(x, -y, -z) for x, y, z in each] for each in turned]
    return list(max(turned, key=lambda each: min(Counter(z for _, _, z in each).items())[1]))


def _blocks(figure: Figure, cells: list[Cell], colours: dict[int, str], size: float) -> Scene:
    # No letters are written here, so small tiles need less magnification than from above.
    step = size * max(min(figure.grid.magnification, 1.2), 0.75 * figure.grid.magnification)
    angles = ANGLES if figure.grid.pictured else TETRAHEDRA_ANGLES
    items: list[Primitive] = []
    points: list[Point] = []
    grid, labelled = figure.grid, dict[tuple[int, Corner], str]()
    for at, own in by_cell(figure).items():
        tile, _ = grid.split(cells[at])
        normals = {face.step: face.normal for face in faces(grid)[tile]}
        labelled |= {(at, normals[grid.steps[tile][side]]): style.fill for side, style in own.items()}
    for facet in facets(grid, angles, {cells[at]: at for at in colours}, figure.owners):
        items += painted(facet, labelled.get((facet.at, facet.normal), colours[facet.at]), INK, size, step)
        points += (outline := scaled(facet.outline, step))
        if mark := figure.marks.get(figure.cells[facet.at]):
            items += mark_items(middle(outline), mark, size * (0.6 if figure.grid.pictured else 0.4))
    return fitted(items, points)


def painted(facet: Facet, colour: str, ink: str, size: float, step: float) -> tuple[Polygons, Lines]:
    shade = 0.22 + 0.16 * facet.normal[0] - 0.3 * facet.normal[2]
    fill = mix(colour, ink if shade > 0 else PAPER, abs(shade))
    tile = Polygons([scaled(facet.outline, step)], fill, mix(fill, ink, 0.13), size / 40)
    return tile, Lines([scaled(edge, step) for edge in facet.edges], ink, size / 18)


def scaled(points: Sequence[Point], size: float) -> list[Point]:
    return [(x * size, y * size) for x, y in points]


def facets(grid: Grid, angles: Angles, shown: dict[Cell, int], owners: Sequence[int]) -> list[Facet]:
    """The facets of some numbered cells, each after all that it hides.

    On the solid grids, no plane of a face cuts a cell. So a cell that hides another is on the viewer's side
    of more of those planes.
    """
    planes: dict[Corner, set[float]] = defaultdict(set)
    found = []
    for cell, at in shown.items():
        tile, point = grid.split(cell)
        x, y, z = grid.place(point)
        for face, toward in zip(faces(grid)[tile], _toward_viewer(grid, angles)[tile]):
            planes[toward].add(round(dot(toward, (x, y, z)) + dot(toward, face.corners[0]), 6))
            if toward == face.normal and not (face.step and grid.shift(face.step, point) in shown):
                corners = [(x + a, y + b, z + c) for a, b, c in face.corners]
                keys = [(side_key(*side), toward, owners[at]) for side in sides(corners)]
                found.append((grid.centre(cell), at, corners, toward, keys))
    levels = [(toward, sorted(offsets)) for toward, offsets in planes.items()]
    found.sort(key=lambda each: sum(bisect(offsets, dot(toward, each[0])) for toward, offsets in levels))
    # A side that two facets of one piece share in one plane is no edge of the piece.
    shared, result = Counter(key for *_, keys in found for key in keys), []
    for _, at, corners, normal, keys in found:
        outline, centre = [view(angles, corner)[:2] for corner in corners], mean(corners)
        edges = [side for side, key in zip(sides(outline), keys) if shared[key] == 1]
        result.append(Facet(at, outline, edges, normal, round(centre[2], 6), view(angles, centre)[2]))
    return result


@cache
def _toward_viewer(grid: Grid, angles: Angles) -> list[list[Corner]]:
    """The normal of each face of each tile, reversed if it points away from the viewer."""
    normals = [[face.normal for face in own] for own in faces(grid)]
    return [
        [(x, y, z) if view(angles, (x, y, z))[2] > 0 else (-x, -y, -z) for x, y, z in own] for own in normals
    ]
