"""A shape as one watertight solid that can be printed. manifold3d does all the work on meshes.

Lengths are in the grid's units, and a flat tile is 1 high. The solid is first shrunk by the clearance and the
bevel together, and then grown by the bevel with a pointed body, which cuts its convex edges off. Cells that
meet only along an edge or at a corner are drawn apart by the shrinking, and do not meet again.
"""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from manifold3d import Manifold, OpType

from gpusolve.geometry.faces import faces
from gpusolve.geometry.grids import Grid
from gpusolve.geometry.grids.base import Corner
from gpusolve.model import Array, Cell
from gpusolve.model.allowance import tick

USUAL_BEVEL = 0.04
LEAST_BEVEL = 0.002  # which draws apart cells that meet along an edge, even with no clearance
NECK = 0.5  # the radius of the rod between two spheres, as a share of theirs. Other rods are 1.41 radii away.
SEGMENTS = 48  # round a sphere
THINNEST = 1e-5  # thinner slivers, which rounding leaves between faces in one plane, are removed


@cache
def depth(grid: Grid) -> float:
    """How far the centre of the smallest tile is from its nearest face."""
    if grid.round:
        return grid.radius
    return min(
        float(np.dot(face.normal, np.subtract(face.corners[0], centre)))
        for own, centre in zip(faces(grid), grid.centres)
        for face in own
    )


def directions(grid: Grid) -> list[Corner]:
    """The ways in which the faces of a grid's tiles can point."""
    normals = [face.normal for own in faces(grid) for face in own]
    return list(dict.fromkeys([*normals, *((-x, -y, -z) for x, y, z in normals)]))


def solid(
    grid: Grid, cells: Sequence[Cell], clearance: float, height: float = 1, bevel: float = USUAL_BEVEL
) -> Manifold:
    """The cells, with every outer face moved in by the clearance. Flat tiles may have another height.

    The bevel is a share of a cube's side, or of twice the depth of a smaller tile.
    """
    body = _balls(grid, cells, clearance) if grid.round else _blocks(grid, cells, clearance, height, bevel)
    return body.simplify(THINNEST)


def _blocks(grid: Grid, cells: Sequence[Cell], clearance: float, height: float, share: float) -> Manifold:
    bevel = max(share, LEAST_BEVEL) * min(2 * depth(grid), height)
    probe, stretch, members = _probe(grid) * (clearance + bevel), (1, 1, height), set(cells)
    blocks, skin = [], []
    for cell in cells:
        tick()
        tile, point = grid.split(cell)
        # The blocks overlap a little, so that no crack is left between them. The skin takes the excess.
        blocks.append(_swept(np.multiply(grid.polyhedron(cell).vertices, stretch), probe / 2))
        for face in faces(grid)[tile]:
            if not (face.step and grid.shift(face.step, point) in members):
                skin.append(_swept(np.add(face.corners, grid.place(point)) * stretch, probe))
    core = (union(blocks) - union(skin)).as_original().simplify(THINNEST)
    tick()
    return core.minkowski_sum(Manifold.hull_points(np.array(directions(grid)) * bevel)).as_original()


@cache
def _probe(grid: Grid) -> Array:
    """The corners of the largest body that reaches just 1 in the direction of every face."""
    body = Manifold.cube((8, 8, 8), center=True)
    for direction in directions(grid):
        body = body.trim_by_plane(direction, -1)
    return np.asarray(body.as_original().simplify(THINNEST).to_mesh64().vert_properties)


def _swept(corners: Array, body: Array) -> Manifold:
    """All that a convex body meets while its centre stays within the hull of some corners."""
    return Manifold.hull_points((corners[:, None] + body).reshape(-1, 3))


def _balls(grid: Grid, cells: Sequence[Cell], clearance: float) -> Manifold:
    radius, members = grid.radius - clearance, set(cells)
    ball, knob = Manifold.sphere(radius, SEGMENTS), Manifold.sphere(NECK * radius, SEGMENTS // 2)
    parts = [ball.translate(grid.centre(cell)) for cell in cells]
    for cell in cells:
        tick()
        for near in (near for near in grid.neighbours(cell) if near > cell and near in members):
            parts.append(Manifold.batch_hull([knob.translate(grid.centre(end)) for end in (cell, near)]))
    return union(parts)


def union(parts: Iterable[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(parts), OpType.Add)
