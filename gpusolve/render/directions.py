"""The moves of a disassembly in words.

A layer is drawn as seen from above, with x to the right and y towards the reader, and z runs up.
"""

import math
from collections.abc import Collection, Sequence

from gpusolve.model import Puzzle
from gpusolve.model.disassembly import CLEARANCE, Disassembly, Move
from gpusolve.model.wording import listed
from gpusolve.render.figure import solution_figure
from gpusolve.render.turning.words import turn_in_words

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


def _slide_in_words(grid: str, move: Move) -> tuple[str, str]:
    name, distance = way(grid, move)
    towards = f"{name}wards" if name in ("up", "down") else f"to the {name}"
    return ("take", f"out {towards}") if move.removes else ("slide", f"{towards} by {distance}")


def bevel_in_words(plan: Disassembly) -> list[str]:
    """A sentence on what the pieces need for the plan's turns, if it has any."""
    if not plan.turns:
        return []
    subject = "The turn is" if plan.turns == 1 else f"The {plan.turns} turns are"
    edges = f"edges bevelled by {plan.bevel:g} or more" if plan.bevel else "sharp edges"
    return [f"{subject} proved clear for {edges}, and faces moved in by {CLEARANCE}, where a cell is 1."]


def plan_in_words(puzzle: Puzzle, plan: Disassembly) -> list[str]:
    """A sentence for each move. Pieces are called by the letters that drawings give them."""
    letters, sentences = solution_figure(puzzle, plan.solution).letters, []
    left_behind = set(range(len(plan.solution)))
    for stage in plan.stages():
        move = stage.move
        verb, how = turn_in_words(move.turn) if move.turn else _slide_in_words(puzzle.grid, move)
        text = f"{verb} {_all(letters, move.pieces)}{' together' if move.pieces[1:] else ''} {how}."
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
