"""The skyline's search in plain Python. It prunes less, and finds the same solutions."""

import random
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from gpusolve.search.methods.runs import ENDLESS, Round
from gpusolve.search.methods.skyline.filler import Filler, Rectangles

STEPS_OF_A_NODE = 100

# The height of each column, the cells above them, how many of those may stay empty, and the placements made.
State = tuple[list[int], int, int, tuple[int, ...]]


class PlainFiller(Filler):
    def __init__(self, rectangles: Rectangles, listing: bool) -> None:
        self.rectangles, self.listing, self.whole = rectangles, listing, bool(rectangles.is_free.all())
        self.shapes, self.kinds = rectangles.shapes.tolist(), rectangles.kinds.tolist()
        self.next_free, self.height = rectangles.next_free().tolist(), len(rectangles.is_free)

    def start(self, liking: int = 0, seed: int = 0) -> None:
        self.used, self.liking, self.random = [0] * len(self.kinds), liking, random.Random(seed)
        self.stack: list[Iterator[State]] = [
            iter([(self.next_free[0], self.rectangles.free, self.rectangles.gaps, ())])
        ]
        self.running = True

    def _valleys(self, heights: list[int]) -> Iterator[tuple[int, int, int]]:
        """The width, first column and depth of each."""
        walls, x = [self.height, *heights, self.height], 0
        for height, columns in groupby(heights):
            width = len(list(columns))
            if (depth := min(walls[x], walls[x + width + 1]) - height) > 0:
                yield width, x, depth
            x += width

    def _supply(self, length: int) -> int:
        """The area of the pieces that are left and have a side no longer than this."""
        pairs = zip(self.kinds, self.used)
        return sum((high - used) * area for (_, high, side, _, area), used in pairs if side <= length)

    def _hopeless(self, heights: list[int], free: int, spare: int) -> bool:
        if sum(max(kind[0] - used, 0) * kind[3] for kind, used in zip(self.kinds, self.used)) > free:
            return True
        if not self.whole:
            return False
        needs = [(width, width * depth) for width, _, depth in self._valleys(heights)]
        rooms = [self.height - height for height in heights]
        needs += [(room, sum(other for other in rooms if other <= room)) for room in set(rooms)]
        return any(area > spare + self._supply(length) for length, area in needs)

    def _children(self, heights: list[int], free: int, spare: int, made: tuple[int, ...]) -> Iterator[State]:
        valley, x, depth = min(self._valleys(heights))
        y = heights[x]

        def raised(width: int, rows: int) -> list[int]:
            return heights[:x] + self.next_free[y + rows][x : x + width] + heights[x + width :]

        tries = [
            (kind, width, rows, placement)
            for (kind, width, rows), placement in zip(self.shapes, self.rectangles.placement[y, x].tolist())
            if placement >= 0 and width <= valley and self.used[kind] < self.kinds[kind][1]
        ]
        left, right = [self.height, *heights, self.height][x : x + valley + 2 : valley + 1]

        def weight(kind: int, width: int, rows: int, _: int) -> int:
            lined_up = (width == valley) * (1 + (y + rows == right)) + (y + rows in (left, self.height))
            return (self.kinds[kind][1] - self.used[kind]) * width * rows * self.liking**lined_up

        if self.liking and tries:
            [first] = self.random.choices(range(len(tries)), [weight(*each) for each in tries])
            tries = tries[first:] + tries[:first]
        for kind, width, rows, placement in tries:
            self.used[kind] += 1
            yield raised(width, rows), free - width * rows, spare, (*made, placement)
            self.used[kind] -= 1
        rows = depth if self.whole else 1
        if valley * rows <= spare:
            yield raised(valley, rows), free - valley * rows, spare - valley * rows, made

    def run(self, steps: int, room: int = ENDLESS) -> Round:
        found: list[tuple[int, ...]] = []
        spent = 0
        while self.stack and spent < steps and len(found) < room and self.patience > 0:
            if (state := next(self.stack[-1], None)) is None:
                self.stack.pop()
                continue
            heights, free, spare, made = state
            spent += STEPS_OF_A_NODE + 4 * len(heights) + 8 * len(self.shapes)
            if free <= spare and all(used >= kind[0] for kind, used in zip(self.kinds, self.used)):
                found.append(made)
            elif free and not self._hopeless(heights, free, spare):
                self.stack.append(self._children(*state))
                continue
            self.patience -= 1
        self.running = bool(self.stack)
        if not self.listing:
            return Round(spent, len(found), None)
        listed = np.full((len(found), self.rectangles.longest), -1, np.int32)
        for row, placements in zip(listed, found):
            row[: len(placements)] = placements
        return Round(spent, len(found), listed)
