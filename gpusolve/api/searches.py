"""Finding solutions, and counting them."""

from collections.abc import Callable, Iterator
from typing import Any, Unpack, overload

from gpusolve import model
from gpusolve.api.call import Call, FileName, Keywords, Source, Symmetry
from gpusolve.api.records import Drawn, Levels, Picture, Puzzle, Solution, answer, picture_of
from gpusolve.model.estimate import Estimate
from gpusolve.model.fullest import Fullest
from gpusolve.operations.searches import counting, solving
from gpusolve.operations.searches.counting import Count, Group, LongCount, Order, Trace
from gpusolve.operations.searches.solving import ENDLESS, Solve


class FullestPacking(Drawn):
    """The packing with the fewest gaps that was found."""

    def __init__(self, puzzle: model.Puzzle | model.Cover, found: Fullest) -> None:
        self.solution: Solution | None = None if found.solution is None else answer(puzzle, found.solution)
        self.gaps, self.least, self.proved = found.gaps, found.least, found.proved
        self._puzzle, self._verdict = puzzle, found.verdict

    def picture(self) -> Picture:
        return picture_of(self._puzzle, [] if self.solution is None else [self.solution], self._verdict)

    def __repr__(self) -> str:
        return f"Fullest(gaps={self.gaps}, least={self.least}, proved={self.proved})"


@overload
def solve(puzzle: Puzzle, **settings: Unpack[Keywords]) -> Solution | None: ...
@overload
def solve(puzzle: Source, **settings: Unpack[Keywords]) -> Any: ...
def solve(puzzle: Source, **settings: Unpack[Keywords]) -> Any:
    """One solution, or None if there is none. That of an exact cover is a list of rows."""
    return next(_stream(puzzle, Solve(), settings), None)


def solutions(
    puzzle: Source, *, distinct: bool = False, symmetry: Symmetry | None = None, **settings: Unpack[Keywords]
) -> Iterator[Any]:
    """Each solution or, with `distinct`, one of each class, lazily."""
    return _stream(puzzle, Solve(all=True, distinct=distinct, symmetry=symmetry), settings)


@overload
def sample(puzzle: Puzzle, *, seed: int | None = None, **settings: Unpack[Keywords]) -> Solution | None: ...
@overload
def sample(puzzle: Source, *, seed: int | None = None, **settings: Unpack[Keywords]) -> Any: ...
def sample(puzzle: Source, *, seed: int | None = None, **settings: Unpack[Keywords]) -> Any:
    """One solution, drawn uniformly at random, or None if there is none."""
    return next(samples(puzzle, seed=seed, **settings), None)


def samples(
    puzzle: Source,
    *,
    seed: int | None = None,
    distinct: bool = False,
    symmetry: Symmetry | None = None,
    **settings: Unpack[Keywords],
) -> Iterator[Any]:
    """Solutions without end, drawn uniformly and independently. With `distinct`, each class is as likely."""
    request = Solve(random=True, limit=ENDLESS, seed=seed, distinct=distinct, symmetry=symmetry)
    return _stream(puzzle, request, settings)


def _stream(puzzle: Source, request: Solve, settings: Keywords) -> Iterator[Any]:
    with Call(settings) as call:
        found = solving.solve(call.read(puzzle), request, call.run)

    def returned(solution: model.Solution) -> Any:
        result = answer(found.puzzle, solution)
        if found.built:
            result.separable = found.separable
        return result

    return (returned(solution) for solution in call.lazily(iter(found)))


def fullest(
    puzzle: Source, *, on_better: Callable[[FullestPacking], None] | None = None, **settings: Unpack[Keywords]
) -> FullestPacking:
    """The packing with the fewest empty cells. Out of time, it is the best so far, and is not `proved`."""
    with Call(settings) as call:
        loaded = call.read(puzzle)
        if on_better:
            call.watch = lambda better: on_better(FullestPacking(loaded, better))
        return FullestPacking(loaded, solving.fullest(loaded, call.run))


def count(
    puzzle: Source,
    *,
    distinct: bool = False,
    symmetry: Symmetry | None = None,
    checkpoint: FileName | None = None,
    client: Any = None,
    **settings: Unpack[Keywords],
) -> int:
    """The total or, with `distinct`, the number of classes under the puzzle's symmetries."""
    request, long = (
        Count(distinct=distinct, symmetry=symmetry),
        LongCount(checkpoint=checkpoint, client=client),
    )
    with Call(settings) as call, counting.long_count([loaded := call.read(puzzle)], long, call.run):
        result = counting.count(loaded, request, call.run)
    return result.count if result.distinct is None else result.distinct


def estimate(puzzle: Source, *, seed: int | None = None, **settings: Unpack[Keywords]) -> Estimate:
    """An unbiased estimate of the total, with a 95% interval. It stops at an error of 1%, or after 10 s."""
    request = counting.Estimating(estimate=True, seed=seed)
    with Call(settings) as call:
        return counting.estimate(call.read(puzzle), request, call.run)


@overload
def count_by_pieces(puzzle: Source, **settings: Unpack[Keywords]) -> list[Group]: ...
@overload
def count_by_pieces(
    puzzle: Source, *, distinct: bool, **settings: Unpack[Keywords]
) -> list[Group] | list[counting.ClassedGroup]: ...
def count_by_pieces(
    puzzle: Source, *, distinct: bool = False, **settings: Unpack[Keywords]
) -> list[Group] | list[counting.ClassedGroup]:
    """The total for each choice of pieces that has a solution and, with `distinct`, its classes."""
    with Call(settings) as call:
        if distinct:
            return counting.count_classes_by_pieces(
                call.read(puzzle), counting.Count(distinct=True), call.run
            )
        return counting.count_by_pieces(call.read(puzzle), call.run)


def count_each(puzzle: Source, **settings: Unpack[Keywords]) -> dict[tuple[str, ...], int]:
    """The total for each challenge of a board with groups of labels, by the labels that it opens."""
    with Call(settings) as call:
        return counting.count_each(call.read(puzzle), call.run)


def solve_each(puzzle: Source, **settings: Unpack[Keywords]) -> dict[tuple[str, ...], bool]:
    """Whether each challenge has a solution. This is quicker than counting them."""
    with Call(settings) as call:
        return counting.solve_each(call.read(puzzle), call.run)


def trace(
    puzzle: Source,
    *,
    order: Order = Trace.order,
    merge_depth: int | None = None,
    mirrors: bool = False,
    **settings: Unpack[Keywords],
) -> Levels:
    """One record for each level of the search, with its `piece`, `states` and `ways`."""
    request = Trace(order=order, merge_depth=merge_depth, mirrors=mirrors)
    with Call(settings) as call:
        levels = Levels(counting.trace(loaded := call.read(puzzle), request, call.run).levels)
    levels.title = loaded.name
    return levels
