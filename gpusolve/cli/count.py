"""`gpusolve count`."""

from contextlib import ExitStack

import click

from gpusolve.cli.options import json_option, with_puzzles, with_solver
from gpusolve.cli.report import heading, say, say_json, timeouts_reported, total_in_words
from gpusolve.model import Cover, InputError, Puzzle, printable
from gpusolve.solver import Solver, open_groups


@click.command("count")
@with_puzzles
@click.option("--distinct", is_flag=True, help="Also count the classes under the puzzle's symmetries.")
@click.option("--checkpoint", metavar="FILE", help="Record the work in this file, and resume from it.")
@click.option("--scheduler", metavar="ADDRESS", help="Count on a running Dask cluster.")
@click.option("--workers", type=click.IntRange(1, 1024), metavar="N", help="Count on N local workers.")
@with_solver
@json_option
def command(
    puzzles: tuple[Puzzle | Cover, ...],
    solver: Solver,
    distinct: bool,
    checkpoint: str | None,
    scheduler: str | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Count the solutions.

    On a board with groups of labels, such as a calendar's months and days, a group that has no --open
    is counted for each of its labels.
    """
    if scheduler and workers:
        raise click.UsageError("give --scheduler or --workers, not both")
    if any(map(open_groups, puzzles)) and (distinct or checkpoint or scheduler or workers):
        raise InputError(
            f"{puzzles[0].name}: --distinct, --checkpoint and clusters count one challenge; "
            "choose it with --open"
        )
    with ExitStack() as stack:
        if checkpoint is not None:
            stack.enter_context(solver.checkpoint(checkpoint, puzzles))
        if where := scheduler or workers:
            stack.enter_context(solver.workers(where))
        for at, puzzle in enumerate(puzzles):
            with timeouts_reported(puzzles[at:], solver, as_json):
                if isinstance(puzzle, Puzzle) and open_groups(puzzle):
                    _count_challenges(puzzle, solver, heading(puzzle, puzzles), as_json)
                else:
                    _count(puzzle, solver, distinct, heading(puzzle, puzzles), as_json)


def _count(puzzle: Puzzle | Cover, solver: Solver, distinct: bool, title: str, as_json: bool) -> None:
    result = solver.count(puzzle, distinct)
    if as_json:
        counts = {"count": result.count} | ({"distinct": result.distinct} if distinct else {})
        status = "solved" if result.count else "impossible"
        say_json(puzzle, solver, status, seconds=round(result.seconds, 6), **counts, plan=result.plan)
    else:
        say(title + total_in_words(result.count) + (f", {result.distinct:,} distinct" if distinct else ""))


def _count_challenges(puzzle: Puzzle, solver: Solver, title: str, as_json: bool) -> None:
    counts = solver.count_openings(puzzle)
    total, opened = sum(counts.values()), puzzle.board.opened
    if as_json:
        challenges = [{"open": [*opened, *labels], "count": count} for labels, count in counts.items()]
        say_json(puzzle, solver, "solved" if total else "impossible", count=total, challenges=challenges)
        return
    names = [printable(" ".join([*opened, *labels])) for labels in counts]
    width, digits = max(map(len, names)), len(f"{max(counts.values()):,}")
    say("\n".join(f"{name:{width}}  {count:{digits},}" for name, count in zip(names, counts.values())))
    say(f"{title}{total_in_words(total)}, over {len(counts):,} challenges")
