"""Cells and plans as the scripts know them. The offline file uses this, so it imports no web library."""

from dataclasses import asdict
from typing import Any

from gpusolve.model import Cell, Placed, Puzzle
from gpusolve.model.disassembly import Disassembly
from gpusolve.render.directions import kept_together


def key(cell: Cell) -> str:
    return ",".join(map(str, cell))


def placed_fields(placed: Placed) -> dict[str, Any]:
    option = {} if placed.option is None else {"option": placed.option}
    return {"piece": placed.piece, "cells": list(map(key, sorted(placed.cells))), **option}


def plan_facts(puzzle: Puzzle, plan: Disassembly) -> dict[str, Any]:
    grouped = bool(kept_together(puzzle, plan))
    return {
        "level": plan.level,
        "notation": plan.notation,
        "moves": list(map(asdict, plan.moves)),
        "ending": "The pieces of a group stay together." if grouped else "It is all apart.",
    }
