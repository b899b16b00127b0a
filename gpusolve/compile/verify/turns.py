"""Prove that a turn is clear all the way. This shares no code with the search that found it.

Take one moving block, one that stays, and a stretch of the path. While the pieces turn steadily by an angle
a, a point at a distance r from the pivot strays at most r a^2 / 8 from the straight line between its two
ends. So if one plane parts the blocks by more than that at both ends of the stretch, it parts them
throughout. Where no such plane is found, the stretch is halved.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from gpusolve.geometry.bevels import along_path, blocks
from gpusolve.model import Array, Cell
from gpusolve.model.allowance import tick
from gpusolve.model.disassembly import Move

ROUNDING = 1e-7  # far more than the arithmetic can lose
EXACT = 1e-9  # how nearly a path must begin and end on the grid
MOST_HALVINGS = 14
AT_ONCE = 1024  # pairs of blocks

_DIRECTIONS = np.array([each for each in product((-1, 0, 1), repeat=3) if each > (0, 0, 0)], float)
_FACES = _DIRECTIONS[np.count_nonzero(_DIRECTIONS, axis=1) < 3]  # the normals of a block
_EDGES = _DIRECTIONS[np.count_nonzero(_DIRECTIONS, axis=1) != 2]


def fault_in_turn(
    move: Move, moving: Sequence[Sequence[Cell]], staying: Sequence[Sequence[Cell]], bevel: float
) -> str:
    """Nothing if the turn is proved clear, or else what is wrong. Each side has the cells of each piece."""
    assert move.turn
    path, pivot = np.array(move.turn.path, float), np.array(move.turn.pivot, float)
    if (
        len(path) < 2
        or not np.isfinite(path).all()
        or not np.allclose(np.square(path[:, :4]).sum(axis=1), 1, 1e-3)
    ):
        return "has no proper path"
    rotations, shifts = along_path(path, np.arange(len(path), dtype=float))
    last = np.array(move.turn.rotation)
    misses = [
        rotations[0] - np.eye(3),
        shifts[0],
        rotations[-1] - last,
        shifts[-1] + pivot - last @ pivot - move.by,
    ]
    if not all(np.abs(miss).max() < EXACT for miss in misses):
        return "does not begin or end where it should"
    own, others = (
        np.concatenate([blocks(cells, bevel) for cells in side]) - pivot for side in (moving, staying)
    )
    units = path[:, :4] / np.linalg.norm(path[:, :4], axis=1)[:, None]
    angles = 4 * np.arcsin(np.linalg.norm(np.diff(units, axis=0), axis=1).clip(max=2) / 2)
    if angles.max() > np.pi / 2:
        return "has no proper path"
    strays = np.linalg.norm(own, axis=2).max() * angles**2 / 8
    stretch, mover, stayer = _near(own, others, rotations, shifts, strays)
    start = stretch.astype(float)
    for halvings in range(MOST_HALVINGS):
        length, doubtful = 0.5**halvings, np.zeros(len(start), bool)
        for begin in range(0, len(start), AT_ONCE):
            tick()
            part = slice(begin, begin + AT_ONCE)
            needed = strays[start[part].astype(int)] * length**2 + ROUNDING
            gaps = _gaps(path, start[part], length, own[mover[part]], others[stayer[part]], needed)
            doubtful[part] = ~(gaps > needed)
        if not doubtful.any():
            return ""
        if doubtful.sum() > len(stretch) + AT_ONCE:  # only an overlap makes them multiply
            break
        start = np.concatenate([start[doubtful], start[doubtful] + length / 2])
        mover, stayer = np.tile(mover[doubtful], 2), np.tile(stayer[doubtful], 2)
    return f"is not clear after waypoint {int(start.min())}"


def _near(own: Array, others: Array, rotations: Array, shifts: Array, strays: Array) -> Array:
    """int[3, pairs]: each stretch, moving block and other block that no plane of the grid parts."""
    lows, highs, found = others.min(axis=1).T[:, None], others.max(axis=1).T[:, None], []
    corners = own.transpose(1, 0, 2).reshape(-1, 3).T
    for stretch, stray in enumerate(strays):
        tick()
        ends = slice(stretch, stretch + 2)
        placed = (rotations[ends] @ corners + shifts[ends, :, None]).reshape(2, 3, -1, len(own), 1)
        low, high = placed.min(axis=(0, 2)) - stray - ROUNDING, placed.max(axis=(0, 2)) + stray + ROUNDING
        movers, stayers = np.nonzero(~((low > highs) | (high < lows)).any(axis=0))
        found.append([np.full(len(movers), stretch), movers, stayers])
    return np.concatenate(found, axis=1)


def _gaps(path: Array, start: Array, length: float, own: Array, others: Array, needed: Array) -> Array:
    """For each pair of blocks, a gap that one plane leaves between them at both ends of its stretch."""
    ends = [along_path(path, start + share * length) for share in (0, 1)]
    swept = np.concatenate([own @ turn.transpose(0, 2, 1) + shift[:, None] for turn, shift in ends], axis=1)
    turned = along_path(path, start + length / 2)[0].transpose(0, 2, 1)
    faces = np.concatenate([_FACES @ turned, np.broadcast_to(_FACES, (len(start), *_FACES.shape))], axis=1)
    gaps = _widest(faces, swept, others)
    left = gaps <= needed
    across = np.cross((_EDGES @ turned[left])[:, :, None], _EDGES).reshape(-1, len(_EDGES) ** 2, 3)
    gaps[left] = _widest(across, swept[left], others[left])
    return gaps


def _widest(normals: Array, first: Array, second: Array) -> Array:
    """The widest gap between two sets of points, along any of some normals. One of no length shows none."""
    normals = normals / np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-6)
    a, b = (points @ normals.transpose(0, 2, 1) for points in (first, second))
    return np.asarray(np.maximum(a.min(axis=1) - b.max(axis=1), b.min(axis=1) - a.max(axis=1)).max(axis=1))
