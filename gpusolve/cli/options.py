"""Options that several commands share. Each decorator hands the command one ready object."""

import functools
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import click

from gpusolve.cli.progress import ProgressBar
from gpusolve.cli.report import note, say_json
from gpusolve.model import Cover, InputError, Puzzle, SearchTimeout
from gpusolve.model.allowance import limited_by

if TYPE_CHECKING:
    from gpusolve.solver import Solver

Command = Callable[..., Any]

SOLVER_OPTIONS = ("backend", "threads", "memory", "timeout")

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


def puzzle_options(
    *, size_ranges: bool = False, bare: Callable[[str], Puzzle | None] | None = None
) -> Command:
    """A decorator that adds PUZZLE and the options that alter it. The command gets `puzzles`, one per board.

    With `size_ranges` it also gets `sizes`: the text of a --size such as 4x1..30, or else None. The boards
    are then left as they are, and may have no cells. `bare` may make a puzzle from PUZZLE itself.
    A parameter named `output` or `target` may not name the file that is read.
    """
    size_help = "Replace the board by a rectangle or box." + " 4x1..30 is a range of them." * size_ranges

    def decorate(command: Command) -> Command:
        @click.argument("source", metavar="PUZZLE")
        @click.option(
            "--board", metavar="NAME|all", help="Which board or problem of the file. [default: first]"
        )
        @click.option("--size", metavar="5x4", help=size_help)
        @click.option("--only", metavar="PIECES", multiple=True, help="Use only these pieces, such as L,Y,T.")
        @click.option("--flip/--no-flip", default=None, help="Let the pieces turn over, or forbid it.")
        @click.option("--gaps", is_flag=True, help="Let any cell stay empty.")
        @click.option(
            "--open",
            "opened",
            metavar="LABELS",
            multiple=True,
            help="Leave cells empty: A1,B4 or Dec,25 or today.",
        )
        @click.option("--format", "form", metavar="NAME", help="The file's format, if the guess is wrong.")
        @click.option(
            "--keep-placed", is_flag=True, help="Honour the placed pieces of a polysolve JSON file."
        )
        @functools.wraps(command)
        def wrapper(
            source: str,
            board: str | None,
            size: str | None,
            only: tuple[str, ...],
            flip: bool | None,
            gaps: bool,
            opened: tuple[str, ...],
            form: str | None,
            keep_placed: bool,
            **rest: Any,
        ) -> Any:
            from gpusolve.formats.adjust import adjust, select
            from gpusolve.operations.sources import read, read_pieces

            refuse_overwrite(source, rest.get("output") or rest.get("target"))
            is_range = size_ranges and size is not None and ".." in size
            with _reading(source, board):
                if made := bare and bare(source):
                    chosen: Sequence[Puzzle | Cover] = select([made], board)
                elif size is None:
                    chosen = select(read(source, form, placed=keep_placed), board)
                else:
                    chosen = read_pieces(source, form, board, size)
                puzzles = tuple(
                    adjust(
                        each, flip=flip, gaps=gaps, opened=opened, size=None if is_range else size, only=only
                    )
                    for each in chosen
                )
            for text in dict.fromkeys(text for puzzle in puzzles for text in puzzle.notes):
                note(text)
            if size_ranges:
                rest["sizes"] = size if is_range else None
            return command(puzzles=puzzles, **rest)

        return wrapper

    return decorate


with_puzzles = puzzle_options()


def is_input(source: str, path: str | os.PathLike[str] | None) -> bool:
    """Whether `path` is the file that PUZZLE is read from, under any of its names."""
    with suppress(OSError, ValueError, AttributeError):  # either may not exist, or standard input be closed
        if path is not None and os.path.isfile(path):
            return os.path.samestat(os.stat(sys.stdin.fileno() if source == "-" else source), os.stat(path))
    return False


def refuse_overwrite(source: str, path: str | os.PathLike[str] | None) -> None:
    if is_input(source, path):
        raise InputError(
            f"{path}: this is the file being read, and writing would replace it; choose another name"
        )


@contextmanager
def _reading(source: str, board: str | None) -> Iterator[None]:
    """Keep --timeout and --memory, on a command that has them."""
    params = click.get_current_context().params
    if "timeout" not in params:
        yield
        return
    solver, name = _solver(), "stdin" if source == "-" else os.path.basename(os.path.splitext(source)[0])
    try:
        with limited_by(solver.check, solver.resources.memory):
            yield
    except SearchTimeout:
        if params.get("as_json"):
            say_json(Cover(name, (), ()), solver, "timeout", board=board or "1")
        raise SearchTimeout(f"Out of time after {solver.seconds:.1f} s, while reading {name}.") from None


def with_position(command: Command) -> Command:
    """Add --placed, below `with_puzzles`. The command's `puzzles` then have those pieces on the board."""

    @click.option(
        "--placed",
        "picture",
        metavar="PICTURE|FILE",
        help="Pieces already on the board, a letter to each, such as UU.../U..../UU...",
    )
    @functools.wraps(command)
    def wrapper(puzzles: tuple[Puzzle | Cover, ...], picture: str | None, **rest: Any) -> Any:
        if picture is None:
            return command(puzzles=puzzles, **rest)
        from gpusolve.formats import decode, load_bytes
        from gpusolve.formats.own.position import with_placed

        puzzle, *others = puzzles
        if others:
            raise InputError("a position is on one board; choose it with --board")
        if isinstance(puzzle, Cover):
            raise InputError(f"{puzzle.name}: an exact cover has no board to place pieces on")
        with _reading(picture, puzzle.board.name):
            if picture == "-" or os.path.isfile(picture) or picture.lower().endswith(".txt"):
                refuse_overwrite(picture, rest.get("output"))
                position = with_placed(puzzle, decode(load_bytes(picture), picture), picture)
            else:
                position = with_placed(puzzle, picture, "--placed")
        for text in position.notes[len(puzzle.notes) :]:
            note(text)
        return command(puzzles=(position,), **rest)

    return wrapper


def with_solver(command: Command) -> Command:
    """Add the options of the search. The command gets `solver`, whose clock runs from before the reading."""

    @click.option("--backend", type=click.Choice(["auto", "cuda", "cpu", "numpy"]), default="auto")
    @threads_option
    @click.option("--memory", metavar="SIZE", callback=memory_size, help="Memory budget, such as 500M.")
    @click.option("--timeout", type=click.FloatRange(0), metavar="SECONDS", help="Stop with status 3.")
    @functools.wraps(command)
    def wrapper(**rest: Any) -> Any:
        return command(solver=_solver(), **{key: rest[key] for key in rest if key not in SOLVER_OPTIONS})

    return wrapper


def _solver() -> "Solver":
    """The running command's one solver, made on first use."""
    from gpusolve.solver import Solver

    ctx = click.get_current_context()
    if "gpusolve.solver" not in ctx.meta:
        settings = {key: ctx.params[key] for key in SOLVER_OPTIONS}
        ctx.meta["gpusolve.solver"] = Solver(**settings, progress=ctx.with_resource(ProgressBar()))
    return ctx.meta["gpusolve.solver"]
