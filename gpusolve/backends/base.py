"""What the search asks of a backend.

Ways are uint32[states, limbs], least significant limb first, and gain a limb whenever they need one.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from gpusolve.backends.machine import host_memory
from gpusolve.model import Array, BackendError
from gpusolve.model.tensors import Children, Expiry, Inflow, Layout, Rows


class DeviceError(BackendError):
    """The GPU failed. Nothing that was on it can be read any more, and this process cannot use it again."""


def number(limbs: Array) -> int:
    """The integer whose 32-bit limbs these are. Each may hold more than 32 bits."""
    return sum(limb << 32 * place for place, limb in enumerate(limbs.tolist()))


class Backend(ABC):
    name: str
    about: str  # for `doctor` and `bench`
    xp: Any = np
    widest: int  # the most children to make at once; more would overflow an index or delay Ctrl-C
    teams: int = 0  # depth-first searches that can run at once; with none, the level loop does that work
    lanes: int = 1  # threads in a team
    grain: int = 10_000  # nodes below a state that is handed to a team
    node_cost: float  # what a node of the tightest rule costs, next to a child in a sweep

    def __init__(self) -> None:
        # Called between batches, with the fraction of a level's rows that is done. Raises to stop.
        self.tick: Callable[..., None] = lambda done=0.0: None

    @property
    def host(self) -> "Backend":
        """The backend for work that only a CPU does: this one, unless it is a GPU."""
        return self

    def price(self, work: float, threads: int) -> float:
        """The nominal seconds that one core's `work` takes here, if a GPU could give it so many threads."""
        return work

    def guard(self) -> AbstractContextManager[None]:
        """A block in which a failure of the device, wherever it comes to light, raises DeviceError."""
        return nullcontext()

    def wait(self) -> None:  # noqa: B027 - only a GPU works ahead of Python
        """Return when all the work that was launched has ended."""

    def to_host(self, array: Array) -> Array:
        return array

    def free_memory(self) -> int:
        return host_memory()

    # The search uses these in place of the reductions of `xp`, for which CuPy compiles kernels in mid-count.

    def total(self, ways: Array, where: Array | None = None) -> int:
        """The sum of some ways, or of those whose flag in `where`, a bool or uint8 array, is set."""
        if where is not None:
            ways = ways.take(np.flatnonzero(where.view(bool)), axis=0)
        return number(ways.sum(axis=0, dtype=np.uint64)) if len(ways) else 0

    def sum(self, values: Array) -> int:
        """The sum of a vector of integers. None is negative, and the sum fits 64 bits."""
        return int(values.sum(dtype=np.uint64))

    def count_nonzero(self, values: Array) -> int:
        return int(np.count_nonzero(values))

    def flatnonzero(self, values: Array) -> Array:
        return np.flatnonzero(values)

    @abstractmethod
    def first_empty(self, layout: Layout, keys: Array) -> Array:
        """The int64 cell that a sweep covers next in each state, or `layout.cells` if there is none."""

    @abstractmethod
    def load(self, layout: Layout) -> Layout:
        """The layout with its tensors where this backend wants them. The other methods take this one."""

    @abstractmethod
    def expand(self, layout: Layout, keys: Array, sweep: bool, allowed: Array | None, most: int) -> Children:
        """The children of as many states as have `most` between them, and of one state at least.

        A sweep covers the first empty cell and looks ahead. Otherwise the placements tried are the
        bitset `allowed` or, without one, those of the tightest item.
        """

    @abstractmethod
    def merge(self, keys: Array, soft: int) -> tuple[Array, Array]:
        """The different keys in order of first appearance, and the int32 index among them of each key."""

    @abstractmethod
    def add_ways(self, layout: Layout, ways: Array, children: Children, target: Array, size: int) -> Array:
        """The ways of each of `size` targets: those of its sources, times their placements' weights."""

    @abstractmethod
    def accumulate(self, inflow: Inflow, room: int) -> Rows:
        """The rows of the next level. Raises MemoryError if they need more than `room` bytes."""

    @abstractmethod
    def join(self, forward: Inflow, backward: Inflow) -> int:
        """The inner product of the two tensors that would be accumulated."""

    @abstractmethod
    def forget(self, layout: Layout, expiry: Expiry, keys: Array) -> None:
        """Overwrite in each key what the sweep has left behind, so that more keys are equal."""
