"""Whether real pieces can be put together: the search for an assembly that comes apart.

Nearly every assembly of many small pieces can be peeled, so the first solution usually settles it. An
interlocking puzzle may have one that comes apart among many thousands, and then all the distinct ones are
tried. The search is bounded by its work, so that it repeats. The clock only guards against a slow backend.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Cover, LimitError, Placed, Puzzle, SearchTimeout, Solution
from gpusolve.model.disassembly import Assembly, Disassembly
from gpusolve.motion.axes import can_take_apart, require_sliding
from gpusolve.motion.peeling import peel
from gpusolve.motion.search import first_separable, plan_for
from gpusolve.motion.tensors import MOST_PIECES
from gpusolve.rules.opening import Opening, bodies
from gpusolve.solver import Listing, Solver

FIRST_FEW = 24  # solutions that are looked at one by one
FURTHER_WORK = 3  # times the work of the first solution, which each later stage may take
LEAST_WORK = 0.05  # nominal seconds that the first few may take in any case
LEAST_COMPLETE_WORK = 5.0  # the same for trying all the distinct assemblies
LEAST_SECONDS = 15.0  # by the clock, after the first solution
SEARCH_BYTES = 64 << 20  # for the positions of one assembly's pieces, which is room for about 700,000


def buildable(
    puzzle: Puzzle | Cover,
    solver: Solver,
    listing: Listing | None = None,
    on_first: Callable[[Solution], None] | None = None,
) -> Assembly | None:
    """A solution that comes apart, or else the first solution and what is known; None if there is none.

    It prefers one in which the other pieces slide in around those already placed. `listing` is a fresh
    listing of the puzzle. Once there is a solution, running out of time only leaves the verdict open.
    """
    listing = listing or solver.listing(puzzle)
    solutions = iter(listing)
    if (first := next(solutions, None)) is None:
        return None
    if on_first:
        on_first(first)
    if isinstance(puzzle, Cover) or not can_take_apart(puzzle):
        return judge(puzzle, first, solver)
    work = FURTHER_WORK * listing.work
    listing.max_work = listing.work + max(work, LEAST_WORK)
    solver = solver.limited(max(FURTHER_WORK * solver.seconds, LEAST_SECONDS))
    best = Assembly(first, None, "effort")
    with suppress(SearchTimeout):
        for solution in chain([first], islice(solutions, FIRST_FEW - 1)):
            assembly = judge(puzzle, solution, solver)
            if assembly.separable and (not puzzle.placed or slides_in(puzzle, solution)):
                return assembly
            if solution is first or (assembly.separable and not best.separable):
                best = assembly
            if assembly.doubt == "size" and len(solution) <= MOST_PIECES:  # the next would be as slow
                break
        if not best.separable:
            return _among_all(puzzle, best, max(work, LEAST_COMPLETE_WORK), solver)
    return best


def _among_all(puzzle: Puzzle, fallback: Assembly, work: float, solver: Solver) -> Assembly:
    try:
        listing = solver.listing(puzzle, distinct=True)
        listing.max_work = work
        found = first_separable(puzzle, listing, solver, SEARCH_BYTES)
    except LimitError:
        return replace(fallback, doubt="size")
    if found is not None:
        return Assembly(found, True)
    return Assembly(fallback.solution, False, locked=True) if listing.ended else fallback


def judge(puzzle: Puzzle | Cover, solution: Solution, solver: Solver) -> Assembly:
    """What one solution shows by itself. If it is locked, another may still come apart."""
    if isinstance(puzzle, Cover):
        return Assembly(solution, True)
    if not Opening.applies(puzzle) and (not GRIDS[puzzle.grid].solid or len(solution) < 2):
        return Assembly(solution, True)
    if not can_take_apart(puzzle):
        return Assembly(solution, None, "grid")
    with solver.limits():
        core, _ = _peel(puzzle, solution)
    try:
        if not core or _plan(puzzle, core, solver):
            return Assembly(solution, True)
    except LimitError:
        return Assembly(solution, None, "size")
    return Assembly(solution, None, "effort", locked=True)


def slides_in(puzzle: Puzzle, solution: Solution) -> bool:
    """Whether the rest of a solution can be slid in, one piece at a time, around those already placed."""
    return not can_take_apart(puzzle) or not _peel(puzzle, unplaced(puzzle, solution), puzzle.placed)[0]


def unplaced(puzzle: Puzzle, solution: Solution) -> list[Placed]:
    taken = {cell for placed in puzzle.placed for cell in placed.cells}
    return [placed for placed in solution if placed.cells[0] not in taken]


def building_order(puzzle: Puzzle, pieces: Sequence[Placed], solver: Solver) -> list[Placed]:
    """The pieces that finish a position, in an order in which to add them, near to the one given.

    Those that cannot simply be slid in come first, in the reverse of the order in which they come out.
    """
    if not can_take_apart(puzzle):
        return list(pieces)
    core, outer = _peel(puzzle, pieces, puzzle.placed)
    # For each piece, whether it left or stayed at each removal from its set.
    departures: dict[Placed, list[bool]] = {placed: [] for placed in (*core, *puzzle.placed)}
    with suppress(LimitError, SearchTimeout):
        if core and (plan := _plan(puzzle, tuple(departures), solver)):
            for stage in plan.stages():
                for piece in stage.offsets if stage.move.removes else ():
                    departures[plan.solution[piece]].append(piece in stage.move.pieces)
    return [*sorted(core, key=departures.__getitem__), *outer]


def _peel(puzzle: Puzzle, pieces: Sequence[Placed], fixed: Solution = ()) -> tuple[Solution, Solution]:
    return peel(puzzle.grid, pieces, bodies(puzzle, fixed))


def _plan(puzzle: Puzzle, pieces: Solution, solver: Solver) -> Disassembly | None:
    return plan_for(require_sliding(puzzle), pieces, solver, SEARCH_BYTES)
