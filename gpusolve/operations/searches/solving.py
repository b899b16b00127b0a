"""Finding solutions: one, many, random ones, or the fullest packing."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Array, Cover, Placed, Puzzle, Solution
from gpusolve.model.fullest import Fullest
from gpusolve.operations.requests import Conflicts, Equivalence, option, request, seed_or_random
from gpusolve.operations.run import Run
from gpusolve.operations.searches.answers import (
    note_assemblies,
    note_classes,
    note_reasons,
    note_turns,
    packing,
    require_challenge,
)
from gpusolve.rules import Opening
from gpusolve.solver import Listing

ENDLESS = 2**62  # as a limit


@request
class Solve(Equivalence):
    limit: int | None = option(None, "Show up to N solutions.", least=1)
    all: bool = option(False, "Show every solution.")
    random: bool = option(False, "Draw solutions uniformly at random, and independently.")
    seed: int | None = option(None, "For {random}. [default: chosen, and reported]")
    buildable_first: bool = option(False)  # as for one solution, the first of several is to come apart

    def conflicts(self) -> Conflicts:
        return [
            (self.limit and self.all, "give {limit} or {all}, not both"),
            (self.random and self.all, "random solutions have no end; say how many with {limit}"),
            (self.seed is not None and not self.random, "{seed} goes with {random}"),
        ]

    @property
    def most(self) -> int | None:
        return None if self.all else min(self.limit or 1, ENDLESS)


class Batch(NamedTuple):
    """Solutions as rows of indices into `placements`. Index 0 is padding. A search only adds to it."""

    placements: Sequence[Placed | None]
    rows: Array

    def solutions(self, most: int | None = None) -> Iterator[Solution]:
        placed = self.placements.__getitem__
        return (tuple(filter(None, map(placed, row))) for row in self.rows[:most].tolist())


class FirstAssembly(NamedTuple):
    """The event that comes before an assembly that comes apart is looked for."""

    solution: Solution


class Solutions:
    """The checked solutions that were asked for, found as they are read: one by one, or as `batches`."""

    def __init__(self, puzzle: Puzzle | Cover, request: Solve, run: Run) -> None:
        self.puzzle, self._request, self._run = puzzle, request, run
        self.seed = seed_or_random(request.seed) if request.random else None
        solid = isinstance(puzzle, Puzzle) and (GRIDS[puzzle.grid].solid or Opening.applies(puzzle))
        # Whether the first solution is chosen to come apart, and whether it does. None is "not decided".
        self.built = solid and not request.random and (request.most == 1 or request.buildable_first)
        self.separable: bool | None = None
        self.found = 0
        self._listing: Listing | None = None

    def batches(self) -> Iterator[Batch]:
        for batch in self._buildable_first() if self.built else self._listed():
            if not self.found and (self._request.most != 1 or not self.built):
                note_assemblies(self.puzzle, self._run)
            self.found += len(batch.rows)
            yield batch
        if not self.found:
            note_reasons(self.puzzle, self._run)

    def __iter__(self) -> Iterator[Solution]:
        return self.one_by_one(self.batches())

    def one_by_one(self, batches: Iterable[Batch]) -> Iterator[Solution]:
        for batch in batches:
            for number, solution in enumerate(batch.solutions()):
                if number:
                    self._run.solver.check()
                yield solution

    @property
    def nearest(self) -> Solution | None:
        """If the time ran out before the first solution, the fullest partial packing that was met."""
        return self._listing.nearest if self._listing and not self.found else None

    def _start(self) -> Listing:
        solver, classed, reflections = self._run.solver, self._request.classed, self._request.reflections
        if self.seed is None:
            self._listing = solver.listing(self.puzzle, classed, reflections=reflections)
        else:
            self._listing = solver.draws(self.puzzle, self.seed, classed, reflections)
        return self._listing

    def _listed(self) -> Iterator[Batch]:
        listing = self._start()
        return (Batch(listing.verifier.records, rows) for _, rows in listing.batches(self._request.most))

    def _buildable_first(self) -> Iterator[Batch]:
        from gpusolve.motion.building import buildable

        run = self._run
        assembly = buildable(
            self.puzzle, run.solver, self._start(), lambda first: run.improve(FirstAssembly(first))
        )
        if assembly is None:
            return
        self.separable, first = assembly.separable, assembly.solution
        if assembly.remark:
            run.note(assembly.remark)
        if assembly.separable is False:
            note_turns(self.puzzle, run)
        yield Batch([None, *first], np.arange(1, len(first) + 1)[None])
        most = self._request.most or ENDLESS
        for batch in self._listed() if most > 1 else ():
            others = [set(solution) != set(first) for solution in batch.solutions()]
            yield Batch(batch.placements, batch.rows[others][: most - self.found])


def solve(puzzle: Puzzle | Cover, request: Solve, run: Run) -> Solutions:
    require_challenge(puzzle)
    note_classes(puzzle, request, run)
    return Solutions(puzzle, request, run)


def fullest(puzzle: Puzzle | Cover, run: Run) -> Fullest:
    """The packing with the fewest gaps, with an event for each better one. Out of time, the best so far."""
    require_challenge(puzzle)
    run.best = found = run.solver.fullest(packing(puzzle, "fullest packing"), run.improve)
    if found.solution is not None:
        note_assemblies(puzzle, run)
    elif found.proved:
        run.note("The pieces that must be used do not fit. Let some be left out, by a least amount of 0.")
    return found
