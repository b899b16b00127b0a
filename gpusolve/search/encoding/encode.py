"""Turn a Problem into the bit tensors of a Layout."""

from dataclasses import dataclass

import numpy as np

from gpusolve.model import Array, LimitError, Problem
from gpusolve.model.tensors import Layout
from gpusolve.search.problem.bounds import depth_bound, single

ONE = np.uint64(1)
# Two colours that only the search gives to secondary items: "unless it is covered" and "cover it anyway".
UNLESS, REGARDLESS = -1, -2
TABLE_BYTES = 32 * 2**20  # past this the digits get shorter


@dataclass(frozen=True, eq=False)
class Encoding:
    """A layout, and the way back from it to its problem."""

    layout: Layout
    ids: Array  # the problem's index of each placement of the layout
    item_bit: Array  # the first bit of each item
    counter_bit: Array  # the lowest bit of each counter's field
    counter_width: Array


def _bit(places: Array) -> Array:
    return ONE << (places & 63).astype(np.uint64)


def bitset(places: Array, words: int) -> Array:
    """Different places, as a row of words."""
    out = np.zeros(words, np.uint64)
    np.add.at(out, places >> 6, _bit(places))
    return out


def _item_bits(problem: Problem, order: Array) -> tuple[Array, Array, Array, int]:
    """The (placement, bit) pairs that are set, those that clash, each item's bit, and the bits used.

    An item that has colours gets two bits for each binary digit of the colour. A use sets one of each pair
    and clashes with the other, so uses agree only on the same colour. A use with no colour takes both.
    """
    owner, item, cells = problem.owners().astype(np.intp), problem.covers, problem.cells
    item_bit = np.arange(problem.items)
    item_bit[order] = np.arange(cells)
    if problem.colours is None or problem.items == cells:
        pairs = np.stack([owner, item_bit[item]])
        return pairs, pairs, item_bit, problem.items

    colour = np.where(item >= cells, problem.colours, 0).astype(np.int64)
    painted = np.flatnonzero(colour > 0)
    known, rank = np.unique(item[painted].astype(np.int64) << 32 | colour[painted], return_inverse=True)
    rank -= np.searchsorted(known >> 32, item[painted])
    digits = np.zeros(problem.items, np.intp)
    np.maximum.at(digits, item[painted], np.frexp(np.maximum(rank, 1))[1])
    sizes = np.maximum(2 * digits[cells:], 1)
    item_bit[cells:] = cells + np.cumsum(sizes) - sizes

    pairs = np.stack([owner, item_bit[item]])
    both = pairs[:, (colour == 0) & (digits[item] > 0)] + [[0], [1]]
    sets = [pairs[:, (colour == 0) | (colour == REGARDLESS)], both]
    clashes = [pairs[:, (colour == 0) | (colour == UNLESS)], both]
    for digit in range(digits.max()):
        has = digits[item[painted]] > digit
        (who, bit), value = pairs[:, painted[has]], rank[has] >> digit & 1
        sets.append(np.stack([who, bit + 2 * digit + value]))
        clashes.append(np.stack([who, bit + 2 * digit + 1 - value]))
    return np.hstack(sets), np.hstack(clashes), item_bit, cells + int(sizes.sum())


def _pack_counters(widths: list[int], soft: Array, bit: int) -> tuple[Array, int]:
    """Where each field starts, and the bits used. No field crosses a word; the soft ones share the last."""
    starts = np.zeros(len(widths), np.intp)
    for counter in np.flatnonzero(~soft).tolist():
        if bit % 64 + widths[counter] > 64:
            bit += -bit % 64
        starts[counter], bit = bit, bit + widths[counter]
    if bit % 64 + (count := int(soft.sum())) > 64:
        bit += -bit % 64
    starts[soft] = bit + np.arange(count)
    return starts, bit + count


def _tables(
    placement: Array, bit: Array, bits: int, window: int, room: int
) -> tuple[int, Array, Array, Array]:
    """From (placement, bit) clashes: the digit size, and the bands, table and holds of a Layout."""
    word = placement >> 6
    for shift in (3, 2, 1):
        digit = bit >> shift
        high = np.zeros(max(1, -(-bits >> shift)), np.intp)
        low = np.full_like(high, 2**31 - 1)
        np.minimum.at(low, digit, word)
        np.maximum.at(high, digit, word + 1)
        low = np.minimum(low, high)
        ends = np.cumsum(high - low + window)
        stride = (
            int(ends[-1]) + window + 7
        ) // 8 * 8 | 8  # an odd number of cache lines, so rows do not alias
        if 8 * stride << (1 << shift) <= TABLE_BYTES:
            break
    if (size := 8 * stride * ((1 << (1 << shift)) + (1 << shift))) > room:
        raise LimitError(
            f"the clash tables of this puzzle need {size >> 20:,} MB, more than half of the memory"
        )
    at = ends - high
    holds = np.zeros((1 << shift, stride), np.uint64)
    np.add.at(holds.ravel(), (bit & (len(holds) - 1)) * stride + at[digit] + word, _bit(placement))
    table = np.empty((1 << len(holds), stride), np.uint64)
    table[0] = 2**64 - 1
    for j, row in enumerate(holds):
        np.bitwise_and(table[: 1 << j], ~row, out=table[1 << j : 2 << j])
    return shift, np.column_stack([low, high, at]).astype(np.int32), table, holds


