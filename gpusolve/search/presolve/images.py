"""The mirror images of whole batches of solutions."""

import numpy as np

from gpusolve.model import Array
from gpusolve.search import tuning
from gpusolve.search.presolve.symmetry import Hold, Symmetry


def in_order(batch: Array) -> Array:
    """Each solution with its placements ascending, and its padding last."""
    return np.sort(batch.astype(np.int32, copy=False).view(np.uint32), axis=-1).view(np.int32)


def _maps(group: list[Symmetry]) -> Array:
    """int32[symmetries, placements + 1]. The last column takes the padding, -1, to itself."""
    return np.stack([np.append(symmetry.placements, -1) for symmetry in group]).astype(np.int32)


def _least(images: Array, able: Array) -> Array:
    """Which of some [symmetries, solutions, width] images of each solution are the least of those `able`."""
    for column in range(images.shape[2]):
        values = np.where(able, images[:, :, column], 2**31 - 1)
        able = able & (values == values.min(axis=0))
        if np.count_nonzero(able) == able.shape[1]:
            break
    return able


class Classes:
    """Picks one solution of each class, from a search that meets only placements with a weight."""

    def __init__(self, group: list[Symmetry], weights: Array | None = None) -> None:
        self.maps = _maps(group)
        self.dropped = None if weights is None else np.append(weights == 0, False)

    def least(self, batch: Array, once: bool) -> Array:
        """The least image of each solution. With `once`, only if no lesser image will be met as well."""
        if len(self.maps) == 1 or not batch.size:
            return batch
        step = max(1, tuning.BATCH_ENTRIES // (len(self.maps) * batch.shape[1]))
        return np.concatenate([self._some(batch[at : at + step], once) for at in range(0, len(batch), step)])

    def _some(self, batch: Array, once: bool) -> Array:
        images = in_order(self.maps.take(batch, axis=1))
        every = np.ones(images.shape[:2], bool)
        least = _least(images, every)
        met = least if self.dropped is None else _least(images, ~self.dropped.take(images).any(axis=2))
        kept = np.flatnonzero(met[0] if once else every[0])  # the first symmetry is the identity
        return images[least.argmax(axis=0)[kept], kept]


class Orbits:
    """Restores the solutions that a hold leaves out: each is the image of just one that it keeps."""

    def __init__(self, hold: Hold) -> None:
        self.maps = _maps(hold.group)
        self.rival = np.full(self.maps.shape[1], -1)
        self.rival[hold.rivals] = np.arange(len(hold.rivals))
        images = self.maps[:, hold.rivals]
        # Of the symmetries that take a held placement to one place, the first stands for them all.
        self.fresh = np.array([(images[:at] != image).all(axis=0) for at, image in enumerate(images)])

    def others(self, batch: Array) -> list[Array]:
        if len(self.maps) == 1:
            return []
        held = self.rival.take(batch).max(axis=1)
        return [images.take(batch[fresh.take(held)]) for images, fresh in zip(self.maps[1:], self.fresh[1:])]
