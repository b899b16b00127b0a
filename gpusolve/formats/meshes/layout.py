"""Laying solids out on a printer's plates."""

import math
from dataclasses import replace

import numpy as np

from gpusolve.model import Array
from gpusolve.model.record import record

GAP = 5.0  # millimetres between solids, and left free along each edge of a plate
QUARTER_TURN = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])


@record
class Body:
    """One copy of a piece, of a part of one, or of a peg."""

    name: str
    colour: str | None
    vertices: Array  # float64[n, 3]
    triangles: Array  # int[m, 3], anticlockwise as seen from outside

    @property
    def size(self) -> Array:
        """Its width and depth."""
        return np.ptp(self.vertices, axis=0)[:2]


def fits(body: Body, plate: tuple[float, float]) -> bool:
    return bool((body.size <= plate).all())


def spread(bodies: list[Body], plate: tuple[float, float]) -> list[list[Body]]:
    """Put the bodies on z = 0 in rows, plate after plate. One that is too large has a plate to itself."""
    turned = [replace(body, vertices=body.vertices @ QUARTER_TURN) for body in bodies]
    bodies = [b if fits(b, plate) and not fits(a, plate) else a for a, b in zip(bodies, turned)]
    sizes = [body.size for body in bodies]
    width, depth = np.subtract(plate, 2 * GAP)
    if (side := 1.3 * math.sqrt(sum((x + GAP) * (y + GAP) for x, y in sizes))) < min(width, depth) / 1.5:
        width = max(side, *(x for x, _ in sizes))  # a small set lies on about a square
    plates: list[dict[int, Array]] = [{}]
    left = front = back = 0.0
    for at in sorted(range(len(bodies)), key=lambda at: -round(sizes[at][1], 3)):
        if left and left + sizes[at][0] > width:
            left, front = 0, back
        if plates[-1] and (front + sizes[at][1] > depth or sizes[at][0] > width):
            plates.append({})
            left = front = back = 0
        plates[-1][at] = bodies[at].vertices - bodies[at].vertices.min(axis=0) + (left, front, 0)
        left, back = left + sizes[at][0] + GAP, max(back, front + sizes[at][1] + GAP)
        if sizes[at][0] > width:
            back = math.inf
    return [[replace(bodies[at], vertices=own[at]) for at in sorted(own)] for own in plates]


def side_by_side(plates: list[list[Body]]) -> list[Body]:
    """Several plates as one long one."""
    left, bodies = 0.0, []
    for plate in plates:
        bodies += [replace(body, vertices=body.vertices + np.array([left, 0, 0])) for body in plate]
        left = max(body.vertices[:, 0].max() for body in bodies[-len(plate) :]) + 4 * GAP
    return bodies
