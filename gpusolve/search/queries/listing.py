"""Solutions, one at a time.

Depth-first search finds a first solution at once on most puzzles, but is lost where a sweep's merging
shines, and either may have to prove that there is none. So they take turns, on budgets that grow. Each is a
complete enumeration by itself: the first to end ends the listing, and once solutions flow, whichever is
giving them is kept and the other dropped. Until then a small set of those given prevents repeats.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array, Problem
from gpusolve.search.methods.levels import first_empty, root, walk
from gpusolve.search.methods.space import Space, open_space
from gpusolve.search.planning.planner import sweep_plan, tightest_plan
from gpusolve.search.problem.bounds import ruled_out
from gpusolve.search.problem.orders import ranked_orders
from gpusolve.search.problem.symmetry import symmetries
from gpusolve.search.resources import Resources

STEP_COST = 2_000  # what a step of the level loop costs whatever its size, in children
FLOWING = 2_000  # solutions, after which the method that is giving them is kept

# A method yields solutions, as the problem's placements, and now and then the work that it has done.
Method = Iterator[Array | float]


@dataclass(eq=False)
class Trail:
    """The edges into a frontier, from states of the frontier whose trail is `parent`."""

    parent: "Trail | None"
    source: Array
    target: Array
    placement: Array
    to_host: Callable[[Array], Array]

    @cached_property
    def grouped(self) -> tuple[Array, Array, Array]:
        target = self.to_host(self.target)
        order = np.argsort(target, kind="stable")
        offsets = np.concatenate([[0], np.cumsum(np.bincount(target))])
        return offsets, self.to_host(self.source)[order], self.to_host(self.placement)[order]


def _paths(last: Trail | None, state: int) -> Iterator[list[int]]:
    """Every path from the empty board to a state. Followed backwards, none is a dead end."""
    path: list[int] = []
    todo = [(last, state, 0, -1)]
    while todo:
        trail, state, length, placement = todo.pop()
        path[length:] = [placement]
        if trail is None:
            yield path[1:]
            continue
        offsets, sources, placements = trail.grouped
        for edge in range(offsets[state + 1] - 1, offsets[state] - 1, -1):
            todo.append((trail.parent, sources[edge], length + 1, placements[edge]))


def _placements(space: Space, path: Array | list[int]) -> Array:
    ids = space.encoding.ids[path]
    return np.sort(ids[ids >= 0])


def _by_slices(space: Space, width: int, cost: float) -> Method:
    """Follow narrow slices of the levels down, and back up. The slices widen as the search goes on."""
    backend, xp = space.backend, space.backend.xp
    widest = max(1, space.resources.memory // (space.depth + 1) // (8 * space.layout.words + 40))
    stack, steps = [root(space, with_ways=False)], 0

    def now() -> int:
        return min(widest, max(width, min(steps // (space.depth + 1) * 64, 1 << 15)))

    for steps, step in enumerate(walk(space, stack, now)):  # noqa: B007 - `now` reads it
        before, after, children, target = step.before, step.after, step.children, step.target
        if space.plan.rule == "sweep" and len(after) > 1:
            # A state that has left no early cell empty is the likeliest to be finished.
            order = xp.argsort(
                (space.layout.cells - first_empty(space, after.keys)) * len(after) + xp.arange(len(after))
            )
            after.keys, target = after.keys[order], xp.argsort(order)[target]
        source = children.source + before.offset
        after.trail = Trail(before.trail, source, target, children.placement, backend.to_host)
        for state in np.flatnonzero(backend.to_host(children.done)).tolist():
            for path in _paths(before.trail, before.offset + state):
                yield _placements(space, path)
        yield STEP_COST + cost * len(target)


def _by_diving(space: Space, backend: CompiledBackend, cost: float) -> Method:
    found, layout = np.zeros(1, np.uint64), space.layout
    for nodes, paths in backend.dive(layout, space.matrix, layout.root, found, 64, int(20_000 / cost) + 1):
        for path in paths:
            yield _placements(space, path)
        yield nodes * cost


def _methods(problem: Problem, resources: Resources) -> Iterator[tuple[Method, float]]:
    """The method whose turn it is, and its budget."""
    orders = problem.orders if problem.orders is not None else np.arange(problem.cells)[None]
    tightest: Method | None = None
    node = problem.cells * problem.placements / 64 / 4000 + 1  # the cost of a node of the tightest rule
    if node < 4000:
        space = open_space(problem, tightest_plan(problem, orders[0]), resources)
        backend = space.backend
        if isinstance(backend, CompiledBackend) and backend.lanes == 1 and space.can_dive:
            tightest = _by_diving(space, backend, node)
        else:
            tightest = _by_slices(space, 32, 10 * node)
        yield tightest, 300_000
    # A diagonal sweep may merge best, but a plain one meets its mistakes sooner, so that goes first.
    sweep = open_space(problem, sweep_plan(problem, orders[0]), resources)
    for turn in count():
        if turn == 1:
            sweep = open_space(problem, sweep_plan(problem, ranked_orders(problem)[0]), resources)
        width = min(64, max(4, 2**24 // (sweep.depth + 1) // sweep.layout.words)) << 2 * min(turn, 20)
        budget = 3 * (sweep.depth + 1) * (STEP_COST + width)
        yield _by_slices(sweep, width, 1), budget
        if tightest:
            yield tightest, budget


def _enumerate(problem: Problem, resources: Resources) -> Iterator[Array]:
    given: set[bytes] = set()
    for method, budget in _methods(problem, resources):
        for item in method:
            if isinstance(item, np.ndarray):
                if (key := item.tobytes()) not in given:
                    if len(given) < FLOWING:
                        given.add(key)
                    yield item
                resources.tick()
                continue
            resources.tick()
            budget -= item
            if budget <= 0 and len(given) < FLOWING:
                break
        else:
            return


def solutions(
    problem: Problem, resources: Resources, distinct: bool = False, seed: int | None = None
) -> Iterator[Array]:
    """Each solution once, as sorted placements. With `distinct`, the least of each class."""
    if ruled_out(problem):
        return
    resources.report("searching")
    images = np.stack([symmetry.placements for symmetry in symmetries(problem)]) if distinct else None
    ids = (
        np.arange(problem.placements)
        if seed is None
        else np.random.default_rng(seed).permutation(problem.placements)
    )
    for found in _enumerate(problem if seed is None else problem.select(ids), resources):
        solution = found if seed is None else np.sort(ids[found])
        if images is None or solution.tolist() <= min(np.sort(images[:, solution]).tolist()):
            yield solution
