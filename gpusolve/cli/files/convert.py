"""`gpusolve convert`: write a puzzle in another format, or its pieces for a 3D printer."""

from dataclasses import replace

import click

from gpusolve.cli.console import Console
from gpusolve.cli.options import as_command
from gpusolve.operations import writing
from gpusolve.operations.reading import Read
from gpusolve.operations.requests import refuse
from gpusolve.operations.writing import Convert


@as_command(json=False)
@click.argument("target", metavar="OUT")
def command(console: Console, read: Read, request: Convert, target: str) -> None:
    """Write a puzzle in another format, or for a 3D printer.

    OUT ends in .toml, .json (polysolve), .dlx or .xmpuzzle (BurrTools); or, to print the pieces, in .stl or
    .3mf. TOML and .xmpuzzle take every board of the file unless --board names one. What the format cannot
    express is an error, and then OUT is left as it was. A second plate goes in a file such as OUT-2.3mf.
    """
    printed = writing.is_printed(target)
    refuse(
        (not printed, f"--{name} is for printing, so OUT must end in .stl or .3mf") for name in request.given
    )
    writing.check_target(target, writing.PUZZLE_FILES, console.inputs)
    console.load(replace(read, board=read.board or "all") if writing.holds_boards(target) else read)
    writing.save(console.puzzles, target, console.run, request)
    boards = f", with {len(console.puzzles)} boards" if console.puzzles[1:] else ""
    console.run.note(f"Wrote {target}{', in millimetres' if printed else boards}.")
