"""The search for an assembly that real pieces can be put together in."""

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Cover, Puzzle
from gpusolve.model.disassembly import Assembly
from gpusolve.motion.axes import can_take_apart
from gpusolve.motion.search import disassemble, take_apart
from gpusolve.solver import Listing, Solver


def buildable(puzzle: Puzzle | Cover, solver: Solver, listing: Listing | None = None) -> Assembly | None:
    """A solution that comes apart, or else any solution with a verdict; None if there is no solution."""
    solution = next(iter(listing or solver.listing(puzzle)), None)
    if solution is None:
        return None
    if isinstance(puzzle, Cover) or not GRIDS[puzzle.grid].solid:
        return Assembly(solution, True)
    if not can_take_apart(puzzle):
        return Assembly(solution, None, "grid")
    if len(solution) > 64:
        return Assembly(solution, None, "size")
    if disassemble(puzzle, solution, solver):
        return Assembly(solution, True)
    plans = take_apart(puzzle, solver, 1).plans
    return Assembly(plans[0].solution, True) if plans else Assembly(solution, False, locked=True)
