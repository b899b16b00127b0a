"""A puzzle part way through: what is left to do, and which cells hang together."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import normalise
from gpusolve.geometry.wrapping import extent
from gpusolve.model import Board, Cell, Piece, Placed, Puzzle, Shape


def remainder(puzzle: Puzzle, more: Iterable[Placed] = ()) -> Puzzle:
    """The free cells and the unused pieces as a puzzle of their own, once `more` are placed too.

    It forgets the named rules, the labels of the placed pieces, and the `border`, which does not run along
    them. So it has a solution if the position does, but may have others.
    """
    board, placed = puzzle.board, (*puzzle.placed, *more)
    if not placed and not board.opened:
        return puzzle
    taken = {board.labels[label] for label in board.opened}.union(*(each.cells for each in placed))
    used = Counter(each.piece for each in placed)
    shape = Shape(
        tuple(cell for cell in board.shape.cells if cell not in taken),
        {cell: mark for cell, mark in board.shape.marks.items() if cell not in taken},
    )
    pieces = tuple(
        replace(piece, low=max(piece.low - used[piece.name], 0), high=piece.high - used[piece.name])
        for piece in puzzle.pieces
    )
    whole = extent(GRIDS[puzzle.grid], board)
    left = Board(shape, board.name, board.optional - taken, wrap=board.wrap, extent=whole)
    return replace(puzzle, board=left, pieces=pieces, border=None, rules=(), placed=())


def parts(grid: str, cells: Iterable[Cell]) -> Iterator[list[Cell]]:
    """The connected parts of some cells, in the order in which they are first met."""
    cells = list(cells)
    left = set(cells)
    for start in cells:
        if start in left:
            left.remove(start)
            part = [start]
            for cell in part:  # grows as it is read
                touching = [near for near in GRIDS[grid].neighbours(cell) if near in left]
                left.difference_update(touching)
                part += touching
            yield part


def connected(grid: str, cells: Iterable[Cell]) -> bool:
    return len(list(parts(grid, cells))) == 1


def reading_order(cell: Cell) -> Cell:
    """A key that sorts cells by layer, then row, then column."""
    return cell[::-1]


def outline(grid: str, piece: Piece, placed: Placed) -> dict[Cell, Cell]:
    """The cells of the orientation that a placed piece has, in order, and the board's cell under each."""
    cells = tuple(sorted(placed.cells))
    return dict(zip(cells if piece.mobility == "stationary" else normalise(grid, Shape(cells)).cells, cells))


def lifted(puzzle: Puzzle, placed: Placed) -> Puzzle:
    return replace(puzzle, placed=tuple(each for each in puzzle.placed if each.cells != placed.cells))
