"""Cheap proofs that a puzzle has no solution. Each is a sentence, with no capital and no full stop.

They look at the remainder: the free cells and the unused pieces. None is ever given for a puzzle that
has a solution, and none is promised for one that has not.
"""

import contextlib
import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from gpusolve.formats.adjust import adjust
from gpusolve.geometry.compile import Compiled, compile_puzzle
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import signature
from gpusolve.geometry.validate import validate
from gpusolve.model import Array, Cover, LimitError, Puzzle, SearchTimeout, printable
from gpusolve.tools import colourings, counting
from gpusolve.tools.position import most_gaps, parts, reading_order, remainder
from gpusolve.tools.wording import at, listed, many

if TYPE_CHECKING:
    from gpusolve.solver import Solver

QUICK_SECONDS = 2.0
MOST_OF_A_KIND = 3
FLIPPING = "flipping would solve it: the pieces may not turn over now (--flip lets them)"
REFLECTING = "flipping pieces into their mirror images would solve it (--flip), so one may be drawn mirrored"


def quick_reasons(puzzle: Puzzle | Cover, solver: "Solver") -> list[str]:
    """What can be said in a moment about a puzzle that is known to have no solution. It never times out."""
    solver = solver.limited(QUICK_SECONDS)
    reasons = proofs(puzzle, solver)
    with contextlib.suppress(SearchTimeout, LimitError):
        free = flipped(puzzle)
        if free and not counting.miscounted(free) and solver.solve(free) is not None:
            reasons.append(flipping(free))
    return reasons


def flipped(puzzle: Puzzle | Cover) -> Puzzle | None:
    """The puzzle with flips allowed, if that gives some piece a new orientation."""
    if isinstance(puzzle, Cover):
        return None
    grid, free = GRIDS[puzzle.grid], adjust(puzzle, flip=True)
    pairs = zip(puzzle.pieces, free.pieces)
    return free if any(a != b and signature(grid, a) != signature(grid, b) for a, b in pairs) else None


def flipping(puzzle: Puzzle) -> str:
    return REFLECTING if GRIDS[puzzle.grid].solid else FLIPPING


def proofs(puzzle: Puzzle | Cover, solver: "Solver") -> list[str]:
    """The proofs that are found before the solver's time is up."""
    found: list[str] = []
    with contextlib.suppress(SearchTimeout):
        for sentence in _cover_proofs(puzzle) if isinstance(puzzle, Cover) else _proofs(puzzle, solver):
            found.append(sentence)  # one by one, so that a timeout loses none
    return found


def _proofs(puzzle: Puzzle, solver: "Solver") -> Iterator[str]:
    validate(puzzle)
    counts = [*counting.area(puzzle), *islice(counting.marks(puzzle).values(), MOST_OF_A_KIND)]
    yield from counts
    solver.check()
    rest, left = remainder(puzzle), " left" if puzzle.placed else ""
    compiled = compile_puzzle(rest)
    misfits = [*_homeless(rest, compiled, left), *_uncovered(compiled, left)]
    yield from misfits
    if counts:  # the other proofs count too, and would only say the same less plainly
        return
    sealed = list(islice(_sealed(rest, compiled, solver), MOST_OF_A_KIND))
    yield from sealed
    if not misfits and not sealed and compiled.problem.placements:
        for sentence in colourings.attempts(rest, compiled.problem, compiled.cells, left):
            if sentence:
                yield sentence
                return
            solver.check()


def _homeless(rest: Puzzle, compiled: Compiled, left: str) -> Iterator[str]:
    places = np.bincount(compiled.problem.kind, minlength=len(rest.pieces)).tolist()
    short = [(piece, count) for piece, count in zip(rest.pieces, places) if piece.low > count]
    if names := [printable(piece.name) for piece, count in short if not count]:
        subject = f"pieces {listed(names)} fit" if names[1:] else f"piece {names[0]} fits"
        yield f"{subject} nowhere {'in the space left' if left else 'on the board'}"
    for piece, count in [each for each in short if each[1]][:MOST_OF_A_KIND]:
        name = printable(piece.name)
        yield f"piece {name} has {piece.low:,} copies{left}, but only {many(count, 'placement')}"


