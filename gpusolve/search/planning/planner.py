"""Choose how to search.

No rule wins everywhere. A sweep wins by orders of magnitude where states merge, but how well they will
merge cannot be told from a sample; the size of a depth-first search can. So the sweep is tried, and given
up as soon as its growth says that it would lose to the sampled size of the tightest rule's tree. Small
puzzles finish on a first sweep, before any sampling. Costs are counted in children, not in seconds, so
that a puzzle always gets the same plan.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.tensors import key_bits
from gpusolve.search.methods.levels import Step
from gpusolve.search.methods.space import Plan, Space, open_space, tallied
from gpusolve.search.planning.estimate import sample_sweep, sample_tree
from gpusolve.search.problem import bounds
from gpusolve.search.problem.orders import ranked_orders
from gpusolve.search.problem.symmetry import Symmetry, hold_piece, symmetries
from gpusolve.search.resources import Resources

SMALL = 150_000  # children in a level of the first sweep; a wider one is worth planning for
AFFORDABLE = 2 * 10**9  # words that dropping placements, or one round of sampling, may touch
WALKERS = 512  # states that a sample follows down
LOOK_AHEADS = ((4, 0), (4, 63), (8, 63), (16, 63))  # words of placements, and cells at the most
TRIAL = 2_000_000  # children after which a trace or a cluster stops waiting for a sweep to be outrun
WORTH_SAMPLING = 60_000_000  # children; sampling the sweep's options costs about a million
WORTH_A_GPU = 20_000_000  # children; starting CuPy takes a CPU about as long


class Outrun(Exception):
    """The plan being tried should give way to the next."""


@dataclass
class Referee:
    """Watches a sweep, and raises Outrun when the next plan looks better. All its figures are children."""

    widest: float = np.inf  # in a level
    rival: float = np.inf  # what the next plan is expected to cost
    spent: int = 0
    last: int = 1

    def watch(self, space: Space, step: Step) -> None:
        children = len(step.target)
        growth, self.last = max(1.0, children / self.last), max(children, 1)
        self.spent += children
        if step.after.level < 3:
            growth = 1.0  # the first levels of any search grow fast
        # Growth slows down towards the middle levels, and the later ones shrink.
        to_come = children * growth**1.75 * max(0, space.depth - step.after.level) / 2
        if children * growth**0.5 > self.widest or (
            children > 2000 and max(self.spent, to_come) > self.rival
        ):
            raise Outrun


def _all_usable(problem: Problem) -> Array:
    weights = np.zeros(problem.placements, np.uint32)
    weights[bounds.usable(problem)] = 1
    return weights


def sweep_plan(problem: Problem, order: Array, weights: Array | None = None) -> Plan:
    """The window is made wide enough for the look-ahead to see a dozen cells, where it can be."""
    density = problem.placements / max(problem.cells, 1)
    window = 4 if density <= 6 else 8 if density <= 48 else 16
    return Plan("sweep", order, _all_usable(problem) if weights is None else weights, window, ahead=63)


def tightest_plan(problem: Problem, order: Array) -> Plan:
    return Plan("tightest", order, _all_usable(problem))


def _counting_sweep(problem: Problem, group: list[Symmetry], order: Array, kept: Array) -> Plan:
    hold = hold_piece(problem, group)
    weights = hold.weights(problem, order)
    grouped = bool(tallied(bounds.without_idle_counters(problem)[0]).any())
    return replace(sweep_plan(problem, order, weights * kept), grouped=grouped, symmetries=len(hold.group))


def drop_hopeless(problem: Problem, plan: Plan, resources: Resources) -> Plan:
    """Drop the placements that leave some piece or cell nowhere to go, until few more are found."""
    while True:
        space = open_space(problem, plan, resources)
        layout, backend = space.layout, space.backend
        if layout.placements * 64 * layout.words * layout.width > AFFORDABLE // space.backend.node_cost:
            return plan
        everything = np.packbits(np.arange(64 * layout.width) < layout.placements, bitorder="little")
        first = backend.expand(layout, layout.root, False, backend.xp.asarray(everything.view(np.uint64)), 1)
        hopeful = np.zeros(len(first.keys), bool)
        for begin in range(0, len(hopeful), 1024):
            resources.tick()
            second = backend.expand(layout, first.keys[begin : begin + 1024], False, None, 1 << 40)
            hopeful[begin : begin + 1024] = backend.to_host(second.done)
            hopeful[begin + backend.to_host(second.source)] = True
        hopeless = space.encoding.ids[backend.to_host(first.placement)[~hopeful]]
        hopeless, weights = hopeless[hopeless >= 0], plan.weights.copy()
        weights[hopeless] = 0
        plan = replace(plan, weights=weights)
        if len(hopeless) * 20 <= layout.placements:
            return plan


def _sampled_sweep(
    problem: Problem, group: list[Symmetry], orders: list[Array], kept: Array, resources: Resources
) -> Plan:
    """Of the likeliest orders, the one that samples smallest; then the least look-ahead that prunes well."""

    def size(plan: Plan) -> float:
        return sample_sweep(open_space(problem, plan, resources), 2 * WALKERS)

    plans = [_counting_sweep(problem, group, order, kept) for order in orders[:3]]
    best = min(plans, key=size) if len(plans) > 1 else plans[0]
    options = [replace(best, window=window, ahead=ahead) for window, ahead in LOOK_AHEADS]
    sizes = [size(plan) for plan in options]
    return next(plan for plan, states in zip(options, sizes) if states <= 1.05 * min(sizes))


def _first_items(space: Space) -> list[int]:
    """One needed bit from each orbit. A central item keeps more symmetry, and a corner leaves less choice."""
    bits = np.flatnonzero(key_bits(space.encoding.layout.needed))
    return bits[np.min([source[bits] for source in space.mirrors], axis=0) >= bits].tolist()


def _most_walkers(space: Space) -> int:
    node = 64 * space.layout.words * space.layout.width * space.backend.node_cost
    return int(AFFORDABLE / node / (space.depth + 1)) if space.can_dive else 0


def _with_best_start(space: Space, sizes: list[float]) -> Plan:
    """The tightest rule's plan, with the first item that samples best. `sizes` samples its own choice."""
    items, best = _first_items(space)[:32] if space.mirrors else [], -1
    if len(items) > 1 and sum(sizes) > 2000 * len(items) * (space.depth + 1):
        seen, space.mirror_depth = dict.fromkeys(items, 0.0), 1
        while len(items) > 1:
            # A round costs a few hundredths of the search. Fewer walkers than this die out by chance.
            walkers = np.clip(sum(sizes) / 2500 / len(items) / space.depth, 64, 2048)
            for item in items:
                space.start_with(item)
                seen[item] += walkers * sum(
                    sample_tree(space, min(int(walkers), _most_walkers(space)), len(items))
                )
            items = sorted(items, key=seen.__getitem__)[: -(-len(items) // 3)]
        # The winner's own samples are the lucky ones, so its size is taken from a new one.
        space.start_with(items[0])
        fresh = sample_tree(space, min(WALKERS, _most_walkers(space)), seed=1)
        if sum(fresh) < sum(sizes):
            best, sizes = items[0], fresh
    below = np.cumsum(sizes[::-1])[::-1] / sizes
    return replace(space.plan, root=best, below=tuple(below.tolist()))


def candidates(
    problem: Problem, resources: Resources, rule: str = "auto"
) -> Iterator[tuple[Plan, Referee | None]]:
    """Plans for a count, each to be tried until its referee objects or its graph outgrows the memory."""
    resources.report("planning")
    orders, group = ranked_orders(problem), symmetries(problem)
    order = orders[0]
    tightest = tightest_plan(problem, order)
    if rule != "tightest":
        yield _counting_sweep(problem, group, order, tightest.weights), Referee(widest=SMALL)

    resources.report("planning")
    tightest = replace(drop_hopeless(problem, tightest, resources), symmetries=len(group))
    space, sizes, rival = open_space(problem, tightest, resources, group), [], np.inf
    if rule != "sweep" and _most_walkers(space) >= 32:
        sizes = sample_tree(space, min(WALKERS, _most_walkers(space)))
        rival = sum(sizes) * resources.backend.node_cost
    if rival > WORTH_A_GPU:
        resources.expect_long_work()
    if rule != "tightest":
        if (
            rival > WORTH_SAMPLING
            and space.depth * space.layout.words < 2_000
            and len(problem.covers) < 300_000
        ):
            sweep = _sampled_sweep(problem, group, orders, tightest.weights, resources)
        else:
            sweep = _counting_sweep(problem, group, order, tightest.weights)
        yield sweep, Referee(rival=min(rival, 1e300)) if sizes or sweep.grouped else None
        tightest = replace(sweep, grouped=False)
    resources.report("planning")
    yield _with_best_start(space, sizes) if sizes else tightest, None
