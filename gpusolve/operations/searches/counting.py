"""Counting solutions: in all, by choice of pieces, for each challenge, and level by level."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from gpusolve.model import Cover, InputError, Message, Puzzle, Result, Solution
from gpusolve.operations.requests import (
    Conflicts,
    Equivalence,
    Request,
    Words,
    file_name,
    option,
    request,
    seed_or_random,
)
from gpusolve.operations.run import Advice, Run
from gpusolve.operations.searches.answers import (
    note_assemblies,
    note_classes,
    note_outcome,
    note_reasons,
    packing,
    require_challenge,
)
from gpusolve.solver import open_groups

if TYPE_CHECKING:
    from gpusolve.model.estimate import Estimate

ESTIMATE_SECONDS = 10.0
Order = Literal["auto", "pieces", "sweep", "tightest"]
Count = Equivalence  # a count has no other options


@request
class LongCount(Request):
    checkpoint: Any = option(None, "Record the work in this file, and resume from it.", "FILE")
    scheduler: str | None = option(None, "Count on a running Dask cluster.", "ADDRESS")
    workers: int | None = option(None, "Count on N local workers.", least=1, most=1024)
    client: Any = option(None)  # of a Dask cluster

    def conflicts(self) -> Conflicts:
        return [(self.scheduler and self.workers, "give {scheduler} or {workers}, not both")]

    @property
    def wanted(self) -> bool:
        return any(value is not None for value in vars(self).values())


@request
class Estimating(Request):
    estimate: bool = option(False, "Estimate the total, to 1% or for as long as {timeout}. [default: 10 s]")
    seed: int | None = option(None, "Of {estimate}, to make the same runs again.")

    def conflicts(self) -> Conflicts:
        return [(self.seed is not None and not self.estimate, "{seed} needs {estimate}")]


@request
class Trace(Request):
    order: Order = option("auto", "The rule that says what to place next.")
    merge_depth: int | None = option(None, "Merge on the first N levels only.")
    mirrors: bool = option(False, "Merge states that are turned or mirrored images, too.")


class Planned(NamedTuple):
    """The event that comes before a trace's first Level."""

    plan: str


class Group(NamedTuple):
    """The solutions that use one choice of pieces."""

    pieces: dict[str, int]
    total: int


class ClassedGroup(NamedTuple):
    pieces: dict[str, int]
    total: int
    distinct: int


def count(puzzle: Puzzle | Cover, request: Count, run: Run) -> Result:
    require_challenge(puzzle)
    note_classes(puzzle, request, run)
    advice = Message("At its present pace this count will take hours or more", "estimate")
    result = run.solver.count(puzzle, request.classed, request.reflections, lambda: run.note(advice, Advice))
    note_outcome(puzzle, result.count, run)
    return result


def estimate(puzzle: Puzzle | Cover, request: Estimating, run: Run) -> "Estimate":
    """Raises SearchTimeout if no run reaches a solution in time. It is 0 only if that is exact."""
    require_challenge(puzzle)
    seconds = (
        ESTIMATE_SECONDS if run.settings is None or run.settings.timeout is None else run.settings.timeout
    )
    found = run.solver_for(seconds).estimate(puzzle, seed_or_random(request.seed), seconds)
    note_outcome(puzzle, found.estimate, run)
    return found


@contextmanager
def long_count(puzzles: Sequence[Puzzle | Cover], request: LongCount, run: Run) -> Iterator[None]:
    """Within this block, counts of these puzzles use the request's checkpoint and cluster."""
    with ExitStack() as stack:
        for puzzle in filter(has_challenges, puzzles if request.wanted else ()):
            raise InputError(Message(f"{puzzle.name}: a checkpoint or cluster counts one challenge", "open"))
        if request.checkpoint is not None:
            stack.enter_context(run.solver.checkpoint(file_name("checkpoint", request.checkpoint), puzzles))
        if where := request.scheduler or request.workers:
            stack.enter_context(run.solver.workers(where))
        if request.client is not None:
            stack.enter_context(run.solver.cluster(request.client))
        yield


def count_with_sample(puzzle: Puzzle, run: Run) -> tuple[int, Solution | None]:
    """The total, and one solution picked at random."""
    require_challenge(puzzle)
    total, solution = run.solver.sample(puzzle)
    note_outcome(puzzle, total, run)
    return total, solution


def count_by_pieces(puzzle: Puzzle | Cover, run: Run) -> list[Group]:
    require_challenge(puzzle)
    groups = [Group(*group) for group in run.solver.count_by_pieces(packing(puzzle, "pieces to count by"))]
    note_outcome(puzzle, groups, run)
    return groups


def count_classes_by_pieces(puzzle: Puzzle | Cover, request: Count, run: Run) -> list[ClassedGroup]:
    """The same, with the distinct solutions that each choice has as a puzzle of its own."""
    from gpusolve.tools.choices import distinct_counts

    groups = count_by_pieces(puzzle := packing(puzzle, "pieces to count by"), run)
    classes = distinct_counts(puzzle, groups, run.solver, request.reflections)
    return [ClassedGroup(*group, distinct) for group, distinct in zip(groups, classes)]


def has_challenges(puzzle: Puzzle | Cover) -> bool:
    """Whether some group of labels has none open yet."""
    return bool(open_groups(puzzle))


def count_each(puzzle: Puzzle | Cover, run: Run) -> dict[Words, int]:
    """The total for each challenge, by all the labels that it opens."""
    puzzle = packing(puzzle, "labels")
    return _by_labels(puzzle, run.solver.count_openings(puzzle), run)


def solve_each(puzzle: Puzzle | Cover, run: Run) -> dict[Words, bool]:
    """Whether each challenge has a solution."""
    puzzle = packing(puzzle, "labels")
    return _by_labels(puzzle, run.solver.decide_openings(puzzle), run)


def _by_labels(puzzle: Puzzle, answers: dict[Words, Any], run: Run) -> dict[Words, Any]:
    if any(answers.values()):
        note_assemblies(puzzle, run)
    else:  # a fault that spoils every challenge shows in the first
        from gpusolve.formats.adjust import adjust

        note_reasons(adjust(puzzle, opened=next(iter(answers))), run)
    return {(*puzzle.board.opened, *labels): answer for labels, answer in answers.items()}


def trace(puzzle: Puzzle | Cover, request: Trace, run: Run) -> Result:
    """Count, with an event for the plan and for each Level."""
    require_challenge(puzzle)
    options = request.order, request.merge_depth, request.mirrors
    result = run.solver.trace(puzzle, *options, run.emit, lambda plan: run.emit(Planned(plan)))
    note_outcome(puzzle, result.count, run)
    return result
