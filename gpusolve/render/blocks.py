"""Pieces of cubes or prisms in mid-air, seen from above one corner.

A plan draws the same pieces a hundred times in different places. So the faces of each are worked out once,
and those that end up hidden are left out of the picture.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gpusolve.geometry.grids import Grid
from gpusolve.model import Cell
from gpusolve.model.disassembly import Offset
from gpusolve.render.flat import middle, side_key, sides
from gpusolve.render.palette import INK, PAPER, ink_on, mix
from gpusolve.render.scene import Lines, Point, Polygons, Primitive, Text

Corner = tuple[float, float, float]
# The viewer's angles are such that no two directions of sliding look alike on the page.
TURN, TILT = {"cube": math.radians(36), "prism": math.radians(8)}, math.radians(31)
TOP = -1  # in place of the direction of a wall
SAMPLES = 24  # to the side of a cell, in deciding what is hidden


@dataclass(frozen=True)
class Face:
    """One side of a cell that is turned to the viewer, on a page where the cell's edges are 1 long."""

    outline: list[Point]
    edges: list[tuple[Point, Point]]  # those of its sides at which the piece's surface bends or ends
    facing: int  # in degrees, or TOP
    layer: int
    near: float


@dataclass(frozen=True)
class Paint:
    fill: str
    ink: str = INK
    letter: str = ""


def project(grid: Grid, corner: Sequence[float]) -> Point:
    (x, y, z), turn = corner, TURN[grid.name]
    return x * math.cos(turn) - y * math.sin(turn), _nearness(grid, x, y) * math.sin(TILT) - z * math.cos(
        TILT
    )


def _nearness(grid: Grid, x: float, y: float) -> float:
    return x * math.sin(TURN[grid.name]) + y * math.cos(TURN[grid.name])


def in_space(grid: Grid, offset: Sequence[int]) -> Corner:
    """A translation of the grid, along axes that are at right angles."""
    home = grid.join(0, (0, 0, 0))
    (x, y), (x0, y0) = grid.polygon(grid.shift(home, offset))[0], grid.polygon(home)[0]
    return x - x0, y - y0, offset[2]


def faces_of(grid: Grid, cells: Sequence[Cell]) -> list[Face]:
    polygons, filled = {cell: grid.polygon(cell) for cell in cells}, set(cells)
    walls = Counter((side_key(*side), cell[-1]) for cell in cells for side in sides(polygons[cell]))
    found: list[tuple[list[Corner], int, int, float]] = []
    for cell, polygon in polygons.items():
        z, centre = cell[-1], middle(polygon)
        if (*cell[:-1], z + 1) not in filled:
            found.append(([(x, y, z + 1) for x, y in polygon], TOP, z, 0))
        for a, b in sides(polygon):
            x, y = middle([a, b])
            if walls[side_key(a, b), z] == 1 and _nearness(grid, x - centre[0], y - centre[1]) > 0:
                facing = round(math.degrees(math.atan2(y - centre[1], x - centre[0]))) % 360
                found.append(([(*a, z), (*b, z), (*b, z + 1), (*a, z + 1)], facing, z, _nearness(grid, x, y)))
    keys = [
        [(side_key(a, b), facing) for a, b in zip(corners, [*corners[1:], corners[0]])]
        for corners, facing, _, _ in found
    ]
    shared, faces = Counter(key for each in keys for key in each), []
    for (corners, facing, layer, near), each in zip(found, keys):
        outline = [project(grid, corner) for corner in corners]
        edges = [side for side, key in zip(sides(outline), each) if shared[key] == 1]
        faces.append(Face(outline, edges, facing, layer, near))
    return faces


def moved(grid: Grid, faces: Sequence[Face], offset: Offset) -> list[Face]:
    x, y, z = in_space(grid, offset)
    (dx, dy), nearer = project(grid, (x, y, z)), _nearness(grid, x, y)
    return [
        Face(
            [(px + dx, py + dy) for px, py in face.outline],
            [((a[0] + dx, a[1] + dy), (b[0] + dx, b[1] + dy)) for a, b in face.edges],
            face.facing,
            face.layer + offset[2],
            face.near + nearer,
        )
        for face in faces
    ]


def visible(pieces: Mapping[int, Sequence[Face]]) -> list[tuple[int, Face, float]]:
    """The faces that show, the farthest first, each with its piece and the area of it that shows.

    From above, a layer hides nothing of the next, and walls hide nothing of their own layer's tops.
    """
    from PIL import Image, ImageDraw

    faces = [(piece, face) for piece, own in pieces.items() for face in own]
    faces.sort(key=lambda each: (each[1].layer, each[1].facing == TOP, each[1].near))
    xs, ys = zip(*(point for _, face in faces for point in face.outline))
    left, top = min(xs), min(ys)
    image = Image.new("I", (int((max(xs) - left) * SAMPLES) + 2, int((max(ys) - top) * SAMPLES) + 2), -1)
    pen = ImageDraw.Draw(image)
    for number, (_, face) in enumerate(faces):
        pen.polygon(
            [(round((x - left) * SAMPLES), round((y - top) * SAMPLES)) for x, y in face.outline], number
        )
    areas = {number: count / SAMPLES**2 for count, number in image.getcolors(len(faces) + 1) or ()}
    return [(piece, face, areas[number]) for number, (piece, face) in enumerate(faces) if number in areas]


def draw(
    shown: Sequence[tuple[int, Face, float]], paints: Mapping[int, Paint], size: float
) -> list[Primitive]:
    """The faces that `visible` gave, with each piece's letter on the one that shows most of it."""
    items: list[Primitive] = []
    best: dict[int, tuple[float, Point, str]] = {}
    for piece, face, area in shown:
        paint = paints[piece]
        shade = 0.22 + 0.16 * math.cos(math.radians(face.facing))
        fill = mix(paint.fill, PAPER, 0.08) if face.facing == TOP else mix(paint.fill, paint.ink, shade)
        outline = scaled(face.outline, size)
        items.append(Polygons([outline], fill, mix(fill, paint.ink, 0.13), size / 30))
        if face.edges:
            items.append(Lines([scaled(edge, size) for edge in face.edges], paint.ink, size / 16))
        if area > 0.8 * _area(face.outline) and area > best.get(piece, (0,))[0]:
            best[piece] = area, middle(outline), ink_on(fill)
    return items + [
        Text(at, paints[piece].letter, 0.62 * size, ink)
        for piece, (_, at, ink) in best.items()
        if paints[piece].letter
    ]


def scaled(points: Sequence[Point], size: float) -> list[Point]:
    return [(x * size, y * size) for x, y in points]


def _area(outline: Sequence[Point]) -> float:
    return abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in sides(outline))) / 2
