"""What the backtracker and the skyline share: a depth-first search on the host, run a few steps at a time."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from gpusolve.model import Array

ENDLESS = 2**62
LISTED_WORDS = 1 << 18  # in one batch of solutions
RUN_COST = 2e-5  # seconds of Python for each run
LONGEST_RUN = 0.02  # seconds; threads that have no more work wait for its end


class Round(NamedTuple):
    """What one run did."""

    steps: int
    found: int
    listed: Array | None  # int32[found, width], padded with -1


def affordable_steps(budget: float, step_cost: float) -> int:
    """The steps for the next run. Both arguments are in nominal seconds."""
    return int(min(max(budget, 0), LONGEST_RUN) / step_cost) + 1


def luby() -> Iterator[int]:
    """Lengths for restarts, 1 1 2 1 1 2 4 ..., that are within a logarithmic factor of the best fixed one."""
    for run in count(1):
        yield from (1 << power for power in range((run & -run).bit_length()))
