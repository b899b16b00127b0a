"""A plan: every choice that decides what the states and chunks of a search mean."""

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.record import record
from gpusolve.model.tensors import Rule
from gpusolve.search.presolve import bounds


@record
class Plan:
    rule: Rule
    order: Array  # the cells, in the order of their bits
    weights: Array  # uint32[placements]: 0 drops one; more than 1 stands for its symmetric images too
    window: int = 4  # words of placements that a sweep filters at once
    ahead: int = 0  # cells that it checks can still be covered
    grouped: bool = False  # a sweep that keeps tallies in rows, and joins in the middle
    middle: int = 0  # the level of the join, once it is known
    first_item: int = -1  # the bit of the item that the tightest rule covers first, if not the tightest
    held: tuple[int, ...] = ()  # two pieces that the tightest rule holds, instead of merging mirror images
    below: tuple[float, ...] = ()  # the estimated nodes below one state of each level
    symmetries: int = 1  # how many are used
    forgets: bool = False  # a sweep whose states merge whatever they did with items that it has left behind
    few_blanks: bool = False  # the tightest rule gives blanks to as few cells as it can

    def __str__(self) -> str:
        if self.rule == "pieces":
            return "pieces in the file's order, with no pruning"
        parts: list[str] = [self.rule]
        if self.rule == "sweep":
            parts.append(f"looking {64 * self.window:,} placements ahead" if self.ahead else "no look-ahead")
        if self.grouped:
            parts.append("states grouped by shape")
        if self.below:
            parts.append(f"about {self.below[0]:.1e} nodes")
        if self.symmetries > 1:
            parts.append(f"{self.symmetries} symmetries")
        return ", ".join(parts)


def all_usable(problem: Problem) -> Array:
    """Weights that keep every placement that could be in a solution by itself."""
    weights = np.zeros(problem.placements, np.uint32)
    weights[bounds.usable(problem)] = 1
    return weights


def sweep_plan(problem: Problem, order: Array, weights: Array | None = None) -> Plan:
    """The window is made wide enough for the look-ahead to see a dozen cells, where it can be."""
    density = problem.placements / max(problem.cells, 1)
    window = 4 if density <= 6 else 8 if density <= 48 else 16
    weights = all_usable(problem) if weights is None else weights
    forgets = problem.orders is None or problem.items > problem.cells
    # Where states are many for their quotas' sake, looking ahead costs dominoes far more than it prunes.
    ahead = 0 if problem.quotas is not None and bounds.areas(problem).max(initial=0) <= 2 else 63
    return Plan("sweep", order, weights, window, ahead, forgets=forgets)


def tightest_plan(problem: Problem, order: Array, weights: Array | None = None) -> Plan:
    return Plan("tightest", order, all_usable(problem) if weights is None else weights, few_blanks=True)
