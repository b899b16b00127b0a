"""Proofs by remainders, found by elimination. They need no geometry, so they serve exact covers too.

Give a weight to each cell or counter that a solution uses an exact number of times. If the weights of every
placement add up to a multiple of a prime, and those of a whole solution do not, there is no solution.
The chessboard proofs for dominoes and for hexominoes are of this form, and so is that for Langford pairs.

The columns of `basis` span the weightings under which all the placements met so far add up to 0. A weighting
is returned only after every placement has been checked against it.
"""

from collections.abc import Generator

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.search import tuning

ROW_COST = 2e-5  # seconds to read one placement into an elimination


def weighting(problem: Problem, exact_cells: Array, prime: int) -> Generator[float, None, Array | None]:
    """Yields its work. Returns the weights of the counters, cells and secondary items in that order, or None.

    `exact_cells` is bool[cells]: those that every solution covers.
    """
    counters, secondary = len(problem.low), np.zeros(problem.items - problem.cells, bool)
    exact = np.concatenate([problem.low == problem.high, exact_cells, secondary])
    wanted = np.append(problem.low % prime, np.ones(problem.items, np.int64))
    basis = np.zeros((len(exact), int(exact.sum())), np.uint8)
    basis[exact, np.arange(basis.shape[1])] = 1
    uses, random = problem.uses % prime, np.random.default_rng(0)
    while True:
        yield tuning.ARRAY_ENTRY * (len(problem.covers) + basis.size + uses.size) + tuning.ARRAY_CALL
        basis = np.ascontiguousarray(basis[:, basis.any(axis=0)])
        totals = np.einsum("i,ij->j", wanted, basis) % prime
        if not totals.any():
            return None
        mixture = random.integers(0, prime, len(totals))
        if not totals @ mixture % prime:
            mixture[totals.argmax()] += 1
        weights = np.einsum("ij,j->i", basis, mixture) % prime
        under = weights[counters:].astype(np.uint8)[problem.covers]
        sums = np.add.reduceat(under, problem.starts[:-1], dtype=np.int64)
        faulty = np.flatnonzero((sums + (uses @ weights[:counters])[problem.kind]) % prime)
        if not len(faulty):
            return weights if wanted @ weights % prime else None
        sample = random.permutation(faulty)[: 2 * len(totals)]
        # In the order of their last cells, placements change few columns.
        for placement in sample[problem.covers[problem.starts[sample + 1] - 1].argsort()].tolist():
            items = counters + problem.covers[problem.starts[placement] : problem.starts[placement + 1]]
            own = uses[problem.kind[placement]]
            used = own.nonzero()[0]
            yield _eliminate(
                basis, (basis[items].sum(axis=0, dtype=int) + own[used] @ basis[used]) % prime, prime
            )


def _eliminate(basis: Array, sums: Array, prime: int) -> float:
    """Keep the weightings under which one more placement adds up to 0, given its sum in each column."""
    columns = sums.nonzero()[0]
    if not len(columns):
        return ROW_COST
    pivot = columns[-1]
    factors = (-sums[columns] * pow(int(sums[pivot]), -1, prime) % prime).astype(np.uint8)
    rows = basis[:, pivot].nonzero()[0][:, None]
    basis[rows, columns] = (basis[rows, columns] + basis[rows, pivot] * factors) % prime
    return 2 * ROW_COST + tuning.ARRAY_ENTRY * (len(basis) + 2 * len(rows) * len(columns))
