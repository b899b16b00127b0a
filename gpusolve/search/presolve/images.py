"""The mirror images of whole batches of solutions."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gpusolve.model import Array
from gpusolve.search.presolve.symmetry import Action, Hold, Symmetry


def in_order(batch: Array) -> Array:
    """Each solution with its placements ascending, and its padding last."""
    return np.sort(batch.astype(np.int32, copy=False).view(np.uint32), axis=-1).view(np.int32)


def _least(images: Array, able: Array) -> Array:
    """Which of some [symmetries, solutions, width] images of each solution are the least of those `able`."""
    for column in range(images.shape[2]):
        values = np.where(able, images[:, :, column], 2**31 - 1)
        able = able & (values == values.min(axis=0))
        if np.count_nonzero(able) == able.shape[1]:
            break
    return able


class Representatives:
    """Picks one solution of each class, from a search that meets only placements with a weight."""

    def __init__(self, group: list[Symmetry], weights: Array | None = None) -> None:
        self.action = Action(group)
        self.dropped = None if weights is None else np.append(weights == 0, False)

    def least(self, batch: Array, once: bool) -> Array:
        """The least image of each solution. With `once`, only if no lesser image will be met as well."""
        if len(self.action.group) == 1 or not batch.size:
            return batch
        if once and (self.dropped is None or not self.dropped.any()):
            # Most are ruled out by their first placement alone, which spares making their images.
            first = batch.astype(np.int32, copy=False).view(np.uint32).min(axis=1)
            batch = batch[self._least_images.take(batch).min(axis=1) == first]
        return np.concatenate([batch[:0], *(self._some(part, once) for part in self.action.parts(batch))])

    @cached_property
    def _least_images(self) -> Array:
        """uint32[placements + 1]: the least in each placement's orbit. The padding is the greatest of all."""
        placements = len(self.action.group[1].maps[0]) - 1
        return np.append(self.action.least(np.arange(placements)), -1).astype(np.uint32)

    def _some(self, batch: Array, once: bool) -> Array:
        images = in_order(self.action.images(batch))
        least = _least(images, np.ones(images.shape[:2], bool))
        met = least if self.dropped is None else _least(images, ~self.dropped.take(images).any(axis=2))
        kept = np.flatnonzero(met[0]) if once else np.arange(len(batch))  # the identity is first
        return images[least.argmax(axis=0)[kept], kept]


class Orbits:
    """Restores the solutions that a hold leaves out: each is the image of just one that it keeps."""

    def __init__(self, hold: Hold) -> None:
        self.action, self.rivals = Action(hold.group), hold.rivals

    def others(self, batch: Array) -> Iterator[Array]:
        if len(self.action.group) == 1:
            return
        for part in self.action.parts(batch):
            images = self.action.images(part)
            held = images[:, np.isin(part, self.rivals)]  # [symmetries, solutions], since each has one
            # Of the symmetries that take a held placement to one place, the first stands for them all.
            order, fresh = held.argsort(axis=0, kind="stable"), np.empty(held.shape, bool)
            changes = np.diff(np.take_along_axis(held, order, axis=0), axis=0, prepend=-1) != 0
            np.put_along_axis(fresh, order, changes, axis=0)
            yield images[1:][fresh[1:]]
