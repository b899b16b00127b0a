"""Taking solids apart."""

from gpusolve.model import Cover, Puzzle, Solution
from gpusolve.model.disassembly import Separability, SeparabilityTimeout
from gpusolve.motion.search import disassemble, take_apart
from gpusolve.operations.requests import Request, option, request
from gpusolve.operations.run import Run
from gpusolve.operations.searches.answers import note_reasons, require_challenge


@request
class Apart(Request):
    limit: int = option(10, "Give the plans of the N hardest assemblies. [default: 1, or 10 with {json}]")


def apart(puzzle: Puzzle | Cover, request: Apart, run: Run) -> Separability:
    """Decide each distinct assembly. What is known so far is an event, and a timeout's `partial`."""
    require_challenge(puzzle)
    try:
        run.best = found = take_apart(puzzle, run.solver, request.limit, run.improve)
    except SeparabilityTimeout as timeout:
        run.best = timeout.partial
        raise
    if not found.assemblies:
        note_reasons(puzzle, run)
    return found


def assembly_apart(puzzle: Puzzle, assembly: Solution, run: Run) -> Separability:
    """The same for one given assembly."""
    plan = disassemble(puzzle, assembly, run.solver)
    return Separability(1, {plan.level: 1}, (plan,)) if plan else Separability(1, {}, ())
