"""Finding solutions, and counting them."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any, NamedTuple, Unpack, overload

from gpusolve import model
from gpusolve.api.arguments import (
    Call,
    FileName,
    Settings,
    Source,
    Symmetry,
    classes,
    file_name,
    seed_of,
    whole,
)
from gpusolve.api.records import Drawn, Picture, Puzzle, Solution, Trace, answer, picture_of
from gpusolve.model import fullest as fullest_record
from gpusolve.solver import NO_SYMMETRY


class Fullest(Drawn):
    """The packing with the fewest gaps that was found."""

    def __init__(self, puzzle: model.Puzzle, found: fullest_record.Fullest) -> None:
        self.solution: Solution | None = None if found.solution is None else answer(puzzle, found.solution)
        self.gaps, self.least, self.proved = found.gaps, found.least, found.proved
        self._puzzle, self._verdict = puzzle, found.verdict

    def picture(self) -> Picture:
        return picture_of(self._puzzle, [] if self.solution is None else [self.solution], self._verdict)

    def __repr__(self) -> str:
        return f"Fullest(gaps={self.gaps}, least={self.least}, proved={self.proved})"


class Group(NamedTuple):
    """The solutions that use one choice of pieces."""

    pieces: dict[str, int]
    total: int


def _classes(puzzle: model.Puzzle | model.Cover, distinct: bool, symmetry: object) -> tuple[bool, bool]:
    distinct, reflections = classes(distinct, symmetry)
    if distinct and isinstance(puzzle, model.Cover):
        warnings.warn(f"{puzzle.name}: {NO_SYMMETRY}", stacklevel=3)
    return distinct, reflections


@overload
def solve(puzzle: Puzzle, **settings: Unpack[Settings]) -> Solution | None: ...
@overload
def solve(puzzle: Source, **settings: Unpack[Settings]) -> Any: ...
def solve(puzzle: Source, **settings: Unpack[Settings]) -> Any:
    """One solution, or None if there is none. That of an exact cover is a list of rows."""
    call = Call(settings)
    loaded = call.read(puzzle)
    with call.running() as solver:
        found = solver.solve(loaded)
    return None if found is None else answer(loaded, found)


def solutions(
    puzzle: Source, *, distinct: bool = False, symmetry: Symmetry | None = None, **settings: Unpack[Settings]
) -> Iterator[Any]:
    """Each solution or, with `distinct`, one of each class, lazily."""
    call = Call(settings)
    loaded = call.read(puzzle)
    distinct, reflections = _classes(loaded, distinct, symmetry)
    found = call.solver.solutions(loaded, distinct, reflections=reflections)
    return (answer(loaded, solution) for solution in call.lazily(found))


@overload
def sample(puzzle: Puzzle, *, seed: int | None = None, **settings: Unpack[Settings]) -> Solution | None: ...
@overload
def sample(puzzle: Source, *, seed: int | None = None, **settings: Unpack[Settings]) -> Any: ...
def sample(puzzle: Source, *, seed: int | None = None, **settings: Unpack[Settings]) -> Any:
    """One solution, drawn uniformly at random, or None if there is none."""
    return next(samples(puzzle, seed=seed, **settings), None)


def samples(
    puzzle: Source,
    *,
    seed: int | None = None,
    distinct: bool = False,
    symmetry: Symmetry | None = None,
    **settings: Unpack[Settings],
) -> Iterator[Any]:
    """Solutions without end, drawn uniformly and independently. With `distinct`, each class is as likely."""
    call = Call(settings)
    loaded = call.read(puzzle)
    with call.running() as solver:
        found = iter(solver.draws(loaded, seed_of(seed), *_classes(loaded, distinct, symmetry)))
    return (answer(loaded, solution) for solution in call.lazily(found))


def fullest(
    puzzle: Source, *, on_better: Callable[[Fullest], None] | None = None, **settings: Unpack[Settings]
) -> Fullest:
    """The packing with the fewest empty cells. Out of time, it is the best so far, and is not `proved`."""
    call = Call(settings)
    loaded = call.read_packing(puzzle)
    with call.running() as solver:
        report = None if on_better is None else lambda found: on_better(Fullest(loaded, found))
        return Fullest(loaded, solver.fullest(loaded, report))


def count(
    puzzle: Source,
    *,
    distinct: bool = False,
    symmetry: Symmetry | None = None,
    checkpoint: FileName | None = None,
    client: Any = None,
    **settings: Unpack[Settings],
) -> int:
    """The total or, with `distinct`, the number of classes under the puzzle's symmetries."""
    call = Call(settings)
    loaded = call.read(puzzle)
    distinct, reflections = _classes(loaded, distinct, symmetry)
    with call.running() as solver, ExitStack() as stack:
        if checkpoint is not None:
            stack.enter_context(solver.checkpoint(file_name("checkpoint", checkpoint), [loaded]))
        if client is not None:
            stack.enter_context(solver.cluster(client))
        result = solver.count(loaded, distinct, reflections)
    return result.count if result.distinct is None else result.distinct


def count_by_pieces(puzzle: Source, **settings: Unpack[Settings]) -> list[Group]:
    """The total for each choice of pieces that has a solution."""
    call = Call(settings)
    loaded = call.read_packing(puzzle)
    with call.running() as solver:
        return [Group(*group) for group in solver.count_by_pieces(loaded)]


def count_each(puzzle: Source, **settings: Unpack[Settings]) -> dict[tuple[str, ...], int]:
    """The total for each challenge of a board with groups of labels, by the labels that it opens."""
    call = Call(settings)
    loaded = call.read_packing(puzzle, opened=False)
    with call.running() as solver:
        counts = solver.count_openings(loaded)
    return {(*loaded.board.opened, *labels): total for labels, total in counts.items()}


def solve_each(puzzle: Source, **settings: Unpack[Settings]) -> dict[tuple[str, ...], bool]:
    """Whether each challenge has a solution. This is quicker than counting them."""
    call = Call(settings)
    loaded = call.read_packing(puzzle, opened=False)
    with call.running() as solver:
        verdicts = solver.decide_openings(loaded)
    return {(*loaded.board.opened, *labels): solvable for labels, solvable in verdicts.items()}


def trace(
    puzzle: Source,
    *,
    order: str = "auto",
    merge_depth: int | None = None,
    mirrors: bool = False,
    **settings: Unpack[Settings],
) -> Trace:
    """One record for each level of the search, with its `piece`, `states` and `ways`."""
    call = Call(settings)
    loaded = call.read(puzzle)
    merge_depth = None if merge_depth is None else whole("merge_depth", merge_depth)
    with call.running() as solver:
        levels = Trace(solver.trace(loaded, order, merge_depth, mirrors).levels)
    levels.title = loaded.name
    return levels
