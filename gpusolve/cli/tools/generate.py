"""`gpusolve generate`: new puzzles from a seed."""

from collections.abc import Sequence

from gpusolve.cli.console import Console, names, status_of
from gpusolve.cli.options import as_command
from gpusolve.cli.terminal import TIMEOUT, put, remark, say
from gpusolve.operations import writing
from gpusolve.operations.reading import Read, one_board
from gpusolve.operations.searches.making import Generate, Made, generate
from gpusolve.operations.sketch import is_solid


@as_command("[default: TOML on standard output]")
def command(console: Console, read: Read, request: Generate, output: str | None, force: bool) -> int:
    """Make a new puzzle file, and measure its difficulty.

    For pieces with marks, such as coincidix, this makes a new board. For other puzzles it makes a
    challenge: the same puzzle with some pieces placed. For a bare board, such as 6x5, 3x3x3 or
    '####/####/##', or with --pieces, it makes new pieces. With --level they interlock: see
    `gpusolve apart`.
    """
    if output is not None:
        writing.check_puzzle_target(output, console.inputs, force)
    console.load(read, "board")
    puzzle = one_board(console.puzzles, "a new puzzle starts from")
    console.unanswered[0]["seed"] = request.seed
    with console.keeping_best(lambda best: _report(console, [best], request, output)):
        made = generate(puzzle, request, console.run)
    _report(console, made, request, output)
    return 0 if made[0].reached else TIMEOUT


def _report(console: Console, made: Sequence[Made], request: Generate, output: str | None) -> None:
    """If the file cannot be written, the puzzles are printed, so that the work is not lost."""
    puzzles, written = [each.puzzle for each in made], False
    try:
        if output:
            writing.save(puzzles, output, console.run)
            written = True
    finally:
        if console.as_json:
            console.unanswered = [names(puzzle) | {"seed": request.seed} for puzzle in puzzles]
            for each in made:
                _answer(console, each)
        elif written:
            for line in puzzles[0].description.split("\n"):
                say(line)
            remark(f"Wrote {output}.")
        else:
            put(writing.as_toml(puzzles))


def _answer(console: Console, made: Made) -> None:
    keys: dict[str, object] = {"level": made.level}
    if measure := made.difficulty:
        keys = {} if measure.solutions is None else {"count": measure.solutions}
        keys["difficulty"] = {"score": measure.score, "grade": measure.grade, "states": measure.states}
    if made.solvable and is_solid(made.puzzle):
        keys["separable"] = made.separable
    status = status_of(made.solvable) if made.reached else "timeout"
    console.answer(status, **keys, toml=writing.as_toml([made.puzzle]))
