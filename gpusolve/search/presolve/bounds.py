"""What the areas say about a problem, and blanks: one-cell placements that stand for an empty cell."""

from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem, allowance

FEW_GAPS = 4  # with no more, the tightest rule covers empty cells with blanks


def areas(problem: Problem) -> Array:
    """The cells that each placement covers."""
    if problem.items == problem.cells:
        return np.diff(problem.starts)
    return np.bincount(problem.owners()[problem.covers < problem.cells], minlength=problem.placements)


def usable(problem: Problem) -> Array:
    """The indices of the placements that do not break a counter's bound all by themselves."""
    return np.flatnonzero((problem.uses <= problem.high).all(axis=1)[problem.kind])


def _kind_areas(problem: Problem) -> tuple[Array, Array]:
    """The least and the most cells that a placement of each kind covers."""
    area, kinds = areas(problem), len(problem.uses)
    least, most = np.full(kinds, problem.cells + 1), np.zeros(kinds, np.int64)
    np.minimum.at(least, problem.kind, area)
    np.maximum.at(most, problem.kind, area)
    return least, most


def _unit_areas(problem: Problem) -> tuple[Array, Array]:
    """The least and the most area behind one unit of each counter. A kind shares its area among its units."""
    least, most = _kind_areas(problem)
    units = np.maximum(problem.uses.sum(axis=1), 1)
    counted = (problem.uses > 0) & (most > 0)[:, None]
    beyond = problem.cells + 1
    smallest = np.where(counted, (least // units)[:, None], beyond).min(axis=0, initial=beyond)
    return smallest, np.where(counted, -(-most // units)[:, None], 0).max(axis=0, initial=0)


def slack(problem: Problem) -> int:
    """The most cells that a solution can leave empty. Negative if the areas rule out every solution."""
    least, most = _unit_areas(problem)
    gaps = min(problem.most_gaps, problem.cells - sum(map(int.__mul__, problem.low.tolist(), least.tolist())))
    all_counted = problem.uses.any(axis=1)[problem.kind].all()
    if all_counted and sum(map(int.__mul__, problem.high.tolist(), most.tolist())) < problem.cells - gaps:
        return -1
    return gaps


def ruled_out(problem: Problem) -> bool:
    """Whether the areas alone leave no solution."""
    kept = usable(problem)
    return slack(problem if len(kept) == problem.placements else problem.select(kept)) < 0


def depth_bound(problem: Problem) -> int:
    """An upper bound on the placements in one state."""
    least = np.maximum(_kind_areas(problem)[0], 1)
    copies = np.where(problem.uses > 0, problem.high, problem.cells).min(axis=1, initial=problem.cells)
    copies = np.minimum(copies, np.bincount(problem.kind, minlength=len(copies)))
    left, depth = problem.cells, 0
    for size, most in sorted(zip(least.tolist(), copies.tolist())):
        taken = min(most, left // size)
        left, depth = left - taken * size, depth + taken
    return depth


def extend(problem: Problem, covers: Array, kind: Array, uses: Array, low: Array, high: Array) -> Problem:
    """Add placements (the rows of `covers`) of new kinds, which use new counters. Both count from 0."""
    (kinds, counters), extra = problem.uses.shape, covers.size
    grown = np.zeros((kinds + len(uses), counters + len(low)), np.int32)
    grown[:kinds, :counters], grown[kinds:, counters:] = problem.uses, uses
    return replace(
        problem,
        items=max(problem.items, int(covers.max(initial=0)) + 1) if extra else problem.items,
        starts=np.append(
            problem.starts, problem.starts[-1] + covers.shape[1] * np.arange(1, len(covers) + 1)
        ),
        covers=np.append(problem.covers, covers).astype(np.int32),
        kind=np.append(problem.kind, kinds + kind).astype(np.int32),
        uses=grown,
        low=np.append(problem.low, low).astype(np.int64),
        high=np.append(problem.high, high).astype(np.int64),
        colours=None if problem.colours is None else np.pad(problem.colours, (0, extra)),
        weights=None
        if problem.weights is None
        else np.pad(problem.weights, (0, len(covers)), constant_values=1),
    )


def with_blanks(problem: Problem) -> Problem:
    """The same solutions with every cell required. The blanks come after the other placements."""
    optional = np.flatnonzero(~problem.required)
    gaps = max(0, slack(problem)) if len(optional) else 0
    if gaps:
        kind, one = np.zeros(len(optional), np.int32), np.ones((1, 1), np.int32)
        problem = extend(problem, optional[:, None], kind, one, np.array([0]), np.array([gaps]))
    return problem.without_gaps()


def single(problem: Problem) -> Array:
    """Which counters every solution uses exactly once. The tightest rule may branch on them."""
    return (problem.low == 1) & (problem.high == 1)


def _unreached(problem: Problem) -> Array:
    """Which placements the tightest rule would never try: they use no required cell and no single counter."""
    reached = problem.uses[:, single(problem)].any(axis=1)[problem.kind]
    required = np.pad(problem.required, (0, problem.items - problem.cells))
    reached[problem.owners()[required[problem.covers]]] = True
    return ~reached


def with_few_blanks(problem: Problem) -> Problem:
    """For the tightest rule, where `wants_blanks`. If that is only to reach a few placements, just enough
    cells to meet each of them are made required. On Arne's Cube this visits a ninth of the nodes."""
    left = _unreached(problem)
    if problem.limits_gaps or slack(problem) <= FEW_GAPS or 4 * left.sum() > len(left):
        return with_blanks(problem)
    owner, required, none = problem.owners(), problem.required.copy(), np.zeros(0, np.int64)
    entries = np.flatnonzero(left[owner] & (problem.covers < problem.cells))
    while len(entries):
        allowance.tick()
        required[cell := np.bincount(problem.covers[entries]).argmax()] = True
        left[owner[entries[problem.covers[entries] == cell]]] = False
        entries = entries[left[owner[entries]]]
    cells = np.flatnonzero(required & ~problem.required)
    problem = extend(problem, cells[:, None], np.zeros(len(cells), np.int32), np.zeros((1, 0)), none, none)
    return replace(problem, required=required)


def wants_blanks(problem: Problem) -> bool:
    """Whether the tightest rule should cover empty cells with blanks.

    It must if it could not otherwise reach some placement. With few gaps it pays too, since a cell that
    nothing can cover then prunes the search. In a loose packing blanks only make the search deeper.
    """
    if problem.required.all():
        return False
    return problem.limits_gaps or _unreached(problem).any() or slack(problem) <= FEW_GAPS


def without_idle_counters(problem: Problem) -> tuple[Problem, Array]:
    """Drop the counters whose bounds the areas already enforce. Also returns the indices of those kept."""
    kind = np.flatnonzero(np.bincount(problem.kind))
    least, most = (size[kind, None] for size in _kind_areas(problem))
    uses = problem.uses[kind].astype(np.int64)
    # Units come no cheaper than the best ratio of uses to area, and no faster than by every placement.
    reachable = (uses * problem.cells // least).max(axis=0, initial=0)
    reachable = np.minimum(reachable, np.bincount(problem.kind, minlength=len(problem.uses)) @ problem.uses)
    forced = (uses * int(problem.required.sum()) // most).min(axis=0) if len(kind) else 0
    kept = np.flatnonzero((problem.high < reachable) | (problem.low > forced) | single(problem))
    return replace(problem, uses=problem.uses[:, kept], low=problem.low[kept], high=problem.high[kept]), kept
