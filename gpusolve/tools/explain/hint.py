"""One more piece of a solution that agrees with the pieces already placed, or else which of them to lift."""

import contextlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from gpusolve.compile.validate import validate
from gpusolve.geometry.position import finished, lifted, reading_order, remainder
from gpusolve.model import Cover, Placed, Puzzle, SearchTimeout, Solution, printable
from gpusolve.model.wording import listed, many
from gpusolve.tools.explain.reasons import QUICK_SECONDS, proofs, quick_reasons
from gpusolve.tools.explain.repairs import placed_name

if TYPE_CHECKING:
    from gpusolve.solver import Solver


@dataclass(frozen=True)
class Hint:
    possible: bool  # whether the position can be finished
    text: str  # one sentence, safe to print
    pieces: Solution = ()  # those revealed; none if the position is finished, or cannot be
    left: int = 0  # pieces of that solution that are still hidden
    lifts: tuple[Solution, ...] = ()  # lifting the pieces of any one of these lets it be finished
    reasons: tuple[str, ...] = ()


def hint(puzzle: Puzzle | Cover, solver: "Solver", count: int = 1) -> Hint:
    """Reveal `count` pieces, from the first free cell on.

    A solution always holds the placed pieces and the new ones together, so hints that are followed one
    after another are all parts of the solution that they end in.
    """
    if isinstance(puzzle, Puzzle):
        validate(puzzle)
        if finished(remainder(puzzle)):
            return Hint(True, "The puzzle is already solved.")
    reasons = proofs(puzzle, solver.limited(QUICK_SECONDS))
    solution = None if reasons else solver.solve(puzzle)
    if solution is None:
        return _dead_end(puzzle, tuple(reasons), solver)
    hidden = list(solution)
    if isinstance(puzzle, Puzzle):
        taken = {cell for placed in puzzle.placed for cell in placed.cells}
        hidden = [placed for placed in solution if placed.cells[0] not in taken]
        hidden.sort(key=lambda placed: min(map(reading_order, placed.cells)))
        text = f"Place {listed(list(map(placed_name, hidden[:count])))}."
    else:
        options = [f"option {placed.option} ({printable(placed.piece)})" for placed in hidden[:count]]
        text = f"Choose {listed(options) or 'no option'}."
    return Hint(True, text, tuple(hidden[:count]), len(hidden[count:]))


def _dead_end(puzzle: Puzzle | Cover, reasons: tuple[str, ...], solver: "Solver") -> Hint:
    if isinstance(puzzle, Cover) or not puzzle.placed:
        return Hint(False, "The puzzle has no solution.", reasons=tuple(quick_reasons(puzzle, solver)))
    lifts: list[Solution] = []
    advice = ", and the time ran out before a piece to lift was found"
    with contextlib.suppress(SearchTimeout):  # the position is proved hopeless, however long the rest takes
        for placed in puzzle.placed:
            if _solve(lifted(puzzle, placed), solver) is not None:
                lifts.append((placed,))
                solver = solver.limited(QUICK_SECONDS)  # other choices are not worth waiting for
        if not lifts and (solution := _solve(empty := replace(puzzle, placed=()), solver)) is not None:
            lifts.append(_in_the_way(puzzle, solution, solver))
        elif not lifts:
            advice = ", and the puzzle has no solution even with every piece lifted"
            reasons = tuple(quick_reasons(empty, solver))
    if lifts and len(lifts[0]) > 1:
        advice = f". Lift {many(len(lifts[0]), 'piece')}: {listed(list(map(placed_name, lifts[0])), 1000)}"
    elif lifts:
        advice = f". Lift {listed([placed_name(placed) for (placed,) in lifts], last='or')}"
    return Hint(False, f"This position cannot be finished{advice}.", lifts=tuple(lifts), reasons=reasons)


def _solve(puzzle: Puzzle, solver: "Solver") -> Solution | None:
    return None if proofs(puzzle, solver.limited(QUICK_SECONDS)) else solver.solve(puzzle)


def _in_the_way(puzzle: Puzzle, solution: Solution, solver: "Solver") -> Solution:
    """Pieces to lift, none of which could be spared: put the others back while a solution remains."""
    kept: list[Placed] = []
    for placed in puzzle.placed:
        agrees = any(each.piece == placed.piece and set(each.cells) == set(placed.cells) for each in solution)
        if found := solution if agrees else _solve(replace(puzzle, placed=(*kept, placed)), solver):
            kept.append(placed)
            solution = found
    return tuple(placed for placed in puzzle.placed if placed not in kept)
