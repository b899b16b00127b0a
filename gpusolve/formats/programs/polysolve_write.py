"""Writing polysolve's JSON.

polysolve ignores `placement`, so a piece that is already placed is written as a stationary piece.
"""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gpusolve.formats.programs.polysolve import GRID_NAMES
from gpusolve.model import InputError, Piece, Puzzle, Shape
from gpusolve.rules import Gaps, Opened, other_than
from gpusolve.rules.gaps import most_gaps


def dumps(puzzle: Puzzle) -> str:
    if lacking := list(_inexpressible(puzzle)):
        raise InputError(f"polysolve JSON cannot express {' or '.join(lacking)}; write TOML or DLX instead")
    opened = {puzzle.board.labels[label] for label in puzzle.board.opened}
    head = {
        "description": puzzle.description or puzzle.name,
        "grid": puzzle.grid,
        "board": {"coords": [cell for cell in puzzle.board.shape.cells if cell not in opened]},
    }
    lines = [f"  {json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    shapes = ",\n".join(f"    {json.dumps(_entry(piece))}" for piece in _pieces(puzzle))
    return "\n".join(["{", *lines, '  "shapes": [', shapes, "  ]", "}", ""])


def _inexpressible(puzzle: Puzzle) -> Iterator[str]:
    if puzzle.grid not in GRID_NAMES:
        yield f"the {puzzle.grid} grid"
    yield from other_than((Opened,) if most_gaps(puzzle) else (Opened, Gaps), puzzle)
    if not puzzle.pieces:
        yield "a puzzle with no pieces"


def _pieces(puzzle: Puzzle) -> Iterator[Piece]:
    used = Counter(placed.piece for placed in puzzle.placed)
    for piece in puzzle.pieces:
        yield replace(piece, low=max(piece.low - used[piece.name], 0), high=piece.high - used[piece.name])
    for placed in puzzle.placed:
        yield Piece(f"{placed.piece} (placed)", (Shape(placed.cells),), mobility="stationary")


def _entry(piece: Piece) -> dict[str, Any]:
    names = (piece.name,) if piece.copy_names is None else piece.copy_names
    return {
        **({"name": names if names[1:] else names[0]} if names else {}),
        "mobility": piece.mobility,
        "amount": piece.low if piece.low == piece.high else {"min": piece.low, "max": piece.high},
        "morphs": [{"coords": shape.cells} for shape in piece.shapes],
    }
