"""`gpusolve trace`."""

import math
from dataclasses import asdict

import click

from gpusolve.cli.options import json_option, one_challenge, picture_option, with_puzzles, with_solver
from gpusolve.cli.report import heading, say, say_json, timeouts_reported, total_in_words
from gpusolve.formats.files import write_atomic
from gpusolve.model import Cover, Level, Puzzle, printable
from gpusolve.solver import ORDERS, Solver

BAR_PER_DIGIT = 3  # the bar is logarithmic, since a row is printed before the widest is known


@click.command("trace")
@with_puzzles
@click.option(
    "--order", type=click.Choice(ORDERS), default="auto", help="The rule that says what to place next."
)
@click.option("--merge-depth", type=click.IntRange(0), metavar="N", help="Merge on the first N levels only.")
@click.option("--mirrors", is_flag=True, help="Merge states that are turned or mirrored images, too.")
@picture_option
@with_solver
@json_option
def command(
    puzzles: tuple[Puzzle | Cover, ...],
    solver: Solver,
    order: str,
    merge_depth: int | None,
    mirrors: bool,
    output: str | None,
    as_json: bool,
) -> None:
    """Count the solutions, printing a row for each level of the search."""
    one_challenge(puzzles, output)
    for at, puzzle in enumerate(puzzles):
        title = heading(puzzle, puzzles)
        table = Table(puzzle, title, named=order == "pieces", effort=merge_depth is not None or mirrors)
        with timeouts_reported(puzzles[at:], solver, as_json):
            hooks = (None, None) if as_json else (table.row, table.head)
            result = solver.trace(puzzle, order, merge_depth, mirrors, *hooks)
        if as_json:
            more = {"count": result.count, "plan": result.plan, "levels": list(map(asdict, result.levels))}
            say_json(
                puzzle,
                solver,
                "solved" if result.count else "impossible",
                seconds=round(result.seconds, 6),
                **more,
            )
        else:
            say(title + total_in_words(result.count))
        if output:
            from gpusolve.render.chart import chart

            write_atomic(output, chart(output[-4:].lower(), puzzle.name, result.levels))


class Table:
    def __init__(self, puzzle: Puzzle | Cover, title: str, named: bool, effort: bool) -> None:
        names = [printable(piece.name) for piece in puzzle.pieces] if isinstance(puzzle, Puzzle) else []
        self.title, self.effort = title, effort
        self.name_width = max(map(len, ["piece", *names])) + 2 if named else 0

    def _line(self, level: object, piece: str, figures: list[str], effort: list[str], end: str) -> None:
        columns = "".join(f" {text:>14}" for text in figures + effort * self.effort)
        say(f"{level:>5}  {piece * bool(self.name_width):{self.name_width}}{columns}  {end}".rstrip())

    def head(self, plan: str) -> None:
        say(f"{self.title}Plan: {plan}")
        self._line("level", "piece", ["states", "ways"], ["clash tests", "merges"], "")

    def row(self, level: Level) -> None:
        effort = [f"{level.tests:,}", "-" if level.merges is None else f"{level.merges:,}"]
        if level.depth_first:
            self._line(f"{level.level}+", "", ["-", f"{level.ways:,}"], ["-", "-"], "finished depth-first")
            return
        bar = "█" * (1 + round(BAR_PER_DIGIT * math.log10(level.states))) if level.states else ""
        self._line(
            level.level, printable(level.piece or ""), [f"{level.states:,}", f"{level.ways:,}"], effort, bar
        )
