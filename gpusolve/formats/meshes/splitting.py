"""Cutting a piece of cubes into parts that print without supports.

A part needs none if, one way up, each of its cubes is on the plate or on another. Each cut is flat, and frees
a part that can slide straight off, so the parts go together again in the reverse order.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from gpusolve.geometry.position import parts as connected_parts
from gpusolve.model import Cell
from gpusolve.model.allowance import tick

Cubes = frozenset[Cell]


class Way(NamedTuple):
    axis: int
    sign: int

    def step(self, cell: Cell, by: int = 1) -> Cell:
        return tuple(at + by * self.sign * (axis == self.axis) for axis, at in enumerate(cell))

    def height(self, cell: Cell) -> int:
        return self.sign * cell[self.axis]

    @property
    def back(self) -> "Way":
        return Way(self.axis, -self.sign)


WAYS = [Way(axis, sign) for axis, sign in product((2, 1, 0), (1, -1))]
UP = WAYS[0]


class Joint(NamedTuple):
    """Cubes of one part, each of which has a cube of one other part next to it in this direction."""

    cubes: Cubes
    way: Way


class Cut(NamedTuple):
    sides: list[Cubes]
    joint: Joint


def overhangs(cubes: Cubes, up: Way) -> int:
    """How many cubes would hang in the air."""
    floor = min(map(up.height, cubes))
    return sum(up.height(cube) > floor and up.step(cube, -1) not in cubes for cube in cubes)


def split(cubes: Cubes) -> tuple[list[Cubes], list[Joint]]:
    """The parts, largest first, and their joints. Each cut is the one that leaves the fewest overhangs."""
    waiting, done, joints = [cubes], [], []
    while waiting:
        if _fewest_overhangs(part := waiting.pop()):
            cut = min(_cuts(part), key=_badness)
            waiting += cut.sides
            joints.append(cut.joint)
        else:
            done.append(part)
    return sorted(done, key=lambda part: (-len(part), min(part))), by_pairs(done, joints)


def lid_cut(box: Cubes) -> Cut:
    """The cut below a box's top layer."""
    top = max(map(UP.height, box))
    lid = frozenset(cube for cube in box if UP.height(cube) == top)
    return _cut(box, lid, UP)


def by_pairs(parts: list[Cubes], joints: list[Joint]) -> list[Joint]:
    """The joints, each divided where later cuts have divided the parts on either side of it."""
    owner = {cube: number for number, part in enumerate(parts) for cube in part}
    pairs: dict[tuple[int, int, Way], set[Cell]] = {}
    for cubes, way in joints:
        for cube in sorted(cubes):
            pairs.setdefault((owner[cube], owner[way.step(cube)], way), set()).add(cube)
    return [Joint(frozenset(cubes), way) for (_, _, way), cubes in pairs.items()]


def _fewest_overhangs(cubes: Cubes) -> int:
    return min(overhangs(cubes, up) for up in WAYS)


def _badness(cut: Cut) -> tuple[int, int, int]:
    left = [_fewest_overhangs(side) for side in cut.sides]
    return sum(left) + len(left) + sum(map(bool, left)), -len(cut.joint.cubes), -min(map(len, cut.sides))


def _cuts(cubes: Cubes) -> Iterator[Cut]:
    for way in WAYS:
        heights = sorted(set(map(way.height, cubes)))
        for floor in heights[1:]:
            tick()
            for above in _components(frozenset(cube for cube in cubes if way.height(cube) >= floor)):
                path = {way.step(cube, by) for cube in above for by in range(1, len(heights))}
                if path.isdisjoint(cubes - above):
                    yield _cut(cubes, above, way)


def _cut(cubes: Cubes, above: Cubes, way: Way) -> Cut:
    under = frozenset(cube for cube in cubes - above if way.step(cube) in above)
    return Cut([*_components(cubes - above), *_components(above)], Joint(under, way))


def _components(cubes: Cubes) -> list[Cubes]:
    return list(map(frozenset, connected_parts("cube", sorted(cubes))))
