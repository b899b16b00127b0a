"""Choose how to search.

No rule wins everywhere. A sweep wins by orders of magnitude where states merge, but how well they will
merge cannot be told from a sample; the size of a depth-first search can. So the sweep is tried, and given
up as soon as its growth says that it would lose to the sampled size of the tightest rule's tree. Small
puzzles finish on a first sweep, before any sampling. Costs are counted in children, not in seconds, so
that a puzzle always gets the same plan.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.search import bounds
from gpusolve.search.engine import Engine
from gpusolve.search.level import Step, root, walk
from gpusolve.search.orders import ranked_orders
from gpusolve.search.plan import Plan, Space, open_space, tallied
from gpusolve.search.symmetry import Symmetry, hold, symmetries

SMALL = 150_000  # children in a level of the first sweep; a wider one is worth planning for
AFFORDABLE = 2 * 10**9  # words that dropping placements, or one round of sampling, may touch
TRIAL = 2_000_000  # children after which a trace or a cluster stops waiting for a sweep to be outrun
WORTH_A_GPU = 20_000_000  # children; starting CuPy takes a CPU about as long


class Outrun(Exception):
    """The plan being tried should give way to the next."""


class Referee:
    """Watches a sweep, and raises Outrun when the next plan looks better."""

    def __init__(self, widest: float = np.inf, rival: float = np.inf) -> None:
        self.widest, self.rival = widest, rival
        self.spent = 0
        self.last = 1

    @property
    def final(self) -> bool:
        return self.widest == self.rival == np.inf

    def watch(self, space: Space, step: Step) -> None:
        children = len(step.target)
        growth, self.last = max(1.0, children / self.last), max(children, 1)
        self.spent += children
        if step.after.level < 3:
            growth = 1.0  # the first levels of any search grow fast
        # Growth slows down towards the middle levels, and the later ones shrink.
        to_come = children * growth**1.5 * max(0, space.depth - step.after.level) / 2
        if children > self.widest or (children > 2000 and max(self.spent, to_come) > self.rival):
            raise Outrun


def _all_usable(problem: Problem) -> Array:
    weights = np.zeros(problem.placements, np.uint32)
    weights[bounds.usable(problem)] = 1
    return weights


def sweep_plan(problem: Problem, order: Array, weights: Array | None = None) -> Plan:
    """The window is made wide enough for the look-ahead to see a dozen cells, where it can be."""
    density = problem.placements / max(problem.cells, 1)
    window = 4 if density <= 6 else 8 if density <= 24 else 16
    return Plan("sweep", order, _all_usable(problem) if weights is None else weights, window, ahead=63)


def tightest_plan(problem: Problem, order: Array) -> Plan:
    return Plan("tightest", order, _all_usable(problem))


def _counting_sweep(problem: Problem, group: list[Symmetry], order: Array, kept: Array) -> Plan:
    weights, used = hold(problem, group, order)
    grouped = bool(tallied(bounds.without_idle_counters(problem)[0]).any())
    return replace(sweep_plan(problem, order, weights * kept), grouped=grouped, symmetries=len(used))


def drop_hopeless(problem: Problem, plan: Plan, engine: Engine) -> Plan:
    """Drop the placements that leave some piece or cell nowhere to go, until few more are found."""
    while True:
        space = open_space(problem, plan, engine)
        layout, backend = space.layout, space.backend
        if layout.placements * 64 * layout.words * layout.width > AFFORDABLE // space.backend.node_cost:
            return plan
        everything = np.packbits(np.arange(64 * layout.width) < layout.placements, bitorder="little")
        first = backend.expand(layout, layout.root, False, backend.xp.asarray(everything.view(np.uint64)), 1)
        hopeful = np.zeros(len(first.keys), bool)
        for begin in range(0, len(hopeful), 1024):
            engine.tick()
            second = backend.expand(layout, first.keys[begin : begin + 1024], False, None, 1 << 40)
            hopeful[begin : begin + 1024] = backend.to_host(second.done)
            hopeful[begin + backend.to_host(second.source)] = True
        hopeless = space.encoding.ids[backend.to_host(first.placement)[~hopeful]]
        hopeless, weights = hopeless[hopeless >= 0], plan.weights.copy()
        weights[hopeless] = 0
        plan = replace(plan, weights=weights)
        if len(hopeless) * 20 <= layout.placements:
            return plan


def sample_tree(space: Space, walkers: int, seed: int = 0) -> list[float]:
    """Estimate the states of each level by following a random few of them down (Knuth's estimate)."""
    random, xp = np.random.default_rng(seed), space.backend.xp
    stack, sizes, scale = [root(space, with_ways=False)], [1.0], 1.0
    for step in walk(space, stack):
        states = len(step.after)
        if not step.whole:
            scale *= (len(step.before) + len(stack.pop(0))) / len(step.before)
        sizes.append(scale * states)
        if states > walkers:
            scale = min(scale * states / walkers, 1e200)
            stack[-1].keys = step.after.keys[xp.asarray(random.choice(states, walkers, replace=False))]
    return [size for size in sizes if size]


def _first_items(space: Space) -> list[int]:
    """One needed bit from each orbit. Starting in the middle keeps more symmetry, and in a corner less choice."""
    bits = np.flatnonzero(np.unpackbits(space.encoding.layout.needed.view(np.uint8), bitorder="little"))
    return bits[np.min([source[bits] for source in space.mirrors], axis=0) >= bits].tolist()


def _sampled_tightest(problem: Problem, plan: Plan, group: list[Symmetry], engine: Engine) -> Plan | None:
    """The tightest rule with the best first item that sampling finds, and its estimated size."""
    plan = replace(plan, symmetries=len(group))
    space = open_space(problem, plan, engine, group)
    node = 64 * space.layout.words * space.layout.width
    if not space.can_dive or node * space.depth * 8 > AFFORDABLE:
        return None
    most = max(8, int(AFFORDABLE / 4 / (node * space.depth * space.backend.node_cost)))
    space.mirror_depth = 1
    best, sizes = -1, sample_tree(space, min(most, 128))
    items = _first_items(space)[:32] if space.mirrors else []
    # Each round spends on sampling about a hundredth of what the best so far would take.
    while (
        len(items) > 1
        and (walkers := min(most, 1024, int(sum(sizes) / 8000 / len(items) / space.depth))) >= 8
    ):
        samples = {}
        for item in items:
            space.start_with(item)
            samples[item] = sample_tree(space, walkers, seed=len(items))
        items = sorted(items, key=lambda item: sum(samples[item]))[: -(-len(items) // 4)]
        best, sizes = items[0], samples[items[0]]
    below = np.cumsum(sizes[::-1])[::-1] / sizes
    return replace(plan, root=best, below=tuple(below.tolist()))


def candidates(problem: Problem, engine: Engine, rule: str = "auto") -> Iterator[tuple[Plan, Referee]]:
    """Plans for a count, each to be tried until its referee objects or its graph outgrows the memory."""
    engine.report("planning")
    orders, group = ranked_orders(problem), symmetries(problem)
    tightest = tightest_plan(problem, orders[0])
    if rule != "tightest":
        yield _counting_sweep(problem, group, orders[0], tightest.weights), Referee(widest=SMALL)

    engine.report("planning")
    tightest = drop_hopeless(problem, tightest, engine)
    sampled = _sampled_tightest(problem, tightest, group, engine) if rule != "sweep" else None
    rival = sampled.below[0] * engine.backend.node_cost if sampled else np.inf
    if rival > WORTH_A_GPU:
        engine.expect_long_work()
    if rule == "tightest":
        yield sampled or tightest, Referee()
        return
    sweep = _counting_sweep(problem, group, orders[0], tightest.weights)
    yield sweep, Referee(rival=min(rival, 1e300)) if sampled or sweep.grouped else Referee()
    yield sampled or replace(sweep, grouped=False), Referee()
