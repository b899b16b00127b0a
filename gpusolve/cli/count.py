"""`gpusolve count`."""

from contextlib import ExitStack

import click

from gpusolve.cli.classes import Classes, with_classes
from gpusolve.cli.options import json_option, one_challenge, puzzle_options, with_position, with_solver
from gpusolve.cli.report import heading, say, say_json, timeouts_reported, total_in_words
from gpusolve.model import Cover, InputError, Puzzle, printable
from gpusolve.solver import Solver, open_groups


@click.command("count")
@puzzle_options(size_ranges=True)
@with_position
@with_classes("Also count the classes under the puzzle's symmetries.")
@click.option("--by", type=click.Choice(["pieces"]), help="Give a total for each choice of pieces.")
@click.option("--recurrence", is_flag=True, help="Find the shortest linear recurrence of a range of sizes.")
@click.option("--b-file", is_flag=True, help='Print a range of sizes as the "n a(n)" lines of OEIS.')
@click.option("--checkpoint", metavar="FILE", help="Record the work in this file, and resume from it.")
@click.option("--scheduler", metavar="ADDRESS", help="Count on a running Dask cluster.")
@click.option("--workers", type=click.IntRange(1, 1024), metavar="N", help="Count on N local workers.")
@with_solver
@json_option
def command(
    puzzles: tuple[Puzzle | Cover, ...],
    sizes: str | None,
    solver: Solver,
    classes: Classes,
    by: str | None,
    recurrence: bool,
    b_file: bool,
    checkpoint: str | None,
    scheduler: str | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Count the solutions.

    On a board with groups of labels, such as a calendar's months and days, a group that has no --open
    is counted for each of its labels. A range such as --size 4x1..30 gives a count for each size.
    """
    long_count = bool(checkpoint or scheduler or workers)
    for refused, fault in (
        (scheduler and workers, "give --scheduler or --workers, not both"),
        (b_file and as_json, "give --b-file or --json, not both"),
        (
            (recurrence or b_file) and not sizes,
            "--recurrence and --b-file need a range, such as --size 4x1..30",
        ),
        (sizes and (by or long_count), "--by, --checkpoint and clusters take one size, not a range"),
        (
            by and (classes.distinct or long_count),
            "--by gives totals, with no --distinct, checkpoint or cluster",
        ),
    ):
        if refused:
            raise click.UsageError(fault)
    if sizes:
        from gpusolve.cli.sequence import count_sizes

        return count_sizes(puzzles, sizes, solver, classes, recurrence, b_file, as_json)
    if by:
        one_challenge(puzzles)
    if any(map(open_groups, puzzles)) and (classes.distinct or long_count):
        raise InputError(
            f"{puzzles[0].name}: --distinct, --checkpoint and clusters count one challenge; "
            "choose it with --open"
        )
    with ExitStack() as stack:
        if checkpoint is not None:
            with timeouts_reported(puzzles, solver, as_json):
                stack.enter_context(solver.checkpoint(checkpoint, puzzles))
        if where := scheduler or workers:
            stack.enter_context(solver.workers(where))
        for at, puzzle in enumerate(puzzles):
            with timeouts_reported(puzzles[at:], solver, as_json):
                if by:
                    _count_by_pieces(puzzle, solver, heading(puzzle, puzzles), as_json)
                elif isinstance(puzzle, Puzzle) and open_groups(puzzle):
                    _count_challenges(puzzle, solver, heading(puzzle, puzzles), as_json)
                else:
                    _count(puzzle, solver, classes, heading(puzzle, puzzles), as_json)


def _count(puzzle: Puzzle | Cover, solver: Solver, classes: Classes, title: str, as_json: bool) -> None:
    result = solver.count(puzzle, *classes)
    if as_json:
        say_json(puzzle, solver, _status(result.count), **classes.keys(result))
    else:
        say(title + classes.words(result))


def _status(total: int) -> str:
    return "solved" if total else "impossible"


def _say_table(rows: list[tuple[str, int, str]]) -> None:
    """A name, a count and a remark on each line."""
    width, digits = max(len(row[0]) for row in rows), len(f"{max(row[1] for row in rows):,}")
    say("\n".join(f"{name:{width}}  {count:{digits},}{remark}" for name, count, remark in rows))


def _count_by_pieces(puzzle: Puzzle | Cover, solver: Solver, title: str, as_json: bool) -> None:
    if isinstance(puzzle, Cover):
        raise InputError(f"{puzzle.name}: an exact cover has no pieces to count by")
    groups = solver.count_by_pieces(puzzle)
    total = sum(count for _, count in groups)
    if as_json:
        listed = [{"pieces": pieces, "count": count} for pieces, count in groups]
        return say_json(puzzle, solver, _status(total), count=total, groups=listed)
    names = [
        " ".join(printable(name) + f"*{copies}" * (copies > 1) for name, copies in pieces.items())
        or "no pieces"
        for pieces, _ in groups
    ]
    if groups:
        _say_table([(name, count, "") for name, (_, count) in zip(names, groups)])
    say(f"{title}{total_in_words(total)}, over {len(groups):,} choice{'s' * (len(groups) != 1)} of pieces")


def _count_challenges(puzzle: Puzzle, solver: Solver, title: str, as_json: bool) -> None:
    board, found = puzzle.board, solver.count_openings(puzzle)
    counts = {(*board.opened, *labels): count for labels, count in found.items()}
    unreal = {labels for labels in counts if any(set(each) <= set(labels) for each in board.unreal)}
    total, real_total = sum(counts.values()), sum(counts[labels] for labels in counts.keys() - unreal)
    if as_json:
        challenges = [{"open": labels, "count": count} for labels, count in counts.items()]
        real = {"real": real_total, "unreal": [each for each in counts if each in unreal]} if unreal else {}
        plan = "one search for every challenge"
        return say_json(puzzle, solver, _status(total), count=total, **real, plan=plan, challenges=challenges)
    _say_table(
        [(printable(" ".join(each)), n, "  (not real)" * (each in unreal)) for each, n in counts.items()]
    )
    if unreal:
        say(f"{title}{real_total:,} for the {len(counts) - len(unreal):,} real challenges")
    say(f"{title}{total_in_words(total)}, over {len(counts):,} challenges")
