"""Pieces of cubes that lie on the grid, turned any way, and the slides that they can make.

body      a piece as it lies: the number of its shape, and the offset of that shape's corner
position  a body for each piece of a set
side      some pieces of a position, as a bit for each
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, permutations, product
from typing import NamedTuple

import numpy as np

from gpusolve.model import Array, Cell
from gpusolve.model.disassembly import Offset, Rotation, carried

Body = tuple[int, Offset]
Position = tuple[Body, ...]

STEPS: tuple[Offset, ...] = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
MOST_SIDES = 32  # that slide one way together; any others get there in several moves


@cache
def rotations() -> tuple[Rotation, ...]:
    """The 24 of a cube."""
    return tuple(rows for rows in permutations(STEPS, 3) if round(np.linalg.det(rows)) == 1)


def members(side: int) -> list[int]:
    return [at for at in range(side.bit_length()) if side >> at & 1]


def other_side(position: Position, side: int) -> int:
    return ((1 << len(position)) - 1) ^ side


def _plus(a: Sequence[int], b: Sequence[int], times: int = 1) -> Offset:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


class Slide(NamedTuple):
    side: int
    step: Offset
    room: float  # how far it can go; infinite for a removal


class Shapes:
    """The shapes that have been met, and what has been worked out about them."""

    def __init__(self) -> None:
        self._cells: list[frozenset[Offset]] = []
        self._numbers: dict[frozenset[Offset], int] = {}
        self._turned, self._room = cache(self._turn_shape), cache(self._measure_room)
        self._lines, self._boxes = cache(self._find_lines), cache(self._cover_with_boxes)
        self._settings = cache(self._find_settings)

    def body(self, cells: Sequence[Cell]) -> Body:
        x, y, z = map(min, zip(*cells))
        shape = frozenset(_plus(cell, (x, y, z), -1) for cell in cells)
        if shape not in self._numbers:
            self._numbers[shape] = len(self._cells)
            self._cells.append(shape)
        return self._numbers[shape], (x, y, z)

    def cells(self, body: Body) -> list[Cell]:
        return [_plus(cell, body[1]) for cell in self._cells[body[0]]]

    def size(self, position: Position, side: int) -> int:
        return sum(len(self._cells[position[at][0]]) for at in members(side))

    def moved(self, position: Position, side: int, by: Offset, rotation: Rotation | None = None) -> Position:
        bodies = list(position)
        for at in members(side):
            shape, corner = bodies[at]
            if rotation:
                shape, own = self._turned(shape, rotation)
                corner = carried(rotation, own, corner)
            bodies[at] = shape, _plus(corner, by)
        return tuple(bodies)

    def _turn_shape(self, shape: int, rotation: Rotation) -> Body:
        return self.body([carried(rotation, (0, 0, 0), cell) for cell in self._cells[shape]])

    def key(self, position: Position, first: int) -> Position:
        """The same for positions that differ by a motion of the whole. `first` is a shape of piece 0."""
        whole = (1 << len(position)) - 1
        turned = (
            self.moved(position, whole, (0, 0, 0), each) for each in self._settings(position[0][0], first)
        )
        return min(tuple((shape, _plus(at, each[0][1], -1)) for shape, at in each) for each in turned)

    def _find_settings(self, shape: int, wanted: int) -> list[Rotation]:
        return [each for each in rotations() if self._turned(shape, each)[0] == wanted]

    def _find_lines(self, shape: int, axis: int) -> dict[tuple[int, int], list[int]]:
        lines: dict[tuple[int, int], list[int]] = {}
        for cell in self._cells[shape]:
            lines.setdefault((cell[axis - 1], cell[axis - 2]), []).append(cell[axis])
        return lines

    def _measure_room(self, shape: int, other: int, offset: Offset) -> list[float]:
        """For each step, how many a shape at this offset can take before it meets the other."""
        room = [math.inf] * len(STEPS)
        for axis in range(3):
            lines = self._lines(other, axis)
            for (u, v), own in self._lines(shape, axis).items():
                for there, here in product(lines.get((u + offset[axis - 1], v + offset[axis - 2]), ()), own):
                    ahead = there - here - offset[axis]
                    way = 2 * axis if ahead > 0 else 2 * axis + 1
                    room[way] = min(room[way], abs(ahead) - 1)
        return room

    def rooms(self, position: Position) -> list[list[list[float]]]:
        """[step][piece][other piece]: how far the one can slide before it meets the other."""
        count = len(position)
        rooms = [[[math.inf] * count for _ in position] for _ in STEPS]
        for a, b in combinations(range(count), 2):
            offset = _plus(position[b][1], position[a][1], -1)
            for way, room in enumerate(self._room(position[b][0], position[a][0], offset)):
                rooms[way][b][a] = rooms[way ^ 1][a][b] = room
        return rooms

    def slides(self, position: Position) -> Iterator[Slide]:
        """Any removal comes first. A slide is not given again as the opposite one of the other side."""
        rooms, whole = self.rooms(position), (1 << len(position)) - 1
        removals = [
            Slide(side, step, math.inf)
            for step, room in zip(STEPS, rooms)
            for side in _pushed_along(room, math.inf)
            if side != whole
        ]
        yield from sorted(
            removals, key=lambda slide: (slide.side.bit_count(), self.size(position, slide.side))
        )
        for step, room, back in zip(STEPS[::2], rooms[::2], rooms[1::2]):
            sides = _pushed_along(room, 1)
            sides += [whole ^ side for side in _pushed_along(back, 1) if whole ^ side not in (0, *sides)]
            for side in sides:
                if len(sides) < MOST_SIDES:
                    sides += {side | other for other in sides}.difference(sides)
                if side != whole:
                    others = members(whole ^ side)
                    yield Slide(side, step, min(room[a][b] for a in members(side) for b in others))

    def boxes(self, bodies: Iterable[Body]) -> Array:
        """float64[boxes, 2, 3]: the centre and the half sides of large boxes of cells that make them up."""
        return np.concatenate([np.add(self._boxes(shape), [corner, (0, 0, 0)]) for shape, corner in bodies])

    def _cover_with_boxes(self, shape: int) -> Array:
        """Any box of at most two cells each way lies in one of these, so bevels cut the same solid."""
        cells = self._cells[shape]
        found: list[list[list[float]]] = []
        holders: dict[Cell, set[int]] = {cell: set() for cell in cells}
        for extra, cell in product(sorted(product((0, 1), repeat=3), key=sum, reverse=True), sorted(cells)):
            spans = [range(at, at + 1 + more) for at, more in zip(cell, extra)]
            if not cells.issuperset(product(*spans)) or holders[cell] & holders[_plus(cell, extra)]:
                continue
            for axis, step in product(range(3), (-1, 1)):
                while cells.issuperset(_beyond(spans, axis, step)):
                    spans[axis] = range(spans[axis].start + min(step, 0), spans[axis].stop + max(step, 0))
            for inside in product(*spans):
                holders[inside].add(len(found))
            found.append([[(span[0] + span[-1]) / 2 for span in spans], [len(span) / 2 for span in spans]])
        return np.array(found)


def _beyond(spans: list[range], axis: int, step: int) -> Iterable[Cell]:
    """The cells just outside one face of a box."""
    layer = spans[axis].stop if step > 0 else spans[axis].start - 1
    return product(*spans[:axis], [layer], *spans[axis + 1 :])


def _pushed_along(room: list[list[float]], distance: float) -> list[int]:
    """The sides that go along when one piece slides so far, each once."""
    sides = [
        1 << a | sum(1 << b for b, free in enumerate(row) if free < distance) for a, row in enumerate(room)
    ]
    for via in range(len(sides)):
        sides = [side | sides[via] if side >> via & 1 else side for side in sides]
    return list(dict.fromkeys(sides))
