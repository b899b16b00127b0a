"""A proof's weights made small and few, so that a person can check them."""

import time
from collections.abc import Callable

import highspy
import numpy as np

from gpusolve.model import Array
from gpusolve.search.methods.weights.program import TOLERANCE, Program, Status
from gpusolve.search.methods.weights.table import Table

LONGEST_CALL = 0.7  # seconds in which HiGHS cannot be stopped
LIMITS = (1, 2, 3, 5, 8, 13)  # of the weights that are drawn, for which whole numbers are searched for
SCALES = np.append(np.arange(1, 200), 200 * 1.2 ** np.arange(80)).round()


def simplest(table: Table, proof: Array, drawn: Array, seconds: float, tick: Callable[[], None]) -> Array:
    """The simplest proof that is found in so many seconds. Only the `drawn` columns need be small."""
    deadline, program = time.monotonic() + seconds, Program(table, np.inf)
    highs, sizes = program.highs, np.where(drawn, np.maximum(table.high, 1), 0.01)
    highs.addRow(-np.inf, -1, len(program.variables), program.variables, program.total)
    program.minimise(np.tile(sizes, 2))

    def solve() -> bool:
        while (left := deadline - time.monotonic()) > 0:
            tick()
            highs.setOptionValue("time_limit", min(left, LONGEST_CALL))
            if (
                program.run() not in (Status.kOptimal, Status.kTimeLimit)
                or not highs.getSolution().value_valid
            ):
                return False
            if not program.add_light_rows():
                return True
        return False

    best = _rounded(table, program.weights if solve() else proof, proof)
    whole = np.full(len(program.variables), highspy.HighsVarType.kInteger)
    highs.changeColsIntegrality(len(whole), program.variables, whole)
    highs.setOptionValue("mip_rel_gap", 0.1)
    limited = program.variables[np.tile(drawn, 2)]
    for limit in LIMITS:
        if limit >= np.abs(best[drawn]).max(initial=0):
            break
        highs.changeColsBounds(len(limited), limited, np.zeros(len(limited)), program.tops(limit)[limited])
        if solve() and table.is_refuted_by(found := program.weights.round().astype(np.int64)):
            return found
    return best


def _rounded(table: Table, weights: Array, proof: Array) -> Array:
    """The least multiple of some weights that is a proof when it is rounded up, or else the given proof."""
    for scale in SCALES / max(np.abs(weights).max(), TOLERANCE):
        if table.is_refuted_by(whole := np.ceil(weights * scale - 100 * TOLERANCE).astype(np.int64)):
            return whole
    return proof
