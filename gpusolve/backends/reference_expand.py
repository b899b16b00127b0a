"""Clash filtering and expansion in NumPy: the reference for kernels/levels/expand.h."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gpusolve.model import Array
from gpusolve.model.tensors import Children, Layout, key_bits

ONE, ALL = np.uint64(1), np.uint64(2**64 - 1)


def expand(t: Layout, keys: Array, sweep: bool, allowed: Array | None) -> Children:
    done = ((t.needed & ~keys) == 0).all(axis=1) & _within(t, keys, t.limits, finished=True)
    sound = _within(t, keys, t.overflows, finished=False)
    source, placement, children = (
        _sweep(t, keys, done, sound) if sweep else _tightest(t, keys, allowed, sound)
    )
    return Children(
        len(keys), done.view(np.uint8), children, source.astype(np.int32), placement.astype(np.int32)
    )


def _within(t: Layout, keys: Array, count: int, finished: bool) -> Array:
    word, mask, least, most = t.fields[:count].T
    values = keys[:, word.astype(np.intp)] & mask
    return ((values <= most) & (values >= (least if finished else 0))).all(axis=1)


def _lowest(words: Array) -> Array:
    """The place of the lowest bit, or 64."""
    return np.bitwise_count(~words & (words - ONE)).astype(np.intp)


def _ones(bits: Array) -> tuple[Array, Array]:
    """The row and the place of every set bit, in order."""
    filled = np.flatnonzero(bits)
    at = np.flatnonzero(key_bits(bits.ravel()[filled]).view(bool))
    row, word = np.divmod(filled[at >> 6], bits.shape[1])
    return row, word * 64 + (at & 63)


def _place(t: Layout, keys: Array, source: Array, placement: Array) -> Array:
    children = keys.take(source, axis=0)
    if t.span == t.words:
        children |= t.masks.take(placement, axis=0)
    else:
        at = np.arange(len(source))[:, None], t.mask_word[placement][:, None] + np.arange(t.span)
        children[at] |= t.masks[placement]
    if t.adds.any():
        children += t.adds.take(t.kind[placement], axis=0)
    return children


def _digits(t: Layout, keys: Array, digits: Array) -> Array:
    """The value of some digits of each key, as [digits, keys]."""
    bit = digits << t.digit_shift
    values = keys.view(np.uint8).T[bit >> 3]
    return (values >> (bit & 7).astype(np.uint8)[:, None]) & np.uint8(len(t.table) - 1)


def _live_window(t: Layout, keys: Array, base: Array, from_cell: int) -> Array:
    """Which placements survive in the window of words that starts at each key's base."""
    windows = sliding_window_view(t.table.ravel(), t.window)
    low, high, at = t.bands.T.astype(np.intp)
    live = np.full((len(keys), t.window), ALL)
    digits = np.flatnonzero((high > base.min()) & (low < base.max() + t.window))
    digits = digits[digits >= from_cell >> t.digit_shift]
    for digit, values in zip(digits, _digits(t, keys, digits)):
        # Outside its band a digit reads the padding, which lets everything through.
        column = at[digit] + np.minimum(np.maximum(base, low[digit] - t.window), high[digit])
        live &= windows[values * np.intp(t.stride) + column]
    return live


def first_empty(t: Layout, keys: Array) -> Array:
    word = (keys != ALL).argmax(axis=1)
    free = ~keys[np.arange(len(keys)), word]
    return np.where(free != 0, np.minimum(word * 64 + _lowest(free), t.cells), t.cells)


