"""`gpusolve solve`."""

import json
import shlex
from collections.abc import Iterator
from itertools import islice

import click

from gpusolve.cli.options import json_option, one_challenge, picture_option, with_puzzles, with_solver
from gpusolve.cli.report import (
    IMPOSSIBLE,
    colourful,
    heading,
    note,
    record,
    say,
    solution_json,
    timeouts_reported,
    total_in_words,
)
from gpusolve.model import Cover, Puzzle, SearchTimeout, Solution, printable
from gpusolve.solver import Solver

SHEET = 1_000  # solutions in one picture


@click.command("solve")
@with_puzzles
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Show up to N solutions.")
@click.option("--all", "everything", is_flag=True, help="Show every solution.")
@click.option(
    "--distinct", is_flag=True, help="Show one solution of each class under the puzzle's symmetries."
)
@picture_option
@with_solver
@json_option
@click.pass_context
def command(
    ctx: click.Context,
    puzzles: tuple[Puzzle | Cover, ...],
    solver: Solver,
    limit: int | None,
    everything: bool,
    distinct: bool,
    output: str | None,
    as_json: bool,
) -> None:
    """Draw one solution, or stream many."""
    if limit and everything:
        raise click.UsageError("give --limit or --all, not both")
    one_challenge(puzzles, output)
    most, impossible = None if everything else min(limit or 1, 2**62), False
    for at, puzzle in enumerate(puzzles):
        drawn: list[Solution] = []
        found = _remember(islice(solver.solutions(puzzle, distinct), most), drawn, SHEET + 1 if output else 1)
        with timeouts_reported(puzzles[at + 1 :], solver, as_json):
            if as_json:
                _stream_json(puzzle, solver, found)
            else:
                _stream_text(puzzle, heading(puzzle, puzzles), found, most, distinct)
        if not drawn:
            impossible = True
            if not as_json:
                _say_why(puzzle, solver, ctx.params["source"])
        elif output:
            _draw(output, puzzle, drawn)
    ctx.exit(IMPOSSIBLE if impossible else 0)


def _remember(solutions: Iterator[Solution], kept: list[Solution], most: int) -> Iterator[Solution]:
    for solution in solutions:
        if len(kept) < most:
            kept.append(solution)
        yield solution


def _stream_json(puzzle: Puzzle | Cover, solver: Solver, solutions: Iterator[Solution]) -> None:
    """One line, written as the solutions come, so the keys that depend on the outcome follow them."""
    status, opening = "impossible", '{"solutions": ['
    try:
        for solution in solutions:
            say(opening + json.dumps(solution_json(puzzle, solution)), nl=False)
            status, opening = "solved", ", "
    except SearchTimeout:
        status = "timeout"
        raise
    except BaseException:
        status = ""
        raise
    finally:
        if status:
            say(opening.removeprefix(", ") + "], " + json.dumps(record(puzzle, solver, status))[1:])


def _stream_text(
    puzzle: Puzzle | Cover, title: str, solutions: Iterator[Solution], most: int | None, distinct: bool
) -> None:
    from gpusolve.render.terminal import draw_solution

    shown, colour = 0, colourful()
    for shown, solution in enumerate(solutions, 1):
        label = (title + (f"Solution {shown:,}" if most != 1 else "")).rstrip()
        say("\n".join(filter(None, [label, draw_solution(puzzle, solution, colour)])) + "\n" * bool(label))
    if not shown:
        say(f"{title}No solution.")
    elif shown != most:
        say(title + (f"{shown:,} distinct" if distinct else total_in_words(shown)))


def _say_why(puzzle: Puzzle | Cover, solver: Solver, source: str) -> None:
    from gpusolve.tools.reasons import quick_reasons

    try:
        for reason in quick_reasons(puzzle, solver):
            say(printable(reason))
    except SearchTimeout:
        pass  # that there is no solution is proved all the same
    note(f"For the smallest repairs, run `gpusolve explain {shlex.quote(source)}` with the same options.")


def _draw(output: str, puzzle: Puzzle | Cover, solutions: list[Solution]) -> None:
    from gpusolve.formats.files import write_atomic
    from gpusolve.render.pictures import picture

    if len(solutions) > SHEET:
        note(f"{output} shows the first {SHEET:,} solutions.")
    write_atomic(output, picture(output[-4:].lower(), puzzle, solutions[:SHEET]))
