"""Choosing pieces from a stock. Each choice gets the figures that it would have as a puzzle of its own.

One listing of the stock's distinct assemblies serves all the choices. A symmetry of the stock may take one
choice to another, its mirror image, and the two then have the same figures. A choice that has more symmetry
than the stock, as when it leaves out the only piece with a handedness, is listed again by itself.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gpusolve.model import Array, Problem, Puzzle
from gpusolve.model.allowance import reserve, tick
from gpusolve.motion.axes import require_sliding
from gpusolve.motion.search import each_level
from gpusolve.motion.tensors import LOCKED
from gpusolve.search.presolve.symmetry import scramble, symmetries
from gpusolve.solver import Listing, Solver

Tally = tuple[int, ...]  # the kind of each piece, in ascending order
CHOICE_BYTES = 800  # that the figures of one take
LISTED_TO_A_COUNT = 1_000  # solutions that can be listed in about the time of one small count


class Choice(NamedTuple):
    """Some pieces, with the number of their distinct assemblies, and of those that come apart."""

    pieces: dict[str, int]
    assemblies: int
    separable: int
    level: int | None  # that of the easiest


def chosen(puzzle: Puzzle, copies: Mapping[str, int]) -> Puzzle:
    """The puzzle with just these pieces."""
    used = ((piece, copies[piece.name]) for piece in puzzle.pieces if piece.name in copies)
    return replace(puzzle, pieces=tuple(replace(piece, low=amount, high=amount) for piece, amount in used))


def ranked(puzzle: Puzzle, solver: Solver) -> list[Choice]:
    """Each choice that has an assembly: the highest level first, and then the fewest that come apart."""
    found = _choices(require_sliding(puzzle), solver, take_apart=True)
    return sorted(
        found, key=lambda each: (not each.separable, -(each.level or 0), each.separable, -each.assemblies)
    )


def distinct_counts(
    puzzle: Puzzle, totals: Sequence[tuple[dict[str, int], int]], solver: Solver, reflections: bool
) -> list[int]:
    """For each of these choices, whose totals are known, the number of classes of its solutions."""
    if sum(total for _, total in totals) > LISTED_TO_A_COUNT * len(totals):
        return [solver.count(chosen(puzzle, copies), True, reflections).distinct or 0 for copies, _ in totals]
    found = _choices(puzzle, solver, take_apart=False, reflections=reflections)
    classes = {frozenset(each.pieces.items()): each.assemblies for each in found}
    return [classes[frozenset(copies.items())] for copies, _ in totals]


def _choices(puzzle: Puzzle, solver: Solver, take_apart: bool, reflections: bool = True) -> Iterator[Choice]:
    listing = solver.listing(puzzle, distinct=True, reflections=reflections)
    problem, names = listing.compiled.problem, listing.compiled.names
    with solver.limits():
        kind_maps = Counter(tuple(symmetry.kinds.tolist()) for symmetry in symmetries(problem))
        board = problem.symmetries
        moved = _kind_hashes(problem, board) if board is not None and len(board) > kind_maps.total() else None
    classes: dict[Tally, Counter[int]] = {}
    for tally, levels in _levels(listing, solver, take_apart).items():
        for image in {tuple(sorted(kinds[kind] for kind in tally)) for kinds in kind_maps}:
            classes.setdefault(image, Counter()).update(levels)
    for tally, levels in sorted(classes.items()):
        solver.check()
        copies = dict(Counter(names[kind] for kind in tally))
        if moved is not None:
            shared = sum(
                n for kinds, n in kind_maps.items() if sorted(kinds[k] for k in tally) == list(tally)
            )
            sums = moved[:, list(tally)].sum(axis=1)
            if np.count_nonzero(sums == sums[0]) > shared:
                alone = solver.listing(chosen(puzzle, copies), distinct=True, reflections=reflections)
                levels = sum(_levels(alone, solver.quiet(), take_apart).values(), Counter())
        easiest = min((level for level in levels if level != LOCKED), default=None)
        yield Choice(copies, levels.total(), levels.total() - levels[LOCKED], easiest)


def _levels(listing: Listing, solver: Solver, take_apart: bool) -> dict[Tally, Counter[int]]:
    """How many of a listing's assemblies have each level. Unless taken apart, all count as LOCKED."""
    kind, found = np.append(listing.compiled.problem.kind, -1), dict[Tally, Counter[int]]()
    untried = ((batch, np.full(len(batch), LOCKED)) for batch, _ in listing.batches())
    for batch, levels in each_level(listing, solver) if take_apart else untried:
        rows = np.column_stack([levels, np.sort(kind[batch], axis=1)]).tolist()
        for (level, *kinds), times in Counter(map(tuple, rows)).items():
            found.setdefault(tuple(kinds[kinds.count(-1) :]), Counter())[level] += times
        with solver.limits():
            reserve(CHOICE_BYTES * len(found), "the list of the choices of pieces")
    return found


def _kind_hashes(problem: Problem, board: Array) -> Array:
    """uint64[symmetries of the board, kinds]: a hash of the cells of each kind's placements, once moved."""
    sums = np.zeros((len(board), len(problem.uses)), np.uint64)
    for row, cells in zip(sums, board if problem.placements else ()):
        tick()
        of_item = np.pad(scramble(cells[: problem.cells]), (0, problem.items - problem.cells))
        np.add.at(row, problem.kind, scramble(np.add.reduceat(of_item[problem.covers], problem.starts[:-1])))
    return sums
