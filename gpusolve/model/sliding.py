"""The arrays with which backends take assemblies apart and design them.

A cell is a row (tile, x, y, z), where the tile is 0 on a grid that has only one. A set of pieces is a
bitmask. Direction 2 * axis runs along an axis, and 2 * axis + 1 against it.
"""

from dataclasses import dataclass

from gpusolve.model.problem import Array

MOST_PIECES = 64  # in one assembly; also the most groups
MOST_SHAPES = 1 << 17  # different orientations, over all pieces
LONGEST_LINE = 64  # cells, from one end of a piece to the other
FARTHEST = 120  # steps between two pieces that are still joined, along x, y or z

KEPT_TOGETHER = 8  # in place of a direction: these pieces stay as one group
LOCKED, NO_ROOM, TOO_FAR, UNDECIDED = -1, -2, -3, -4  # in place of a level


@dataclass(frozen=True, eq=False)
class Axes:
    """The axes along which pieces slide. Seen along one, a cell lies on a line (u, v) at a position p."""

    steps: Array  # int64[axes, 3], the shortest slide
    views: Array  # int64[axes, 3, 4], the matrix that takes a cell to (u, v, p)

    @property
    def strides(self) -> Array:
        """int64[axes], the cells that one step passes over or lands on: 1 or 2."""
        return (self.views[:, 2, 1:] * self.steps).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Assemblies:
    """A row for each assembly and a column for each piece. The first piece of a set is held still."""

    axes: Axes
    shapes: tuple[Array, ...]  # each int64[cells, 4], with its least x, y and z at 0
    shape: Array  # int32[assemblies, pieces]; -1 fills the end of a row that has fewer pieces
    corner: Array  # int32[assemblies, pieces, 3], where the shape's (0, 0, 0) lies
    may_join: Array  # uint64[assemblies, pieces], the groups to which some copies of the piece belong
    belongs: Array  # uint64[assemblies, pieces], those to which all its copies do


@dataclass(frozen=True, eq=False)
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
