"""The launchers of kernels/: the same for a GPU and for the host, which differ only in how they launch."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.backends.signatures import kernels, members, pack
from gpusolve.model import Array
from gpusolve.model.tensors import Children, Expiry, Inflow, Layout, Rows


def scratch_words(tallies: int, limbs: int, lanes: int) -> int:
    return (tallies + 32) * limbs + tallies // lanes // 2 + 2


class CompiledBackend(Backend):
    batch: int  # the work of one launch, in words touched; a small fraction of a second
    scratch_room: int  # bytes that the teams' private memory may take
    team_work: int  # the least work that repays starting one more team
    shared_words = 0  # of shared memory for a block
    block_teams = 1  # teams in a block

    def __init__(self) -> None:
        super().__init__()
        self.packed: WeakKeyDictionary[Layout, list[int]] = WeakKeyDictionary()

    @abstractmethod
    def address(self, array: Array) -> int: ...

    @abstractmethod
    def launch(self, kernel: str, args: Array, begin: int, end: int, work: int, shared_words: int) -> None:
        """Run an element kernel on a range. `work` is roughly the words that it will touch."""

    @abstractmethod
    def launch_teams(self, kernel: str, args: Array, teams: int, shared_words: int = 0) -> None: ...

    def resident_teams(self, kernel: str, shared_words: int = 0) -> int:
        """The teams of a kernel that run at once. More would wait, and fewer leave the device idle."""
        return self.teams

    def args(self, kernel: str, values: dict[str, Any]) -> Array:
        """A kernel's struct. It holds only addresses, so the caller keeps the arrays alive."""
        return np.array(pack(kernels()[kernel], values, self.address), np.uint64)

    def each(self, kernel: str, args: Array, count: int, cost: int, shared_words: int = 0) -> None:
        """Launch a kernel on `count` elements, each of which touches about `cost` words."""
        step = max(1, self.batch // cost)
        for begin in range(0, count, step):
            if begin:
                self.wait()
                self.tick()
            end = min(count, begin + step)
            self.launch(kernel, args, begin, end, (end - begin) * cost, shared_words)

    def load(self, layout: Layout) -> Layout:
        values = {field.name: getattr(layout, field.name) for field in fields(layout)}
        moved = {name: self.xp.asarray(v) for name, v in values.items() if isinstance(v, np.ndarray)}
        loaded = replace(layout, **moved)
        wanted = {name: getattr(loaded, name) for name in members("Layout")}
        self.packed[loaded] = pack("Layout", wanted, self.address)
        return loaded

    def first_empty(self, layout: Layout, keys: Array) -> Array:
        found = self.xp.empty(len(keys), np.int64)
        values = {"keys": keys, "words": layout.words, "cells": layout.cells, "found": found}
        self.each("first_empty", self.args("first_empty", values), len(keys), layout.words)
        return found

    def filter_cost(self, layout: Layout, sweep: bool) -> int:
        """The words that `filter` touches for one state."""
        return 500 * layout.fan if sweep else 8 * layout.digits * layout.width

    def filter(
        self,
        layout: Layout,
        keys: Array,
        sweep: bool,
        allowed: Array,
        part_sums: Array = None,
        part_size: int = 1,
    ) -> tuple[dict[str, Any], Array]:
        """Find the placements to try. Returns their part of `EmitArgs`, and whether each state is done."""
        xp, n, width = self.xp, len(keys), layout.fan if sweep else layout.width
        shared = {
            "layout": self.packed[layout],
            "keys": keys,
            "width": width,
            "bits": xp.empty((n, width), np.uint64),
            "base": xp.empty(n, np.int32),
            "counts": xp.empty(n, np.int32),
        }
        kernel, done = f"sweep{layout.window}" if sweep else "tightest", xp.empty(n, np.uint8)
        tables = layout.holds.size + (layout.bands.size + 1) // 2
        staged, tables = (layout.holds.size, tables) if tables <= self.shared_words else (0, 0)
        own = {
            "allowed": allowed,
            "done": done,
            "staged": staged,
            "part_sums": part_sums,
            "part_size": part_size,
        }
        self.each(kernel, self.args(kernel, shared | own), n, self.filter_cost(layout, sweep), tables)
        return shared, done

    def expand(self, layout: Layout, keys: Array, sweep: bool, allowed: Array | None, most: int) -> Children:
        xp, width = self.xp, layout.fan if sweep else layout.width
        shared, done = self.filter(layout, keys[: max(1, 4 * most // width)], sweep, allowed)
        n, ends = len(done), xp.cumsum(shared["counts"], dtype=np.int64)
        if (size := int(self.to_host(ends[-1]))) > most:
            n = max(1, self.count_nonzero(ends <= most))
            size = int(self.to_host(ends[n - 1]))
        made = {
            "children": xp.empty((size, layout.words), np.uint64),
            "source": xp.empty(size, np.int32),
            "placement": xp.empty(size, np.int32),
        }
        cost = width + 10 * layout.words * (1 + size // n)
        self.each("emit", self.args("emit", shared | made | {"ends": ends}), n, cost)
        return Children(n, done[:n], made["children"], made["source"], made["placement"])

    def forget(self, layout: Layout, expiry: Expiry, keys: Array) -> None:
        values = vars(expiry) | {"keys": keys, "words": layout.words, "cells": layout.cells}
        self.each("forget", self.args("forget", values), len(keys), 10 + 4 * layout.words)

    def merge(self, keys: Array, soft: int) -> tuple[Array, Array]:
        xp, (n, words) = self.xp, keys.shape
        slots = 1 << (n + n // 2).bit_length()
        values = {
            "children": keys,
            "count": n,
            "words": words,
            "soft": soft,
            "slots": slots,
            "table": xp.full(slots, 0xFFFFFFFF, np.uint32),
            "leader": xp.empty(n, np.uint32),
            "leads": xp.empty(n, np.int32),
            "ranks": None,
            "merged": None,
            "target": xp.empty(n, np.int32),
        }
        args, cost = self.args("claim", values), 40 + 4 * words
        for kernel in ("locate", "claim", "elect"):
            self.each(kernel, args, n, cost)
        values["table"] = None
        values["ranks"] = ranks = xp.cumsum(values["leads"], dtype=np.int32)
        values["merged"] = xp.empty((int(self.to_host(ranks[-1])) if n else 0, words), np.uint64)
        args = self.args("gather", values)
        for kernel in ("gather", "soften") if soft else ("gather",):
            self.each(kernel, args, n, cost)
        return values["merged"], values["target"]

    def add_ways(self, layout: Layout, ways: Array, children: Children, target: Array, size: int) -> Array:
        xp, limbs = self.xp, ways.shape[1]
        values = {
            "ways": ways,
            "limbs": limbs,
            "source": children.source,
            "target": target,
            "placement": children.placement,
            "weights": layout.weights,
            "sums": xp.zeros((size, limbs), np.uint64),
        }
        for new_limbs in (limbs, limbs + 1):
            new_ways, overflow = xp.empty((size, new_limbs), np.uint32), xp.zeros(1, np.uint32)
            out = {"new_limbs": new_limbs, "new_ways": new_ways, "overflow": overflow}
            args = self.args("carry", values | out)
            if new_limbs == limbs:
                self.each("add_ways", args, len(target), 20 * limbs)
            self.each("carry", args, size, 4 * limbs)
            if not self.to_host(overflow)[0]:
                return new_ways
        raise AssertionError("a sum of ways outgrew its limbs")

    def _inflow(self, inflow: Inflow) -> tuple[list[int], int]:
        """The packed struct, and the number of entries that flow."""
        rows, edges = inflow.rows, inflow.edges
        values = {
            "offsets": edges.offsets,
            "edges": len(edges.source),
            "source": edges.source,
            "placement": edges.placement,
            "move_of": inflow.move_of,
            "weights": inflow.weights,
            "moves": inflow.moves,
            "source_tallies": inflow.moves.shape[1],
            "starts": rows.starts,
            "sizes": rows.sizes,
            "entries": rows.entries,
            "limbs": rows.entries.shape[1] - 1,
        }
        return pack("Inflow", values, self.address), self.sum(rows.sizes[edges.source])

    def _shared(self, words: int) -> int:
        """A team's words of shared memory: its whole scratch if that fits, and otherwise none."""
        return words if words * self.block_teams <= self.shared_words else 0

    def _teams(self, kernel: str, work: int, targets: int, scratch: int, staging: int = 0) -> int:
        """The teams for a kernel of rows.h, each of which has so many words of scratch and of staging."""
        shared = self._shared(scratch)
        fit = self.scratch_room // max(1, 8 * (scratch - shared + staging))
        worthwhile = (work + targets) // self.team_work
        return max(1, min(self.resident_teams(kernel, shared), targets, worthwhile, fit))

    def _over_targets(
        self, kernel: str, values: dict[str, Any], teams: int, targets: int, work: int
    ) -> Iterator[None]:
        """Launch a kernel of rows.h on the targets, a batch at a time."""
        words = values["scratch_words"]
        shared = self._shared(words)
        scratch = None if shared else self.xp.zeros((teams, words), np.uint64)
        step = max(teams, targets * self.batch // (8 * work + 1))
        for begin in range(0, targets, step):
            if begin:
                self.wait()
            self.tick(begin / targets)
            queue = self.xp.zeros(1, np.uint64)
            batch = {"begin": begin, "end": min(targets, begin + step), "queue": queue, "scratch": scratch}
            self.launch_teams(kernel, self.args(kernel, values | batch), teams, shared)
            yield

    def accumulate(self, inflow: Inflow, room: int) -> Rows:
        xp, tallies, targets = self.xp, inflow.tallies, len(inflow.edges.offsets) - 1
        packed, flow = self._inflow(inflow)
        limbs = inflow.rows.entries.shape[1] - 1
        words = scratch_words(tallies, limbs, self.lanes)
        for new_limbs in (limbs, limbs + 1):
            kernel = "accumulate1" if new_limbs == 1 else "accumulate0"
            teams = self._teams(kernel, flow, targets, words, (tallies + 1) * (1 + new_limbs) // 2)
            capacity = min(flow, targets * tallies, room // (4 + 4 * new_limbs))
            rows = Rows(
                xp.empty(targets, np.int64),
                xp.empty(targets, np.int32),
                xp.empty((capacity, 1 + new_limbs), np.uint32),
            )
            status, used, overflow = xp.zeros(2, np.uint64), 0, 0
            values = vars(rows) | {
                "inflow": packed,
                "tallies": tallies,
                "scratch_words": words,
                "staging": xp.empty((teams, tallies + 1, 1 + new_limbs), np.uint32),
                "new_limbs": new_limbs,
                "room": capacity,
                "used": status[:1],
                "overflow": status[1:].view(np.uint32),
            }
            for _ in self._over_targets(
                kernel, values, teams, targets, flow * limbs + 20 * len(inflow.edges.source)
            ):
                used, overflow = self.to_host(status).tolist()
                if used > capacity:
                    raise MemoryError
            if not overflow:
                return replace(rows, entries=self.trim(rows.entries, used))
            del rows, values
        raise AssertionError("a sum of ways outgrew its limbs")

    def trim(self, entries: Array, used: int) -> Array:
        """Give up the rest of a buffer. On the host, pages that were never written cost nothing."""
        return entries[:used]

    def join(self, forward: Inflow, backward: Inflow) -> int:
        tallies, targets = forward.tallies, len(forward.edges.offsets) - 1
        (ahead, flow), (behind, back_flow) = self._inflow(forward), self._inflow(backward)
        limbs = [side.rows.entries.shape[1] - 1 for side in (forward, backward)]
        if back_flow < flow:  # the sides are alike to the kernel, and pouring costs more than looking up
            ahead, behind, limbs = behind, ahead, limbs[::-1]
        words = scratch_words(tallies, limbs[0], self.lanes)
        kernel = "join1" if limbs == [1, 1] else "join0"
        teams = self._teams(kernel, flow + back_flow, targets, words)
        # A lane's total fills whole cache lines, so that cores do not fight over one.
        totals = self.xp.zeros((teams * self.lanes, (sum(limbs) + 19) // 16 * 16), np.uint64)
        values = {
            "forward": ahead,
            "backward": behind,
            "tallies": tallies,
            "scratch_words": words,
            "total_limbs": totals.shape[1],
            "totals": totals,
        }
        work = (flow + back_flow) * limbs[0] * limbs[1] + 40 * len(forward.edges.source)
        for _ in self._over_targets(kernel, values, teams, targets, work):
            pass
        return self.total(totals)
