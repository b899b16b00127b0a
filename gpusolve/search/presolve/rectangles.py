"""Recognising a packing of rectangles on a flat board."""

import numpy as np

from gpusolve.model import Array, Problem


def seems_rectangular(problem: Problem) -> bool:
    """Whether a problem seems to be one of rectangles. It is quick, and looks at only some placements."""
    points, kinds = problem.points, len(problem.uses)
    if points is None or points.shape != (problem.cells, 3) or problem.items > problem.cells:
        return False
    if not problem.placements or problem.weights is not None or len(problem.low) != kinds:
        return False
    sample = np.arange(0, problem.placements, problem.placements // 1000 + 1)
    sizes = boxes(problem, sample)[1].prod(axis=1)
    loose = ~fixed_kinds(problem)[problem.kind[sample]]
    return (
        bool((sizes == problem.starts[sample + 1] - problem.starts[sample])[loose].all() and loose.any())
        and not points[:, 0].any()
        and bool((np.diff(points[:, 1]) >= 0).all())
        and np.prod(np.ptp(points[:, 1:], axis=0) + 1.0) <= 8 * problem.cells
        and np.array_equal(problem.uses, np.eye(kinds))
    )


def fixed_kinds(problem: Problem) -> Array:
    """Which kinds have one placement, and need it. They may have any shape."""
    return (
        (np.bincount(problem.kind, minlength=len(problem.low)) == 1) & (problem.low == 1) & (problem.high > 0)
    )


def boxes(problem: Problem, placements: Array) -> tuple[Array, Array]:
    """The corner and the sides that each placement has if it is a rectangle, from its first and last cell."""
    assert problem.points is not None
    first = problem.points[problem.covers[problem.starts[placements]], 1:]
    return first, problem.points[problem.covers[problem.starts[placements + 1] - 1], 1:] - first + 1
