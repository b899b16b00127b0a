"""Each method's claim on a race before there is any evidence, from the size of the problem alone."""

from dataclasses import dataclass

from gpusolve.model import Problem
from gpusolve.search import tuning


@dataclass(frozen=True)
class Size:
    cells: int
    items: int
    placements: int
    entries: int
    kinds: int  # that have a bounded amount
    on_grid: bool

    @classmethod
    def of(cls, problem: Problem) -> "Size":
        sizes = problem.cells, problem.items, problem.placements, len(problem.covers), len(problem.low)
        return cls(*sizes, on_grid=problem.orders is not None)


def bitset_share(size: Size) -> float:
    """How the bitset dive and the backtracker, which search much the same tree, divide one share.

    A node of the dive reads the whole clash matrix. One of the backtracker visits each item of each placement
    that it rules out.
    """
    length = size.entries / max(1, size.placements)
    matrix = (size.items + size.kinds) * (size.placements / 64 + 1)
    visits = length**2 * size.entries / max(1, size.items)
    share = visits / (visits + tuning.MATRIX_WORD * matrix)
    return min(max(share, tuning.LEAST_PRIOR), 1 - tuning.LEAST_PRIOR)


def counting_priors(size: Size) -> dict[str, float]:
    dive = bitset_share(size)
    return {"sweep": 1.0, "tightest": dive, "backtrack": 1 - dive, "restarts": tuning.LEAST_PRIOR}


def listing_priors(size: Size) -> dict[str, float]:
    dive = bitset_share(size)
    return {"sweep": 0.5, "tightest": dive, "backtrack": 1 - dive, "restarts": 0.7, "count": 0.4}
