"""What an editor or a viewer must know of a grid to draw it, as JSON's own types."""

import math
from dataclasses import asdict
from typing import Any

from gpusolve.formats.own.sets import SETS
from gpusolve.geometry.edges import clockwise, corners_of_sides
from gpusolve.geometry.faces import faces
from gpusolve.geometry.grids import GRIDS, Grid, Sticks
from gpusolve.render.directions import WAYS
from gpusolve.render.sticks import ASIDE, SHORT, THICKNESS
from gpusolve.rules import NAMED

GRID_NAMES = tuple(GRIDS)
FEWEST_IN_A_SET = 3  # cells to a piece; a menu leaves out the sets that are quicker to draw


def grid_facts(name: str) -> dict[str, Any]:
    grid = GRIDS[name]
    sets = [(name, each) for name, each in SETS.items() if grid.name in each.grids]
    return {
        "name": grid.name,
        "tiled": bool(grid.first_axis),
        "solid": grid.solid,
        "flips": grid.usual_mobility == "mirror",
        "layered": grid.pictured,
        "skewed": grid.skewed,
        "even": grid.even,
        "slides": bool(grid.slides),
        "step": grid.magnification,
        "outlines": grid.outlines,
        "sides": _side_facts(grid),
        "rotations": grid.rotations,
        "transforms": list(map(asdict, grid.transforms)),
        "rules": [
            {"name": rule.key, "meaning": rule.meaning, "gaps": rule.implies_gaps}
            for rule in NAMED.values()
            if name in rule.grids
        ],
        "sets": [name for name, each in sets if each.pictures or each.order >= FEWEST_IN_A_SET],
        **({"sticks": _stick_facts(grid)} if isinstance(grid, Sticks) else {}),
        **(_solid_facts(grid) if grid.solid else {}),
    }


def _stick_facts(grid: Sticks) -> dict[str, Any]:
    """A stick's ends are the first and the third corner of its outline."""
    sides = [side for own in grid.sides for side in own]
    return {"sides": sides, "thickness": THICKNESS, "short": SHORT, "aside": ASIDE}


def _side_facts(grid: Grid) -> list[dict[str, Any]]:
    """For each tile, the ends of each side on which a label can be drawn. A side is the step across it."""
    found = []
    for tile, corners in enumerate(corners_of_sides(grid)):
        ends = dict(zip(grid.steps[tile], corners))
        found.append(
            {",".join(map(str, (step[0] - tile, *step[1:]))): ends[step] for step in clockwise(grid, tile)}
        )
    return found


def _solid_facts(grid: Grid) -> dict[str, Any]:
    """`reach` is the furthest that any part of a cell lies from its centre."""
    tiles = [
        {
            "centre": centre,
            "faces": [
                {"corners": face.corners, "normal": face.normal, "step": ",".join(map(str, face.step or ()))}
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
