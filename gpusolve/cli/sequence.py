"""`gpusolve count` over a range of sizes."""

from collections.abc import Sequence
from typing import Any

from gpusolve.cli.classes import Classes
from gpusolve.cli.report import note, say, say_json
from gpusolve.model import Cover, InputError, Puzzle, SearchTimeout
from gpusolve.operations import sequences
from gpusolve.solver import Solver

NONE_FOUND = "These terms bear out no recurrence. One of order k needs at least 2k + 1 of them."


def count_sizes(
    puzzles: Sequence[Puzzle | Cover],
    sizes: str,
    solver: Solver,
    classes: Classes,
    recurrence: bool,
    b_file: bool,
    as_json: bool,
) -> None:
    """Print each term as it is found."""
    puzzle, *others = puzzles
    if others:
        raise InputError("a range of sizes takes the pieces of one board; choose it with --board")
    if isinstance(puzzle, Cover):
        raise InputError(f"{puzzle.name}: an exact cover has no board, so sizes do not apply")
    family, terms = sequences.family(puzzle, sizes, *classes), list[int]()
    for text in family.board(family.lengths[0]).notes[len(puzzle.notes) :]:
        note(text)
    if not puzzle.gaps and all(piece.low == piece.high for piece in puzzle.pieces):
        note(f'{puzzle.name}: the amounts are fixed, so few sizes can be filled; amount = "any" frees them.')
    try:
        for length, result in zip(family.lengths, sequences.terms(family, solver)):
            size, more = family.size(length), dict[str, Any]()
            wanted = recurrence and length == family.lengths[-1]
            if not as_json:
                line = sequences.b_line(length, family.term(result))
                say(line if b_file else f"{size}: {classes.words(result)}\n", nl=False)
            found = sequences.recurrence([*terms, family.term(result)], family, solver) if wanted else None
            terms.append(family.term(result))
            if as_json:
                if wanted:
                    more = {
                        "recurrence": found and found.coefficients,
                        "proved": bool(found and found.proved),
                    }
                status = "solved" if result.count else "impossible"
                say_json(puzzle, solver, status, board=size, size=size, **classes.keys(result), **more)
            elif wanted:
                say("\n".join("# " * b_file + line for line in str(found or NONE_FOUND).split("\n")))
    except SearchTimeout:
        for size in map(family.size, family.lengths[len(terms) :] if as_json else ()):
            say_json(puzzle, solver, "timeout", board=size, size=size)
        raise
