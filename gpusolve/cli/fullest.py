"""`gpusolve solve --fullest`."""

from collections.abc import Sequence

from gpusolve.cli.report import IMPOSSIBLE, TIMEOUT, colourful, heading, note, say, say_json, solution_json
from gpusolve.model import Cover, InputError, Puzzle
from gpusolve.solver import Solver


def show_fullest(puzzles: Sequence[Puzzle | Cover], solver: Solver, output: str | None, as_json: bool) -> int:
    """Returns the exit status."""
    from gpusolve.formats.files import write_atomic
    from gpusolve.render.pictures import picture
    from gpusolve.render.terminal import draw_solution

    worst = 0
    for puzzle in puzzles:
        if isinstance(puzzle, Cover):
            raise InputError(f"{puzzle.name}: an exact cover has no board, so it has no fullest packing")
        found = solver.fullest(puzzle)
        packings = [] if found.solution is None else [found.solution]
        worst = max(worst, TIMEOUT if not found.proved else 0 if packings else IMPOSSIBLE)
        if as_json:
            status = "timeout" if not found.proved else "solved" if packings else "impossible"
            listed = [solution_json(puzzle, each) for each in packings]
            say_json(
                puzzle,
                solver,
                status,
                solutions=listed,
                gaps=found.gaps,
                least=found.least,
                proved=found.proved,
            )
        else:
            drawn = [draw_solution(puzzle, each, colourful()) for each in packings]
            say("\n".join([*drawn, heading(puzzle, puzzles) + found.verdict]))
        if found.proved and not packings:
            note("The pieces that must be used do not fit. To let one be left out, give it amount = [0, 1].")
        if output and packings:
            write_atomic(output, picture(output[-4:].lower(), puzzle, packings, found.verdict))
    if worst == TIMEOUT:
        note(f"Stopped after {solver.seconds:.1f} s. The search did not finish.")
    return worst
