"""Pieces with a hole, which fit only around a hole of the board. A narrow beam would often pass it by."""

from random import Random

import numpy as np

from gpusolve.model import Array
from gpusolve.search.methods.beam.packing import Packing
from gpusolve.search.presolve.holes import seals, suspects

RARE = 0.05  # a kind has a hole if no more than this share of its placements leave every cell a way out


def hole_places(packing: Packing, neighbours: Array) -> list[Array]:
    """For each copy that has a hole and must be placed, the placements in which it seals no cell off."""
    if packing.sizes.min() == 1:  # a gap or a single cell can fill a hole anywhere
        return []
    holed = suspects(packing.covers, packing.kind, len(packing.low), neighbours) & (packing.low > 0)
    places = []
    for kind in np.flatnonzero(holed):
        every = np.flatnonzero(packing.kind == kind)
        if 0 < len(sound := every[~seals(packing.covers[every], neighbours)]) <= RARE * len(every):
            places += [sound] * int(packing.low[kind])
    return places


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
