"""Orders in which to sweep the cells of an exact cover, found from its structure alone.

A cover has no coordinates, and its author may list the items in any order. A sweep needs one in which
items that share options lie close together.
"""

import numpy as np

from gpusolve.model import Array, Problem, allowance

LANCZOS_STEPS = 60


def cover_orders(problem: Problem) -> Array:
    """int32[n, cells]: the order given, and some others, each in both directions."""
    grown = _grown(problem, np.zeros(problem.cells))
    along = _long_axis(problem, grown)
    # The guide is in units of a front's width, so that the order fills the front before it moves on.
    guide = np.argsort(np.argsort(along)) / _front_width(problem, np.argsort(along))
    orders = [np.arange(problem.cells), grown, _grown(problem, 2 * guide), _grown(problem, guide / 3)]
    orders.append(np.argsort(np.round(along * 200), kind="stable"))
    return np.stack([*orders, *(order[::-1] for order in orders)]).astype(np.int32)


def _grown(problem: Problem, guide: Array) -> Array:
    """Next comes the cell that leaves least undecided: the one with the fewest options that touch no earlier
    cell, plus its `guide`. Of equals it is the one that was touched first."""
    cells, owner, covers = problem.cells, problem.owners(), problem.covers
    by_item = np.argsort(covers, kind="stable")
    sizes = np.bincount(covers, minlength=problem.items)
    options = np.split(owner[by_item], np.cumsum(sizes)[:-1])
    members = np.split(covers, problem.starts[1:-1])
    unit = 1 / max(1.0, float(np.median(sizes[:cells])))
    # A cell that nothing has touched yet waits until those that have been touched are used up.
    score = np.concatenate([sizes[:cells] * unit + guide, np.full(problem.items - cells, np.inf)])
    waiting, started = np.full(problem.items, 1e6), np.zeros(problem.placements, bool)
    order = np.empty(cells, np.intp)
    for place in range(cells):
        if not place & 255:
            allowance.tick()
        order[place] = cell = (score + waiting).argmin()
        score[cell], fresh = np.inf, options[cell][~started[options[cell]]]
        if len(fresh):
            started[fresh], met = True, np.concatenate([members[option] for option in fresh.tolist()])
            np.subtract.at(score, met, unit)
            waiting[met] = np.minimum(waiting[met], place * 1e-7)
    return order


def _front_width(problem: Problem, order: Array) -> float:
    """How far ahead in the order a placement typically reaches, for each of its cells."""
    is_cell = problem.covers < problem.cells
    place = np.argsort(order)[np.where(is_cell, problem.covers, 0)]
    first = np.minimum.reduceat(np.where(is_cell, place, problem.cells), problem.starts[:-1])
    last = np.maximum.reduceat(np.where(is_cell, place, 0), problem.starts[:-1])
    return max(1.0, 2 * float((last - first).sum()) / max(1, int(is_cell.sum()) - problem.placements))


def _long_axis(problem: Problem, order: Array) -> Array:
    """The cells' Fiedler vector, which on a board runs along the longest side, scaled to at most 1.

    Lanczos's method finds it from the guess that `order` is right.
    """
    items, owner, covers = problem.items, problem.owners(), problem.covers
    sizes, degree = np.diff(problem.starts), np.maximum(np.bincount(covers, minlength=items), 1)
    root = np.sqrt(degree)

    def smooth(vector: Array) -> Array:
        """Each item takes the mean of its options' means."""
        means = np.bincount(owner, (vector / root)[covers]) / sizes
        return np.bincount(covers, means[owner], items) / root

    guess = np.zeros(items)
    guess[order] = np.linspace(-1, 1, problem.cells)
    basis, images, vector = [root / np.linalg.norm(root)], [], guess * root
    for _ in range(min(LANCZOS_STEPS, items - 1)):
        allowance.tick()
        known = np.array(basis)
        for _ in range(2):  # once is not enough in floating point
            vector = vector - known.T @ (known @ vector)
        if (norm := np.linalg.norm(vector)) < 1e-9:
            break
        basis.append(vector / norm)
        images.append(vector := smooth(basis[-1]))
    if not images:
        return guess[: problem.cells]
    span = np.array(basis[1:])
    axis = (np.linalg.eigh(span @ np.array(images).T)[1][:, -1] @ span / root)[: problem.cells]
    return axis / max(np.abs(axis).max(), 1e-30) * np.copysign(1, axis @ guess[: problem.cells])
