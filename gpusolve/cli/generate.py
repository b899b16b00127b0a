"""`gpusolve generate`: new puzzles from a seed."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gpusolve.cli.options import json_option, puzzle_options, with_solver
from gpusolve.cli.report import note, say, say_json
from gpusolve.formats.empty_board import bare_board
from gpusolve.model import Cover, InputError, Puzzle, SearchTimeout, printable

if TYPE_CHECKING:
    from gpusolve.model.disassembly import Design
    from gpusolve.solver import Solver
    from gpusolve.tools.generate.puzzles import Generated, Kind

DESIGNED_PIECES = 4


def _level(ctx: click.Context, param: click.Parameter, text: str | None) -> int | str | None:
    if text is None or text.lower() == "max":
        return text and "max"
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise click.BadParameter(f"{text!r} is neither a number nor max")
    return int(text)


@click.command("generate")
@puzzle_options(bare=bare_board)
@with_solver
@click.option("--pieces", type=click.IntRange(1), metavar="N", help="Cut the board into N new pieces.")
@click.option(
    "--level",
    metavar="N|max",
    callback=_level,
    help="Design an interlocking solid of at least this level. It has --timeout to do so, or else 60 s.",
)
@click.option(
    "--holes", type=click.IntRange(0), metavar="N", help="With --level: leave N cells empty. [default: 1]"
)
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
    level: int | str | None,
    holes: int | None,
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
    '####/####/##', or with --pieces, it makes new pieces. With --level they interlock: see
    `gpusolve apart`.
    """
    from gpusolve.formats.write import target_format, write
    from gpusolve.tools.generate.puzzles import generate

    puzzle, *others = puzzles
    if others:
        raise InputError(
            "a new puzzle starts from one board; choose it with --board, and use --count for more"
        )
    if output:
        target_format(output)
    seed = int.from_bytes(os.urandom(3)) if seed is None else seed
    if level is not None:
        if free or challenge or placed is not None or count > 1:
            raise click.UsageError("--level does not go with --any, --challenge, --placed or --count")
        goal = level if isinstance(level, int) else None
        _design(puzzle, solver, pieces or DESIGNED_PIECES, goal, seed, holes, unique, output, as_json)
        return
    if holes is not None:
        raise click.UsageError("--holes goes with --level")
    bare = isinstance(puzzle, Puzzle) and not any(piece.shapes for piece in puzzle.pieces)
    new_pieces, challenge = bool(pieces or free or bare), challenge or placed is not None
    if new_pieces and challenge:
        raise InputError("make the pieces first, and then a challenge from their file")
    kind: Kind | None = "pieces" if new_pieces else "challenge" if challenge else None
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


def _design(
    puzzle: Puzzle | Cover,
    solver: "Solver",
    pieces: int,
    level: int | None,
    seed: int,
    holes: int | None,
    unique: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    """However the search ends, even by Ctrl-C, the best design so far is given."""
    from gpusolve.tools.generate.design.search import designs

    best = None
    try:
        for best in designs(puzzle, solver, pieces, level, seed, holes, unique):  # noqa: B007
            pass
    except SearchTimeout:
        if as_json:
            say_json(puzzle, solver, "timeout", seed=seed)
        raise
    finally:
        if best:
            _report_design(best, solver, output, as_json)
    if best and not best.reached:
        raise SearchTimeout(
            f"Level {level} was not reached in {solver.seconds:.1f} s. The best design found has "
            f"level {best.level}. A longer --timeout, more --holes or a larger solid may do better."
        )


def _report_design(best: "Design", solver: "Solver", output: Path | None, as_json: bool) -> None:
    from gpusolve.formats.own.toml_write import dumps
    from gpusolve.formats.write import write

    if output:
        write([best.puzzle], output)
    if as_json:
        status = "solved" if best.reached else "timeout"
        say_json(best.puzzle, solver, status, seed=best.seed, level=best.level, toml=dumps([best.puzzle]))
    elif output:
        for line in best.puzzle.description.split("\n"):
            say(printable(line))
        note(f"Wrote {output}.")
    else:
        say(dumps([best.puzzle]), nl=False)


def _report(
    made: tuple["Generated", ...], solver: "Solver", seed: int, output: Path | None, as_json: bool
) -> None:
    from gpusolve.formats.own.toml_write import dumps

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
