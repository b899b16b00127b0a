"""One more piece of a solution that agrees with the pieces already placed, or else which of them to lift."""

import contextlib
from dataclasses import replace
from functools import cached_property

from gpusolve.compile.position import is_solved
from gpusolve.compile.validate import validate
from gpusolve.geometry.position import lifted, reading_order
from gpusolve.model import Cover, Message, Placed, Puzzle, SearchTimeout, Solution, printable
from gpusolve.model.disassembly import Assembly
from gpusolve.model.record import value_record
from gpusolve.model.wording import listed, many
from gpusolve.motion.building import buildable, building_order, judge, slides_in, unplaced
from gpusolve.solver import Solver
from gpusolve.tools.explain.reasons import QUICK_SECONDS, proofs, simple_reasons
from gpusolve.tools.explain.repairs import placed_name

INTERLOCKED = Message(
    "The pieces cannot all be slid in one at a time: some that are in place must move, or come out again, "
    "to let others in",
    "moves",
)
LOCKED = "the other pieces fit around these, but in no way that comes apart by straight slides"


@value_record
class Hint:
    possible: bool  # whether the position can be finished
    text: str  # one sentence, safe to print
    pieces: Solution = ()  # those revealed; none if the position is finished, or cannot be
    left: int = 0  # pieces of that solution that are still hidden
    lifts: tuple[Solution, ...] = ()  # lifting the pieces of any one of these lets it be finished
    reasons: tuple[str, ...] = ()
    separable: bool | None = None  # as for an Assembly, of the solution that the hint leads to
    remark: str = ""  # what someone who holds real pieces must know besides

    @property
    def solves(self) -> bool:
        """Whether the revealed pieces finish a solution that is known to come apart."""
        return bool(self.pieces and not self.left and self.separable)


def hint(puzzle: Puzzle | Cover, solver: Solver, count: int = 1) -> Hint:
    """Reveal `count` pieces, from the first free cell on, or in a solid in an order in which they go in.

    A solution always holds the placed pieces and the new ones together, so hints that are followed one
    after another are all parts of the solution that they end in.
    """
    if isinstance(puzzle, Cover):
        return _options(puzzle, solver, count)
    validate(puzzle)
    position, assembly, reasons = _Position(puzzle, solver), None, []
    if is_solved(puzzle):
        assembly = judge(puzzle, puzzle.placed, solver)
        if assembly.locked:  # it is the only assembly of this position
            assembly = Assembly(puzzle.placed, False, locked=True)
    elif not (reasons := proofs(puzzle, solver)):
        assembly = buildable(puzzle, solver)
    if assembly is None:
        return position.dead_end(reasons)
    if assembly.separable is False and puzzle.placed:
        if position.can_be_built:
            return position.dead_end([LOCKED])
        if position.whole is not None and position.whole.separable is None:
            assembly = Assembly(assembly.solution, None, position.whole.doubt, locked=True)
    return _next_pieces(puzzle, assembly, solver, count)


def _options(cover: Cover, solver: Solver, count: int) -> Hint:
    solution = None if proofs(cover, solver) else solver.solve(cover)
    if solution is None:
        return _no_solution(cover, solver)
    options = [f"option {placed.option} ({printable(placed.piece)})" for placed in solution[:count]]
    text = f"Choose {listed(options) or 'no option'}."
    return Hint(True, text, solution[:count], len(solution[count:]), separable=True)


def _no_solution(puzzle: Puzzle | Cover, solver: Solver) -> Hint:
    return Hint(False, "The puzzle has no solution.", reasons=tuple(simple_reasons(puzzle, solver)))


def _next_pieces(puzzle: Puzzle, assembly: Assembly, solver: Solver, count: int) -> Hint:
    hidden = sorted(unplaced(puzzle, assembly.solution), key=lambda each: min(map(reading_order, each.cells)))
    remark = assembly.remark
    if assembly.separable:
        hidden = building_order(puzzle, hidden, solver)
        remark = "" if slides_in(puzzle, assembly.solution) else INTERLOCKED
    if hidden:
        text = f"Place {listed(list(map(_where_and_how, hidden[:count])))}."
    else:
        text = "No piece is left to place." if assembly.locked else "The puzzle is already solved."
    revealed, left = tuple(hidden[:count]), len(hidden[count:])
    return Hint(True, text, revealed, left, separable=assembly.separable, remark=remark)


def _where_and_how(placed: Placed) -> str:
    sides = ", ".join(printable(label) or "none" for label in placed.sides)
    return placed_name(placed) + (f" ({sides}, clockwise from the top)" if sides else "")


class _Position:
    """The search for pieces to lift."""

    def __init__(self, puzzle: Puzzle, solver: Solver) -> None:
        self.puzzle, self.solver = puzzle, solver
        self.empty = replace(puzzle, placed=())

    @cached_property
    def whole(self) -> Assembly | None:
        """An assembly with every piece lifted."""
        return self._assembly(self.empty, self.solver)

    @property
    def can_be_built(self) -> bool:
        return bool(self.whole and self.whole.separable)

    def _assembly(self, puzzle: Puzzle, solver: Solver) -> Assembly | None:
        return None if proofs(puzzle, solver) else buildable(puzzle, solver)

    def _ending(self, puzzle: Puzzle, solver: Solver) -> Solution | None:
        """A solution to steer for. A locked one will do only where none is known to come apart."""
        found = self._assembly(puzzle, solver)
        return None if found is None or (found.locked and self.can_be_built) else found.solution

    def dead_end(self, reasons: list[str]) -> Hint:
        puzzle, solver = self.puzzle, self.solver
        if not puzzle.placed:
            return _no_solution(puzzle, solver)
        lifts: list[Solution] = []
        advice = ", and the time ran out before a piece to lift was found"
        with contextlib.suppress(
            SearchTimeout
        ):  # the position is proved hopeless, however long the rest takes
            for placed in puzzle.placed:
                if self._ending(lifted(puzzle, placed), solver) is not None:
                    lifts.append((placed,))
                    solver = solver.limited(QUICK_SECONDS)  # other choices are not worth waiting for
            if not lifts and self.whole:
                lifts.append(self._in_the_way(self.whole.solution))
            elif not lifts:
                advice = ", and the puzzle has no solution even with every piece lifted"
                reasons = simple_reasons(self.empty, solver)
        if lifts and len(lifts[0]) > 1:
            advice = (
                f". Lift {many(len(lifts[0]), 'piece')}: {listed(list(map(placed_name, lifts[0])), 1000)}"
            )
        elif lifts:
            advice = f". Lift {listed([placed_name(placed) for (placed,) in lifts], last='or')}"
        text = f"This position cannot be finished{advice}."
        return Hint(False, text, lifts=tuple(lifts), reasons=tuple(reasons))

    def _in_the_way(self, solution: Solution) -> Solution:
        """Pieces to lift, none of which could be spared: put the others back while a solution remains."""
        kept: list[Placed] = []
        for placed in self.puzzle.placed:
            agrees = any(
                (each.piece, set(each.cells)) == (placed.piece, set(placed.cells))
                and placed.edges in ((), each.edges)
                for each in solution
            )
            position = replace(self.puzzle, placed=(*kept, placed))
            if found := solution if agrees else self._ending(position, self.solver):
                kept.append(placed)
                solution = found
        return tuple(placed for placed in self.puzzle.placed if placed not in kept)
