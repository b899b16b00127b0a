"""gpusolve convert: write a puzzle in another format."""

import functools
from typing import Any

import click

from gpusolve.cli.options import Command, with_puzzles
from gpusolve.cli.report import note
from gpusolve.model import Cover, Puzzle


def whole_file_for_toml(command: Command) -> Command:
    """Check the target before reading anything, and default to all boards where it can hold them."""

    @functools.wraps(command)
    def wrapper(board: str | None, target: str, **rest: Any) -> Any:
        from gpusolve.formats.write import target_format

        default = "all" if target_format(target) == "toml" else None
        return command(board=default if board is None else board, target=target, **rest)

    return wrapper


@click.command("convert")
@whole_file_for_toml
@with_puzzles
@click.argument("target", metavar="OUT")
def command(puzzles: tuple[Puzzle | Cover, ...], target: str) -> None:
    """Write a puzzle as TOML, polysolve JSON or DLX.

    OUT ends in .toml, .json or .dlx. TOML takes every board of the file unless --board names one.
    What the format cannot express is an error, and then OUT is left as it was.
    """
    from gpusolve.formats.write import write

    write(puzzles, target)
    note(f"Wrote {target}" + (f", with {len(puzzles)} boards." if puzzles[1:] else "."))
