"""The moves of a disassembly in words.

A layer is drawn as seen from above, with x to the right and y towards the reader, and z runs up.
"""

import math
from collections.abc import Collection, Sequence

from gpusolve.model import Puzzle
from gpusolve.model.disassembly import Disassembly, Move
from gpusolve.model.wording import listed
from gpusolve.render.figure import solution_figure

_UPRIGHT = {(0, 0, 1): "up", (0, 0, -1): "down", (1, 0, 0): "right", (-1, 0, 0): "left"}
WAYS = {
    "cube": _UPRIGHT | {(0, 1, 0): "front", (0, -1, 0): "back"},
    "prism": _UPRIGHT
    | {(0, 1, 0): "front left", (0, -1, 0): "back right", (1, 1, 0): "front right", (-1, -1, 0): "back left"},
}
WAYS["square"] = WAYS["cube"]  # in a tray


def way(grid: str, move: Move) -> tuple[str, int]:
    """The name of a move's direction, and its distance."""
    distance = math.gcd(*move.by)
    x, y, z = (by // distance for by in move.by)
    return WAYS[grid][x, y, z], distance


def plan_in_words(puzzle: Puzzle, plan: Disassembly) -> list[str]:
    """A sentence for each move. Pieces are called by the letters that drawings give them."""
    letters, sentences = solution_figure(puzzle, plan.solution).letters, []
    left_behind = set(range(len(plan.solution)))
    for stage in plan.stages():
        move, (name, distance) = stage.move, way(puzzle.grid, stage.move)
        movers = _all(letters, move.pieces) + (" together" if move.pieces[1:] else "")
        towards = f"{name}wards" if name in ("up", "down") else f"to the {name}"
        text = f"take {movers} out {towards}." if move.removes else f"slide {movers} {towards} by {distance}."
        if set(stage.offsets) != left_behind:
            text = f"in the set of {_all(letters, stage.offsets)}, {text}"
        left_behind = set(stage.offsets).difference(move.pieces if move.removes else ())
        sentences.append(text[0].upper() + text[1:])
    return sentences


def kept_together(puzzle: Puzzle, plan: Disassembly) -> list[str]:
    """A sentence for each set that the plan leaves whole, because its pieces are of one group."""
    letters = solution_figure(puzzle, plan.solution).letters
    sets = [set(range(len(plan.solution)))]
    for move in plan.moves:
        if move.removes:
            sets = [*(pieces.difference(move.pieces) for pieces in sets), set(move.pieces)]
    return [
        f"{_all(letters, sorted(pieces))} are one group, and stay together."
        for pieces in sets
        if len(pieces) > 1
    ]


def _all(letters: Sequence[str], pieces: Collection[int]) -> str:
    return listed([letters[piece] for piece in pieces], most=len(pieces))
