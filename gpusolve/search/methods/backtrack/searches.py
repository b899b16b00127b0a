"""Backtracking searches of one problem: what the kernel and its NumPy twin both provide.

A path is int32[moves, 3]: for each move its placement, its verb and its degree. The verb says that the
placement is EXCLUDED, or TAKEN, or OPEN: taken, with its exclusion still to be searched. The degree is the
number of branches that the move was one of, and serves only to estimate progress.

A path stands for the solutions that agree with all its moves and, for each open move, those that agree with
the moves before it and do not have its placement. So the empty path stands for every solution, and a path
means the same to every backend and to any later way of choosing moves.
"""

from abc import ABC, abstractmethod
from enum import IntEnum

import numpy as np

from gpusolve.model import Array
from gpusolve.search.methods.runs import ENDLESS, Round

EXCLUDED, TAKEN, OPEN = range(3)
ROOT = np.zeros((0, 3), np.int32)


class Style(IntEnum):
    """How moves are chosen. All branch on an item with few placements left."""

    PLAIN = 0  # no chance
    SHUFFLED = 1  # ties and placements by chance
    SNUG = 2  # first the placement whose items have the fewest others
    WEIGHTED = 3  # shuffled, and an item counts for more each time that it runs out of placements
    PACED = 4  # with prices: shuffled, and the waste may only grow at a steady pace, so solutions are missed


class Searches(ABC):
    """Searches that run side by side, each on a thread. All are idle at first.

    There are as many as threads and memory allow, and MemoryError is raised if not even one fits. Their
    solutions have at most `gaps` empty cells. With a `width`, the most placements in a solution, there is one
    search and it lists what it finds.
    """

    count: int

    @abstractmethod
    def start(self, search: int, path: Array, style: Style = Style.PLAIN, seed: int = 0) -> None:
        """Drop what a search was doing, and give it a path. Items keep their weights."""

    @abstractmethod
    def path(self, search: int) -> Array | None:
        """What a search has still to do, or None if it is idle."""

    @abstractmethod
    def close(self, search: int, move: int) -> None:
        """Turn an open move into a taken one, since its exclusion will be searched elsewhere."""

    @abstractmethod
    def run(self, steps: int, room: int = ENDLESS) -> Round:
        """Carry each search on for about so many steps, or until it has found `room` solutions."""

    @property
    @abstractmethod
    def patience(self) -> int:
        """The dead ends that the first search may still meet before it pauses. Endless unless it is set."""

    @patience.setter
    @abstractmethod
    def patience(self, dead_ends: int) -> None: ...
