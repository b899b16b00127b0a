"""From the paths that the kernel finds to turns that are proved clear, with as small a bevel as will do."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.compile.verify.replay import replay
from gpusolve.compile.verify.turns import fault_in_turn
from gpusolve.geometry.bevels import along_path
from gpusolve.model import Array, Cell, Puzzle
from gpusolve.model.disassembly import Disassembly, Move, Offset, Rotation, Turn, carried
from gpusolve.motion.turning.launcher import Job, quaternions, tidy_turns
from gpusolve.motion.turning.positions import Shapes
from gpusolve.rules.opening import bodies

DECIMALS = 5  # of a waypoint
BEVELS = 100  # those that are tried are whole hundredths


class Draft(NamedTuple):
    """A turn whose path may still change."""

    pieces: tuple[int, ...]
    job: Job
    path: Array
    moving: list[list[Cell]]  # the cells of each piece
    staying: list[list[Cell]]

    def move(self) -> Move:
        path = self.path.astype(float).round(DECIMALS) + 0.0  # which makes -0.0 into 0.0
        path[-1] = _on_grid(path[-1])
        rotation, by = ending(self.job, self.path)
        turn = Turn(rotation, tuple(self.job.pivot.tolist()), tuple(map(tuple, path.tolist())))
        return Move(self.pieces, by, False, turn)


def _on_grid(waypoint: Array) -> Array:
    products = quaternions() @ waypoint[:4]
    nearest = np.abs(products).argmax()
    return np.append(quaternions()[nearest] * np.sign(products[nearest]), np.rint(waypoint[4:])) + 0.0


def ending(job: Job, path: Array) -> tuple[Rotation, Offset]:
    """Where a path leaves the cells: a rotation about the cell (0, 0, 0), and then a shift."""
    (matrix,), (shift,) = along_path(np.tile(_on_grid(path[-1]), (2, 1)), np.zeros(1))
    x, y, z = np.rint(shift + job.pivot - matrix @ job.pivot).astype(int).tolist()
    return tuple(map(tuple, np.rint(matrix).astype(int).tolist())), (x, y, z)


def is_simple(path: Array) -> bool:
    """Whether it ends at most a quarter turn and two cells each way from its start."""
    return bool(abs(path[-1, 0]) > 0.7 and np.abs(path[-1, 4:]).max() < 2.5)


def _tidied(backend: CompiledBackend, drafts: Sequence[Draft], bevel: float, **how: bool) -> list[Draft]:
    paths = tidy_turns(backend, [each.job for each in drafts], [each.path for each in drafts], bevel, **how)
    return [draft._replace(path=path) for draft, path in zip(drafts, paths)]


def _proved(draft: Draft, bevel: float) -> Move | None:
    move = draft.move() if len(draft.path) else None
    return None if move is None or fault_in_turn(move, draft.moving, draft.staying, bevel) else move


def cleared(backend: CompiledBackend, draft: Draft, bevel: float) -> Move | None:
    """The turn with a short path that is proved clear. None if it had jumped through a thin obstacle."""
    for shorten in (True, False):
        if move := _proved(_tidied(backend, [draft], bevel, shorten=shorten, thorough=True)[0], bevel):
            return move
    return None


def with_least_bevel(puzzle: Puzzle, plan: Disassembly, backend: CompiledBackend) -> Disassembly:
    """Lower the bevel by small steps, bending the paths to suit, until one jams. The result is checked."""
    drafts, stages = _drafts(puzzle, plan), []
    numbers, lowered = list(drafts), list(drafts.values())
    for hundredths in reversed(range(math.ceil(round((plan.bevel or 0) * BEVELS, 6)))):
        lowered = _tidied(backend, lowered, hundredths / BEVELS)
        if not all(len(draft.path) for draft in lowered):
            break
        stages.append((dict(zip(numbers, lowered)), hundredths / BEVELS))
    proved: dict[int, Move] = {}  # what is clear with one bevel is clear with any larger
    for drafts, bevel in reversed(stages):
        left = [number for number in numbers if number not in proved]
        for number, draft in zip(left, _tidied(backend, [drafts[at] for at in left], bevel, thorough=True)):
            if move := _proved(draft, bevel):
                proved[number] = move
        if len(proved) == len(numbers):
            moves = tuple(proved.get(number, move) for number, move in enumerate(plan.moves))
            plan = replace(plan, moves=moves, bevel=bevel)
            break
    replay(puzzle, plan)
    return plan


def _drafts(puzzle: Puzzle, plan: Disassembly) -> dict[int, Draft]:
    """Each turn of a plan, by its index."""
    shapes, solids, drafts = Shapes(), bodies(puzzle, plan.solution), {}
    box = [list(placed.cells) for placed in solids[len(plan.solution) :]]
    taken_out: set[int] = set()
    for number, stage in enumerate(plan.stages()):
        move = stage.move
        if move.removes:
            taken_out.update(move.pieces)
        if not move.turn:
            continue
        cells: dict[int, list[Cell]] = {
            at: [carried(stage.rotations[at], by, cell) for cell in solids[at].cells]
            for at, by in stage.offsets.items()
        }
        moving = [cells.pop(at) for at in move.pieces]
        staying = [*cells.values(), *(box if taken_out.isdisjoint(move.pieces) else ())]
        job = Job(*(shapes.boxes(list(map(shapes.body, side))) for side in (moving, staying)))
        drafts[number] = Draft(move.pieces, job, np.array(move.turn.path, np.float32), moving, staying)
    return drafts
