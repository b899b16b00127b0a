"""A figure of cubes, prisms or spheres, seen from above one corner. Far things are drawn first."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gpusolve.model import Cell
from gpusolve.render.figure import Figure, squeeze
from gpusolve.render.flat import STEP, mark_items, middle, side_key, sides
from gpusolve.render.palette import BLANK, INK, PAPER, mix
from gpusolve.render.scene import Circle, Lines, Point, Polygons, Primitive, Scene, fitted

Corner = tuple[float, float, float]

# Neither angle is a multiple of 30 or 45 degrees, at which far edges would hide behind near ones.
TURN, TILT = math.radians(36), math.radians(31)


@dataclass(frozen=True)
class Face:
    at: int  # the cell
    corners: Sequence[Corner]
    facing: int  # the direction of a wall in degrees, or -1 for a top
    order: tuple[float, ...]


def solid_scene(figure: Figure, fills: Sequence[str], size: float) -> Scene:
    """The pieces as they lie, or the bare board if there are none."""
    cells = squeeze(figure.grid, figure.cells)[0]
    shown = [at for at, owner in enumerate(figure.owners) if owner >= 0] or list(range(len(cells)))
    colours = {at: fills[figure.owners[at]] if figure.owners[at] >= 0 else BLANK for at in shown}
    return (_balls if figure.grid.name == "sphere" else _blocks)(figure, cells, colours, size)


def _view(corner: Sequence[float], step: float = 1) -> Corner:
    """Where a point appears on the page, and how near it is."""
    x, y, z = corner
    across, forward = x * math.cos(TURN) - y * math.sin(TURN), x * math.sin(TURN) + y * math.cos(TURN)
    down, near = forward * math.sin(TILT) - z * math.cos(TILT), forward * math.cos(TILT) + z * math.sin(TILT)
    return across * step, down * step, near


def _balls(figure: Figure, cells: list[Cell], colours: dict[int, str], size: float) -> Scene:
    step = size * STEP["sphere"]
    radius, upright = step * math.sqrt(2) / 2, _upright(cells)
    items: list[Primitive] = []
    points: list[Point] = []
    for at in sorted(colours, key=lambda at: _view(upright[at])[2]):
        x, y, _ = _view(upright[at], step)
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
    step = size * min(STEP.get(figure.grid.name, 1), 1.2)
    faces = sorted(_visible_faces(figure, cells, list(colours)), key=lambda face: face.order)
    # A side that two faces of one piece share in one plane is no edge of the piece.
    shared = Counter(key for face in faces for key in _side_keys(figure, face))
    items: list[Primitive] = []
    points: list[Point] = []
    for face in faces:
        outline = [_view(corner, step)[:2] for corner in face.corners]
        shade = 0.22 + 0.16 * math.cos(math.radians(face.facing))
        fill = mix(colours[face.at], PAPER, 0.08) if face.facing < 0 else mix(colours[face.at], INK, shade)
        edges = [side for side, key in zip(sides(outline), _side_keys(figure, face)) if shared[key] == 1]
        items += [Polygons([outline], fill, mix(fill, INK, 0.13), size / 40), Lines(edges, INK, size / 18)]
        if mark := figure.marks.get(figure.cells[face.at]):
            items += mark_items(middle(outline), mark, size * 0.6)
        points += outline
    return fitted(items, points)


def _side_keys(figure: Figure, face: Face) -> list[object]:
    pairs = zip(face.corners, [*face.corners[1:], face.corners[0]])
    return [(side_key(*pair), face.facing, figure.owners[face.at]) for pair in pairs]


def _visible_faces(figure: Figure, cells: list[Cell], shown: list[int]) -> Iterator[Face]:
    """From above, a layer hides nothing of the next, and walls hide nothing of their own layer's tops."""
    polygons = {at: figure.grid.polygon(cells[at]) for at in shown}
    walls = Counter((side_key(*side), cells[at][-1]) for at in shown for side in sides(polygons[at]))
    filled = {cells[at] for at in shown}
    for at, polygon in polygons.items():
        z, centre = cells[at][-1], middle(polygon)
        if (*cells[at][:-1], z + 1) not in filled:
            yield Face(at, [(x, y, z + 1) for x, y in polygon], -1, (z, 1))
        for a, b in sides(polygon):
            x, y = middle([a, b])
            outward = (x - centre[0], y - centre[1], 0)
            if walls[side_key(a, b), z] == 1 and _view(outward)[2] > 0:
                facing = round(math.degrees(math.atan2(outward[1], outward[0]))) % 360
                corners = [(*a, z), (*b, z), (*b, z + 1), (*a, z + 1)]
                yield Face(at, corners, facing, (z, 0, _view((x, y, 0))[2]))
