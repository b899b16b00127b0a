"""Pieces of cubes at any angle, as facets to draw, and the arrow that shows them turn."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from gpusolve.model import Array, Cell
from gpusolve.render.blocks import ANGLES
from gpusolve.render.flat import sides
from gpusolve.render.scene import Point
from gpusolve.render.solid import Facet, view
from gpusolve.render.turning.words import spin_of

RADIUS = 1.1  # of a curved arrow, in cells
_UNITS = np.eye(3, dtype=int)


def posed_faces(cells: Sequence[Cell], pose: Array) -> list[Facet]:
    """The facets of cubes whose middles are moved by a pose. Each is as near as its cube's middle."""
    members, rotation, found = set(cells), pose[:, :3], []

    def has(cell: Array) -> bool:
        return tuple(cell.tolist()) in members

    for cell, axis, sign in product(np.array(cells), range(3), (-1, 1)):
        out, u, v = sign * _UNITS[axis], _UNITS[axis - 1], _UNITS[axis - 2]
        x, y, z = (rotation @ out).tolist()
        if has(cell + out) or view(ANGLES["cube"], (x, y, z))[2] <= 0:
            continue
        middle = rotation @ cell + pose[:, 3]
        corners = [out + u + v, out - u + v, out - u - v, out + u - v]
        outline = [_on_page(middle + rotation @ corner / 2) for corner in corners]
        beside = [cell + (a + b) // 2 - out for a, b in sides(corners)]
        edges = [side for side, near in zip(sides(outline), beside) if not has(near) or has(near + out)]
        found.append(Facet(0, outline, edges, (x, y, z), 0, view(ANGLES["cube"], middle.tolist())[2]))
    return found


def arrow_between(cells: Sequence[Cell], first: Array, last: Array) -> list[Point]:
    """An arrow on the page for a piece that went from one pose to another; curved if it turned."""
    start, end = (pose[:, :3] @ np.mean(cells, axis=0) + pose[:, 3] for pose in (first, last))
    spin, shift = spin_of(last[:, :3] @ first[:, :3].T), end - start
    if RADIUS * math.hypot(*spin) >= math.hypot(*shift) / 2:
        return _arc(end, spin)
    return [_on_page(end), _on_page(end + 1.6 * shift / math.hypot(*shift))]


def _arc(middle: Array, spin: Array) -> list[Point]:
    """Points on the page along the near part of a circle round an axis, in the sense of the spin."""
    axis = (spin + 1e-9) / math.hypot(*spin + 1e-9)
    toward = np.array([view(ANGLES["cube"], unit)[2] for unit in _UNITS.tolist()])
    across = np.cross(axis, toward + 1e-3)
    across /= math.hypot(*across)
    nearest = np.cross(across, axis)
    angles = np.linspace(-2, 2, 25)
    return [_on_page(middle + RADIUS * (math.cos(at) * nearest + math.sin(at) * across)) for at in angles]


def _on_page(point: Array) -> Point:
    return view(ANGLES["cube"], point.tolist())[:2]
