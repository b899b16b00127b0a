"""Taking solids apart."""

from gpusolve.model import Cover, InputError, Puzzle, Solution
from gpusolve.model.disassembly import DEFAULT_BEVEL, MOST_BEVEL, Separability, SeparabilityTimeout
from gpusolve.motion.axes import can_turn as can_turn
from gpusolve.motion.axes import require_sliding
from gpusolve.motion.search import disassemble, take_apart
from gpusolve.operations.requests import Conflicts, Request, option, request
from gpusolve.operations.run import Run
from gpusolve.operations.searches.answers import note_reasons, note_turns, require_challenge


@request
class Apart(Request):
    limit: int = option(10, "Give the plans of the N hardest assemblies. [default: 1, or 10 with {json}]")
    turns: bool = option(False, "Let pieces turn too, as those with bevelled edges can.")
    bevel: float | None = option(
        None,
        f"With {{turns}}: how far edges are cut back, as a share of a cell. [default: {DEFAULT_BEVEL}]",
        "B",
        most=MOST_BEVEL,
    )

    def conflicts(self) -> Conflicts:
        return [(self.bevel is not None and not self.turns, "{bevel} goes with {turns}")]

    def bevel_for(self, puzzle: Puzzle | Cover) -> float | None:
        """That with which pieces may turn, or None if they only slide."""
        if not self.turns:
            return None
        if not can_turn(require_sliding(puzzle)):
            raise InputError(f"{puzzle.name}: only pieces of cubes, or of squares in a tray, can be turned")
        return DEFAULT_BEVEL if self.bevel is None else self.bevel


def apart(puzzle: Puzzle | Cover, request: Apart, run: Run) -> Separability:
    """Decide each distinct assembly. What is known so far is an event, and a timeout's `partial`."""
    require_challenge(puzzle)
    bevel = request.bevel_for(puzzle)
    try:
        run.best = found = take_apart(puzzle, run.solver, request.limit, run.improve, bevel)
    except SeparabilityTimeout as timeout:
        run.best = timeout.partial
        raise
    if not found.assemblies:
        note_reasons(puzzle, run)
    elif not (found.separable or request.turns):
        note_turns(puzzle, run)
    return found


def assembly_apart(puzzle: Puzzle, assembly: Solution, request: Apart, run: Run) -> Separability:
    """The same for one given assembly."""
    bevel = request.bevel_for(puzzle)
    plan = disassemble(puzzle, assembly, run.solver, bevel)
    if not (plan or request.turns):
        note_turns(puzzle, run)
    return Separability(1, {plan.level: 1}, (plan,), bevel) if plan else Separability(1, {}, (), bevel)
