"""Packing rectangles into the narrowest valley first: the tables, and the launcher of kernels/skyline.h.

Where gaps are allowed, a valley is left empty only as a whole. That finds packings soon, but not all of them.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import numpy as np

from gpusolve.model import Array
from gpusolve.search.methods.backtrack.launcher import ENDLESS, LISTED_WORDS, Round

if TYPE_CHECKING:
    from gpusolve.backends.base import Backend
    from gpusolve.backends.compiled import CompiledBackend

STATUS, BUDGET, ROOM, PATIENCE, RANDOM, STEPS, FOUND, LIKING = range(8)  # of a Control in the kernel
CONTROL_WORDS = 10
IDLE, STARTING = 0, 1
FRAME_WORDS = 10


@dataclass(frozen=True, eq=False)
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


def filler(backend: "Backend", rectangles: Rectangles, listing: bool) -> Filler:
    if backend.host.teams:
        return CompiledFiller(cast("CompiledBackend", backend.host), rectangles, listing)
    from gpusolve.search.methods.skyline.reference import PlainFiller

    return PlainFiller(rectangles, listing)


class CompiledFiller(Filler):
    def __init__(self, host: "CompiledBackend", rectangles: Rectangles, listing: bool) -> None:
        (height, width), kinds, longest = rectangles.is_free.shape, len(rectangles.kinds), rectangles.longest
        self.host, self.control = host, np.zeros(CONTROL_WORDS, np.int64)
        self.listed = np.empty((LISTED_WORDS // longest + 1, longest), np.int32) if listing else None
        self.values = {  # kept, since the packed arguments point into these arrays
            "width": width,
            "height": height,
            "free": rectangles.free,
            "gaps": rectangles.gaps,
            "shapes": len(rectangles.shapes),
            "kinds": kinds,
            "longest": longest,
            "shape_table": rectangles.shapes,
            "kind_table": rectangles.kinds,
            "placement": rectangles.placement,
            "next_free": None if rectangles.is_free.all() else rectangles.next_free(),
            "listed": self.listed,
            "control": self.control,
            "frames": np.empty((rectangles.free + 2, FRAME_WORDS + 2 * (width + 1)), np.int32),
            "tallies": np.empty(2 * kinds + width + height + 2, np.int32),
        }
        self.args = host.args("skyline", self.values)

    def start(self, liking: int = 0, seed: int = 0) -> None:
        self.control[[STATUS, LIKING, RANDOM]], self.running = (STARTING, liking, seed), True

    def run(self, steps: int, room: int = ENDLESS) -> Round:
        room = room if self.listed is None else min(room, len(self.listed))
        self.control[BUDGET : PATIENCE + 1] = steps, room, self.patience
        self.host.launch_teams("skyline", self.args, 1)
        status, _, _, self.patience, _, steps, found, *_ = self.control.tolist()
        self.running = status != IDLE
        return Round(steps, found, None if self.listed is None else self.listed[:found].copy())
