"""Turn a Problem into the bit tensors of a Layout."""

from typing import Any

import numpy as np

from gpusolve.model import Array, Problem, allowance
from gpusolve.model.problem import spans
from gpusolve.model.record import record
from gpusolve.model.tensors import Expiry, Layout
from gpusolve.search.levels.encoding.keys import ONE, CounterFields, ItemBits, bit_values, bitset, item_bits
from gpusolve.search.levels.encoding.tables import clash_tables, require_room
from gpusolve.search.presolve.bounds import depth_bound, single
from gpusolve.search.presolve.quotas import capped_items, caps_as_counters, wanted_items

ENTRY_BYTES = 90  # that encoding takes at its peak, for each item of each placement


@record
class Encoding:
    """A layout, and the way back from it to its problem."""

    layout: Layout
    ids: Array  # the problem's index of each placement of the layout
    kinds: Array  # the problem's kind behind each kind of the layout; the problem's own come first
    item_bit: Array  # the first bit of each item
    item_width: Array  # the bits of each item that has no colours: 1, or those of a capped item's counter
    counter_bit: Array  # the lowest bit of each counter's field
    counter_width: Array
    fields: CounterFields
    coloured: bool  # whether some placement sets other bits than it clashes with
    expiry: Expiry | None = None

    def bits(self, items: Array) -> Array:
        """All the bits of some items, item after item."""
        return spans(self.item_bit[items], self.item_width[items])


