"""Options that several commands share. Each decorator hands the command one ready object."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

import click

from gpusolve.cli.progress import ProgressBar
from gpusolve.cli.report import note
from gpusolve.model import Cover, Puzzle

Command = Callable[..., Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object per line.")
threads_option = click.option(
    "--threads", type=click.IntRange(0, 1024), metavar="N", help="[default: all cores]"
)


def picture_name(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    if name is not None and not name.lower().endswith((".svg", ".png")):
        raise click.BadParameter(f"{name!r} does not end in .svg or .png")
    return name


picture_option = click.option(
    "-o", "--output", metavar="FILE", callback=picture_name, help="Also write a picture: .svg or .png."
)


def one_challenge(puzzles: Sequence[Puzzle | Cover], output: str | None = None) -> None:
    """Refuse a labelled board on which nothing has been opened, and one picture for several boards."""
    from gpusolve.solver import require_opened

    if output and len(puzzles) > 1:
        raise click.UsageError("a picture shows one board; choose it with --board")
    for puzzle in puzzles:
        require_opened(puzzle, lambda labels: " ".join(f"--open {label}" for label in labels))


def memory_size(ctx: click.Context, param: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", text.strip().upper())
    if not match or not float(match[1]):
        raise click.BadParameter(f"{text!r} is not a size such as 500M or 8G")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


def with_puzzles(command: Command) -> Command:
    """Add PUZZLE and the options that alter it. The command gets `puzzles`, one per chosen board."""

    @click.argument("source", metavar="PUZZLE")
    @click.option("--board", metavar="NAME|all", help="Which board or problem of the file. [default: first]")
    @click.option("--flip/--no-flip", default=None, help="Let the pieces turn over, or forbid it.")
    @click.option("--gaps", is_flag=True, help="Let any cell stay empty.")
    @click.option("--open", "opened", metavar="LABEL", multiple=True, help="Leave this labelled cell empty.")
    @click.option("--format", "form", metavar="NAME", help="The file's format, if the guess is wrong.")
    @click.option("--keep-placed", is_flag=True, help="Honour the placed pieces of a polysolve JSON file.")
    @functools.wraps(command)
    def wrapper(
        source: str,
        board: str | None,
        flip: bool | None,
        gaps: bool,
        opened: tuple[str, ...],
        form: str | None,
        keep_placed: bool,
        **rest: Any,
    ) -> Any:
        from gpusolve.formats.adjust import adjust, select
        from gpusolve.tools.sources import read

        chosen = select(read(source, form, placed=keep_placed), board)
        puzzles = tuple(adjust(puzzle, flip=flip, gaps=gaps, opened=opened) for puzzle in chosen)
        for text in dict.fromkeys(text for puzzle in puzzles for text in puzzle.notes):
            note(text)
        return command(puzzles=puzzles, **rest)

    return wrapper


def with_solver(command: Command) -> Command:
    """Add the options of the search. The command gets `solver`, whose clock has just started."""

    @click.option("--backend", type=click.Choice(["auto", "cuda", "cpu", "numpy"]), default="auto")
    @threads_option
    @click.option("--memory", metavar="SIZE", callback=memory_size, help="Memory budget, such as 500M.")
    @click.option("--timeout", type=click.FloatRange(0), metavar="SECONDS", help="Stop with status 3.")
    @functools.wraps(command)
    def wrapper(
        backend: str, threads: int | None, memory: int | None, timeout: float | None, **rest: Any
    ) -> Any:
        from gpusolve.solver import Solver

        with ProgressBar() as bar:
            return command(solver=Solver(backend, threads, memory, timeout, bar), **rest)

    return wrapper
