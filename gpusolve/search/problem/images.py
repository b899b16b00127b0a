"""The mirror images of whole batches of solutions."""

import numpy as np

from gpusolve.model import Array
from gpusolve.search.problem.symmetry import Hold, Symmetry


def in_order(batch: Array) -> Array:
    """Each solution with its placements ascending, and its padding last."""
    return np.sort(batch.astype(np.int32, copy=False).view(np.uint32), axis=1).view(np.int32)


def _maps(group: list[Symmetry]) -> Array:
    """int32[symmetries, placements + 1]. The last column takes the padding, -1, to itself."""
    return np.stack([np.append(symmetry.placements, -1) for symmetry in group]).astype(np.int32)


def _precedes(a: Array, b: Array) -> Array:
    """For each pair of rows, whether the first is the lesser."""
    at = np.arange(len(a)), (a != b).argmax(axis=1)
    return a[at] < b[at]


class Classes:
    """Picks one solution of each class, from a search that meets only placements with a weight."""

    def __init__(self, group: list[Symmetry], weights: Array | None = None) -> None:
        self.maps = _maps(group)[1:]
        self.dropped = None if weights is None else np.append(weights == 0, False)

    def least(self, batch: Array, once: bool) -> Array:
        """The least image of each solution. With `once`, only if no lesser image will be met as well."""
        own = in_order(batch)
        least = own.copy()
        for images in self.maps if batch.size else ():
            image = in_order(images.take(own))
            lesser = _precedes(image, least)
            least[lesser] = image[lesser]
            if once:
                beaten = _precedes(image, own)
                if self.dropped is not None:
                    beaten &= ~self.dropped.take(image).any(axis=1)
                own, least = own[~beaten], least[~beaten]
        return least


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