def _uncovered(compiled: Compiled, left: str) -> Iterator[str]:
    problem = compiled.problem
    bare = np.ones(problem.cells, bool)
    bare[problem.covers] = False
    cells = sorted((compiled.cells[i] for i in np.flatnonzero(bare & problem.required)), key=reading_order)
    if cells:
        yield f"no piece{left} can cover cell{'s' * (len(cells) > 1)} {listed(list(map(at, cells)))}"
    elif problem.max_gaps is not None and bare.sum() > problem.max_gaps:
        count = many(int(bare.sum()), "cell")
        yield f"no piece{left} can cover {count} of the board, and only {problem.max_gaps:,} may stay empty"


def _sealed(rest: Puzzle, compiled: Compiled, solver: "Solver") -> Iterator[str]:
    problem, region = compiled.problem, _regions(rest, compiled)
    names, areas = np.unique(region, return_counts=True)
    if len(names) < 2:
        return
    home, sizes, gaps = region[problem.covers[problem.starts[:-1]]], np.diff(problem.starts), most_gaps(rest)
    regions, proved = sorted(zip(areas.tolist(), names.tolist())), False
    for area, name in regions:
        if proved and name == regions[-1][1]:  # the largest is just what the others leave
            return
        solver.check()
        inside = np.flatnonzero(region == name)
        fitting = colourings.kind_values(problem, sizes, home == name)
        needed = max(int(problem.required[inside].sum()), area - gaps)
        if not counting.reachable([(values, 0, high) for values, _, high in fitting], needed, area, area):
            proved, first = True, min((compiled.cells[i] for i in inside), key=reading_order)
            yield (
                f"a region of {many(area, 'cell')} at {at(first)} is sealed off, "
                "and no choice of the pieces that fit there can fill it"
            )


def _regions(rest: Puzzle, compiled: Compiled) -> Array:
    """A number for each cell, shared by cells that touch or that a piece in separate parts can link."""
    problem, index = compiled.problem, {cell: item for item, cell in enumerate(compiled.cells)}
    region = np.zeros(problem.cells, np.int16)
    for number, part in enumerate(parts(rest.grid, compiled.cells)):
        region[[index[cell] for cell in part]] = number
    if region.any():
        under = region[problem.covers]
        bridges = under[1:] != under[:-1]
        bridges[problem.starts[1:-1] - 1] = False
        pairs = np.unique(under[1:][bridges].astype(np.int32) * problem.cells + under[:-1][bridges])
        ends, joined = np.divmod(pairs, problem.cells), np.arange(problem.cells)
        while (joined[ends[0]] != joined[ends[1]]).any():
            a, b = joined[ends[0]], joined[ends[1]]
            np.minimum.at(joined, np.maximum(a, b), np.minimum(a, b))
            while (joined != joined[joined]).any():
                joined = joined[joined]
        return joined[region]
    return region


def _cover_proofs(cover: Cover) -> Iterator[str]:
    holders = Counter(chain.from_iterable(cover.options))
    primary = {number: item for number, item in enumerate(cover.items) if not item.secondary}
    short = [(item, holders[number]) for number, item in primary.items() if holders[number] < item.low]
    if names := [printable(item.name) for item, count in short if not count]:
        yield f"no option covers item{'s' * (len(names) > 1)} {listed(names)}"
    for item, count in [each for each in short if each[1]][:MOST_OF_A_KIND]:
        name = printable(item.name)
        yield f"item {name} is needed {item.low:,} times, but is in only {many(count, 'option')}"
    exact = {number for number, item in primary.items() if item.low == item.high}
    step = math.gcd(*{len(exact.intersection(option)) for option in cover.options})
    total = sum(primary[number].low for number in exact)
    if step and total % step:
        yield f"every option covers a multiple of {step:,} required items, but {total:,} are to be covered"
