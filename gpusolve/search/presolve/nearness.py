"""The form of a board as its placements show it: two cells are near if many placements cover both.

This needs no grid, so it serves every grid, boards that wrap, and exact covers alike.
"""

import numpy as np

from gpusolve.model import Array, allowance
from gpusolve.model.record import record

CELL_COST, PAIR_COST = 3e-5, 1.5e-8  # seconds for each cell, and for each pair in the sample
NEAREST = 18  # cells kept for each; a cube has as many that share a face or an edge with it
MOST_NEIGHBOURS = 12  # as a sphere has
DETOUR = 1.2  # a third cell lies between two if it is this much nearer to each
SAMPLE_PAIRS = 1_000_000  # pairs of cells that are counted, if the placements have more
LONG = 16  # cells in a placement
MOST_PARTS = 8  # of a board in separate parts, so many get an order of their own
FAR = 1e6  # the distance between cells that no chain of placements joins


@record
class Nearness:
    """In lists of cells, the number of cells is padding."""

    nearest: Array  # int64[cells, NEAREST]
    lengths: Array  # float64[cells, NEAREST], how far each of those is
    neighbours: Array  # int64[cells, degree], those with no cell between; on a grid, the cells that touch
    room: Array  # float64[cells], how many placements cover the cell and those around it

    def distances(self, cell: int) -> Array:
        """From a cell to each, by the shortest chain of near cells."""
        found = np.full(len(self.room) + 1, FAR)
        found[cell] = 0
        while ((shorter := (found[self.nearest] + self.lengths).min(axis=1)) < found[:-1]).any():
            allowance.tick()
            np.minimum(found[:-1], shorter, out=found[:-1])
        return found[:-1]

    def last_cell(self, start: int, roominess: float) -> int:
        """The cell farthest from `start`, of those that have this share of the most room or more."""
        roomy = np.flatnonzero(self.room >= roominess * self.room.max())
        away = self.distances(start)[roomy]
        return int(roomy[np.where(away < FAR, away, -1).argmax()])

    def inward(self, last: int) -> Array:
        """The cells from the farthest to `last`, so that those not yet reached always lie close together.

        Separate parts come first. Of several arms, each is taken to where they meet before the next.
        """
        away = self.distances(last)
        for part in range(1, MOST_PARTS):
            if not len(apart := np.flatnonzero(away == FAR)):
                break
            own = self.distances(apart[self.room[apart].argmax()])
            away[own < FAR] = own[own < FAR] + part * FAR / MOST_PARTS
        return _arm_by_arm(np.argsort(-away, kind="stable"), self.neighbours)


def _arm_by_arm(order: Array, neighbours: Array) -> Array:
    """Regroup an order. Each cell joins the arms that it touches into one, with the longest first."""
    arms: dict[int, list[int]] = {}  # by their first cells, and in the order in which they last grew
    arm_of: dict[int, int] = {}
    for cell, near in zip(order.tolist(), neighbours[order].tolist()):
        if not len(arm_of) % 1024:
            allowance.tick()
        met = sorted((arms.pop(arm) for arm in sorted({arm_of[n] for n in near if n in arm_of})), key=len)
        joined = met.pop() if met else []
        added = [*(each for arm in reversed(met) for each in arm), cell]
        joined += added
        arms[joined[0]] = joined
        arm_of.update(dict.fromkeys(added, joined[0]))
    return np.concatenate(list(arms.values()))


def nearness_work(cells: int, entries: int) -> float:
    return CELL_COST * cells + PAIR_COST * min(3 * entries, SAMPLE_PAIRS)


def nearness(covers: Array, kind: Array, cells: int) -> Nearness:
    """`covers` is int32[placements, size], ascending and padded with `cells`."""
    if covers.shape[1] > LONG:  # the smaller pieces show the board as well, and have far fewer pairs
        sizes = (covers < cells).sum(axis=1)
        small = sizes <= max(np.median(sizes), sizes[sizes > 1].min())
        covers, kind = covers[small, : sizes[small].max()], kind[small]
    size = covers.shape[1]
    # Whole kinds are sampled, so that each direction is as well represented as any other.
    stride = 1 + len(covers) * size * (size - 1) // 2 // SAMPLE_PAIRS
    sample = covers[kind % stride == kind[len(kind) // 2] % stride]
    earlier, later = np.triu_indices(size, 1)
    pairs, shared = np.unique(sample[:, earlier] * np.int32(cells + 1) + sample[:, later], return_counts=True)
    one, other = np.divmod(pairs, cells + 1)
    real = other < cells
    one, other, shared = (
        np.append(one[real], other[real]),
        np.append(other[real], one[real]),
        np.tile(shared[real], 2),
    )
    uses = np.bincount(sample.ravel(), minlength=cells + 1).astype(float)
    affinity = shared / np.sqrt(uses[one] * uses[other])

    order = np.lexsort((-affinity, one))
    place = np.arange(len(order)) - np.searchsorted(one[order], one[order])
    kept, place = order[place < NEAREST], place[place < NEAREST]
    nearest, affinities = np.full((cells + 1, NEAREST), cells), np.zeros((cells + 1, NEAREST))
    nearest[one[kept], place], affinities[one[kept], place] = other[kept], affinity[kept]
    room = np.bincount(one, shared * uses[other], cells) / np.maximum(np.bincount(one, shared, cells), 1)
    lengths = -np.log(np.clip(affinities[:-1], 1e-9, 0.9)).round(6)
    return Nearness(nearest[:-1], lengths, _neighbours(nearest, affinities), room)


def _neighbours(nearest: Array, affinities: Array) -> Array:
    """Each cell's nearest cells, without those that have a third cell between."""
    cells = len(nearest) - 1
    near, affinity = nearest[:-1, :MOST_NEIGHBOURS], affinities[:-1, :MOST_NEIGHBOURS]
    direct = affinity > 0
    for via, first_leg in zip(near.T, affinity.T):
        allowance.tick()
        second_leg = ((nearest[via][:, None] == near[:, :, None]) * affinities[via][:, None]).max(axis=2)
        direct &= np.minimum(first_leg[:, None], second_leg) <= DETOUR * affinity
    listed = np.where(direct, near, cells)
    mutual = (np.vstack([listed, listed[:1]])[listed] == np.arange(cells)[:, None, None]).any(axis=2) & direct
    return np.sort(np.where(mutual, near, cells), axis=1)[:, : max(1, mutual.sum(axis=1).max())]
