"""What the search asks of a backend.

Ways are uint32[states, limbs], least significant limb first, and gain a limb whenever they need one.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gpusolve.model import Array
from gpusolve.model.tensors import Children, Inflow, Layout, Rows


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

    def to_host(self, array: Array) -> Array:
        return array

    def free_memory(self) -> int:
        if not hasattr(os, "sysconf"):
            return 4 * 2**30
        sizes = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
        for limit in map(Path, ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]):
            if limit.exists() and (text := limit.read_text().strip()).isdigit():
                sizes.append(int(text))
        return min(sizes)

    def total(self, ways: Array) -> int:
        return number(self.to_host(ways.sum(axis=0, dtype=np.uint64)))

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

    def dive(
        self, layout: Layout, matrix: Array, keys: Array, found: Array, room: int = 0, nodes: int = 0
    ) -> Iterator[tuple[int, list[Array]]]:
        """Search depth-first below each state, leaving its number of solutions in `found`. Needs `teams`.

        Yields after each launch the nodes visited and, if there is `room` to list some, solutions as arrays
        of placements. Listing uses one team, so that the order is fixed.
        """
        raise NotImplementedError(f"the {self.name} backend has no teams to dive with")
