"""`gpusolve hint`: one more piece, or which one to lift."""

import shlex

from gpusolve.cli.console import PICTURES, Console, say_solution, solution_json, status_of, write_picture
from gpusolve.cli.options import as_command
from gpusolve.cli.terminal import IMPOSSIBLE, say, words
from gpusolve.model import Puzzle
from gpusolve.model.messages import prefixed
from gpusolve.operations import writing
from gpusolve.operations.reading import ReadPosition, one_board
from gpusolve.operations.searches.explaining import Hinted, Reveal, hint
from gpusolve.operations.sketch import is_solid, position_picture


@as_command("Save the new position: .toml, .svg or .png.")
def command(console: Console, read: ReadPosition, request: Reveal, output: str | None, force: bool) -> int:
    """Reveal one more piece of a solution, or say which piece to lift."""
    status = 0
    if output is not None:
        writing.check_position_target(output, (".toml", *PICTURES), console.inputs, force)
    console.load(read)
    if output:
        one_board(console.puzzles, "a position is on")
    for puzzle, title in console.boards():
        hinted = found, position = hint(puzzle, request, console.run)
        if console.as_json:
            _answer(console, hinted)
        else:
            _say_hint(hinted, title)
        if not found.possible:
            status = IMPOSSIBLE
        elif output and output.lower().endswith(".toml"):
            writing.save([position], output, console.run)
        elif output:
            write_picture(
                output, position, [position.placed if isinstance(position, Puzzle) else found.pieces]
            )
    return status


def _answer(console: Console, hinted: Hinted) -> None:
    found, puzzle = hinted
    solid = isinstance(puzzle, Puzzle) and is_solid(puzzle) and found.possible
    console.answer(
        status_of(found.possible),
        text=found.text,
        hint=solution_json(puzzle, found.pieces),
        left=found.left if found.possible else None,
        placed=position_picture(puzzle) if isinstance(puzzle, Puzzle) else None,
        lift=[solution_json(puzzle, pieces) for pieces in found.lifts],
        reasons=list(map(words, found.reasons)),
        **({"separable": found.separable} if solid else {}),
    )


def _say_hint(hinted: Hinted, title: str) -> None:
    found, puzzle = hinted
    say(title + found.text)
    for reason in found.reasons:
        say(prefixed("  - ", reason))
    if isinstance(puzzle, Puzzle) and puzzle.placed:
        say_solution(puzzle, puzzle.placed)
    if not found.possible and not found.lifts:
        say("`gpusolve explain` looks for a repair.")
    elif found.pieces and found.solves:
        say("That solves it.")
    elif found.left and isinstance(puzzle, Puzzle):
        picture = position_picture(puzzle)
        how = f"--placed {shlex.quote(picture)}" if picture else "save this position with -o FILE.toml"
        say(f"{found.left:,} to go. For the next hint: {how}")
