"""A plan, and the search space that it makes of a problem on one backend."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.tensors import Rule
from gpusolve.search.encoding.encode import Encoding, encode, holders
from gpusolve.search.problem import bounds
from gpusolve.search.problem.symmetry import Symmetry, symmetries
from gpusolve.search.resources import Resources

TALLY_BITS = 22  # tallies are looked up directly by their code
MATRIX_WORDS = 1 << 23  # the largest dense matrix for the tightest rule
# Symmetric states meet in the first few levels. Later, mirroring keys costs more than it saves.
MIRROR_LEVELS, MIRROR_WORK = 3, 200_000  # the second in words of keys times symmetries


@dataclass(frozen=True, eq=False)
class Plan:
    """Everything that decides what a chunk means. A checkpoint stores it."""

    rule: Rule
    order: Array  # the cells, in the order of their bits
    weights: Array  # uint32[placements]: 0 drops one; more than 1 stands for its symmetric images too
    window: int = 4
    ahead: int = 0
    grouped: bool = False  # a sweep that keeps tallies in rows, and joins in the middle
    middle: int = 0  # the level of the join, once it is known
    root: int = -1  # the bit of the item that the tightest rule covers first, if not the tightest
    below: tuple[float, ...] = ()  # the estimated nodes below one state of each level
    symmetries: int = 1  # how many are used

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


@dataclass(frozen=True, eq=False)
class Counters:
    """The counters that a grouped sweep keeps out of its keys."""

    uses: Array  # [kinds, counters]
    low: Array
    high: Array


def tallied(problem: Problem, blank_counter: int = -1) -> Array:
    """Which counters to keep in rows: the smallest, while their codes fit. None if too few to pay."""
    chosen, bits = np.zeros(len(problem.low), bool), 0
    for counter in np.argsort(problem.high, kind="stable").tolist():
        width = int(problem.high[counter]).bit_length()
        if counter != blank_counter and bits + width <= TALLY_BITS:
            chosen[counter], bits = True, bits + width
    moves = len({row.tobytes() for row in problem.uses[:, chosen]})
    return chosen & (chosen.sum() >= 3 and moves <= 64)


class Space:
    """The states that a plan can reach, and the rule that leads from each to its children."""

    def __init__(self, resources: Resources, plan: Plan, encoding: Encoding) -> None:
        self.resources, self.backend, self.plan, self.encoding = resources, resources.backend, plan, encoding
        self.layout = self.backend.load(encoding.layout)
        self.depth = encoding.layout.depth
        self.allowed: dict[int, Array] = {}  # by level, where the rule does not choose
        self.mirrors: list[Array] = []  # permutations of a key's bits under which states are merged
        self.mirror_depth = MIRROR_LEVELS
        self.mirror_work: float = MIRROR_WORK
        self.merge_depth: int | None = None
        self.fanout: dict[int, float] = {}  # children per state, as last seen on each level
        self.counters: Counters | None = None
        self.counter_ids = np.arange(len(encoding.counter_bit))  # the problem's index of each counter

    @property
    def can_dive(self) -> bool:
        return 64 * self.layout.words * self.layout.width <= MATRIX_WORDS

    @cached_property
    def matrix(self) -> Array:
        return self.backend.xp.asarray(holders(self.encoding.layout, np.arange(64 * self.layout.words)))

    def start_with(self, bit: int) -> None:
        self.allowed[0] = self.backend.xp.asarray(holders(self.encoding.layout, np.array([bit]))[0])

    def mirror_always(self) -> None:
        self.mirror_depth, self.mirror_work = self.depth, np.inf

    def merge_mirrors(self, group: list[Symmetry]) -> None:
        """Treat symmetric states as one. They have equally many completions, so the total is unchanged."""
        encoding, field = self.encoding, {c: i for i, c in enumerate(self.counter_ids.tolist())}
        self.mirrors = []
        for symmetry in group[1:]:
            source, cell_bit = np.arange(64 * self.layout.words), encoding.item_bit[: len(symmetry.cells)]
            source[cell_bit[symmetry.cells]] = cell_bit
            for counter, at in field.items():
                image = field[symmetry.kinds[counter]] if counter < len(symmetry.kinds) else at
                bits = np.arange(encoding.counter_width[at])
                source[encoding.counter_bit[image] + bits] = encoding.counter_bit[at] + bits
            self.mirrors.append(source)


def open_space(
    problem: Problem, plan: Plan, resources: Resources, group: list[Symmetry] | None = None
) -> Space:
    """Apply a sweep or tightest plan. The encoding's ids are those of `problem`, or -1 for a blank."""
    kept = np.flatnonzero(plan.weights)
    chosen = replace(problem, weights=plan.weights).select(kept)
    if plan.rule == "sweep" or bounds.wants_blanks(chosen):
        chosen = bounds.with_blanks(chosen)
    chosen, counter_ids = bounds.without_idle_counters(chosen)
    depth, counters, soft = bounds.depth_bound(chosen), None, None
    if plan.grouped:
        blank = len(counter_ids) - 1 if len(problem.low) in counter_ids else -1
        chosen, counters, soft = _set_tallies_aside(chosen, tallied(chosen, blank))
    encoding = encode(chosen, plan.order, resources.machine_memory // 2, plan.window, plan.ahead, soft)
    ids = np.append(kept, -1)[np.minimum(encoding.ids, len(kept))]
    space = Space(resources, plan, replace(encoding, ids=ids))
    space.depth, space.counters, space.counter_ids = depth, counters, counter_ids
    if plan.root >= 0:
        space.start_with(plan.root)
    if plan.rule == "tightest" and plan.symmetries > 1:
        space.merge_mirrors(group or symmetries(problem))
    return space


def _set_tallies_aside(problem: Problem, apart: Array) -> tuple[Problem, Counters, Array]:
    """The problem whose states are shapes, the counters taken out of it, and which of the rest are soft."""
    # One placement of nothing, open only to a finished shape, carries early solutions to the last level.
    none = np.zeros(0, np.int64)
    problem = bounds.extend(problem, np.zeros((1, 0), np.int32), np.array([0]), np.zeros((1, 0)), none, none)
    counters = Counters(problem.uses[:, apart], problem.low[apart], problem.high[apart])
    stay = ~apart | (problem.high == 1)
    uses, low, high, soft = problem.uses[:, stay], problem.low[stay], problem.high[stay], apart[stay]
    units = counters.uses.sum(axis=1, dtype=np.int32)
    if apart.any() and not units[:-1].all():
        # With other placements to fill the board, the area no longer limits how many pieces a shape has.
        uses = np.column_stack([uses, units])
        low, high, soft = np.append(low, 0), np.append(high, counters.high.sum()), np.append(soft, False)
    return replace(problem, uses=uses, low=low, high=high), counters, soft
