"""How a listing uses symmetry."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from gpusolve.model import Array
from gpusolve.search import tuning
from gpusolve.search.levels.space import table_work
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Batch, Method
from gpusolve.search.presolve.images import Orbits, Representatives
from gpusolve.search.relay import relayed
from gpusolve.search.resources import Resources


class Lister(Method):
    """With `holds`, it searches for one solution of each orbit of a held piece, and mirrors them."""

    def __init__(
        self, study: Study, resources: Resources, distinct: bool = False, holds: bool = False
    ) -> None:
        super().__init__(study.given, resources)
        self.study, self.distinct, self.holds = study, distinct, holds or distinct
        self.next_step = table_work(study.given) * (1 if study.on_grid else tuning.FINDING_PIECES)

    @abstractmethod
    def search(self, weights: Array) -> Iterator[Batch | float]:
        """The solutions that use only placements with a weight."""

    @property
    def order(self) -> Array:
        return self.study.order

    def steps(self) -> Iterator[Batch | float]:
        study = self.study
        study.require_room()
        if not self.holds or len(study.group) == 1:
            yield from self.search(study.usable)
            return
        weights = study.hold.weights(study.problem, self.order)
        yield table_work(study.given) * len(study.group) / 8
        steps = self.search(np.minimum(weights, study.hopeful))
        if not self.distinct:
            yield from self._with_images(steps, Orbits(study.hold))
            return
        classes = Representatives(study.group, weights)
        for step in steps:
            yield classes.least(step, once=True) if isinstance(step, np.ndarray) else step

    def _with_images(self, steps: Iterator[Batch | float], orbits: Orbits) -> Iterator[Batch | float]:
        """The images wait a little, so that a short listing is not the same solution from every side."""
        waiting, size, due = list[Batch](), 0, 0.0
        for step in steps:
            yield step
            if isinstance(step, np.ndarray):
                due = due if waiting else self.work + tuning.IMAGES_WAIT
                waiting.append(step)
                size += step.size
            if waiting and (size > tuning.BATCH_ENTRIES // 64 or self.work > due):
                yield from orbits.others(joined(waiting))
                waiting, size = [], 0
        if waiting:
            yield from orbits.others(joined(waiting))


def joined(batches: list[Batch]) -> Batch:
    width = max(batch.shape[1] for batch in batches)
    return np.concatenate([np.pad(b, ((0, 0), (0, width - b.shape[1])), constant_values=-1) for b in batches])


class OnePerClass(Method):
    """Any method's solutions, as the least of each class."""

    def __init__(self, inner: Method, study: Study) -> None:
        super().__init__(inner.problem, inner.resources)
        self.inner, self.study, self.exhaustive = inner, study, inner.exhaustive
        self.next_step = inner.next_step

    def steps(self) -> Iterator[Batch | float]:
        classes = None
        for step in relayed(self, self.inner):
            if isinstance(step, np.ndarray):
                classes = classes or Representatives(self.study.group)
                step = classes.least(step, once=self.inner.exhaustive)
            self.exhaustive = self.inner.exhaustive
            yield step
        self.exhaustive = self.inner.exhaustive
