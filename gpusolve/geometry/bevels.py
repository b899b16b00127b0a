"""The solids on which turns are judged, and where they are at each moment of a plan.

A piece is the union of a convex block for each of its cells. A face of the cell is open if the piece has no cell
beyond it. Each open face is moved in by CLEARANCE. Then each edge between two open faces is cut off, by the plane
that meets both faces at the bevel's distance from it. A piece that is cut further, as at its corners, can make
the same moves. The middle of the cell (x, y, z) is the point (x, y, z).
"""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import product

import numpy as np

from gpusolve.model import Array, Cell
from gpusolve.model.disassembly import CLEARANCE, Stage

_SIDES = [tuple(sign * (axis == at) for at in range(3)) for axis in range(3) for sign in (-1, 1)]


def blocks(cells: Sequence[Cell], bevel: float) -> Array:
    """float64[cells, 32, 3]: points whose convex hull is each cell's block. Some are repeated."""
    members = set(cells)
    return np.array([_block(_open_faces(cell, members), bevel) + cell for cell in cells])


def _open_faces(cell: Cell, members: Collection[Cell]) -> tuple[bool, ...]:
    return tuple(tuple(a + b for a, b in zip(cell, side)) not in members for side in _SIDES)


@cache
def _block(is_open: tuple[bool, ...], bevel: float) -> Array:
    points = []
    for sides in product((0, 1), repeat=3):
        opened = np.array([is_open[2 * axis + side] for axis, side in enumerate(sides)])
        # How far each of four points lies behind the corner, along each axis, in bevels.
        behind = np.zeros((4, 3))
        if opened.sum() == 3:
            behind = np.vstack([1 - np.eye(3), np.full(3, 0.5)])
        elif opened.sum() == 2:
            behind = np.tile(np.eye(3)[opened], (2, 1))
        points.append((2 * np.array(sides) - 1) * (0.5 - CLEARANCE * opened - bevel * behind))
    return np.concatenate(points)


def rotation_matrices(vectors: Array) -> Array:
    """float64[..., 3, 3] from float64[..., 3], each an axis times an angle."""
    angle = np.linalg.norm(vectors, axis=-1)[..., None, None]
    cross = np.cross(np.eye(3), vectors[..., None, :])
    first, second = np.sinc(angle / np.pi), np.sinc(angle / (2 * np.pi)) ** 2 / 2
    return np.asarray(np.eye(3) + first * cross + second * cross @ cross)


def poses(stage: Stage, share: float) -> dict[int, Array]:
    """Where each piece of the set in hand is when this share of the move, from 0 to 1, has been made.

    A pose is float64[3, 4]: a point p of the assembled piece is then at `pose[:, :3] @ p + pose[:, 3]`.
    """
    move = stage.move
    rotation, shift = np.eye(3), share * np.array(move.by, float)
    if move.turn:
        path, pivot = np.array(move.turn.path), np.array(move.turn.pivot)
        at = np.array([np.interp(share, np.linspace(0, 1, len(path)), column) for column in path.T])
        rotation = rotation_matrices(at[:3])
        shift = pivot - rotation @ pivot + at[3:]
    found = {at: np.column_stack([stage.rotations[at], by]).astype(float) for at, by in stage.offsets.items()}
    for piece in move.pieces:
        found[piece] = rotation @ found[piece]
        found[piece][:, 3] += shift
    return found
