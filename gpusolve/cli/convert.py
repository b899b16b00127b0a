"""gpusolve convert: write a puzzle in another format, or its pieces for a 3D printer."""

import functools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click

from gpusolve.cli.options import Command, with_puzzles
from gpusolve.cli.report import note
from gpusolve.formats import write
from gpusolve.model import Cover, Puzzle

SIZES = ("cell", "clearance", "thickness")


def target_first(command: Command) -> Command:
    """Check the target before reading anything, and default to all boards where it can hold them."""

    @functools.wraps(command)
    def wrapper(board: str | None, target: str, **rest: Any) -> Any:
        form = write.target_format(target)
        for name in SIZES:
            if rest[name] is not None and form not in write.PRINTED:
                raise click.UsageError(f"--{name} is for printing, so OUT must end in .stl or .3mf")
        default = "all" if form in write.SEVERAL_BOARDS else None
        return command(board=default if board is None else board, target=target, **rest)

    return wrapper


@click.command("convert")
@target_first
@with_puzzles
@click.argument("target", metavar="OUT")
@click.option(
    "--cell", type=float, metavar="MM", help=f"The printed size of a cell. [default: {write.CELL:g}]"
)
@click.option(
    "--clearance",
    type=float,
    metavar="MM",
    help=f"What each printed face is moved in by. [default: {write.CLEARANCE:g}]",
)
@click.option("--thickness", type=float, metavar="MM", help="Of printed flat pieces. [default: one cell]")
def command(puzzles: tuple[Puzzle | Cover, ...], target: str, **sizes: float | None) -> None:
    """Write a puzzle in another format, or for a 3D printer.

    OUT ends in .toml, .json (polysolve), .dlx or .xmpuzzle (BurrTools); or, to print the pieces, in .stl or
    .3mf. TOML and .xmpuzzle take every board of the file unless --board names one. What the format cannot
    express is an error, and then OUT is left as it was.
    """
    write.write(puzzles, target, **{name: size for name, size in sizes.items() if size is not None})
    if write.target_format(target) in write.PRINTED and isinstance(puzzles[0], Puzzle):
        for text in (*_unprinted(puzzles[0]), f"Wrote {target}, in millimetres."):
            note(text)
    else:
        note(f"Wrote {target}" + (f", with {len(puzzles)} boards." if puzzles[1:] else "."))


def _unprinted(puzzle: Puzzle) -> Iterator[str]:
    """What the rules allow or demand that the printed pieces do not show."""
    from gpusolve.geometry.grids import GRIDS
    from gpusolve.geometry.orientations import signature

    grid = GRIDS[puzzle.grid]
    if any(shape.marks for piece in puzzle.pieces for shape in piece.shapes):
        yield "The pieces' marks are not printed."
    for piece in puzzle.pieces if grid.solid else ():
        if piece.mobility == "mirror" and signature(grid, piece) != signature(
            grid, replace(piece, mobility="rotate")
        ):
            yield "The rules let pieces become mirror images, and printed ones cannot: solve with --no-flip."
            return
