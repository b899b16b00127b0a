"""`gpusolve polysolve`: polysolve's flags, output and exit statuses."""

import time
from collections import Counter
from collections.abc import Iterator

import click

from gpusolve.cli.terminal import remark, say
from gpusolve.model import Error, InputError, Progress, Puzzle, Solution
from gpusolve.model.messages import prefixed
from gpusolve.operations.reading import Read, load
from gpusolve.operations.run import Note, Run, Settings
from gpusolve.operations.searches.counting import Count, count, count_with_sample
from gpusolve.version import VERSION

FAILURE = 1  # for every fault, where gpusolve's own commands give 2


class Polysolve(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            remark(f"Error: {error.format_message()}")
            ctx.exit(FAILURE)


class Clock:
    """Follows one search: records its start, and prints its notes and, if wanted, its progress."""

    def __init__(self, percent: bool) -> None:
        self.percent, self.shown = percent, -1
        self.searching: float | None = None

    def __call__(self, event: Progress | Note) -> None:
        if isinstance(event, Note):
            return remark(event.text)
        now = time.perf_counter()
        self.searching = self.searching or now
        if self.percent and event.fraction and int(100 * event.fraction) > self.shown:
            self.shown = int(100 * event.fraction)
            left = (now - self.searching) * (1 / event.fraction - 1)
            remark(f"progress: {self.shown}% remaining time: {left:.0f}s")


def _version(ctx: click.Context, param: click.Parameter, wanted: bool) -> None:
    if wanted:
        say(f"gpusolve polysolve, version {VERSION}")
        ctx.exit()


@click.command("polysolve", cls=Polysolve)
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option(
    "-v",
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_version,
    help="Show the version and exit.",
)
@click.option("-i", "--info", is_flag=True, help="Print each file's name, and figures about the search.")
@click.option("--percent", is_flag=True, help="Report progress on standard error.")
@click.option(
    "-pl", "--parallel-level", type=click.IntRange(0), default=1, metavar="N", help="0: one thread."
)
@click.option(
    "-nt",
    "--num-threads",
    type=click.IntRange(0, 1024),
    default=1,
    metavar="N",
    help="0: all cores. [default: 1]",
)
@click.option("--discard-solution", is_flag=True, help="Only count.")
@click.option("--reduction", is_flag=True, expose_value=False, help="No effect: the search always prunes.")
@click.pass_context
def command(
    ctx: click.Context,
    files: tuple[str, ...],
    info: bool,
    percent: bool,
    parallel_level: int,
    num_threads: int,
    discard_solution: bool,
) -> None:
    """Stand in for polysolve.

    Counts the solutions of each FILE, or of standard input, and prints one picked at random.
    """
    threads = (num_threads or None) if parallel_level else 1
    failed = False
    for source in files or ("-",):
        if info:
            say(f"FILE={'stdin' if source == '-' else source}")
        try:
            _solve_file(source, threads, Clock(percent), info, discard_solution)
        except Error as error:
            remark(prefixed("Error: ", error))
            failed = True
    ctx.exit(FAILURE if failed else 0)


def _solve_file(source: str, threads: int | None, clock: Clock, info: bool, discard: bool) -> None:
    began, run = time.perf_counter(), Run(Settings(threads=threads), clock)
    (puzzle,) = load(source, Read(), run)
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"{source}: this is an exact cover, not a packing puzzle; use gpusolve count")
    parsed, clock.searching = time.perf_counter(), None
    say(f"parse time={_milliseconds(parsed - began)}")
    total, solution = (count(puzzle, Count(), run).count, None) if discard else count_with_sample(puzzle, run)
    clock(Progress("finished", 1.0))
    built = clock.searching or parsed
    say(f"build time={_milliseconds(built - parsed)}")
    say(f"solve time={_milliseconds(time.perf_counter() - built)}")
    if info:
        say(f"backend={run.backend} cells={len(puzzle.board.shape.cells)} pieces={len(puzzle.pieces)}")
    say(f"number of solutions = {total}")
    for line in piece_lines(puzzle, solution or ()):
        say(line)
    say(f"total solve time: {_milliseconds(time.perf_counter() - began)}")


def piece_lines(puzzle: Puzzle, solution: Solution) -> Iterator[str]:
    pieces = {piece.name: (position, piece) for position, piece in enumerate(puzzle.pieces, 1)}
    copies = Counter[str]()
    for placed in solution:
        position, piece = pieces[placed.piece]
        copy = copies[piece.name] = copies[piece.name] + 1
        names = (piece.name,) if piece.copy_names is None else piece.copy_names
        label = names[copy - 1] if copy <= len(names) else f"piece {names[0] if names else position} #{copy}"
        cells = (",".join(map(str, (*cell, 0, 0)[:4])) for cell in sorted(placed.cells))
        yield f"{label}: {' '.join(f'({cell})' for cell in cells)}"


def _milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.3f}ms"
