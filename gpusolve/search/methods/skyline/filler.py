"""The skyline's tables, and the search that the kernel and its twin both provide.

Where gaps are allowed, a valley is left empty only as a whole. That finds packings soon, but not all of them.
"""

from abc import ABC, abstractmethod

import numpy as np

from gpusolve.model import Array
from gpusolve.model.record import record
from gpusolve.search.methods.runs import ENDLESS, Round


@record
class Rectangles:
    """A board within a box, and rectangular pieces. A shape is a piece in one orientation."""

    is_free: Array  # bool[height, width], the cells to fill
    gaps: int  # the most of them that may stay empty
    shapes: Array  # int32[shapes, 3]: kind, width and height; the largest first
    # int32[kinds, 5]: the fewest and most copies, the shortest side, and the least and most area of a copy;
    # in the order of that side
    kinds: Array
    placement: Array  # int32[height, width, shapes], the one with its corner at a cell, or -1

    @property
    def free(self) -> int:
        return int(self.is_free.sum())

    @property
    def longest(self) -> int:
        """No solution has more placements."""
        return max(1, min(self.free, int(self.kinds[:, 1].sum())))

    def next_free(self) -> Array:
        """int32[height + 1, width], the first free row of each column from each row on, or the height."""
        height, width = self.is_free.shape
        rows = np.full((height + 1, width), height, np.int32)
        rows[:-1] = np.where(self.is_free, np.arange(height)[:, None], height)
        return np.minimum.accumulate(rows[::-1])[::-1].copy()


class Filler(ABC):
    """One depth-first search. It pauses when `patience` has come down to 0, by one for each dead end."""

    patience = ENDLESS
    running = False

    @abstractmethod
    def start(self, liking: int = 0, seed: int = 0) -> None:
        """Begin again. Shapes are tried from the largest or, with a `liking`, from one that is drawn.

        A shape is drawn `liking` times as often for each of its sides that lines up with the skyline.
        """

    @abstractmethod
    def run(self, steps: int, room: int = ENDLESS) -> Round:
        """Carry on for about so many steps, or until `room` solutions are found."""