def _sweep(t: Layout, keys: Array, done: Array, sound: Array) -> tuple[Array, Array, Array]:
    rows = np.arange(len(keys))
    padded = np.concatenate([keys, np.zeros((len(keys), 2), np.uint64)], axis=1)
    cell = first_empty(t, keys)
    low, high = t.first[cell].astype(np.intp), t.first[cell + 1]
    base, from_cell = low >> 6, int(cell.min())

    windows = [_live_window(t, keys, base + j, from_cell) for j in range(0, t.fan, t.window)]
    bits = np.concatenate(windows, axis=1)[:, : t.fan]
    place = (base[:, None] + np.arange(t.fan)) * 64
    bits &= (ALL << np.clip(low[:, None] - place, 0, 64).astype(np.uint64)) & ~(
        ALL << np.clip(high[:, None] - place, 0, 64).astype(np.uint64)
    )
    bits[~sound | ((cell == t.cells) & ~done)] = 0
    source, placement = _ones(bits)
    placement += base[source] * 64
    children = _place(t, keys, source, placement)

    shift = (cell & 63).astype(np.uint64)
    covered = padded[rows, cell >> 6] >> shift | padded[rows, (cell >> 6) + 1] << (np.uint64(64) - shift)
    empty = (t.ahead[cell] & ~covered)[source] & ~t.near[placement]
    if not empty.any():
        return source, placement, children
    live = _live_window(t, children, base[source], from_cell)
    live[:, 0] &= (ALL << (low & 63).astype(np.uint64))[source]
    kept = np.flatnonzero(_coverable(t, live, base[source], cell[source], empty))
    return source[kept], placement[kept], children.take(kept, axis=0)


def _coverable(t: Layout, live: Array, base: Array, cell: Array, empty: Array) -> Array:
    """Whether some live placement covers each of the `empty` cells, which are counted from `cell`."""
    windows = sliding_window_view(t.holds.ravel(), t.window)
    low, high, at = t.bands.T.astype(np.intp)

    def covered(child: Array, distance: Array) -> Array:
        bit = cell[child] + distance
        digit = bit >> t.digit_shift
        column = at[digit] + np.minimum(np.maximum(base[child], low[digit] - t.window), high[digit])
        met = windows[(bit & (len(t.holds) - 1)) * t.stride + column] & live.take(child, axis=0)
        # Reading a row's flags as one or two integers is much quicker than any(axis=1).
        flags = (met != 0).view(np.uint32 if t.window == 4 else np.uint64)
        return (flags[:, 0] | flags[:, -1]) != 0

    # While the children are many, test a cell of each and drop those that fail. Then test all that is left.
    good, todo = np.ones(len(live), bool), np.flatnonzero(empty)
    empty = empty[todo]
    while len(todo) > 500:
        good[todo] = passed = covered(todo, _lowest(empty))
        empty &= empty - ONE
        more = np.flatnonzero(passed & (empty != 0))
        todo, empty = todo[more], empty[more]
    row, distance = _ones(empty[:, None])
    good[todo[row[~covered(todo[row], distance)]]] = False
    return good


def _tightest(t: Layout, keys: Array, allowed: Array | None, sound: Array) -> tuple[Array, Array, Array]:
    live = np.full((len(keys), t.width), ALL)
    digits = np.flatnonzero(t.bands[:, 1])
    for (low, high, at), values in zip(t.bands[digits].tolist(), _digits(t, keys, digits)):
        live[:, low:high] &= t.table[values, at + low : at + high]
    live[~sound] = 0
    live &= _branch(t, keys, live) if allowed is None else allowed
    source, placement = _ones(live)
    return source, placement, _place(t, keys, source, placement)


def _branch(t: Layout, keys: Array, live: Array) -> Array:
    """For each state, all the placements of its tightest item."""
    wanted = key_bits(t.needed & ~keys).view(bool)
    items = np.flatnonzero(wanted.any(axis=0))
    # States that are expanded together have much in common, so many items and words matter to none of them.
    words = np.flatnonzero(live.any(axis=0))
    low, high, at = t.bands[items >> t.digit_shift].T.astype(np.intp)[:, :, None]
    column = np.where((low <= words) & (words < high), at + words, 0)
    holds = t.holds[(items & (len(t.holds) - 1))[:, None], column]

    counts = np.zeros((len(items) + 1, len(keys)), np.int32)
    by_word = np.ascontiguousarray(live.T[words])
    group = max(1, 2**16 // max(1, by_word.size))
    for first in range(0, len(items), group):
        rows = holds[first : first + group]
        used = np.flatnonzero(rows.any(axis=0))
        met = np.bitwise_count(rows[:, used, None] & by_word[used])
        counts[first : first + len(rows)] = met.sum(axis=1, dtype=np.int32)
    counts[:-1][~wanted.T[items]] = 2**31 - 1
    counts[-1] = 2**31 - 2  # the choice of a state with no open item: nothing
    chosen = np.zeros((len(items) + 1, t.width), np.uint64)
    chosen[:-1, words] = holds
    return chosen[counts.argmin(axis=0)]
