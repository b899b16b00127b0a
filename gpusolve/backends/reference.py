"""The backend that needs only NumPy. It is the reference for the others."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.backends.reference_expand import expand, first_empty
from gpusolve.model import Array
from gpusolve.model.tensors import Children, Expiry, Inflow, Layout, Rows

LIMB, LIMB_BITS = np.uint64(0xFFFFFFFF), np.uint64(32)
BATCH = 1 << 17  # elements worked on at once, so that they stay in the cache


class NumpyBackend(Backend):
    name = "numpy"
    about = f"NumPy {np.__version__}, one thread"
    widest = 1 << 24
    node_cost = 8.0

    def load(self, layout: Layout) -> Layout:
        return layout

    def first_empty(self, layout: Layout, keys: Array) -> Array:
        return first_empty(layout, keys)

    def expand(self, layout: Layout, keys: Array, sweep: bool, allowed: Array | None, most: int) -> Children:
        step = max(1, BATCH // (8 * layout.fan + layout.words if sweep else layout.width + 8 * layout.words))
        parts: list[Children] = []
        size = 0
        for begin in range(0, len(keys), step):
            self.tick()
            parts.append(expand(layout, keys[begin : begin + step], sweep, allowed))
            parts[-1].source[:] += begin
            size += len(parts[-1].source)
            if size > most:
                break
        done, made, source, placement = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("done", "keys", "source", "placement")
        )
        taken = max(1, int(source[most])) if size > most else len(done)
        size = int(np.searchsorted(source, np.int32(taken)))
        return Children(taken, done[:taken], made[:size], source[:size], placement[:size])

    def forget(self, layout: Layout, expiry: Expiry, keys: Array) -> None:
        expired = expiry.expired[first_empty(layout, keys)]
        lacking = (~(keys + expiry.leeway) & expiry.owed & expired).any(axis=1)
        keys[:] = keys & ~expired | expiry.spent & expired
        keys[lacking] = expiry.dead

    def merge(self, keys: Array, soft: int) -> tuple[Array, Array]:
        hard = keys.copy() if soft else keys
        if soft:
            hard[:, -1] &= ~np.uint64(soft)
        leader = _leaders(hard)
        leads = leader == np.arange(len(keys))
        target = (np.cumsum(leads, dtype=np.int32) - 1)[leader]
        merged = keys.compress(leads, axis=0)
        if soft:
            np.bitwise_and.at(merged[:, -1], target, keys[:, -1])
        return merged, target

    def add_ways(self, layout: Layout, ways: Array, children: Children, target: Array, size: int) -> Array:
        limbs = ways.shape[1]
        flows = (
            ways.take(children.source, axis=0) * layout.weights[children.placement].astype(np.uint64)[:, None]
        )
        sums = np.zeros((size, limbs), np.uint64)
        np.add.at(
            sums.ravel(), (target.astype(np.intp)[:, None] * limbs + np.arange(limbs)).ravel(), flows.ravel()
        )
        return _carry(sums)

    def _batches(self, *inflows: Inflow) -> Iterator[tuple[int, int]]:
        """Ranges of targets whose flows and dense rows are each of a size that the cache can hold."""
        cost = np.arange(len(inflows[0].edges.offsets)) * (inflows[0].tallies // 8)
        for inflow in inflows:
            flow = np.cumsum(inflow.rows.sizes[inflow.edges.source], dtype=np.int64)
            cost += np.concatenate([[0], flow])[inflow.edges.offsets]
        cuts = np.searchsorted(cost, np.arange(0, cost[-1], BATCH // 2))
        for begin, end in pairwise(sorted({0, *cuts.tolist(), len(cost) - 1})):
            self.tick(cost[begin] / cost[-1])
            yield begin, end

    def accumulate(self, inflow: Inflow, room: int) -> Rows:
        sizes, parts = [np.zeros(0, np.int64)], [np.zeros((0, inflow.rows.entries.shape[1]), np.uint32)]
        for begin, end in self._batches(inflow):
            sums = _pour(inflow, begin, end)
            filled = np.flatnonzero(sums[0] != 0 if len(sums) == 1 else sums.any(axis=0))
            target, tally = np.divmod(filled, inflow.tallies + 8)
            sizes.append(np.bincount(target, minlength=end - begin))
            parts.append(np.column_stack([tally.astype(np.uint32), _carry(sums[:, filled].T)]))
            room -= 2 * parts[-1].nbytes  # the parts, and then the whole
            if room < 0:
                raise MemoryError
        columns = max(part.shape[1] for part in parts)
        wide = [part if part.shape[1] == columns else np.pad(part, ((0, 0), (0, 1))) for part in parts]
        size = np.concatenate(sizes)
        return Rows(np.cumsum(size) - size, size.astype(np.int32), np.concatenate(wide))

    def join(self, forward: Inflow, backward: Inflow) -> int:
        total = 0
        for begin, end in self._batches(forward, backward):
            reach, finish = _pour(forward, begin, end), _pour(backward, begin, end)
            both = np.flatnonzero(reach.any(axis=0) & finish.any(axis=0))
            for i, x in enumerate(_carry(reach[:, both].T).T.astype(np.uint64)):
                for j, y in enumerate(_carry(finish[:, both].T).T):
                    product = x * y
                    low, high = int((product & LIMB).sum()), int((product >> LIMB_BITS).sum())
                    total += (low + (high << 32)) << 32 * (i + j)
        return total


def _leaders(keys: Array, seed: int = 0) -> Array:
    """For each key, the index of the first key equal to it."""
    n = len(keys)
    mixed = np.full(n, seed, np.uint64)
    for word in keys.T:
        mixed = (mixed ^ word) * np.uint64(0xA0761D6478BD642F)
        mixed ^= mixed >> np.uint64(31)
    # Sorting hashes with the index in their low bits is several times quicker than an argsort.
    low = np.uint64((1 << n.bit_length()) - 1)
    ranked = np.sort(mixed * np.uint64(0xE7037ED1A0B428DB) & ~low | np.arange(n, dtype=np.uint64))
    index = (ranked & low).astype(np.intp)
    starts = np.ones(n, bool)
    starts[1:] = (ranked[1:] ^ ranked[:-1]) > low
    leader = np.empty(n, np.intp)
    leader[index] = index[starts][np.cumsum(starts) - 1]
    follow = np.flatnonzero(leader != np.arange(n))
    strays = follow[(keys.take(follow, axis=0) != keys.take(leader[follow], axis=0)).any(axis=1)]
    if len(strays):  # their hashes met by chance
        leader[strays] = strays[_leaders(keys[strays], seed + 1)]
    return leader


def _carry(sums: Array) -> Array:
    """Limbs summed in 64 bits, as limbs of 32; with one more if any number needs it."""
    limbs = sums.shape[1]
    while (over := sums >> LIMB_BITS).any():
        if over[:, -1].any():
            assert sums.shape[1] == limbs, "a sum of ways outgrew its limbs"
            sums, over = np.pad(sums, ((0, 0), (0, 1))), np.pad(over, ((0, 0), (0, 1)))
        sums = sums & LIMB
        sums[:, 1:] += over[:, :-1]
    return sums.astype(np.uint32)


def _pour(inflow: Inflow, begin: int, end: int) -> Array:
    """The dense rows of some targets, as uint64[limbs, targets * (tallies + 8)] with the bins emptied."""
    rows, edges, width = inflow.rows, inflow.edges, inflow.tallies + 8
    span = slice(edges.offsets[begin], edges.offsets[end])
    source, placement = edges.source[span], edges.placement[span]
    sizes = rows.sizes[source]
    ends = np.cumsum(sizes, dtype=np.intp)
    at = np.repeat(rows.starts[source] - ends + sizes, sizes)
    entries = rows.entries.take(at + np.arange(len(at)), axis=0)

    move = np.repeat(inflow.move_of[placement].astype(np.intp) * inflow.moves.shape[1], sizes)
    row = np.repeat(np.arange(end - begin) * width, np.diff(edges.offsets[begin : end + 1]))
    to = np.repeat(row, sizes) + inflow.moves.ravel().take(move + entries[:, 0])
    weights = np.repeat(inflow.weights[placement].astype(np.uint64), sizes)
    sums = np.zeros((entries.shape[1] - 1, end - begin, width), np.uint64)
    for limb, ways in zip(sums, entries.T[1:]):
        np.add.at(limb.ravel(), to, ways * weights)
    sums[:, :, inflow.tallies :] = 0
    return sums.reshape(len(sums), -1)
