"""Pieces of cubes or prisms in mid-air, seen from above one corner.

A plan draws the same pieces a hundred times in different places. So the facets of each are worked out once,
and those that end up hidden are left out of the picture.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from gpusolve.geometry.grids import Grid
from gpusolve.model import Array, Cell
from gpusolve.model.disassembly import Offset
from gpusolve.model.record import value_record
from gpusolve.render.flat import middle, sides
from gpusolve.render.palette import INK, ink_on
from gpusolve.render.scene import Point, Primitive, Text
from gpusolve.render.solid import Facet, facets, painted, view

ANGLES = {"cube": (36, 31), "prism": (8, 31)}  # from here no two directions of sliding look alike
SAMPLES = 24  # to the side of a cell, in deciding what is hidden


@value_record
class Paint:
    fill: str
    ink: str = INK
    letter: str = ""


def project(grid: Grid, corner: Sequence[float]) -> Point:
    return view(ANGLES[grid.name], corner)[:2]


def faces_of(grid: Grid, cells: Sequence[Cell]) -> list[Facet]:
    return facets(grid, ANGLES[grid.name], dict.fromkeys(cells, 0), [0])


def moved(grid: Grid, faces: Sequence[Facet], offset: Offset) -> list[Facet]:
    dx, dy, nearer = view(ANGLES[grid.name], grid.place(offset))
    return [
        replace(
            face,
            outline=[(x + dx, y + dy) for x, y in face.outline],
            edges=[((a[0] + dx, a[1] + dy), (b[0] + dx, b[1] + dy)) for a, b in face.edges],
            height=face.height + offset[2],
            near=face.near + nearer,
        )
        for face in faces
    ]


def visible(pieces: Mapping[int, Sequence[Facet]]) -> list[tuple[int, Facet, float]]:
    """The faces that show, the farthest first, each with its piece and the area of it that shows.

    From above, a layer hides nothing of the next, and walls hide nothing of their own layer's tops.
    """
    faces = [(piece, face) for piece, own in pieces.items() for face in own]
    faces.sort(key=lambda each: (each[1].height, each[1].near))
    xs, ys = zip(*(point for _, face in faces for point in face.outline))
    left, top = min(xs), min(ys)
    image = np.zeros((int((max(ys) - top) * SAMPLES) + 2, int((max(xs) - left) * SAMPLES) + 2), np.intp)
    for number, (_, face) in enumerate(faces, 1):
        corners = [(round((x - left) * SAMPLES), round((y - top) * SAMPLES)) for x, y in face.outline]
        column, row = map(min, zip(*corners))
        inside = _samples_in(tuple((x - column, y - row) for x, y in corners))
        image[row : row + inside.shape[0], column : column + inside.shape[1]][inside] = number
    counts = np.bincount(image.ravel(), minlength=len(faces) + 1)[1:].tolist()
    return [(piece, face, count / SAMPLES**2) for (piece, face), count in zip(faces, counts) if count]


@lru_cache(maxsize=4096)
def _samples_in(corners: tuple[tuple[int, int], ...]) -> Array:
    """A mask of the samples in a convex outline, or on it."""
    width, height = map(max, zip(*corners))
    y, x = np.mgrid[: height + 1, : width + 1]
    turns = np.array([(bx - ax) * (y - ay) - (by - ay) * (x - ax) for (ax, ay), (bx, by) in sides(corners)])
    return (turns >= 0).all(axis=0) | (turns <= 0).all(axis=0)


def draw(
    shown: Sequence[tuple[int, Facet, float]], paints: Mapping[int, Paint], size: float
) -> list[Primitive]:
    """The faces that `visible` gave, with each piece's letter on the one that shows most of it."""
    items: list[Primitive] = []
    best: dict[int, tuple[float, Point, str]] = {}
    for piece, face, area in shown:
        tile, edges = painted(face, paints[piece].fill, paints[piece].ink, size, size)
        items += [tile, edges] if face.edges else [tile]
        if area > 0.8 * _area(face.outline) and area > best.get(piece, (0,))[0]:
            best[piece] = area, middle(tile.outlines[0]), ink_on(tile.fill)
    return items + [
        Text(at, paints[piece].letter, 0.62 * size, ink)
        for piece, (_, at, ink) in best.items()
        if paints[piece].letter
    ]


def _area(outline: Sequence[Point]) -> float:
    return abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in sides(outline))) / 2
