"""The arrays with which backends take assemblies apart and design them.

A cell is a row (tile, x, y, z), where the tile is 0 on a grid that has only one. A set of pieces is a
bitmask. Direction 2 * axis runs along an axis, and 2 * axis + 1 against it.
"""

import numpy as np

from gpusolve.model.problem import Array
from gpusolve.model.record import record

MOST_PIECES = 64  # in one assembly; also the most groups
MOST_SHAPES = 1 << 17  # different orientations, over all pieces
MOST_DESIGNED = 32  # pieces in a design
DESIGN_STATES = 2048  # a design in which the pieces can take more positions is passed over
LONGEST_LINE = 64  # cells, from one end of a piece to the other
FARTHEST = 120  # steps between two pieces that are still joined, along x, y or z

KEPT_TOGETHER = 8  # in place of a direction: these pieces stay as one group
LOCKED, NO_ROOM, TOO_FAR, UNDECIDED = -1, -2, -3, -4  # in place of a level


@record
class Axes:
    """The axes along which pieces slide. Seen along one, a cell lies on a line (u, v) at a position p."""

    steps: Array  # int64[axes, 3], the shortest slide
    views: Array  # int64[axes, 3, 4], the matrix that takes a cell to (u, v, p)

    @property
    def strides(self) -> Array:
        """int64[axes], the cells that one step passes over or lands on: 1 or 2."""
        return (self.views[:, 2, 1:] * self.steps).sum(axis=1)


@record
class Assemblies:
    """A row for each assembly and a column for each piece. The first piece of a set is held still."""

    axes: Axes
    shapes: tuple[Array, ...]  # each int64[cells, 4], with its least x, y and z at 0
    shape: Array  # int32[assemblies, pieces]; -1 fills the end of a row that has fewer pieces
    corner: Array  # int32[assemblies, pieces, 3], where the shape's (0, 0, 0) lies
    may_join: Array  # uint64[assemblies, pieces], the groups to which some copies of the piece belong
    belongs: Array  # uint64[assemblies, pieces], those to which all its copies do


@record
class Verdicts:
    """Some assemblies that have been decided: how many are locked, and the others.

    An entry of a plan is a set of pieces, and then direction + (distance << 8). A removal has distance 0.
    The level is 0 if nothing is ever removed, as when all the pieces are of one group.
    """

    locked: int
    rows: Array  # int64[n]
    levels: Array  # int32[n]
    lengths: Array  # int32[n], the entries of each plan
    plans: Array  # uint64[n, longest, 2]

    @classmethod
    def all_locked(cls, count: int) -> "Verdicts":
        none = np.zeros(0, np.int32)
        return cls(count, none, none, none, np.zeros((0, 0, 2), np.uint64))


@record
class Target:
    """A solid to be cut into pieces. A design is a uint8 owner for each cell, where `pieces` means a hole.

    The offsets between two pieces are the entries of a flat table, with no offset in its middle. They are
    measured between the centres of cells, so on prisms a step is three entries long.
    """

    pieces: int
    least: int  # cells in a piece
    spot: Array  # int32[cells]; the difference between two is the offset between their cells
    neighbours: Array  # int32[cells, 6]; the number of cells, where there is none
    may_be_hole: Array  # uint8[cells]
    border: Array  # uint8[offsets], 1 at the table's edges, where two pieces are well clear of each other
    slides: Array  # int32[axes, 2]: the offset of one step, and of a cell passed on the way, or 0 if none is
    # uint32[goal + 1]: at each level, the chance of accepting each level lost, out of 2**32
    downhill: Array
    rough: int  # the same, for each further face between two pieces

    @property
    def goal(self) -> int:
        return len(self.downhill) - 1


@record
class Chains:
    """Designs and their scores. A score is a level, up to the goal, or else minus the number of faults.

    A fault is a cell that a piece lacks to be of the least size, or a removal that cannot be made.
    """

    owners: Array  # uint8[chains, cells], where each chain has got to
    scores: Array  # int32[chains]
    best_owners: Array  # the first design on its way to have its best score
    best_scores: Array
