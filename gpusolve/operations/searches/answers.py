"""What every search asks of its puzzle, and what it says beside its answer."""

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Cover, InputError, Message, Puzzle
from gpusolve.model.messages import prefixed
from gpusolve.operations.requests import Equivalence
from gpusolve.operations.run import Reason, Run
from gpusolve.rules import Opening
from gpusolve.solver import open_groups

ASSEMBLIES = "Solutions here are assemblies: the pieces fit, but real ones may not go together or come apart"


def packing(puzzle: Puzzle | Cover, lacking: str) -> Puzzle:
    """Refuse an exact cover, which has no `lacking`."""
    if isinstance(puzzle, Cover):
        raise InputError(f"{puzzle.name}: expected a puzzle, not an exact cover, which has no {lacking}")
    return puzzle


def require_challenge(puzzle: Puzzle | Cover) -> None:
    """Refuse a labelled board on which no challenge has been chosen."""
    if groups := open_groups(puzzle):
        example = ",".join(group[0] for group in groups)
        fact = f"{puzzle.name}: say which labelled cells stay open"
        raise InputError(Message(fact, "open-these", labels=example))


def note_classes(puzzle: Puzzle | Cover, request: Equivalence, run: Run) -> None:
    if request.classed and isinstance(puzzle, Cover):
        fact = "an exact cover has no symmetry to use, so every solution counts as distinct"
        run.note(f"{puzzle.name}: {fact}.")


def note_outcome(puzzle: Puzzle | Cover, solved: object, run: Run) -> None:
    """A 0 comes with its simple reasons. Any other answer for a solid says that it is of assemblies."""
    if solved:
        note_assemblies(puzzle, run)
    else:
        note_reasons(puzzle, run)


def note_reasons(puzzle: Puzzle | Cover, run: Run, prefix: str = "") -> None:
    from gpusolve.tools.explain.reasons import simple_reasons

    backend = run.backend
    for reason in simple_reasons(puzzle, run.solver):
        run.note(prefixed(prefix, reason), Reason)
    run.solver.resources.found_on({backend})  # the answer is the 0, wherever its reasons were found


def note_assemblies(puzzle: Puzzle | Cover, run: Run) -> None:
    if isinstance(puzzle, Puzzle) and may_lock(puzzle) and ASSEMBLIES not in run.notes:
        run.note(
            Message(ASSEMBLIES, "apart" if GRIDS[puzzle.grid].slides or Opening.applies(puzzle) else None)
        )


def may_lock(puzzle: Puzzle) -> bool:
    """Whether it is a box, a tray or a solid of several layers. Pieces in one layer can be lifted out."""
    if Opening.applies(puzzle):
        return True
    return GRIDS[puzzle.grid].solid and len({cell[-1] for cell in puzzle.board.shape.cells}) > 1


def note_turns(puzzle: Puzzle | Cover, run: Run) -> None:
    """For when no assembly comes apart by slides."""
    from gpusolve.motion.axes import can_turn

    if can_turn(puzzle):
        run.note(Message("Real pieces may still come apart by turning", "turns"))
