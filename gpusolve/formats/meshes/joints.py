"""The parts of a piece of cubes as solids, with sockets for pegs and a label. Lengths are in cells.

Each part lies within the whole piece, so it can go wherever that can. No face of it hangs over by more than
45 degrees: a socket is a square that stands on its corner, with a pointed end. A part is moved in by the
clearance at a joint too, which keeps its underside flat, and a pad on one of the two parts fills that gap.
"""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from manifold3d import Manifold

from gpusolve.formats.meshes.lettering import lettering
from gpusolve.formats.meshes.splitting import WAYS, Cubes, Joint, Way, overhangs
from gpusolve.geometry import meshes
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Array, Cell
from gpusolve.model.record import value_record

RADIUS, DEPTH, POINT = 0.2, 0.3, 0.16  # of a socket: to its corners, its straight part, and its end
DOT = 0.06  # the radius of the dots that show which way round a joint goes
DOT_PLACES = ((0.22, 0.22), (0.22, -0.22), (-0.22, 0.22))
ENGRAVED = 0.05  # the depth of a label
OVERLAP = 0.01  # by which solids that are joined or cut reach into each other
DIAMOND = ((1, 0), (0, 1), (-1, 0), (0, -1))


@value_record
class Joiner:
    clearance: float
    bevel: float
    height: float = 1  # of a layer, which in a tray is the thickness of its pieces

    def parts(
        self, parts: Sequence[Cubes], joints: Sequence[Joint], labels: Sequence[str]
    ) -> tuple[list[Manifold], int]:
        """The parts of one piece, each in its place, and the number of pegs that join them."""
        whole = self._solid(frozenset().union(*parts), self.bevel)
        owner = {cube: number for number, part in enumerate(parts) for cube in part}
        faces, ups = _faces(joints), [self.best_way_up(part, joints) for part in parts]
        added = [[self._solid(part, min(self.bevel, meshes.USUAL_BEVEL))] for part in parts]
        removed = [self._label(*each, faces) for each in zip(parts, ups, labels)]
        pegs = 0
        for number, (cubes, way) in enumerate(joints):
            for cube in sorted(cubes):
                free = [(own, out) for own, out in _both_sides(cube, way) if out.back != ups[owner[own]]]
                for own, out in free[:1] if self.clearance else ():
                    added[owner[own]].append(self._pad(own, out))
            for nth, cube in enumerate(_spread_out(cubes)):
                pegs += 1
                dots = DOT_PLACES[: number % len(DOT_PLACES) + 1] if nth == 0 else ()
                for own, out in _both_sides(cube, way):
                    removed[owner[own]] += [self._socket(own, out), *(self._dot(own, out, at) for at in dots)]
        solids = ((meshes.union(more) ^ whole) - meshes.union(less) for more, less in zip(added, removed))
        return [solid.simplify(meshes.THINNEST) for solid in solids], pegs

    def peg(self, play: float) -> Manifold:
        """It lies on a long side, and is thinner than its sockets by `play`."""
        side = RADIUS * math.sqrt(2) - play
        return Manifold.cube((2 * (DEPTH * min(self.height, 1) + self.clearance), side, side))

    def _solid(self, cubes: Cubes, bevel: float) -> Manifold:
        return meshes.solid(GRIDS["cube"], sorted(cubes), self.clearance, self.height, bevel)

    def best_way_up(self, part: Cubes, joints: Sequence[Joint]) -> Way:
        """With no overhang; then with no joint underneath; then with room for a label; and then broad."""
        faces = _faces(joints)

        def badness(up: Way) -> tuple[int, bool, bool, int]:
            floor = min(map(up.height, part))
            joint_below = any((cube, up.back) in faces for cube in part)
            base = sum(up.height(cube) == floor for cube in part)
            return overhangs(part, up), joint_below, not _free_tops(part, up, faces), -base

        return min(WAYS, key=badness)

    def _points(self, cube: Cell, out: Way, points: Sequence[tuple[float, float, float]]) -> Array:
        """Points that are given across a cube's printed face, and then out from it.

        The two axes across are the same on both sides of a joint.
        """
        stretch, axes = np.array([1, 1, self.height]), np.roll(np.eye(3), -1 - out.axis, axis=0)
        axes[2] *= out.sign
        middle = (np.add(cube, 0.5) + axes[2] / 2) * stretch - self.clearance * axes[2]
        return middle + np.array(points) @ axes

    def _pad(self, cube: Cell, out: Way) -> Manifold:
        foot = 0.5 - self.clearance - min(self.bevel, meshes.USUAL_BEVEL) - OVERLAP
        steps = ((foot, -OVERLAP), (foot - 2.2 * self.clearance - OVERLAP, 2 * self.clearance))
        corners = [(a * half, b * half, rise) for half, rise in steps for a, b in product((-1, 1), repeat=2)]
        return Manifold.hull_points(self._points(cube, out, corners))

    def _socket(self, cube: Cell, out: Way) -> Manifold:
        scale = min(self.height, 1)
        ends = (2 * self.clearance + OVERLAP, -DEPTH * scale)
        corners = [(RADIUS * a, RADIUS * b, end) for a, b in DIAMOND for end in ends]
        return Manifold.hull_points(self._points(cube, out, [*corners, (0, 0, -(DEPTH + POINT) * scale)]))

    def _dot(self, cube: Cell, out: Way, at: tuple[float, float]) -> Manifold:
        ends = (2 * self.clearance + OVERLAP, -OVERLAP)
        corners = [(at[0] + DOT * a, at[1] + DOT * b, end) for a, b in DIAMOND for end in ends]
        return Manifold.hull_points(self._points(cube, out, [*corners, (*at, -OVERLAP - DOT)]))

    def _label(self, part: Cubes, up: Way, text: str, faces: set[tuple[Cell, Way]]) -> list[Manifold]:
        """Cut into a face that is printed upwards. It is mirrored here, since the printed piece will be."""
        dots = lettering(text, width=max(0.5, 0.86 - 2 * (self.bevel + self.clearance)))
        ends = (OVERLAP, -ENGRAVED)
        return [
            Manifold.hull_points(self._points(cube, up, [(x, -up.sign * y, z) for x, y in dot for z in ends]))
            for cube in _free_tops(part, up, faces)[:1]
            for dot in dots
        ]


def _both_sides(cube: Cell, way: Way) -> list[tuple[Cell, Way]]:
    return [(cube, way), (way.step(cube), way.back)]


def _faces(joints: Sequence[Joint]) -> set[tuple[Cell, Way]]:
    return {face for cubes, way in joints for cube in cubes for face in _both_sides(cube, way)}


def _free_tops(part: Cubes, up: Way, faces: set[tuple[Cell, Way]]) -> list[Cell]:
    tops = (cube for cube in sorted(part) if up.step(cube) not in part and (cube, up) not in faces)
    return sorted(tops, key=up.height, reverse=True)


def _spread_out(cubes: Cubes) -> list[Cell]:
    """Where the pegs of a joint go: in up to two cubes that are far apart, or four if it is large."""
    chosen = [min(cubes)]
    while len(chosen) < min(len(cubes), 4 if len(cubes) > 8 else 2):
        chosen.append(max(sorted(cubes), key=lambda cube: min(math.dist(cube, other) for other in chosen)))
    return chosen
