"""Designs that need a turn. A design that slides apart is changed by a cell or two, so that it sticks, and is
kept if a turn frees it. A turn needs room, so it is mostly the last pieces that stick, and the level stays.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random

from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.position import connected
from gpusolve.model import Placed, Puzzle, Shape, Solution
from gpusolve.model.disassembly import DEFAULT_BEVEL
from gpusolve.motion.search import plan_for, take_apart
from gpusolve.motion.turning.search import plan_with_turns
from gpusolve.solver import Solver

CHANGES = 12  # that are tried on one design
QUICK_WORK = 3_000  # for a turn in a changed design, in the unit of `plan_with_turns`
THOROUGH_WORK = 30_000  # for each assembly of one that has passed that test
MOST_ASSEMBLIES = 60


def stuck_neighbours(
    empty: Puzzle, shapes: list[Shape], least: int, random: Random, solver: Solver
) -> Iterator[list[Shape]]:
    """Changed designs whose own assembly comes apart only with a turn. Each piece keeps `least` cells."""
    for _ in range(CHANGES):
        changed = shapes
        for _ in range(random.randint(1, 2)):
            changed = _given_away(empty.grid, changed, least, random)
        pieces = tuple(Placed(str(number), shape.cells) for number, shape in enumerate(changed))
        if not plan_for(empty, pieces, solver) and _level(empty, pieces, QUICK_WORK, solver):
            yield changed


def turning_level(puzzle: Puzzle, solver: Solver, unique: bool) -> int:
    """The lowest level that is found with turns; 0 if there is none, or some assembly slides apart."""
    most = 1 if unique else MOST_ASSEMBLIES
    assemblies = list(islice(solver.solutions(puzzle, distinct=True), most + 1))
    if len(assemblies) > most or take_apart(puzzle, solver, limit=0).separable:
        return 0
    return min(filter(None, (_level(puzzle, each, THOROUGH_WORK, solver) for each in assemblies)), default=0)


def _level(puzzle: Puzzle, pieces: Solution, work: int, solver: Solver) -> int:
    plan = plan_with_turns(puzzle, pieces, solver, DEFAULT_BEVEL, work, least=False)
    return plan.level if plan else 0


def _given_away(grid: str, shapes: list[Shape], least: int, random: Random) -> list[Shape]:
    """The design with one cell given to the piece beside it, unless no try succeeds."""
    owner = {cell: number for number, shape in enumerate(shapes) for cell in shape.cells}
    for cell in random.sample(sorted(owner), len(owner)):
        taker = owner.get(random.choice(GRIDS[grid].neighbours(cell)), owner[cell])
        left = tuple(other for other in shapes[owner[cell]].cells if other != cell)
        if taker != owner[cell] and len(left) >= least and connected(grid, left):
            cells = {owner[cell]: left, taker: (*shapes[taker].cells, cell)}
            return [replace(shape, cells=cells.get(at, shape.cells)) for at, shape in enumerate(shapes)]
    return shapes
