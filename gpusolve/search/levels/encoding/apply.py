"""Apply a plan to a problem. Nothing else decides what its keys and tally codes mean."""

from dataclasses import replace

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.record import record
from gpusolve.search.levels.encoding.encode import Encoding, encode
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.presolve import bounds
from gpusolve.search.presolve.second_hold import hold_two
from gpusolve.search.presolve.symmetry import symmetries

TALLY_BITS = 22  # tallies are looked up directly by their code
MOST_MOVES = 64  # different ways in which placements change a tally


@record
class TallyFormat:
    """The counters that a grouped sweep keeps out of its keys. A tally's code packs them into bit fields."""

    uses: Array  # [kinds, counters]
    low: Array
    high: Array

    @property
    def widths(self) -> Array:
        return np.array([high.bit_length() for high in self.high.tolist()], np.int64)

    @property
    def most_on_a_level(self) -> float:
        """About how many tallies have the commonest number of pieces, by the normal approximation."""
        variance = float((self.high * (self.high + 2)).sum()) / 12
        return float(np.prod(self.high + 1.0)) / max(1.0, (2 * np.pi * variance) ** 0.5)

    @property
    def shifts(self) -> Array:
        return np.cumsum(self.widths) - self.widths


@record
class Applied:
    encoding: Encoding  # its ids are those of the problem, or -1 for a blank
    depth: int  # no solution has more placements
    counter_ids: Array  # the problem's index of each counter that is kept
    tally_format: TallyFormat | None


def tallied(problem: Problem, blank_counter: int = -1) -> Array:
    """Which counters to keep in rows: the smallest, while their codes fit. None if too few to pay."""
    chosen, bits = np.zeros(len(problem.low), bool), 0
    for counter in np.argsort(problem.high, kind="stable").tolist():
        width = int(problem.high[counter]).bit_length()
        if counter != blank_counter and bits + width <= TALLY_BITS:
            chosen[counter], bits = True, bits + width
    moves = len({row.tobytes() for row in problem.uses[:, chosen]})
    return chosen & (chosen.sum() >= 3 and moves <= MOST_MOVES)


def apply_plan(problem: Problem, plan: Plan, room: int) -> Applied:
    """For a sweep or the tightest rule."""
    kept = np.flatnonzero(plan.weights)
    chosen = replace(problem, weights=plan.weights)
    if plan.held:
        chosen, source = hold_two(problem, symmetries(problem), *plan.held)
        kept = np.flatnonzero(plan.weights[source])
        chosen, kept = chosen.select(kept), source[kept]
    elif len(kept) < problem.placements:
        chosen = chosen.select(kept)
    if plan.rule == "sweep" or bounds.wants_blanks(chosen):
        chosen = bounds.with_few_blanks(chosen) if plan.few_blanks else bounds.with_blanks(chosen)
    chosen, counter_ids = bounds.without_idle_counters(chosen)
    depth, tally_format, soft = bounds.depth_bound(chosen), None, None
    if plan.grouped:
        blank = len(counter_ids) - 1 if len(problem.low) in counter_ids else -1
        chosen, tally_format, soft = _set_tallies_aside(chosen, tallied(chosen, blank))
    encoding = encode(chosen, plan.order, room, plan.window, plan.ahead, soft, plan.forgets)
    tally_format = tally_format and replace(tally_format, uses=tally_format.uses[encoding.kinds])
    ids = np.append(kept, -1)[np.minimum(encoding.ids, len(kept))]
    return Applied(replace(encoding, ids=ids), depth, counter_ids, tally_format)


def _set_tallies_aside(problem: Problem, apart: Array) -> tuple[Problem, TallyFormat, Array]:
    """The problem whose states are footprints, the counters taken out, and which of the rest are soft."""
    # A solution with few pieces ends before the last level. So there is one more placement, which covers
    # nothing and is open only to a full board. Repeating it carries such a solution to the last level.
    none = np.zeros(0, np.int64)
    problem = bounds.extend(problem, np.zeros((1, 0), np.int32), np.array([0]), np.zeros((1, 0)), none, none)
    tally_format = TallyFormat(problem.uses[:, apart], problem.low[apart], problem.high[apart])
    stay = ~apart | (problem.high == 1)
    uses, low, high, soft = problem.uses[:, stay], problem.low[stay], problem.high[stay], apart[stay]
    units = tally_format.uses.sum(axis=1, dtype=np.int32)
    if apart.any() and not units[:-1].all():
        # With other placements to fill the board, the area no longer limits how many pieces a footprint has.
        uses, low = np.column_stack([uses, units]), np.append(low, 0)
        high, soft = np.append(high, tally_format.high.sum()), np.append(soft, False)
    return replace(problem, uses=uses, low=low, high=high), tally_format, soft


def key_format(applied: Applied) -> str:
    """A digest of what keys and tally codes mean: the empty key, and what each placement does to them.

    It is taken from the tensors that the kernels use, so it changes with them whether or not anyone
    remembers to raise a version number.
    """
    import hashlib  # only a checkpoint needs it

    layout, tally = applied.encoding.layout, applied.tally_format
    parts = [
        layout.root,
        layout.masks,
        layout.mask_word,
        layout.kind,
        layout.adds,
        layout.needed,
        layout.fields,
    ]
    if tally:
        parts += [tally.uses, tally.low, tally.high, tally.shifts]
    digest = hashlib.sha256()
    for part in parts:
        digest.update(str(part.shape).encode() + part.astype("<u8").tobytes())
    return digest.hexdigest()
