"""What the page must know before it can draw anything."""

from typing import Any

from gpusolve.model.limits import LIMITS
from gpusolve.operations.grids import GRID_NAMES, grid_facts
from gpusolve.operations.searches.explaining import EXPLAIN_SECONDS
from gpusolve.render import palette
from gpusolve.render.labels import styles
from gpusolve.web import bounds, toys
from gpusolve.web.document import MOST_COPIES


def starting_facts() -> dict[str, Any]:
    return {
        "grids": {name: grid_facts(name) for name in GRID_NAMES},
        "colours": [[colour, palette.ink_on(colour)] for colour in palette.COLOURS],
        "labels": {"named": styles.NAMED, "tints": styles.TINTS},
        "seconds": bounds.DEFAULT_SECONDS,
        "explainSeconds": EXPLAIN_SECONDS,
        "mostSeconds": bounds.MOST_SECONDS,
        "mostSolutions": bounds.SOLUTIONS,
        "mostPlans": bounds.PLANS,
        "mostBytes": bounds.REQUEST_BYTES,
        "mostCells": LIMITS["cells"],
        "toys": toys.TOYS,
        "anyCopies": MOST_COPIES,
    }
