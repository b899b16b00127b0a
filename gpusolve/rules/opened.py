"""Labelled cells that must stay empty, as a calendar's date does. They are no items, and no gaps.

A symmetry takes open cells to open cells, whatever their labels and marks.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from gpusolve.model import Array, Cell, Puzzle
from gpusolve.rules.base import Check, Rule


class OpenedCheck(Check):
    def removed(self) -> Iterable[Cell]:
        return [self.puzzle.board.labels[label] for label in self.puzzle.board.opened]


class Opened(Rule):
    name = "open cells"
    check = OpenedCheck

    @staticmethod
    def applies(puzzle: Puzzle) -> bool:
        return bool(puzzle.board.opened)

    def facts(self) -> list[str]:
        return [f"{' and '.join(self.puzzle.board.opened)} open"]

    def usable(self, cells: Sequence[Cell]) -> Array:
        opened = {self.puzzle.board.labels[label] for label in self.puzzle.board.opened}
        return np.array([cell not in opened for cell in cells], bool)
