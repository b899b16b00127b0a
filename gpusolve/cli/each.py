"""`gpusolve solve --each`."""

from collections.abc import Sequence

from gpusolve.cli.report import IMPOSSIBLE, heading, say, say_json, timeouts_reported
from gpusolve.model import Cover, InputError, Puzzle, printable
from gpusolve.solver import Solver


def decide_each(puzzles: Sequence[Puzzle | Cover], solver: Solver, as_json: bool) -> int:
    """Returns the exit status: 1 if a board has no solvable challenge."""
    status = 0
    for at, puzzle in enumerate(puzzles):
        if isinstance(puzzle, Cover) or not puzzle.board.groups:
            raise InputError(f"{puzzle.name}: --each needs a board with groups of labels, such as `calendar`")
        with timeouts_reported(puzzles[at:], solver, as_json):
            answers = solver.decide_openings(puzzle)
        solvable, opened = sum(answers.values()), puzzle.board.opened
        status = status if solvable else IMPOSSIBLE
        if as_json:
            rows = [{"open": opened + labels, "status": _word(solved)} for labels, solved in answers.items()]
            say_json(puzzle, solver, _word(solvable > 0), challenges=rows, solvable=solvable)
            continue
        for labels in (labels for labels, solved in answers.items() if not solved):
            say(f"No solution: {printable(' '.join(opened + labels))}")
        say(f"{heading(puzzle, puzzles)}{solvable:,} of {len(answers):,} challenges can be solved")
    return status


def _word(solved: bool) -> str:
    return "solved" if solved else "impossible"
