"""`gpusolve apart --by pieces`."""

from gpusolve.cli.console import Console, status_of
from gpusolve.cli.terminal import IMPOSSIBLE, say
from gpusolve.model import Puzzle
from gpusolve.model.wording import amounts, many
from gpusolve.operations import writing
from gpusolve.operations.reading import Read, one_board
from gpusolve.operations.searches.choosing import Choice, Choose, apart_by_pieces, as_puzzle


def rank(console: Console, read: Read, request: Choose, limit: int, output: str | None, force: bool) -> int:
    """Print the first `limit` choices. JSON has all of them, unless the user gave that limit."""
    if output is not None:
        writing.check_puzzle_target(output, console.inputs, force)
    console.load(read)
    if output is not None:
        one_board(console.puzzles, "a choice of pieces is saved for")
    status = 0
    for puzzle, title in console.boards():
        choices = apart_by_pieces(puzzle, request, console.run)
        solvable = [choice for choice in choices if choice.separable]
        if output and not solvable:
            console.run.note(f"There is no choice to save, so {output} was not written.")
        if console.as_json:
            groups = [each._asdict() for each in (choices[:limit] if "limit" in console.given else choices)]
            level = solvable[0].level if solvable else None
            console.answer(status_of(solvable), choices=len(choices), level=level, groups=groups)
        else:
            _say_table(solvable[:limit])
            say(title + _summary(len(choices), len(solvable), request.unique))
        if not solvable:
            status = IMPOSSIBLE
        elif output:
            assert isinstance(puzzle, Puzzle)  # an exact cover has been refused
            writing.save([as_puzzle(puzzle, solvable[0])], output, console.run)
    return status


def _say_table(choices: list[Choice]) -> None:
    if choices:
        say("level  come apart  assemblies  pieces")
    for pieces, assemblies, separable, level in choices:
        say(f"{level:5}  {separable:10,}  {assemblies:10,}  {amounts(pieces)}")


def _summary(choices: int, solvable: int, unique: bool) -> str:
    total = f"{many(choices, 'choice')} of pieces"
    if unique:
        return f"{total} with just one distinct assembly that comes apart."
    return f"{total} with an assembly, and {solvable:,} with one that comes apart."
