"""`gpusolve hint`: one more piece, or which one to lift."""

import os
import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gpusolve.cli.options import json_option, one_challenge, with_puzzles, with_solver
from gpusolve.cli.report import (
    IMPOSSIBLE,
    colourful,
    heading,
    say,
    say_json,
    solution_json,
    timeouts_reported,
)
from gpusolve.model import Cover, InputError, Puzzle

if TYPE_CHECKING:
    from gpusolve.solver import Solver
    from gpusolve.tools.hint import Hint


@click.command("hint")
@with_puzzles
@with_solver
@click.option(
    "--placed", metavar="PICTURE|FILE", help="The board with a letter per piece, such as UU.../U..../UU..."
)
@click.option("--count", type=click.IntRange(1), default=1, metavar="N", help="Reveal this many pieces.")
@click.option("-o", "--output", metavar="FILE", type=Path, help="Save the new position: .toml, .svg or .png.")
@json_option
def command(
    puzzles: tuple[Puzzle | Cover, ...],
    solver: "Solver",
    placed: str | None,
    count: int,
    output: Path | None,
    as_json: bool,
) -> None:
    """Reveal one more piece of a solution, or say which piece to lift."""
    from gpusolve.tools.hint import hint

    if output and output.suffix.lower() not in (".toml", ".svg", ".png"):
        raise InputError(f"{output}: the name must end in .toml, .svg or .png, to choose the format")
    if puzzles[1:] and (output or placed is not None):
        raise InputError("a position is on one board; choose it with --board")
    one_challenge(puzzles)
    stuck = False
    for at, puzzle in enumerate(puzzles):
        puzzle = puzzle if placed is None else _with_picture(puzzle, placed)
        with timeouts_reported(puzzles[at:], solver, as_json):
            found = hint(puzzle, solver, count)
        if isinstance(puzzle, Puzzle):
            puzzle = replace(puzzle, placed=(*puzzle.placed, *found.pieces))
        if as_json:
            _say_record(puzzle, found, solver)
        else:
            _say_hint(puzzle, found, heading(puzzle, puzzles))
        if output and found.possible:
            _save(puzzle, found, output)
        stuck |= not found.possible
    if stuck:
        raise click.exceptions.Exit(IMPOSSIBLE)


def _with_picture(puzzle: Puzzle | Cover, placed: str) -> Puzzle:
    from gpusolve.formats import decode, load_bytes
    from gpusolve.formats.picture import with_placed

    if isinstance(puzzle, Cover):
        raise InputError(f"{puzzle.name}: an exact cover has no board to place pieces on")
    if placed == "-" or os.path.isfile(placed) or placed.lower().endswith(".txt"):
        return with_placed(puzzle, decode(load_bytes(placed), placed), placed)
    return with_placed(puzzle, placed, "--placed")


def _say_record(puzzle: Puzzle | Cover, found: "Hint", solver: "Solver") -> None:
    from gpusolve.tools.sketch import position_picture

    say_json(
        puzzle,
        solver,
        "solved" if found.possible else "impossible",
        text=found.text,
        hint=solution_json(puzzle, found.pieces),
        left=found.left if found.possible else None,
        placed=position_picture(puzzle) if isinstance(puzzle, Puzzle) else None,
        lift=[solution_json(puzzle, pieces) for pieces in found.lifts],
        reasons=found.reasons,
    )


def _say_hint(puzzle: Puzzle | Cover, found: "Hint", title: str) -> None:
    from gpusolve.render.terminal import draw_solution
    from gpusolve.tools.sketch import position_picture

    say(title + found.text)
    for reason in found.reasons:
        say(f"  - {reason}")
    if isinstance(puzzle, Puzzle) and puzzle.placed:
        say(draw_solution(puzzle, puzzle.placed, colourful()))
    if not found.possible and not found.lifts:
        say("`gpusolve explain` looks for a repair.")
    elif found.pieces and not found.left:
        say("That solves it.")
    elif found.pieces and isinstance(puzzle, Puzzle):
        picture = position_picture(puzzle)
        how = f"--placed {shlex.quote(picture)}" if picture else "save this position with -o FILE.toml"
        say(f"{found.left:,} to go. For the next hint: {how}")


def _save(puzzle: Puzzle | Cover, found: "Hint", output: Path) -> None:
    from gpusolve.formats.files import write_atomic
    from gpusolve.formats.write import write
    from gpusolve.render.pictures import picture

    if output.suffix.lower() == ".toml":
        write([puzzle], output)
    else:
        shown = puzzle.placed if isinstance(puzzle, Puzzle) else found.pieces
        write_atomic(output, picture(output.suffix.lower(), puzzle, [shown]))
