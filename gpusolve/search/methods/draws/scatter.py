"""Uniform solutions of a very loose packing, which may have far too many states to count.

Each copy of each piece is thrown on one of its placements at random, and the throw is kept if none overlap.
Every solution is hit by as many throws, one for each order of the copies, so the result is exactly uniform.
"""

from collections.abc import Iterator

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.search.resources import Resources

BATCH = 1 << 12  # throws
THROWS, FEWEST_HITS = 1 << 16, 4  # in the trial, and how many of them must fit
MOST_CELLS = 400  # covered in one throw; each pair of them is compared


def scattered(problem: Problem, resources: Resources, seed: int) -> Iterator[Array] | None:
    """Solutions without end, or None if a trial hits too few. The trial does not depend on the seed."""
    free = not problem.required.any() and not problem.limits_gaps and problem.items == problem.cells
    # With a range of amounts, the solutions that have more copies would be hit more often.
    fixed = ((problem.low == problem.high) | (problem.high == 1)).all()
    if not (free and fixed and problem.placements and np.array_equal(problem.uses, np.eye(len(problem.low)))):
        return None
    sizes = np.diff(problem.starts)
    if int(sizes.max()) * int(problem.high.sum()) > MOST_CELLS or problem.placements * sizes.max() > 1 << 24:
        return None
    # The last row is for a piece that is left out. Its -1s, like those that pad the others, cover nothing.
    cells = np.full((problem.placements + 1, sizes.max()), -1, np.int16)
    cells[:-1][np.arange(sizes.max()) < sizes[:, None]] = problem.covers
    copies = [
        np.append(np.flatnonzero(problem.kind == kind), np.array([] if low else [-1], np.intp))
        for kind, (low, high) in enumerate(zip(problem.low.tolist(), problem.high.tolist()))
        for _ in range(high)
    ]
    if not all(map(len, copies)):
        return None
    trial, hits = np.random.default_rng(0), 0
    for _ in range(THROWS // BATCH):
        if (hits := hits + len(_throw(cells, copies, trial, resources))) >= FEWEST_HITS:
            return _hits(cells, copies, np.random.default_rng([seed, 1]), resources)
    return None


def _hits(
    cells: Array, copies: list[Array], dice: np.random.Generator, resources: Resources
) -> Iterator[Array]:
    while True:
        for row in _throw(cells, copies, dice, resources):
            yield row[row >= 0]


def _throw(cells: Array, copies: list[Array], dice: np.random.Generator, resources: Resources) -> Array:
    """The throws of one batch in which nothing overlaps, as [throws, copies]."""
    chosen, covered = np.zeros((BATCH, 0), np.intp), np.zeros((BATCH, 0), np.int16)
    for placements in copies:
        resources.tick()
        thrown = placements[dice.integers(len(placements), size=len(chosen))]
        clear = np.ones(len(chosen), bool)
        for cell in cells[thrown].T:
            clear &= (cell < 0) | (covered != cell[:, None]).all(axis=1)
        chosen, covered = np.column_stack([chosen, thrown])[clear], np.hstack([covered, cells[thrown]])[clear]
    return chosen
