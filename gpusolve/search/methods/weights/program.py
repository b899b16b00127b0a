"""The linear program that looks for a proof's weights: see table.py. Its floats only ever propose them."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import highspy
import numpy as np

from gpusolve.model import Array
from gpusolve.search.methods.weights.table import Table

TOLERANCE = 1e-6  # ten times that of HiGHS
SCALE = 2**30  # of the whole numbers that are made of weights between -1 and 1
SLICE = 0.02  # the work of one call
CALL, PIVOT, PIVOT_ENTRY = 3e-4, 1e-5, 1.2e-8  # nominal seconds
ENTRY_BYTES = 400  # that HiGHS takes for each entry that it is given, its factors included
TABLE_BYTES = 120  # for each entry of the table, with the arrays that fold it
Status = highspy.HighsModelStatus


class Program:
    """Each weight is the difference of two variables from 0 to `most`, since its cost depends on its sign.

    Few rows matter, so HiGHS is given only those that have been found to weigh less than 0.
    """

    def __init__(self, table: Table, most: float = 1.0) -> None:
        self.table, self.width, self.entries = table, len(table.low), 0
        self.highs = highspy.Highs()  # type: ignore[no-untyped-call]
        self.highs.setOptionValue("output_flag", False)
        self.highs.setOptionValue("presolve", "off")
        self.highs.setOptionValue("threads", 1)
        self.variables = np.arange(2 * self.width, dtype=np.int32)
        self.total = np.append(table.high, -table.low).astype(float)  # the most that a solution can weigh
        self.highs.addVars(2 * self.width, np.zeros(2 * self.width), self.tops(most))
        self.minimise(self.total)

    def tops(self, most: float) -> Array:
        """The variables' upper bounds. A negative weight is of no use on a column that may stay empty."""
        return np.append(np.full(self.width, float(most)), np.where(self.table.low > 0, most, 0))

    def minimise(self, costs: Array) -> None:
        self.highs.changeColsCost(len(costs), self.variables, costs)

    def run(self) -> Status:
        # HiGHS refuses to run on another number of threads than it last had, perhaps in the user's program.
        self.highs.resetGlobalScheduler(True)
        self.highs.run()
        self.highs.resetGlobalScheduler(True)
        return self.highs.getModelStatus()

    @property
    def weights(self) -> Array:
        values = np.array(self.highs.getSolution().col_value)
        return values[: self.width] - values[self.width :]

    def add_light_rows(self) -> bool:
        """Add the lightest rows that weigh less than 0, if there are any."""
        weighed = self.table.weigh(self.weights)
        light = np.flatnonzero(weighed < -TOLERANCE)
        rows = self.table.select(light[np.argsort(weighed[light], kind="stable")[: 2 * self.width]])
        columns = np.column_stack([rows.columns, rows.columns + self.width]).ravel().astype(np.int32)
        amounts = np.column_stack([rows.amounts, -rows.amounts]).ravel().astype(float)
        starts, count = 2 * rows.starts[:-1].astype(np.int32), len(rows.starts) - 1
        if count:
            self.highs.addRows(
                count, np.zeros(count), np.full(count, np.inf), len(columns), starts, columns, amounts
            )
        self.entries += len(rows.columns)
        return count > 0


class Weighting(NamedTuple):
    folded: Table
    weights: Array  # of its columns
    home: Array  # the column of `folded` whose weight each column of the whole table has


def refute(table: Table, memory: int) -> Iterator[Weighting | float]:
    """Yields its work, and then a proof if it has found one. Raises MemoryError."""
    folded, home = yield from table.folded()
    weights = yield from _find_weights(folded, memory - TABLE_BYTES * len(table.columns))
    if weights is not None and table.is_refuted_by(weights[home]):
        yield Weighting(folded, weights, home)


def _find_weights(table: Table, memory: int) -> Generator[float, None, Array | None]:
    program = Program(table)
    while ENTRY_BYTES * (program.entries + program.width) <= memory:
        pivot = PIVOT + PIVOT_ENTRY * (program.entries + program.width)
        program.highs.setOptionValue("simplex_iteration_limit", max(int(SLICE / pivot), 50))
        status, info = program.run(), program.highs.getInfo()
        yield CALL + pivot * (10 + max(info.simplex_iteration_count, 0)) + table.one_pass
        if status == Status.kIterationLimit:
            continue
        if status != Status.kOptimal or info.objective_function_value > -TOLERANCE:
            return None
        if not program.add_light_rows():
            # Rounding up, by a little more than any row falls short, leaves none below 0.
            shortfall = max(0.0, -table.weigh(program.weights).min())
            return np.ceil((program.weights + shortfall) * SCALE + 1).astype(np.int64)
    raise MemoryError
