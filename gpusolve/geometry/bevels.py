"""The solids on which turns are judged, and where they are at each moment of a plan.

A piece has every face moved in by CLEARANCE. Then each outer edge is cut off, by the plane that meets both of
its faces at the bevel's distance from it. A piece that is cut further, as at its corners, can make the same
moves. The middle of the cell (x, y, z) is the point (x, y, z).
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from gpusolve.model import Array, Cell
from gpusolve.model.disassembly import CLEARANCE, Stage

_OCTANTS = np.array(list(product((0, 1), repeat=3)))
_BEHIND = np.vstack([1 - np.eye(3), np.full(3, 0.5)])  # the four points that replace a corner, in bevels


def blocks(cells: Sequence[Cell], bevel: float) -> Array:
    """float64[blocks, 32, 3]: the corners of some convex blocks, whose union is the piece.

    Each is a box of the piece's cells, at most two each way, with its faces moved in and all its edges cut
    off. They overlap, so that no groove is left where cells join.
    """
    members, boxes = set(cells), []
    covered: set[tuple[Cell, ...]] = set()
    for extra in sorted(_OCTANTS.tolist(), key=sum, reverse=True):
        for cell in cells:
            spans = [(at, at + 1)[: 1 + more] for at, more in zip(cell, extra)]
            if tuple(spans) not in covered and members.issuperset(product(*spans)):
                boxes.append((cell, extra))
                covered.update(product(*((span, span[:1], span[-1:]) for span in spans)))
    first, extras = np.array(boxes, float).transpose(1, 0, 2)[:, :, None, None]
    outwards = (2 * _OCTANTS - 1)[:, None] * (0.5 - CLEARANCE - bevel * _BEHIND)
    return np.reshape(first + extras * _OCTANTS[:, None] + outwards, (-1, 32, 3))


def along_path(path: Array, moments: Array) -> tuple[Array, Array]:
    """The rotations, float64[moments, 3, 3], and the shifts of a turn. Waypoint k is passed at moment k."""
    before = np.minimum(moments.astype(int), len(path) - 2)
    start, end, share = path[before], path[before + 1], (moments - before)[:, None]
    first, last = (each[:, :4] / np.linalg.norm(each[:, :4], axis=1)[:, None] for each in (start, end))
    arc = np.arccos(np.clip((first * last).sum(axis=1), -1, 1))[:, None] / np.pi
    between = first * (1 - share) * np.sinc((1 - share) * arc) + last * share * np.sinc(share * arc)
    between /= np.linalg.norm(between, axis=1)[:, None]
    cross = np.cross(np.eye(3), between[:, None, 1:])
    rotations = np.eye(3) + 2 * (between[:, :1, None] * cross + cross @ cross)
    return rotations, start[:, 4:] * (1 - share) + end[:, 4:] * share


def poses(stage: Stage, share: float) -> dict[int, Array]:
    """Where each piece of the set in hand is when this share of the move, from 0 to 1, has been made.

    A pose is float64[3, 4]: a point p of the assembled piece is then at `pose[:, :3] @ p + pose[:, 3]`.
    """
    move = stage.move
    rotation, shift = np.eye(3), share * np.array(move.by, float)
    if move.turn:
        path, pivot = np.array(move.turn.path), np.array(move.turn.pivot)
        (rotation,), (shift,) = along_path(path, np.array([share * (len(path) - 1)]))
        shift += pivot - rotation @ pivot
    found = {at: np.column_stack([stage.rotations[at], by]).astype(float) for at, by in stage.offsets.items()}
    for piece in move.pieces:
        found[piece] = rotation @ found[piece]
        found[piece][:, 3] += shift
    return found
