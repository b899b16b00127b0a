"""Grids and plans as the scripts know them. The offline file uses this, so it imports no web library."""

import math
from dataclasses import asdict
from typing import Any

from gpusolve.formats.own.sets import SETS
from gpusolve.geometry.faces import faces
from gpusolve.geometry.grids import Grid
from gpusolve.model import Cell, Puzzle
from gpusolve.model.disassembly import Disassembly
from gpusolve.render.directions import WAYS, kept_together

FEWEST_IN_A_SET = 3  # cells to a piece; the menu leaves out the sets that are quicker to draw


def key(cell: Cell) -> str:
    return ",".join(map(str, cell))


def grid_facts(grid: Grid) -> dict[str, Any]:
    sets = [(name, each) for name, each in SETS.items() if grid.name in each.grids]
    return {
        "name": grid.name,
        "tiled": bool(grid.first_axis),
        "solid": grid.solid,
        "layered": grid.pictured,
        "skewed": grid.skewed,
        "even": grid.even,
        "slides": bool(grid.slides),
        "step": grid.magnification,
        "outlines": grid.outlines,
        "rotations": grid.rotations,
        "transforms": list(map(asdict, grid.transforms)),
        "sets": [name for name, each in sets if each.pictures or each.order >= FEWEST_IN_A_SET],
        **(_solid_facts(grid) if grid.solid else {}),
    }


def _solid_facts(grid: Grid) -> dict[str, Any]:
    """`reach` is the furthest that any part of a cell lies from its centre."""
    tiles = [
        {
            "centre": centre,
            "faces": [
                {"corners": face.corners, "normal": face.normal, "step": key(face.step or ())}
                for face in ([] if grid.round else faces(grid)[tile])
            ],
        }
        for tile, centre in enumerate(grid.centres)
    ]
    reach = grid.radius or max(
        math.dist(centre, vertex)
        for centre, solid in zip(grid.centres, grid.polyhedra)
        for vertex in solid.vertices
    )
    ways = [{"by": by, "name": name} for by, name in WAYS.get(grid.name, {}).items()]
    return {"basis": grid.basis, "radius": grid.radius, "reach": reach, "tiles": tiles, "ways": ways}


def plan_facts(puzzle: Puzzle, plan: Disassembly) -> dict[str, Any]:
    grouped = bool(kept_together(puzzle, plan))
    return {
        "level": plan.level,
        "notation": plan.notation,
        "moves": list(map(asdict, plan.moves)),
        "ending": "The pieces of a group stay together." if grouped else "It is all apart.",
    }