def encode(
    problem: Problem,
    order: Array,
    room: int,
    window: int = 4,
    ahead: int = 0,
    soft: Array | None = None,
    forgets: bool = False,
) -> Encoding:
    """Lay a problem out with its cells in this order. Raises MemoryError if that takes over `room` bytes.

    A sweep looks at up to `ahead` cells, as far as its window holds all their placements. The `soft`
    counters are of pieces that are used at most once, and whose tally is kept elsewhere.
    """
    capped = capped_items(problem)
    require_room(ENTRY_BYTES * len(problem.covers) + 16 * problem.placements * len(capped), room)
    cells, count, counters = problem.cells, problem.placements, len(problem.low)
    problem, kinds = caps_as_counters(problem)
    items = item_bits(problem, order)
    allowance.tick()
    soft = np.pad(np.zeros(counters, bool) if soft is None else soft, (0, len(capped)))
    fields = CounterFields(problem, soft, items.count)
    wanted = bitset(items.first[wanted_items(problem)], fields.words)
    allowance.tick()

    # A placement's anchor is its first cell in the order. The layout lists the placements by their anchors.
    anchor, furthest = np.full(count, cells), np.zeros(count, np.intp)
    np.minimum.at(anchor, *items.sets)
    np.maximum.at(furthest, *items.sets)
    last_cell = furthest
    if problem.items > cells:
        owner, bit = items.sets
        np.maximum.at(last_cell := np.zeros(count, np.intp), owner[bit < cells], bit[bit < cells])
    ids = np.argsort(anchor, kind="stable")
    rank = np.empty(count, np.intp)
    rank[ids] = np.arange(count)
    allowance.tick()

    clash_owner, clash_bit = map(np.concatenate, zip(items.clashes, fields.clashes()))
    tables = clash_tables(rank.take(clash_owner), clash_bit, fields.bits, window, room)
    allowance.tick()
    needed = np.concatenate([items.first[:cells][problem.required], fields.top[single(problem) & ~soft]])
    blocking = np.zeros(64 * fields.words, bool)
    blocking[clash_bit] = blocking[needed] = True
    words = np.flatnonzero(wanted)
    checks = np.vstack([fields.checks(), np.column_stack([words.astype(np.uint64), *[wanted[words]] * 3])])
    layout = Layout(
        words=fields.words,
        cells=cells,
        placements=count,
        width=max(1, -(-count // 64)),
        tail=min(items.count >> 6, fields.words - 1),
        soft=int(bit_values(fields.first[soft]).sum()),
        root=fields.key(fields.full - fields.high)[None],
        depth=depth_bound(problem),
        kind=problem.kind[ids].astype(np.int32),
        weights=np.ones(count, np.uint32) if problem.weights is None else problem.weights[ids],
        adds=fields.adds(),
        needed=bitset(needed, fields.words),
        blocking=np.packbits(blocking, bitorder="little").view(np.uint64),
        fields=checks,
        limits=len(checks),
        overflows=int(fields.jumps.sum()),
        **vars(tables),
        **_masks(rank.take(items.sets[0]), items.sets[1], anchor[ids], furthest[ids], fields.words, room),
        **_windows(anchor[ids], last_cell[ids], cells, tables.digit_shift, window, ahead),
    )
    expiry = _expiry(layout, items, fields, wanted, anchor, room) if forgets else None
    item_bit, item_width = items.first.copy(), np.ones(problem.items, np.intp)
    item_bit[capped], item_width[capped] = fields.first[counters:], fields.widths[counters:]
    coloured = items.sets is not items.clashes
    return Encoding(
        layout, ids, kinds, item_bit, item_width, fields.first, fields.widths, fields, coloured, expiry
    )


def _masks(owner: Array, bit: Array, anchor: Array, furthest: Array, words: int, room: int) -> dict[str, Any]:
    """The bits that each placement sets. Of a long key, only the words around them are kept."""
    span = words if words <= 4 else int(((furthest >> 6) - (anchor >> 6)).max(initial=0)) + 1
    require_room(8 * span * len(anchor), room)
    mask_word = np.minimum(anchor >> 6, words - span)
    masks, near = np.zeros((len(anchor), span), np.uint64), np.zeros(len(anchor), np.uint64)
    np.add.at(masks.ravel(), owner * span + (bit >> 6) - mask_word.take(owner), bit_values(bit))
    allowance.tick()
    distance = bit - anchor.take(owner)
    np.add.at(near, owner, bit_values(distance) * (distance < 64))
    allowance.tick()
    return {"span": span, "masks": masks, "mask_word": mask_word.astype(np.int32), "near": near}


def _windows(
    anchor: Array, furthest: Array, cells: int, digit_shift: int, window: int, ahead: int
) -> dict[str, Any]:
    """What a sweep that stands at each cell has to look at."""
    count = len(anchor)
    first = np.searchsorted(anchor, np.arange(cells + 2))
    reach = np.zeros(max(1, -(-count // 64)) + window, np.intp)
    np.maximum.at(reach, np.arange(count) >> 6, (np.minimum(furthest, cells) >> digit_shift) + 1)
    reach = np.minimum(np.maximum.accumulate(reach)[window - 1 : -1], cells >> digit_shift)
    last_seen = np.searchsorted(first[1:-1], ((first[:-1] >> 6) + window) * 64, side="right")
    visible = np.clip(last_seen - np.arange(cells + 1), 0, min(ahead, 63)).astype(np.uint64)
    return {
        "window": window,
        "fan": max(1, int(((first[1:] + 63 >> 6) - (first[:-1] >> 6)).max())),
        "first": first.astype(np.int32),
        "reach": reach.astype(np.int32),
        "ahead": (ONE << visible) - ONE,
    }


def _expiry(
    layout: Layout, items: ItemBits, fields: CounterFields, wanted: Array, anchor: Array, room: int
) -> Expiry | None:
    """None if no secondary item or counter is left behind before the last cell."""
    cells, words = layout.cells, layout.words
    ends = np.zeros(64 * words, np.intp)  # the cell from which no placement touches each bit
    for owner, bit in (items.sets, items.clashes, fields.clashes()):
        np.maximum.at(ends, bit, anchor.take(owner) + 1)
    expires = np.zeros(64 * words, bool)
    expires[cells : items.count] = True
    mortal = ~fields.soft & ~fields.jumps
    for first, top in zip(fields.first[mortal].tolist(), fields.top[mortal].tolist()):
        ends[first:top], expires[first : top + 1] = ends[top], True
    bits = np.flatnonzero(expires & (ends < cells))
    if not len(bits):
        return None
    require_room(8 * (cells + 1) * words, room)
    expired = np.zeros((cells + 1, words), np.uint64)
    np.add.at(expired, (ends[bits], bits >> 6), bit_values(bits))
    owed = mortal & (fields.problem.low > 0)
    return Expiry(
        expired=np.bitwise_or.accumulate(expired, out=expired),
        spent=fields.key(fields.full) | wanted,
        owed=fields.key(fields.full * owed) | wanted,
        leeway=fields.key((fields.high - fields.problem.low) * owed),
        dead=layout.root[0] | bitset(np.arange(cells), words),
    )
