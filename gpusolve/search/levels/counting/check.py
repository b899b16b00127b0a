"""What `doctor` asks of the kernels that accumulate, join and add up rows: random tensors."""

from itertools import product

import numpy as np

from gpusolve.backends.base import Backend, number
from gpusolve.model.tensors import Edges, Inflow, Rows
from gpusolve.search.resources import Resources

SOURCES, TARGETS, MOVES = 9, 5, 3
# On a GPU, a scratch row of the first fits in shared memory and one of the second does not.
TALLIES = 32, 1600


def _inflow(backend: Backend, tallies: int, limbs: int, largest: int, seed: int) -> Inflow:
    random, put = np.random.default_rng(seed), backend.xp.asarray
    source, tally = np.nonzero(random.random((SOURCES, tallies)) < 12 / tallies + 0.05)
    sizes = np.bincount(source, minlength=SOURCES).astype(np.int32)
    entries = np.column_stack([tally, random.integers(1, largest, (len(tally), limbs))]).astype(np.uint32)
    rows = Rows(put(np.cumsum(sizes, dtype=np.int64) - sizes), put(sizes), put(entries))

    offsets = np.cumsum([0, *random.integers(1, 5, TARGETS)], dtype=np.int64)
    source, placement = (random.integers(0, n, offsets[-1], np.int32) for n in (SOURCES, MOVES))
    edges = Edges(put(offsets), put(source), put(placement))

    moves = np.array([random.permutation(tallies) for _ in range(MOVES)], np.int32)
    moves[random.random(moves.shape) < 0.3] = tallies  # not allowed
    move_of, weights = np.arange(MOVES, dtype=np.int32), np.arange(1, MOVES + 1, dtype=np.uint32)
    return Inflow(rows, edges, put(move_of), put(weights), put(moves), tallies)


def run(resources: Resources) -> object:
    backend, results = resources.backend, []
    for tallies, (limbs, largest) in product(TALLIES, [(1, 9), (2, 2**32)]):
        forward, backward = (_inflow(backend, tallies, limbs, largest, seed) for seed in (1, 2))
        rows = backend.accumulate(forward, 1 << 24)
        sums = backend.total(rows.entries[:, 1:]), backend.sum(rows.sizes), backend.count_nonzero(rows.sizes)
        starts, sizes, entries = map(backend.to_host, (rows.starts, rows.sizes, rows.entries))
        by_target = [
            sorted((int(entry[0]), number(entry[1:])) for entry in entries[start : start + size])
            for start, size in zip(starts, sizes)
        ]
        results.append((by_target, sums, backend.join(forward, backward)))
    return results
