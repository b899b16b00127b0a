"""`gpusolve hint`: one more piece, or which one to lift."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gpusolve.cli.options import (
    is_input,
    json_option,
    one_challenge,
    refuse_overwrite,
    with_position,
    with_puzzles,
    with_solver,
)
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
    from gpusolve.tools.explain.hint import Hint


@click.command("hint")
@with_puzzles
@with_position
@with_solver
@click.option("--count", type=click.IntRange(1), default=1, metavar="N", help="Reveal this many pieces.")
@click.option(
    "-o", "--output", "saved", metavar="FILE", type=Path, help="Save the new position: .toml, .svg or .png."
)
@json_option
def command(
    puzzles: tuple[Puzzle | Cover, ...],
    solver: "Solver",
    count: int,
    saved: Path | None,
    as_json: bool,
) -> None:
    """Reveal one more piece of a solution, or say which piece to lift."""
    from gpusolve.tools.explain.hint import hint

    if saved:
        _check_output(saved, puzzles)
    one_challenge(puzzles)
    stuck = False
    for at, puzzle in enumerate(puzzles):
        with timeouts_reported(puzzles[at:], solver, as_json):
            found = hint(puzzle, solver, count)
        if isinstance(puzzle, Puzzle):
            puzzle = replace(puzzle, placed=(*puzzle.placed, *found.pieces))
        if as_json:
            _say_record(puzzle, found, solver)
        else:
            _say_hint(puzzle, found, heading(puzzle, puzzles))
        if saved and found.possible:
            _save(puzzle, found, saved)
        stuck |= not found.possible
    if stuck:
        raise click.exceptions.Exit(IMPOSSIBLE)


def _check_output(saved: Path, puzzles: tuple[Puzzle | Cover, ...]) -> None:
    """A position may replace the file that it was read from only if gpusolve wrote it, so nothing is lost."""
    from gpusolve.formats import read
    from gpusolve.formats.write import encode

    if saved.suffix.lower() not in (".toml", ".svg", ".png"):
        raise InputError(f"{saved}: the name must end in .toml, .svg or .png, to choose the format")
    if puzzles[1:]:
        raise InputError("a position is on one board; choose it with --board")
    source = click.get_current_context().params["source"]
    if is_input(source, saved) and (
        saved.suffix.lower() != ".toml" or saved.read_bytes() != encode(read(saved)[:1], saved)
    ):
        refuse_overwrite(source, saved)


def _say_record(puzzle: Puzzle | Cover, found: "Hint", solver: "Solver") -> None:
    from gpusolve.operations.sketch import position_picture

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
    from gpusolve.operations.sketch import position_picture
    from gpusolve.render.terminal import draw_solution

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
