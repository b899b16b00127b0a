"""How much sense a reading of a file makes as a puzzle, in order to choose between readings.

Marks are ignored. Cells are bits of an integer, in rows that are padded so that no piece wraps round.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from gpusolve.geometry.orientations import orientations
from gpusolve.model import Cell, Puzzle
from gpusolve.model.allowance import tick

MOST_BITS = 200_000
TRIES = 200_000  # of a piece on a board of a few hundred bits: about 0.03 s


@dataclass(frozen=True)
class Sense:
    exact: bool  # the pieces have the area of the board
    too_many: bool  # they have more
    fits: bool  # each piece can lie somewhere on the board
    packs: bool | None  # they can all lie on it together, gaps or not; None if a short search did not tell

    @property
    def rank(self) -> tuple[bool, bool, bool]:
        return self.packs is not False, self.exact, self.fits


def area_of_pieces(puzzle: Puzzle) -> int:
    return sum(piece.high * len(piece.shapes[0].cells) for piece in puzzle.pieces)


def sense_of(puzzle: Puzzle) -> Sense:
    cells = puzzle.board.shape.cells
    slack = len(cells) - area_of_pieces(puzzle)
    exact = 0 <= slack <= len(puzzle.board.optional)
    longest = max(max(map(max, piece.shapes[0].cells)) for piece in puzzle.pieces)
    strides = [1]
    for axis in zip(*cells):
        strides.append(strides[-1] * (max(axis) + longest + 2))

    def bits(some: Iterable[Cell]) -> list[int]:
        return sorted(sum(map(int.__mul__, cell, strides)) for cell in some)

    if bits(cells)[-1] > MOST_BITS:
        return Sense(exact, slack < 0, True, False if slack < 0 else None)
    board = sum(1 << bit for bit in bits(cells))
    masks = []
    for index, piece in enumerate(puzzle.pieces, 1):
        if not index % 50:
            tick()
        images = (bits(image.cells) for image in orientations(puzzle.grid, piece))
        offsets = ([bit - image[0] for bit in image] for image in images)
        masks.append([sum(1 << bit for bit in image) for image in offsets if _lies_on(board, image)])
    fits = all(masks)
    amounts = tuple(piece.high for piece in puzzle.pieces)
    return Sense(exact, slack < 0, fits, fits and slack >= 0 and _packs(board, masks, amounts, slack))


def _lies_on(board: int, offsets: list[int]) -> bool:
    anchors = board
    return all(anchors := anchors & (board >> offset) for offset in offsets)


def _packs(board: int, masks: list[list[int]], amounts: tuple[int, ...], slack: int) -> bool | None:
    """Cover the first free cell with each piece in turn, or else leave it empty."""
    stack, tries = [(board, amounts, slack)], TRIES // (1 + board.bit_length() // 1000)
    while stack and tries > 0:
        free, left, slack = stack.pop()
        if not any(left):
            return True
        first = (free & -free).bit_length() - 1
        free >>= first
        if slack:
            stack.append((free ^ 1, left, slack - 1))
        for kind, amount in enumerate(left):
            tries -= 2 + (len(masks[kind]) if amount else 0)
            for mask in masks[kind] if amount else ():
                if free & mask == mask:
                    stack.append((free ^ mask, (*left[:kind], amount - 1, *left[kind + 1 :]), slack))
    return None if stack else False
