"""What a method is told when it is entered in a count or a listing.

Each method's folder has an entry.py, whose functions take a Question and yield the method's entrants. They
set each prior from the problem's size alone, and do no work: a method builds its tables in its first turn.
"""

from collections.abc import Callable

import numpy as np

from gpusolve.model import Problem
from gpusolve.model.record import value_record
from gpusolve.search import tuning
from gpusolve.search.levels.space import slowness
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Method
from gpusolve.search.presolve.rectangles import seems_rectangular
from gpusolve.search.relay import Deferred
from gpusolve.search.resources import Resources

DESCENT = 6e-8  # seconds for each entry: the backtracker's tables and its first way down
MATRIX_WORD = 0.4  # reading a word of the clash matrix, next to a step of the backtracker
LARGE_PIECE = 6  # cells in a mean placement, past which the skyline is far the quickest for rectangles
MANY_PIECES = ((16, 0), (8, 24))  # kinds and copies, from which the beam mostly wins
COPIES = 4  # of a mean piece, from which a packing is taken for a tiling by a few shapes
PACKING_LENGTH = 4  # cells in a mean placement of an exact cover, from which it is taken for a packing


@value_record
class Size:
    cells: int
    items: int
    placements: int
    entries: int
    kinds: int  # that have a bounded amount
    on_grid: bool
    pieces: int = 0  # the most copies of those kinds
    rectangles: bool = False  # whether the pieces seem to be
    loose: bool = False  # whether every cell may stay empty
    solid: bool = False  # whether the cells have three coordinates
    required: int = 0  # cells that must be covered

    @classmethod
    def of(cls, problem: Problem) -> "Size":
        sizes = problem.cells, problem.items, problem.placements, len(problem.covers), len(problem.low)
        pieces = min(sum(problem.high.tolist()), problem.cells)
        loose = not problem.limits_gaps and not problem.required.any()
        solid = problem.points is not None and problem.points.shape[1] > 3
        on_grid, required = problem.orders is not None, int(np.count_nonzero(problem.required))
        return cls(*sizes, on_grid, pieces, seems_rectangular(problem), loose, solid, required)

    @property
    def length(self) -> float:
        """The items of a mean placement."""
        return self.entries / max(1, self.placements)

    @property
    def large_rectangles(self) -> bool:
        return self.rectangles and self.length > LARGE_PIECE

    @property
    def varied(self) -> bool:
        """Whether it is a packing of so many different pieces that depth-first search gets stuck."""
        many = any(self.kinds >= kinds and self.pieces >= pieces for kinds, pieces in MANY_PIECES)
        return many and (self.on_grid or self.length >= PACKING_LENGTH) and not self.large_rectangles

    @property
    def tiling(self) -> bool:
        """Whether it fills a board with many copies of a few shapes."""
        copies = min(self.pieces, self.cells / max(1, self.length)) if self.kinds else self.cells
        few = copies >= COPIES * self.kinds
        return self.on_grid and few and not (self.loose or self.varied or self.large_rectangles)

    @property
    def one_descent(self) -> float:
        """What the backtracker takes to build its tables and go down once, which settles a loose problem."""
        return tuning.OPENING + DESCENT * self.entries

    @property
    def dive_share(self) -> float:
        """The tightest rule's part of one share. The backtracker, with much the same tree, has the rest.

        A node of a dive reads the whole clash matrix. One of the backtracker visits each item of each
        placement that it rules out.
        """
        matrix = (self.items + self.kinds) * (self.placements / 64 + 1)
        visits = self.length**2 * self.entries / max(1, self.items)
        share = visits / (visits + MATRIX_WORD * matrix + 1)
        return min(max(share, tuning.LEAST_PRIOR), 1 - tuning.LEAST_PRIOR)


@value_record
class Question:
    study: Study
    size: Size
    resources: Resources  # on a GPU only for a method that has kernels for one
    distinct: bool = False  # whether a listing is to give one solution of each class
    seed: int = 0

    @property
    def problem(self) -> Problem:
        return self.study.given

    @property
    def head_start(self) -> float:
        """The work that the sweep does in a count before most of the others join in."""
        length = 0.25 if not self.size.on_grid else 1.0 if self.size.solid else 3.5
        return tuning.HEAD_START * length * slowness(self.study.resources)

    def deferred(self, make: Callable[[], Method | None], work: float = 0.0) -> Method:
        """A method that is imported and made in its first turn, which on most small problems never comes."""
        return Deferred(self.problem, self.resources, make, work)
