"""Cells that may stay empty: any (`gaps`) or some (`optional`), and at most `max_gaps` of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from gpusolve.model import ANY, Array, Cell, InputError, Problem, Puzzle, Solution
from gpusolve.model.wording import many
from gpusolve.rules.base import Check, Rule


def with_gaps(puzzle: Puzzle, most: int | None = None) -> Puzzle:
    """The puzzle in which any cells may stay empty, up to `most` of them."""
    return replace(puzzle, gaps=True, max_gaps=most)


def most_gaps(puzzle: Puzzle) -> int:
    """How many cells may stay empty, on a board with no placed pieces and no open cells."""
    optional = len(puzzle.board.shape.cells if puzzle.gaps else puzzle.board.optional)
    return optional if puzzle.max_gaps is None else min(optional, puzzle.max_gaps)


def finished(rest: Puzzle) -> bool:
    """Whether a remainder needs nothing more."""
    return len(rest.board.shape.cells) <= most_gaps(rest) and not any(piece.low for piece in rest.pieces)


class GapsCheck(Check):
    def loose(self) -> Iterable[Cell]:
        return self.puzzle.board.shape.cells if self.puzzle.gaps else self.puzzle.board.optional

    def fault(self, covered: Array, solutions: Iterable[Solution]) -> str | None:
        if self.puzzle.max_gaps is None:
            return None
        empty = covered.shape[1] - int(covered.sum(axis=1).min())
        return f"{empty} cells are empty" if empty > self.puzzle.max_gaps else None


class Gaps(Rule):
    name = "gaps (cells that may stay empty)"
    check = GapsCheck

    @staticmethod
    def applies(puzzle: Puzzle) -> bool:
        return puzzle.gaps or bool(puzzle.board.optional) or puzzle.max_gaps is not None

    def facts(self) -> list[str]:
        puzzle, facts = self.puzzle, []
        if puzzle.gaps or puzzle.board.optional:
            facts.append(f"{'any' if puzzle.gaps else f'{len(puzzle.board.optional):,}'} may stay empty")
        if puzzle.max_gaps is not None:
            facts.append(f"at most {many(puzzle.max_gaps, 'gap')}")
        return facts

    def validate(self, where: str) -> None:
        if self.puzzle.max_gaps is not None and self.puzzle.max_gaps < 0:
            raise InputError(f"{where}: max_gaps cannot be negative")

    def constrain(self, problem: Problem, cells: Sequence[Cell]) -> Problem:
        required, most = self._required(cells), self.puzzle.max_gaps
        binds = most is not None and most < np.count_nonzero(~required)
        return replace(problem, required=required, max_gaps=most if binds else None)

    def traits(self, cells: Sequence[Cell]) -> Array:
        return self._required(cells).astype(np.int64)

    def on_strip(self, problem: Problem, axis: int) -> Problem:
        """A limit that does not bind on the first columns will on a longer board."""
        most = self.puzzle.max_gaps
        return problem if most is None else problem.with_gap_limit(min(most, ANY))

    def _required(self, cells: Sequence[Cell]) -> Array:
        if self.puzzle.gaps:
            return np.zeros(len(cells), bool)
        return np.array([cell not in self.puzzle.board.optional for cell in cells], bool)
