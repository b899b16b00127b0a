"""`gpusolve generate`: new puzzles from a seed."""

import functools
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gpusolve.cli.options import Command, json_option, with_puzzles, with_solver
from gpusolve.cli.report import note, say, say_json
from gpusolve.model import Board, Cover, InputError, Piece, Puzzle, SearchTimeout, printable

if TYPE_CHECKING:
    from gpusolve.solver import Solver
    from gpusolve.tools.generate import Generated, Kind

BARE_BOARD = re.compile(r"\d+[xX×]\d+([xX×]\d+)?|[?./\s]*[#*xo][#*xo?./\s]*")


def with_puzzles_or_board(command: Command) -> Command:
    """As `with_puzzles`, but PUZZLE may also be a board that has no pieces yet: a size, or a picture."""
    from_file = with_puzzles(command)

    @functools.wraps(from_file)
    def wrapper(source: str, **rest: Any) -> Any:
        if os.path.isfile(source) or not BARE_BOARD.fullmatch(source):
            return from_file(source=source, **rest)
        from gpusolve.formats.adjust import adjust, select

        (puzzle,) = select([_bare(source)], rest.pop("board"))
        puzzle = adjust(puzzle, flip=rest.pop("flip"), gaps=rest.pop("gaps"), opened=rest.pop("opened"))
        del rest["form"], rest["keep_placed"]
        return command(puzzles=(puzzle,), **rest)

    return wrapper


def _bare(source: str) -> Puzzle:
    from gpusolve.formats.picture import SIZE, read_picture
    from gpusolve.geometry.grids import GRIDS

    size = SIZE.fullmatch(source)
    grid = "cube" if size and size[3] else "square"
    shape, optional = read_picture([source], GRIDS[grid], "PUZZLE")
    template = Piece("", (), 0, 0, "rotate" if grid == "cube" else "mirror")  # holds what --flip sets
    return Puzzle(source if size else "board", grid, Board(shape, optional=optional), (template,))


@click.command("generate")
@with_puzzles_or_board
@with_solver
@click.option("--pieces", type=click.IntRange(1), metavar="N", help="Cut the board into N new pieces.")
@click.option("--any", "free", is_flag=True, help="Make the pieces freely, so that they may not fit.")
@click.option("--challenge", is_flag=True, help="Keep board and pieces, and place some of them.")
@click.option("--placed", type=click.IntRange(0), metavar="N", help="A challenge with N more pieces placed.")
@click.option("--unique", is_flag=True, help="Guarantee exactly one distinct solution.")
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="[default: a random one, which is reported]"
)
@click.option("--count", type=click.IntRange(1, 1000), default=1, metavar="N", help="Make N puzzles.")
@click.option("-o", "--output", metavar="FILE", type=Path, help="[default: TOML on standard output]")
@json_option
def command(
    puzzles: tuple[Puzzle | Cover, ...],
    solver: "Solver",
    pieces: int | None,
    free: bool,
    challenge: bool,
    placed: int | None,
    unique: bool,
    seed: int | None,
    count: int,
    output: Path | None,
    as_json: bool,
) -> None:
    """Make a new puzzle file, and measure its difficulty.

    For pieces with marks, such as coincidix, this makes a new board. For other puzzles it makes a
    challenge: the same puzzle with some pieces placed. For a bare board, such as 6x5, 3x3x3 or
    '####/####/##', or with --pieces, it makes new pieces.
    """
    from gpusolve.formats.write import target_format, write
    from gpusolve.tools.generate import generate

    puzzle, *others = puzzles
    if others:
        raise InputError(
            "a new puzzle starts from one board; choose it with --board, and use --count for more"
        )
    if output:
        target_format(output)
    bare = isinstance(puzzle, Puzzle) and not any(piece.shapes for piece in puzzle.pieces)
    new_pieces, challenge = bool(pieces or free or bare), challenge or placed is not None
    if new_pieces and challenge:
        raise InputError("make the pieces first, and then a challenge from their file")
    kind: Kind | None = "pieces" if new_pieces else "challenge" if challenge else None
    seed = int.from_bytes(os.urandom(3)) if seed is None else seed
    try:
        made = generate(
            puzzle, solver, seed, kind, number=pieces or placed, unique=unique, free=free, count=count
        )
    except SearchTimeout:
        if as_json:
            say_json(puzzle, solver, "timeout", seed=seed)
        raise
    if output:
        write([each.puzzle for each in made], output)
    _report(made, solver, seed, output, as_json)


def _report(
    made: tuple["Generated", ...], solver: "Solver", seed: int, output: Path | None, as_json: bool
) -> None:
    from gpusolve.formats.toml_write import dumps

    if as_json:
        for each in made:
            measure = each.difficulty
            figures = {"score": measure.score, "grade": measure.grade, "states": measure.states}
            total = {} if measure.solutions is None else {"count": measure.solutions}
            status = "solved" if each.solvable else "impossible"
            say_json(
                each.puzzle, solver, status, seed=seed, **total, difficulty=figures, toml=dumps([each.puzzle])
            )
    elif output:
        for line in made[0].puzzle.description.split("\n"):
            say(printable(line))
        note(f"Wrote {output}.")
    else:
        say(dumps([each.puzzle for each in made]), nl=False)
