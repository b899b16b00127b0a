"""What the entrants of one race want to know about its problem. Each fact is worked out once, on demand."""

from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.search import tuning
from gpusolve.search.lazy import lazy
from gpusolve.search.levels.encoding.apply import tallied
from gpusolve.search.levels.encoding.plan import Plan, all_usable, sweep_plan, tightest_plan
from gpusolve.search.levels.encoding.tables import require_room
from gpusolve.search.levels.space import open_space
from gpusolve.search.presolve import bounds
from gpusolve.search.presolve.needed import with_needed_pieces
from gpusolve.search.presolve.orders import best_order
from gpusolve.search.presolve.recast import find_pieces
from gpusolve.search.presolve.symmetry import Action, Hold, Symmetry, hold_cell, hold_piece, symmetries
from gpusolve.search.resources import Resources

PLANNING_BYTES = 40  # that planning takes at its peak, for each item of each placement


class Study:
    def __init__(self, given: Problem, resources: Resources) -> None:
        self.given, self.resources = given, resources.on_host()
        self.on_grid = given.orders is not None

    def copy(self, resources: Resources) -> "Study":
        """For another thread: what is known so far, and its own limits for working out more."""
        other = Study(self.given, resources)
        vars(other).update(vars(self) | {"resources": other.resources})
        return other

    @lazy
    def problem(self) -> Problem:
        """The problem as the level loop likes it, with the same placements."""
        return find_pieces(self.given)

    @lazy
    def narrowed(self) -> Problem:
        """The same, with the optional pieces that every solution has made required."""
        return with_needed_pieces(self.problem)

    @lazy
    def order(self) -> Array:
        return best_order(self.problem)

    @property
    def first_order(self) -> Array:
        """An order that costs nothing to find. On a grid it goes along the short side."""
        orders = self.problem.orders
        return np.arange(self.problem.cells) if orders is None else orders[0]

    @property
    def group(self) -> list[Symmetry]:
        return symmetries(self.problem)

    @lazy
    def hold(self) -> Hold:
        hold = hold_piece(self.narrowed, self.group)
        if len(hold.group) == 1 and self.problem.required.all():
            return hold_cell(self.problem, self.group)
        return hold

    @lazy
    def usable(self) -> Array:
        return all_usable(self.problem)

    @lazy
    def hopeful(self) -> Array:
        plan = tightest_plan(self.problem, self.first_order)
        return drop_hopeless(self.problem, plan, self.resources).weights

    def require_room(self) -> None:
        """Raise MemoryError if the level loop's tables cannot fit, before more is spent on planning them."""
        require_room(PLANNING_BYTES * len(self.given.covers), self.resources.table_room)

    def sweep(self, order: Array, weights: Array) -> Plan:
        return sweep_plan(self.problem, order, weights)

    def counting_sweep(self, order: Array, kept: Array) -> Plan:
        """With one piece held to use the symmetry, and grouped if there are pieces enough."""
        hold = hold_piece(self.problem, self.group)
        grouped = bool(tallied(bounds.without_idle_counters(self.problem)[0]).any())
        plan = self.sweep(order, hold.weights(self.problem, order) * kept)
        return replace(plan, grouped=grouped, symmetries=len(hold.group))


def hopeless_work(problem: Problem, resources: Resources) -> float:
    """That of one round of `drop_hopeless`; or 0 if it would be too much, and is left out."""
    words = problem.placements * (problem.items + len(problem.low)) * (problem.placements / 64 + 1)
    words *= resources.backend.node_cost
    return tuning.HOPELESS_WORD * (words + 1) if words <= tuning.AFFORDABLE else 0.0


def drop_hopeless(problem: Problem, plan: Plan, resources: Resources) -> Plan:
    """Drop the placements that leave some piece or cell nowhere to go, until few more are found.

    Only the first placement of each orbit is tried.
    """
    if not hopeless_work(problem, resources):
        return plan
    firsts = Action(symmetries(problem)).least(np.arange(problem.placements))
    while True:
        space = open_space(problem, plan, resources)
        layout, backend, ids = space.layout, space.backend, space.encoding.ids
        tried = np.zeros(64 * layout.width, bool)
        tried[: len(ids)] = (ids >= 0) & (firsts[ids] == ids)
        allowed = backend.xp.asarray(np.packbits(tried, bitorder="little").view(np.uint64))
        first = backend.expand(layout, layout.root, False, allowed, 1)
        hopeful = np.zeros(len(first.keys), bool)
        for begin in range(0, len(hopeful), 1024):
            resources.tick()
            second = backend.expand(layout, first.keys[begin : begin + 1024], False, None, 1 << 40)
            hopeful[begin : begin + 1024] = backend.to_host(second.done)
            hopeful[begin + backend.to_host(second.source)] = True
        hopeless = np.zeros(problem.placements, bool)
        hopeless[ids[backend.to_host(first.placement)[~hopeful]]] = True
        plan = replace(plan, weights=plan.weights * ~hopeless[firsts])
        if hopeless[firsts].sum() * 20 <= layout.placements:
            return plan
