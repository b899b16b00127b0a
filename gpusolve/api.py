"""The public functions. docs/python.md describes them; their names and arguments are kept for good."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from gpusolve.formats.adjust import adjust, select
from gpusolve.formats.matrix import cover_of
from gpusolve.model import Cover, InputError, Level, Puzzle
from gpusolve.solver import Solver, require_opened
from gpusolve.tools.sources import read


def load(
    source: str | Path,
    *,
    board: str | int | None = None,
    flip: bool | None = None,
    gaps: bool = False,
    open: Iterable[str | int] = (),
    format: str | None = None,
) -> Puzzle | Cover:
    """Read a puzzle from a file or the catalogue. The options are those of the command line."""
    chosen = select(read(source, format), None if board is None else str(board))
    if len(chosen) > 1:
        raise InputError(f"{source}: load returns one board, so name one")
    labels = [open] if isinstance(open, str | int) else open
    return adjust(chosen[0], flip=flip, gaps=gaps, opened=[str(label) for label in labels])


def _puzzle(puzzle: Any, optional: Iterable[Hashable] | None) -> Puzzle | Cover:
    if not isinstance(puzzle, Puzzle | Cover | str | Path):
        return cover_of(puzzle, () if optional is None else optional)
    if optional is not None:
        raise InputError("`optional` is for a matrix or lists of items, not for a puzzle")
    loaded = load(puzzle) if isinstance(puzzle, str | Path) else puzzle
    require_opened(loaded, lambda labels: f"load(..., open={labels})")
    return loaded


def solutions(
    puzzle: Any,
    *,
    distinct: bool = False,
    optional: Iterable[Hashable] | None = None,
    backend: str = "auto",
    threads: int | None = None,
    memory: int | None = None,
    timeout: float | None = None,
) -> Iterator[Any]:
    """Each solution, lazily: a tuple of placed pieces or, for an exact cover, a sorted list of rows."""
    loaded = _puzzle(puzzle, optional)
    found = Solver(backend, threads, memory, timeout).solutions(loaded, distinct)
    return (
        ([placed.option for placed in solution] for solution in found) if isinstance(loaded, Cover) else found
    )


def solve(
    puzzle: Any,
    *,
    optional: Iterable[Hashable] | None = None,
    backend: str = "auto",
    threads: int | None = None,
    memory: int | None = None,
    timeout: float | None = None,
) -> Any:
    """One solution, or None if there is none."""
    found = solutions(
        puzzle, optional=optional, backend=backend, threads=threads, memory=memory, timeout=timeout
    )
    return next(found, None)


def count(
    puzzle: Any,
    *,
    distinct: bool = False,
    optional: Iterable[Hashable] | None = None,
    backend: str = "auto",
    threads: int | None = None,
    memory: int | None = None,
    timeout: float | None = None,
    checkpoint: str | Path | None = None,
    client: Any = None,
) -> int:
    """The total or, with `distinct`, the number of classes under the puzzle's symmetries."""
    loaded, solver = _puzzle(puzzle, optional), Solver(backend, threads, memory, timeout)
    with ExitStack() as stack:
        if checkpoint is not None:
            stack.enter_context(solver.checkpoint(checkpoint, [loaded]))
        if client is not None:
            stack.enter_context(solver.cluster(client))
        result = solver.count(loaded, distinct)
    return result.count if result.distinct is None else result.distinct


def trace(
    puzzle: Any,
    *,
    order: str = "auto",
    merge_depth: int | None = None,
    optional: Iterable[Hashable] | None = None,
    backend: str = "auto",
    threads: int | None = None,
    memory: int | None = None,
    timeout: float | None = None,
) -> list[Level]:
    """One record for each level of the search, with its `piece`, `states` and `ways`."""
    solver = Solver(backend, threads, memory, timeout)
    return list(solver.trace(_puzzle(puzzle, optional), order, merge_depth).levels)
