"""Which sums the pieces can make, when each copy adds one of a few values."""

from collections.abc import Collection, Iterable

import numpy as np

from gpusolve.model import Array, Problem, allowance

Supply = tuple[Collection[int], int, int]  # what one copy of a piece may add; the fewest and most copies


def reachable(supplies: Iterable[Supply], least: int, most: int, bound: int) -> bool:
    """Whether the copies can add up to between `least` and `most`, no part of the sum passing ±`bound`."""
    every = (1 << 2 * bound + 1) - 1
    sums = 1 << bound  # bit `bound` + n stands for the sum n
    for values, low, high in supplies:
        shifts = [value for value in values if abs(value) <= bound]
        for copy in range(min(high, bound + 1)):
            if copy % 256 == 255:
                allowance.tick()
            grown = 0 if copy < low else sums
            for shift in shifts:
                grown |= sums << shift if shift > 0 else sums >> -shift
            if grown & every == sums:
                break
            sums = grown & every
    least = max(least, -bound)
    return least <= most and bool(sums >> bound + least & (1 << most - least + 1) - 1)


def extremes(supplies: Collection[Supply]) -> tuple[int, int]:
    """The least and the greatest sum of values that are never negative."""
    return (
        sum(min(values, default=0) * low for values, low, _ in supplies),
        sum(max(values, default=0) * high for values, _, high in supplies),
    )


def kind_bounds(problem: Problem) -> list[tuple[int, int]]:
    """The fewest and the most placements of each kind. A counter that kinds share forces none of them."""
    kinds, counters = problem.uses.nonzero()
    amounts, alone = problem.uses[kinds, counters], np.bincount(counters)[counters] == 1
    low, high = np.zeros(len(problem.uses), np.int64), np.full(len(problem.uses), problem.cells)
    np.maximum.at(low, kinds, np.where(alone, -(-problem.low[counters] // amounts), 0))
    np.minimum.at(high, kinds, problem.high[counters] // amounts)
    return list(zip(low.tolist(), high.tolist()))


def area_bounds(areas: list[Supply], least: int, most: int) -> list[tuple[int, int]]:
    """The bounds of each kind, narrowed so that all together cover from `least` to `most` cells.

    Bounds that the areas rule out altogether are left as they are.
    """
    smallest, largest = extremes(areas)
    bounds = []
    for sizes, low, high in areas:
        small, large = min(sizes, default=0), max(sizes, default=0)
        fewest = max(low, high - (largest - least) // large) if large else low
        at_most = min(high, low + (most - smallest) // small) if small else high
        bounds.append((fewest, at_most) if fewest <= at_most else (low, high))
    return bounds


def supplies(bounds: list[tuple[int, int]], kinds: Array, values: Array) -> list[Supply]:
    """For each kind its bounds, and the different values among those of some placements of these kinds."""
    least, span = int(values.min(initial=0)), int(values.max(initial=0)) - int(values.min(initial=0)) + 1
    seen = np.zeros((len(bounds), span), bool)
    seen[kinds, values.astype(np.intp) - least] = True
    found: list[list[int]] = [[] for _ in bounds]
    for kind, value in np.argwhere(seen).tolist():
        found[kind].append(value + least)
    return [(own, low, high) for own, (low, high) in zip(found, bounds)]
