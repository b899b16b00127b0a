"""Marks on the cells of pieces and of the board, and which may lie on which: see `Puzzle.fits`."""

from collections.abc import Mapping, Sequence

import numpy as np

from gpusolve.geometry.orientations import mark_column, mark_numbers
from gpusolve.model import Array, Cell, Problem, Puzzle
from gpusolve.rules.base import Check, Rule


def may_lie(puzzle: Puzzle, piece_mark: str, board_mark: str) -> bool:
    """Whether a cell of a piece may cover a cell of the board. A plain cell's mark is ""."""
    if puzzle.fits is None:
        return piece_mark == board_mark
    return not piece_mark or not board_mark or (piece_mark, board_mark) in puzzle.fits


class MarksCheck(Check):
    def allows(self, marks: Mapping[Cell, str]) -> bool:
        pairs = {(mark, self.puzzle.board.shape.marks.get(cell, "")) for cell, mark in marks.items()}
        if self.puzzle.fits is None:
            return all(own == under for own, under in pairs)
        return all("" in pair for pair in pairs - self.puzzle.fits)


class Marks(Rule):
    check = MarksCheck

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle)
        self.name = "marks" if puzzle.fits is None else "colours"
        self.tells_marks_apart = puzzle.fits is not None  # otherwise they lie as the board's do

    @staticmethod
    def applies(puzzle: Puzzle) -> bool:
        return bool(puzzle.board.shape.marks) or any(s.marks for piece in puzzle.pieces for s in piece.shapes)

    def accepts(self, mark: str, cells: Sequence[Cell]) -> Array:
        unders = ("", *mark_numbers([self.puzzle.board.shape]))
        return np.array([may_lie(self.puzzle, mark, under) for under in unders])[self.traits(cells)]

    def traits(self, cells: Sequence[Cell]) -> Array:
        board = self.puzzle.board.shape
        return mark_column(board, cells, mark_numbers([board]))

    def on_strip(self, problem: Problem, axis: int) -> Problem:
        return problem
