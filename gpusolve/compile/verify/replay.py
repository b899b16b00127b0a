"""Check a disassembly by playing it, cell by cell. This shares no code with the search that found it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np

from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.model import Array, Cell, Puzzle
from gpusolve.model.allowance import tick
from gpusolve.model.disassembly import Disassembly, Move

BASE = 1 << 20  # cells become numbers in this base, so that a slide is an addition
SLIDES = {"cube": [(1, 0, 0), (0, 1, 0), (0, 0, 1)], "prism": [(1, 0, 0), (0, 1, 0), (1, 1, 0), (0, 0, 1)]}


class BadPlan(AssertionError):
    """A plan breaks the rules, which is a fault in gpusolve."""


def replay(puzzle: Puzzle, plan: Disassembly) -> None:
    """Raise BadPlan unless every move is legal, the level is as stated, and all pieces end free."""
    grid = GRIDS["cube" if puzzle.grid == "square" else puzzle.grid]
    solids = [np.array(cells, np.int64) for cells in solids_of(puzzle, plan)]
    sets = [set(range(len(solids)))]
    for number, move in enumerate(plan.moves, 1):
        tick()
        movers = set(move.pieces)
        in_hand = next((pieces for pieces in sets if movers < pieces), None)
        if not (movers and in_hand and (move.turn or any(move.by))) or max(movers) >= len(plan.solution):
            raise BadPlan(f"move {number} does not slide some pieces of a set past the others")
        moving, staying = ([solids[piece] for piece in side] for side in (movers, in_hand - movers))
        if not move.turn:
            fault = _fault_in_slide(grid, move, np.concatenate(moving), np.concatenate(staying))
        elif move.removes or plan.bevel is None or grid.name != "cube":
            fault = "is a turn where none is allowed"
        else:
            from gpusolve.compile.verify.turns import fault_in_turn

            fault = fault_in_turn(move, _as_cells(moving), _as_cells(staying), plan.bevel)
        if fault:
            raise BadPlan(f"move {number} {fault}")
        for piece in movers:
            if move.turn:
                solids[piece] = solids[piece] @ np.transpose(move.turn.rotation)
            solids[piece][:, -3:] += np.array(move.by, np.int64)
        if move.removes:
            in_hand -= movers
            sets.append(movers)
    if plan.level != next((number for number, move in enumerate(plan.moves, 1) if move.removes), 0):
        raise BadPlan(f"the first removal is not move {plan.level}")
    if solids[len(plan.solution) :] and len(sets[0]) > 1:
        raise BadPlan("pieces are left in the box")
    joined = [[plan.solution[piece].piece for piece in pieces] for pieces in sets if len(pieces) > 1]
    if not _in_groups(puzzle, joined):
        raise BadPlan(f"these pieces are left together: {joined}")


def _as_cells(solids: list[Array]) -> list[list[Cell]]:
    return [list(map(tuple, solid.tolist())) for solid in solids]


def _fault_in_slide(grid: Grid, move: Move, moving: Array, staying: Array) -> str:
    distance = math.gcd(*move.by)
    step = tuple(by // distance for by in move.by)
    if not {step, tuple(-by for by in step)} & set(SLIDES[grid.name]):
        return "is not along an axis"
    home = grid.join(0, moving[0, -3:])
    span = int(np.ptp(np.concatenate([moving, staying]), axis=0).max())
    own, others = (set(_number((side - home).T).tolist()) for side in (moving, staying))
    free = _free_steps(grid, own, others, step, span + 1)
    if free < distance:
        return f"is blocked after {free} of its {distance} steps"
    return "" if move.removes == (free == math.inf) else f"is {'no' if move.removes else 'a'} removal"


def solids_of(puzzle: Puzzle, plan: Disassembly) -> list[list[Cell]]:
    """The cells of each piece, and then those of the box if there is one. A tray's squares lie at z = 0."""

    def raised(cells: Iterable[Cell]) -> list[Cell]:
        return [(*cell, 0) if puzzle.grid == "square" else cell for cell in cells]

    solids = [raised(placed.cells) for placed in plan.solution]
    if puzzle.board.opening is None:
        return solids
    inside, steps = raised(puzzle.board.shape.cells), list(product((-1, 0, 1), repeat=3))
    around = {(x + a, y + b, z + c) for x, y, z in inside for a, b, c in steps}
    box: list[Cell] = sorted(around.difference(inside, raised(puzzle.board.opening)))
    return [*solids, box] if box else solids


def _number(cell: Sequence[int] | Array) -> Any:
    """Of one cell, or of each column of an array. A tile, which comes first if there is one, counts most."""
    number = 0
    for coordinate in cell:
        number = number * BASE + coordinate
    return number


def _free_steps(grid: Grid, moving: set[int], staying: set[int], step: Sequence[int], enough: int) -> float:
    """How many steps `moving` can take; infinity if it can take `enough`."""
    # On its way a cell passes over any that adjoins both the place it leaves and the place it reaches.
    shift, entered = _number(step), {cell + _number(step) for cell in moving}
    for tile in range(grid.tiles):
        start = grid.join(tile, (0, 0, 0))
        for between in set(grid.neighbours(start)) & set(grid.neighbours(grid.shift(start, step))):
            detour = _number(between) - _number(start)
            entered |= {cell + detour for cell in moving if _tile(cell) == tile}
    entered -= moving
    for taken in range(enough):
        if not staying.isdisjoint([cell + taken * shift for cell in entered]):
            return taken
    return math.inf


def _tile(number: int) -> int:
    return (number + BASE**3 // 2) // BASE**3


def _in_groups(puzzle: Puzzle, joined: list[list[str]]) -> bool:
    """Whether each of these sets of pieces can be given one group, within the groups' counts."""
    room = Counter({(piece.name, group): n for piece in puzzle.pieces for group, n in piece.together})
    choices = [[group for name, group in room if name == names[0]] for names in joined]
    return any(
        Counter((name, group) for names, group in zip(joined, groups) for name in names) <= room
        for groups in product(*choices)
    )
