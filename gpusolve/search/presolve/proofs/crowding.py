"""How many of some placements can fit together: no more than the cells of a set that meets them all."""

from collections.abc import Generator

import numpy as np

from gpusolve.model import Array
from gpusolve.search import tuning


def meeting_cells(covers: Array, cells: int, most: int) -> Generator[float, None, list[int] | None]:
    """Yields its work. Returns up to `most` cells such that each placement covers one, or None.

    `covers` is int32[placements, size], padded with `cells`.
    """
    chosen: list[int] = []
    while len(covers):
        yield tuning.ARRAY_CALL / 3 + tuning.ARRAY_ENTRY * covers.size
        uses = np.bincount(covers.ravel(), minlength=cells + 1)[:cells]
        if (most - len(chosen)) * int(uses.max()) < len(covers):
            return None
        chosen.append(int(uses.argmax()))
        covers = covers[(covers != chosen[-1]).all(axis=1)]
    return chosen


def crowds(sizes: Array, low: Array, most: int) -> list[Array]:
    """Up to `most` sets of kinds that may be too many: each large kind, alone and with the larger ones."""
    kinds = np.flatnonzero(low)
    kinds = kinds[np.argsort(-sizes[kinds], kind="stable")]
    found = []
    for last in range(min(most, len(kinds))):
        found += [kinds[last : last + 1], kinds[: last + 1]] if last else [kinds[:1]]
    return [crowd for crowd in found if low[crowd].sum() > 1][:most]
