"""The search space that a plan makes of a problem on one backend."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array, Problem
from gpusolve.model.tensors import Expiry
from gpusolve.search import tuning
from gpusolve.search.lazy import lazy
from gpusolve.search.levels.depth_first.dive import Dive
from gpusolve.search.levels.depth_first.sift import Sift
from gpusolve.search.levels.encoding.apply import Applied, apply_plan, key_format
from gpusolve.search.levels.encoding.encode import Encoding
from gpusolve.search.levels.encoding.keys import bitset
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.encoding.tables import holders
from gpusolve.search.presolve.symmetry import Symmetry, item_images, symmetries
from gpusolve.search.resources import Resources


class Space:
    """The states that a plan can reach, and the rule that leads from each to its children."""

    def __init__(self, resources: Resources, plan: Plan, encoding: Encoding | Applied) -> None:
        if isinstance(encoding, Encoding):
            encoding = Applied(encoding, encoding.layout.depth, np.arange(len(encoding.counter_bit)), None)
        self.resources, self.backend, self.plan, self.applied = resources, resources.backend, plan, encoding
        self.encoding, self.depth = encoding.encoding, encoding.depth
        self.layout = self.backend.load(self.encoding.layout)
        self.cores = min(max(1, self.backend.teams), 256)  # by which the size of a chunk is multiplied
        self.allowed: dict[int, Array] = {}  # the placements to try on a level where the rule does not choose
        self.mirrors: list[Array] = []  # permutations of a key's bits under which states are merged
        self.mirror_table: Array = None  # the same on a GPU
        self.mirror_depth = tuning.MIRROR_LEVELS
        self.mirrors_while_whole = True  # later too, for as long as levels are whole and small
        self.mirror_work: float = tuning.MIRROR_WORK
        self.merge_depth: int | None = None
        self.fanout: dict[int, float] = {}  # children per state, as last seen on each level

    @lazy
    def key_format(self) -> str:
        return key_format(self.applied)

    @lazy
    def expiry(self) -> Expiry | None:
        expiry, put = self.encoding.expiry, self.backend.xp.asarray
        return expiry and replace(expiry, **{name: put(array) for name, array in vars(expiry).items()})

    def remember(self, bits: Array) -> None:
        """Never forget these bits of a key, which the caller will read."""
        if expiry := self.expiry:
            others = self.backend.xp.asarray(~bitset(bits, self.layout.words))
            self.expiry = replace(expiry, expired=expiry.expired & others)

    @property
    def matrix_words(self) -> int:
        return 64 * self.layout.words * self.layout.width

    @property
    def can_dive(self) -> bool:
        """Whether the clash matrix, and a team's copies of it, are of a size to be built."""
        return self.matrix_words <= min(tuning.MATRIX_WORDS, self.resources.table_room // 32)

    @lazy
    def dive(self) -> Dive:
        assert isinstance(self.backend, CompiledBackend)
        matrix = holders(self.encoding.layout, np.arange(64 * self.layout.words))
        return Dive(self.backend, self.layout, matrix)

    @lazy
    def sift(self) -> Sift | None:
        """None unless states can be finished by sifting."""
        if not (can_sift(self.resources) and self.can_dive):
            return None
        assert isinstance(self.backend, CompiledBackend)
        sift, room = Sift(self.backend, self.encoding), self.resources.table_room // self.backend.teams
        return sift if sift.suits(room) and 64 * self.matrix_words <= room // 4 else None

    def finish(
        self, keys: Array, found: Array, work: Callable[[], float], first: bool = False
    ) -> Iterator[float]:
        """Count the solutions below each state depth-first, into `found`; with `first`, only up to one.

        Yields the work of each launch, which is about `work()`.
        """

        def nodes() -> int:
            return int(min(work() / self.finish_work, 2**60))

        launches = (self.sift or self.dive).count(keys, found, nodes, first)
        return (tuning.CALL + visited * self.finish_work for visited in launches)

    @property
    def finish_work(self) -> float:
        """The work of one node of `finish`."""
        return self.node_work / 3 if self.sift else self.node_work

    @property
    def node_work(self) -> float:
        """The work of one node of a dive."""
        work = tuning.NODE + tuning.NODE_WORD * self.matrix_words
        return work if self.backend.teams else 2 * tuning.NUMPY_SLOWNESS * work

    @property
    def child_work(self) -> float:
        """The work of one child in the level loop."""
        if self.plan.rule != "sweep":  # the level loop has no squeezed matrices to save it work
            return 3 * self.node_work
        return tuning.SWEEP_CHILD * (0.8 + self.layout.words / 10) * slowness(self.resources)

    @property
    def piece_bits(self) -> dict[int, int]:
        """The bit that says that a counter is full, by the counter's number in the problem."""
        return dict(zip(self.applied.counter_ids.tolist(), self.encoding.fields.top.tolist()))

    def merges_at(self, level: int) -> bool:
        return self.merge_depth is None or level < self.merge_depth

    def start_with(self, bit: int) -> None:
        self.allowed[0] = self.backend.xp.asarray(holders(self.encoding.layout, np.array([bit]))[0])

    def mirror_always(self) -> None:
        self.mirror_depth, self.mirror_work = self.depth, np.inf

    def merge_mirrors(self, problem: Problem, group: list[Symmetry]) -> None:
        """Treat symmetric states as one. They have equally many completions, so the total is unchanged."""
        encoding, field = self.encoding, {c: i for i, c in enumerate(self.applied.counter_ids.tolist())}
        self.mirrors = []
        item_bits = encoding.bits(np.arange(problem.items))
        for symmetry, images in item_images(problem, group[1:]):
            source = np.arange(64 * self.layout.words)
            source[encoding.bits(images)] = item_bits
            for counter, at in field.items():
                image = field[symmetry.kinds[counter]] if counter < len(symmetry.kinds) else at
                bits = np.arange(encoding.counter_width[at])
                source[encoding.counter_bit[image] + bits] = encoding.counter_bit[at] + bits
            self.mirrors.append(source)
        self.mirror_table = self.backend.xp.asarray(np.array(self.mirrors, np.int32))


def can_sift(resources: Resources) -> bool:
    return isinstance(resources.backend, CompiledBackend) and resources.backend.lanes == 1


def slowness(resources: Resources) -> float:
    return 1 if resources.backend.teams else tuning.NUMPY_SLOWNESS


def table_work(problem: Problem) -> float:
    """The work of opening a space."""
    return tuning.TABLES + tuning.ENTRY * len(problem.covers)


def open_space(problem: Problem, plan: Plan, resources: Resources) -> Space:
    """For a sweep or the tightest rule."""
    space = Space(resources, plan, apply_plan(problem, plan, resources.table_room))
    if plan.first_item >= 0:
        space.start_with(plan.first_item)
    if plan.rule == "tightest" and plan.symmetries > 1 and not plan.held:
        space.merge_mirrors(problem, symmetries(problem))
    return space
