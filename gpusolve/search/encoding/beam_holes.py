"""Pieces with a hole, which fit only around a hole of the board. A narrow beam would often pass it by."""

from random import Random

import numpy as np

from gpusolve.model import Array
from gpusolve.search.encoding.beam_packing import Packing

SAMPLES = 16  # placements of each kind, on average, that show whether it is worth testing them all
RARE = 0.05  # a kind has a hole if no more than this share of its placements leave every cell a way out


def hole_places(packing: Packing, neighbours: Array) -> list[Array]:
    """For each copy that has a hole and must be placed, the placements in which it seals no cell off."""
    if packing.sizes.min() == 1:  # a gap or a single cell can fill a hole anywhere
        return []
    kinds = len(packing.low)
    sample = np.linspace(0, len(packing.kind) - 1, SAMPLES * kinds).astype(np.int64)
    sealing = np.bincount(packing.kind[sample], _seals(packing, sample, neighbours), kinds)
    suspects = (sealing > 0.7 * np.bincount(packing.kind[sample], minlength=kinds)) & (packing.low > 0)
    places = []
    for kind in np.flatnonzero(suspects):
        every = np.flatnonzero(packing.kind == kind)
        if 0 < len(sound := every[~_seals(packing, every, neighbours)]) <= RARE * len(every):
            places += [sound] * int(packing.low[kind])
    return places


def _seals(packing: Packing, placements: Array, neighbours: Array) -> Array:
    """Whether each placement, alone on the board, takes all the neighbours of some other cell."""
    cells, covers = packing.cells, packing.covers[placements]
    padded = np.vstack([neighbours, np.full_like(neighbours[0], cells)])
    offsets = np.arange(len(covers))[:, None] * (cells + 1)
    met, times = np.unique(padded[covers].reshape(len(covers), -1) + offsets, return_counts=True)
    row, cell = np.divmod(met[times == (padded < cells).sum(axis=1)[met % (cells + 1)]], cells + 1)
    return np.bincount(row[(covers[row] != cell[:, None]).all(axis=1)], minlength=len(covers)) > 0


def reserve_places(packing: Packing, places: list[Array], random: Random) -> Array:
    """Choose one of each list of places. Returns bool[placements]: the others that would overlap those."""
    taken, chosen = np.zeros(packing.cells + 1, bool), []
    for placements in places:
        if len(free := placements[~taken[packing.covers[placements]].any(axis=1)]):
            chosen.append(free[random.randrange(len(free))])
            taken[packing.covers[chosen[-1]]] = True
            taken[packing.cells] = False
    barred = np.zeros(len(packing.kind), bool)
    for column in packing.covers.T if chosen else ():
        barred |= taken[column]
    barred[chosen] = False
    return barred
