"""Files of what an editor shows. A solution or plan that it sends back is checked before it is drawn."""

from gpusolve.compile.verify.replay import replay
from gpusolve.compile.verify.solution import verify
from gpusolve.formats.adjust import adjust
from gpusolve.model import Cover, InputError, Puzzle, Solution
from gpusolve.model.disassembly import Disassembly
from gpusolve.operations import editor, writing
from gpusolve.operations.run import Run


def draft_file(draft: Puzzle | Cover, name: str, request: writing.Convert, run: Run) -> bytes:
    """TOML holds a draft whole. Printing needs the pieces, and any other format a finished puzzle."""
    if name.endswith(".toml") and isinstance(draft, Puzzle):
        from gpusolve.formats.own.toml_write import dumps

        return dumps([draft], draft=True).encode(errors="replace")
    puzzle = editor.with_pieces(draft) if writing.is_printed(name) else editor.finished(draft)
    return writing.encode([puzzle], name, request, run)


def check_solution(puzzle: Puzzle | Cover, solution: Solution, gaps: bool) -> None:
    try:
        verify(adjust(puzzle, gaps=gaps), solution)
    except AssertionError:
        raise InputError("That is not a solution of this puzzle.") from None


def check_plan(puzzle: Puzzle, plan: Disassembly) -> None:
    check_solution(puzzle, plan.solution, gaps=False)
    try:
        replay(puzzle, plan)
    except (AssertionError, LookupError, OverflowError):
        raise InputError("Those moves do not take this puzzle apart.") from None
