"""Boards whose opposite edges are joined: cylinders and tori."""

from collections.abc import Iterable, Sequence

from gpusolve.geometry.grids import GRIDS, Grid, Transform
from gpusolve.model import Board, Cell, Puzzle
from gpusolve.model.record import value_record


@value_record
class Surface:
    """A grid, on which each wrapped axis repeats. With no period it is the plain grid."""

    grid: Grid
    periods: tuple[int, int] = (0, 0)  # along x and y; 0 for an axis that does not wrap
    corner: tuple[int, int] = (0, 0)  # the least x and y of the board

    @property
    def wraps(self) -> bool:
        return any(self.periods)

    def home(self, cell: Cell) -> Cell:
        """The same cell, with its coordinates brought into the board's range."""
        tile, (x, y, *z) = self.grid.split(cell)
        (width, height), (left, top) = self.periods, self.corner
        x, y = left + (x - left) % width if width else x, top + (y - top) % height if height else y
        return self.grid.join(tile, (x, y, *z))

    def neighbours(self, cell: Cell) -> list[Cell]:
        """As on the grid, and across the joined edges too. On a narrow board some may be the same."""
        near = self.grid.neighbours(cell)
        return list(map(self.home, near)) if self.wraps else near

    def unrolled(self, cells: Sequence[Cell]) -> dict[Cell, Cell]:
        """The cells that hang together with the first, laid out on the plain grid, and each one as it was."""
        left, flat = set(cells[1:]), {cell: cell for cell in cells[:1]}
        queue = list(flat)
        while queue:
            for near in self.grid.neighbours(queue.pop()):
                if (home := self.home(near)) in left:
                    left.remove(home)
                    flat[near] = home
                    queue.append(near)
        return flat

    def keeps(self, transform: Transform) -> bool:
        """Whether cells that are the same on this surface stay the same under a turn or reflection."""
        periods = (*self.periods, 0)
        return all(
            (row[axis] * length % period if period else row[axis] * length) == 0
            for axis, length in enumerate(self.periods)
            for row, period in zip(transform.matrix, periods)
        )


def surface(puzzle: Puzzle) -> Surface:
    """Use its `neighbours` in place of the grid's wherever cells of the board are meant."""
    grid, board = GRIDS[puzzle.grid], puzzle.board
    if not board.wrap:
        return Surface(grid)
    (left, width), (top, height) = extent(grid, board)
    return Surface(grid, (width if "x" in board.wrap else 0, height if "y" in board.wrap else 0), (left, top))


def extent(grid: Grid, board: Board) -> tuple[tuple[int, int], ...]:
    """What `Board.extent` must be for a part of this board to wrap as the whole does."""
    if board.extent or not board.wrap:
        return board.extent
    return ranges(grid, board.shape.cells)[:2] or ((0, 1), (0, 1))


def ranges(grid: Grid, cells: Iterable[Cell]) -> tuple[tuple[int, int], ...]:
    """For each axis, the least coordinate of some cells and the length from there."""
    return tuple((min(axis), max(axis) - min(axis) + 1) for axis in list(zip(*cells))[grid.first_axis :])