def encode(
    problem: Problem, order: Array, room: int, window: int = 4, ahead: int = 0, soft: Array | None = None
) -> Encoding:
    """Lay a problem out with its cells in this order, in tables of at most `room` bytes.

    A sweep looks at up to `ahead` cells, as far as its window holds all their placements. The `soft`
    counters are of pieces that are used at most once, and whose tally is kept elsewhere.
    """
    cells, count = problem.cells, problem.placements
    (owner, bit), clashes, item_bit, item_bits = _item_bits(problem, order)
    anchor, furthest = np.full(count, cells), np.zeros(count, np.intp)
    np.minimum.at(anchor, owner, bit)
    np.maximum.at(furthest, owner, bit)
    ids = np.argsort(anchor, kind="stable")
    rank = np.empty(count, np.intp)
    rank[ids] = np.arange(count)
    anchor, furthest, owner, kind = anchor[ids], furthest[ids], rank[owner], problem.kind[ids]

    soft = np.zeros(len(problem.low), bool) if soft is None else soft
    high = np.maximum(problem.high, 1)
    widths = np.array([(most - 1).bit_length() + 1 for most in high.tolist()], np.intp)
    counter_bit, bits = _pack_counters(widths.tolist(), soft, item_bits)
    words, full_bit = max(1, -(-bits // 64)), counter_bit + widths - 1
    unit, empty = _bit(counter_bit), ((1 << widths - 1) - high).astype(np.uint64)
    root, adds = np.zeros((1, words), np.uint64), np.zeros((len(problem.uses), words), np.uint64)
    np.add.at(root[0], counter_bit >> 6, empty * unit)
    user, counter = np.nonzero(problem.uses)
    np.add.at(
        adds, (user, counter_bit[counter] >> 6), problem.uses[user, counter].astype(np.uint64) * unit[counter]
    )

    jumps = (problem.uses > 1).any(axis=0) & (high > 1)
    checked = np.concatenate(
        [np.flatnonzero(jumps), np.flatnonzero(~jumps & (problem.low > 0) & ~single(problem))]
    )
    checked = checked[~soft[checked]]
    values = [(1 << widths) - 1, (1 << widths - 1) - high + problem.low, 1 << widths - 1]
    fields = np.column_stack(
        [(counter_bit >> 6).astype(np.uint64), *(v.astype(np.uint64) * unit for v in values)]
    )

    # A placement clashes with the top bit of each counter that its kind uses.
    per_kind = np.bincount(user, minlength=len(problem.uses))
    repeats = per_kind[kind]
    nth = np.arange(repeats.sum()) - np.repeat(np.cumsum(repeats) - repeats, repeats)
    blocked = full_bit[counter[np.repeat((np.cumsum(per_kind) - per_kind)[kind], repeats) + nth]]
    clash_owner = np.concatenate([rank[clashes[0]], np.repeat(np.arange(count), repeats)])
    clash_bit = np.concatenate([clashes[1], blocked])
    digit_shift, bands, table, holds = _tables(clash_owner, clash_bit, bits, window, room)
    needed = np.concatenate([item_bit[:cells][problem.required], full_bit[single(problem) & ~soft]])
    blocking = np.zeros(64 * words, bool)
    blocking[clash_bit] = blocking[needed] = True

    span = words if words <= 4 else int(((furthest >> 6) - (anchor >> 6)).max(initial=0)) + 1
    mask_word = np.minimum(anchor >> 6, words - span)
    masks, near = np.zeros((count, span), np.uint64), np.zeros(count, np.uint64)
    np.add.at(masks.ravel(), owner * span + (bit >> 6) - mask_word[owner], _bit(bit))
    distance = bit - anchor[owner]
    np.add.at(near, owner, _bit(distance) * (distance < 64))

    width = max(1, -(-count // 64))
    first = np.searchsorted(anchor, np.arange(cells + 2))
    reach = np.zeros(width + window, np.intp)
    np.maximum.at(reach, np.arange(count) >> 6, (np.minimum(furthest, cells) >> digit_shift) + 1)
    reach = np.minimum(np.maximum.accumulate(reach)[window - 1 : -1], cells >> digit_shift)
    visible = np.searchsorted(first[1:-1], ((first[:-1] >> 6) + window) * 64, side="right") - np.arange(
        cells + 1
    )
    visible = np.clip(visible, 0, min(ahead, 63)).astype(np.uint64)

    layout = Layout(
        words=words,
        cells=cells,
        placements=count,
        width=width,
        span=span,
        tail=min(item_bits >> 6, words - 1),
        soft=int(unit[soft].sum()),
        root=root,
        depth=depth_bound(problem),
        masks=masks,
        mask_word=mask_word.astype(np.int32),
        kind=kind.astype(np.int32),
        weights=np.ones(count, np.uint32) if problem.weights is None else problem.weights[ids],
        adds=adds,
        needed=bitset(needed, words),
        blocking=np.packbits(blocking, bitorder="little").view(np.uint64),
        fields=fields[checked],
        limits=len(checked),
        overflows=int(jumps.sum()),
        digit_shift=digit_shift,
        digits=len(bands),
        stride=table.shape[1],
        bands=bands,
        table=table,
        holds=holds,
        window=window,
        fan=max(1, int(((first[1:] + 63 >> 6) - (first[:-1] >> 6)).max())),
        first=first.astype(np.int32),
        reach=reach.astype(np.int32),
        near=near,
        ahead=(ONE << visible) - ONE,
    )
    return Encoding(layout, ids, item_bit, counter_bit, widths)


def holders(layout: Layout, bits: Array) -> Array:
    """The placements that clash with each of some bits, as uint64[bits, width]."""
    inside = bits >> layout.digit_shift < layout.digits
    low, high, at = (layout.bands[(bits >> layout.digit_shift) * inside] * inside[:, None]).T[:, :, None]
    word = np.arange(layout.width)
    column = np.where((low <= word) & (word < high), at + word, 0)
    return layout.holds[(bits & (len(layout.holds) - 1))[:, None], column]
