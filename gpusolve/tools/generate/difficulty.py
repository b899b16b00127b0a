"""How hard a puzzle is, measured by the size of a search."""

import math

from gpusolve.compile.position import left_to_do
from gpusolve.model import Level, Puzzle
from gpusolve.model.record import public_record
from gpusolve.model.wording import many
from gpusolve.solver import Solver

MOST_STATES = 1_000_000  # looked at to measure a difficulty
GRADES = ((30, "easy"), (300, "medium"), (3_000, "hard"), (math.inf, "very hard"))


@public_record
class Difficulty:
    """The work of a complete search that always takes the tightest cell or piece."""

    states: int  # MOST_STATES if there are more
    solutions: int | None  # the total; None if the search was too large
    locked: bool = False  # the pieces fit, but no way was found to put them together

    @property
    def score(self) -> int | None:
        """States per solution."""
        return None if self.solutions is None else -(-self.states // max(self.solutions, 1))

    @property
    def grade(self) -> str:
        if self.locked:
            return "locked"
        if self.score is None:
            return "large"
        return next(name for most, name in GRADES if self.score < most) if self.solutions else "impossible"

    def __str__(self) -> str:
        if self.solutions is None:
            return f"Difficulty: {self.grade}, with a search of more than {self.states:,} states."
        search = f"a search of {many(self.states, 'state')} finds {many(self.solutions, 'solution')} in total"
        return f"Difficulty {self.score:,} ({self.grade}): {search}."


def difficulty(puzzle: Puzzle, solver: Solver) -> Difficulty:
    class TooLarge(Exception):
        pass

    states: list[int] = []

    def watch(level: Level) -> None:
        states.append(level.states)
        if sum(states) > MOST_STATES:
            raise TooLarge

    try:  # a depth that no search reaches, so that every level is merged, with no use of symmetry
        result = solver.trace(
            left_to_do(puzzle), "tightest", len(puzzle.board.shape.cells) + 1, on_level=watch
        )
    except TooLarge:
        return Difficulty(MOST_STATES, None)
    return Difficulty(sum(states), result.count)
