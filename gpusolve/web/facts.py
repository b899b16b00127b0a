"""Cells and plans as the scripts know them. The offline file uses this, so it imports no web library."""

from collections.abc import Iterable
from typing import Any

from gpusolve.model import Cell, Edge, Placed, Puzzle
from gpusolve.model.disassembly import Disassembly, Move
from gpusolve.render.directions import bevel_in_words, kept_together
from gpusolve.render.turning.words import turn_in_words


def key(cell: Cell) -> str:
    return ",".join(map(str, cell))


def sides_fields(edges: Iterable[Edge]) -> dict[str, dict[str, str]]:
    """For each cell that has labels, each label under its side: the neighbour there, less the cell."""
    sides: dict[str, dict[str, str]] = {}
    for cell, near, label in edges:
        sides.setdefault(key(cell), {})[key(tuple(b - a for a, b in zip(cell, near)))] = label
    return sides


def placed_fields(placed: Placed) -> dict[str, Any]:
    option = {} if placed.option is None else {"option": placed.option}
    sides = {"sides": sides_fields(placed.edges)} if placed.edges else {}
    return {"piece": placed.piece, "cells": list(map(key, sorted(placed.cells))), **option, **sides}


def plan_facts(puzzle: Puzzle, plan: Disassembly) -> dict[str, Any]:
    grouped = bool(kept_together(puzzle, plan))
    return {
        "level": plan.level,
        "notation": plan.notation,
        "moves": list(map(_move_facts, plan.moves)),
        "bevel": plan.bevel if plan.turns else None,
        "needs": " ".join(bevel_in_words(plan)),
        "ending": "The pieces of a group stay together." if grouped else "It is all apart.",
    }


def _move_facts(move: Move) -> dict[str, Any]:
    facts: dict[str, Any] = {"pieces": move.pieces, "by": move.by, "removes": move.removes}
    if move.turn:
        facts["turn"] = vars(move.turn)
        facts["words"] = [turn_in_words(move.turn, backwards) for backwards in (False, True)]
    return facts
