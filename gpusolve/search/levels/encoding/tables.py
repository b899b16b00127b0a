"""The clash tables: for each bit of a key and each value of a digit, the placements that it rules out."""

import numpy as np

from gpusolve.model import Array, allowance
from gpusolve.model.record import record
from gpusolve.model.tensors import Layout
from gpusolve.search import tuning
from gpusolve.search.levels.encoding.keys import bit_values


@record
class ClashTables:
    """`Layout` describes these fields."""

    digit_shift: int
    digits: int
    stride: int
    bands: Array
    table: Array
    holds: Array


def require_room(size: int, room: int) -> None:
    if size > room:
        raise MemoryError(f"the clash tables of this puzzle need {-(-size >> 20):,} MB")


def clash_tables(placement: Array, bit: Array, bits: int, window: int, room: int) -> ClashTables:
    """From the pairs of a placement and a bit that clash. Raises MemoryError past `room` bytes."""
    word, padded = placement >> 6, max(8, -(-bits // 8) * 8)
    first, end = np.full(padded, 2**31 - 1), np.zeros(padded, np.intp)
    np.minimum.at(first, bit, word)
    np.maximum.at(end, bit, word + 1)
    allowance.tick()
    for shift in (3, 2, 1):
        digits = max(1, -(-bits >> shift))
        high = end.reshape(-1, 1 << shift).max(axis=1)[:digits]
        low = np.minimum(first.reshape(-1, 1 << shift).min(axis=1)[:digits], high)
        ends = np.cumsum(high - low + window)
        stride = (int(ends[-1]) + window + 7) // 8 * 8 | 8  # an odd number of cache lines: rows do not alias
        if 8 * stride << (1 << shift) <= min(tuning.TABLE_BYTES, room // 4):
            break
    require_room(8 * stride * ((1 << (1 << shift)) + (1 << shift)), room)
    at = ends - high
    holds = np.zeros((1 << shift, stride), np.uint64)
    each = np.arange(digits << shift)
    row_start = (each & (len(holds) - 1)) * stride + at[each >> shift]
    allowance.tick()
    np.add.at(holds.ravel(), row_start.take(bit) + word, bit_values(placement))
    table = np.empty((1 << len(holds), stride), np.uint64)
    table[0] = 2**64 - 1
    for j, row in enumerate(holds):
        allowance.tick()
        np.bitwise_and(table[: 1 << j], ~row, out=table[1 << j : 2 << j])
    return ClashTables(shift, digits, stride, np.column_stack([low, high, at]).astype(np.int32), table, holds)


def holders(layout: Layout, bits: Array) -> Array:
    """The placements that clash with each of some bits, as uint64[bits, width]."""
    rows, bands = np.zeros((len(bits), layout.width), np.uint64), layout.bands.tolist()
    for row, bit in zip(rows, bits.tolist()):
        if bit >> layout.digit_shift < layout.digits:
            low, high, at = bands[bit >> layout.digit_shift]
            row[low:high] = layout.holds[bit & (len(layout.holds) - 1), at + low : at + high]
    return rows
