"""The beam's tables for one order of the cells. tensors.py describes them."""

from collections.abc import Generator

import numpy as np

from gpusolve.model import Array
from gpusolve.model.record import record
from gpusolve.search.methods.beam import tuning
from gpusolve.search.methods.beam.packing import Packing
from gpusolve.search.methods.beam.tensors import BLOCK_SLOTS, BeamTables

BATCH = 8192  # placements handled at once, so that temporary arrays stay in the cache


@record
class Encoded:
    packing: Packing
    tables: BeamTables
    in_slot: Array  # int32[slots], the packing's placement, or -1
    sides: Array  # int64[kinds], the entries of `neighbours` for a placement's cells that lead out of it
    size: int  # bytes


def encode(
    packing: Packing, order: Array, neighbours: Array, barred: Array, memory: int
) -> Generator[float, None, Encoded]:
    """The tables for filling the cells in this order, without the barred placements.

    Yields work. Raises MemoryError if they need more than `memory` bytes.
    """
    cells, kinds, (count, size) = packing.cells, len(packing.low), packing.covers.shape
    besides_rows = (count + kinds * BLOCK_SLOTS) * (4 * size + 24) + 24 * cells * kinds
    if besides_rows > memory:
        raise MemoryError
    number = np.append(np.argsort(order), cells).astype(np.int32)
    in_slot, starts = yield from _slots(packing, number, barred)

    by_block = np.empty((len(in_slot) // BLOCK_SLOTS, BLOCK_SLOTS, size), np.int32)
    low, high = np.empty((2, len(by_block)), np.int64)
    for some in _batches(len(by_block), BATCH // BLOCK_SLOTS):
        placements = in_slot.reshape(-1, BLOCK_SLOTS)[some]
        covers = number.take(packing.covers.take(placements, axis=0), out=by_block[some], mode="clip")
        covers[placements < 0] = cells
        low[some], high[some] = covers.min(axis=(1, 2)), (covers * (covers < cells)).max(axis=(1, 2)) + 1
        yield tuning.ENTRY * covers.size
    ends = np.cumsum(high - low)
    if besides_rows + 64 * ends[-1] > memory:
        raise MemoryError
    blocks = np.column_stack([ends - high, low, high, packing.kind[in_slot[::BLOCK_SLOTS]]])
    rows = yield from _rows(by_block, blocks, cells)

    sides, whole = _outlines(packing, neighbours)
    pieces = np.column_stack([packing.sizes, packing.copies - packing.low, np.where(whole, packing.sizes, 1)])
    tables = BeamTables(
        cells=cells,
        words=cells // 64 + 1,
        kinds=kinds,
        size=size,
        degree=neighbours.shape[1],
        covers=by_block.reshape(-1, size),
        neighbours=np.vstack([number[neighbours[order]], np.full(neighbours.shape[1], cells, np.int32)]),
        starts=starts,
        blocks=blocks.astype(np.int32),
        rows=rows,
        pieces=pieces.astype(np.int32),
    )
    return Encoded(packing, tables, in_slot, sides, int(besides_rows + rows.nbytes))


def _batches(count: int, size: int) -> list[slice]:
    return [slice(begin, begin + size) for begin in range(0, count, size)]


def _slots(packing: Packing, number: Array, barred: Array) -> Generator[float, None, tuple[Array, Array]]:
    """The placement in each slot, or -1; and the `starts` of the tables."""
    cells, kinds, count = packing.cells, len(packing.low), len(packing.kind)
    keys = np.arange(count)  # each becomes a placement's kind, its first cell and itself, in one number
    for some in _batches(count, BATCH):
        first = number.take(packing.covers[some].T).min(axis=0)
        keys[some] += (packing.kind[some] * np.int64(cells) + first) * count
        yield tuning.ENTRY * packing.covers[some].size
    keys[barred] = kinds * cells * count  # past the last kind
    keys.sort()
    before = np.searchsorted(keys, (np.arange(kinds)[:, None] * cells + np.arange(cells + 1)) * count)
    slot_counts = -((before[:, 0] - before[:, -1]) // BLOCK_SLOTS) * BLOCK_SLOTS
    first_slots = np.cumsum(slot_counts) - slot_counts
    in_slot = np.full(slot_counts.sum(), -1, np.int32)
    for slot, begin, end in zip(first_slots, before[:, 0], before[:, -1]):
        in_slot[slot : slot + end - begin] = keys[begin:end] % count
    return in_slot, np.ascontiguousarray(before.T - before[:, 0] + first_slots, np.int32)


def _rows(by_block: Array, blocks: Array, cells: int) -> Generator[float, None, Array]:
    words = 8 * int(blocks[-1, 0] + blocks[-1, 2])
    buffer = np.zeros(words + 16, np.uint64)
    rows = buffer[-buffer.ctypes.data % 64 // 8 :][: words + 1]  # on cache lines; the last word takes padding
    slot = np.arange(BLOCK_SLOTS).repeat(by_block.shape[2])
    bits = np.tile(np.uint64(1) << (slot % 64).astype(np.uint64), BATCH // BLOCK_SLOTS)
    for some in _batches(len(blocks), BATCH // BLOCK_SLOTS):
        covers = by_block[some].reshape(-1, len(slot))
        word = 8 * (covers + blocks[some, :1]) + slot // 64
        word[covers == cells] = words
        np.add.at(rows, word.ravel(), bits[: word.size])
        yield tuning.ENTRY * word.size
    return rows[:words].reshape(-1, 8)


def _outlines(packing: Packing, neighbours: Array) -> tuple[Array, Array]:
    """For one placement of each kind: its sides, and whether it has enough inner ones to be in one part."""
    example = np.zeros(len(packing.low), np.int64)
    example[packing.kind] = np.arange(len(packing.kind))
    covers = packing.covers[example]
    real = covers < packing.cells
    near = neighbours[np.where(real, covers, 0)]
    inner = ((near[..., None] == covers[:, None, None]) & real[:, None, None]).sum(axis=(2, 3)) * real
    sides = real.sum(axis=1) * neighbours.shape[1] - inner.sum(axis=1)
    return sides, inner.sum(axis=1) >= 2 * (real.sum(axis=1) - 1)
