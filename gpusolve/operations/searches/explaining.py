"""Helping with a puzzle: why it has no solution, and which piece to place or to lift."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gpusolve.model import Cover, Puzzle
from gpusolve.operations.requests import Request, option, request
from gpusolve.operations.run import Run
from gpusolve.operations.searches.answers import require_challenge
from gpusolve.tools import hint as hints
from gpusolve.tools.explain import explanation
from gpusolve.tools.explain.explanation import Explanation, Verdict
from gpusolve.tools.explain.repairs import Repair
from gpusolve.tools.explain.weighing import Weights

__all__ = ["Explanation", "Hinted", "Repair", "Reveal", "Verdict", "Weights", "explain", "hint"]

EXPLAIN_SECONDS = 20.0  # where the user gives no timeout


@request
class Reveal(Request):
    count: int = option(1, "Reveal this many pieces.", least=1)


class Hinted(NamedTuple):
    hint: hints.Hint
    position: Puzzle | Cover  # with the revealed pieces placed


def explain(puzzles: Sequence[Puzzle | Cover], run: Run) -> Explanation:
    """Look at the boards of one file together. Running out of time is reported, not raised."""
    for puzzle in puzzles:
        require_challenge(puzzle)
    return explanation.explain(puzzles, run.solver_for(EXPLAIN_SECONDS))


def hint(puzzle: Puzzle | Cover, request: Reveal, run: Run) -> Hinted:
    require_challenge(puzzle)
    found = hints.hint(puzzle, run.solver, request.count)
    if found.remark:
        run.note(found.remark)
    if isinstance(puzzle, Puzzle):
        puzzle = replace(puzzle, placed=(*puzzle.placed, *found.pieces))
    return Hinted(found, puzzle)
