"""`gpusolve orchard`: Dr Wood's puzzle of trees in lines, and its relatives."""

from typing import TYPE_CHECKING

import click

from gpusolve.cli.options import json_option, picture_option, with_solver
from gpusolve.cli.report import say, say_json
from gpusolve.model import Board, Puzzle, SearchTimeout, Shape
from gpusolve.model.wording import many

if TYPE_CHECKING:
    from gpusolve.solver import Solver


@click.command("orchard")
@click.option("--size", type=int, default=8, metavar="N", help="The field is N by N. [default: 8]")
@click.option("--varieties", type=int, default=4, metavar="N", help="Kinds of tree. [default: 4]")
@click.option(
    "--lines", type=int, default=5, metavar="N", help="Each has N lines of N - 1 trees. [default: 5]"
)
@click.option("--house/--no-house", default=None, help="A 2x2 house at the bottom. [default: on 8x8 only]")
@click.option("--different", is_flag=True, help="No two varieties may have the same pattern.")
@picture_option
@with_solver
@json_option
def command(
    size: int,
    varieties: int,
    lines: int,
    house: bool | None,
    different: bool,
    output: str | None,
    solver: "Solver",
    as_json: bool,
) -> None:
    """Plant varieties of tree so that each forms straight lines.

    With no options this is Dr Wood's Orchard: four varieties of ten trees, each in five lines of four.
    """
    from gpusolve.formats.files import write_atomic
    from gpusolve.render.orchard import draw_orchard, orchard_picture
    from gpusolve.tools.orchard.fields import orchard, pack

    puzzle, figures = Puzzle("orchard", "square", Board(Shape(())), ()), {}
    try:
        field = orchard(size, varieties, lines, house, solver.check)
        puzzle, figures = field.puzzle, {"patterns": field.patterns, "placements": field.placements}
        if not as_json:
            say(f"{size}x{size} field{' with a house' * bool(field.house)}, {lines} lines of {lines - 1}:")
            say(f"{many(field.patterns, 'pattern')}, {many(field.placements, 'placement')}")
        result = pack(field, different, solver)
    except SearchTimeout:
        if as_json:
            say_json(puzzle, solver, "timeout", **figures)
        raise
    if as_json:
        status = "solved" if result.count else "impossible"
        say_json(
            puzzle,
            solver,
            status,
            count=result.count,
            distinct=result.distinct,
            **figures,
            lines=result.example,
        )
    else:
        what = f"{varieties:,} {'different ' * different}{'variety' if varieties == 1 else 'varieties'}"
        say(f"{many(result.count, 'packing')} of {what} in total, {result.distinct:,} distinct")
        if result.example:
            say("\n" + draw_orchard(size, field.house, result.example))
    if output:
        write_atomic(output, orchard_picture(output[-4:], size, field.house, result.example))
