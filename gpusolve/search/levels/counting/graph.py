"""The grouped sweep. Geometry is done once per footprint, and ways flow along the resulting graph in rows.

A count runs the rows forward from the empty board and backward from the full one, and joins them at a
middle level, so the widest levels are never made. Any set of the middle level's tallies can be counted on
its own, and needs only the tallies that lead to it: that is how a count is split.
"""

from collections.abc import Callable, Iterator

import numpy as np

from gpusolve.model import Array
from gpusolve.model.record import value_record
from gpusolve.model.tensors import Edges, Inflow, Rows
from gpusolve.search.levels.counting.tally import Tallies, padded, tally_work
from gpusolve.search.levels.loop import Step, advance, finished_states, room_for, root
from gpusolve.search.levels.space import Space

EDGE_BYTES = 20
Report = Callable[[float, float], None]  # the fraction of a part that is done, and that the next level adds


@value_record
class Part:
    """The middle tallies whose codes are from `low` up to `high`. The width is a power of two, so a part
    is a choice of which of some pieces lie in the first half."""

    low: int
    high: int


class Graph:
    """The footprints that lie on a path from the empty board to a full one, and the edges between them."""

    tallies: Tallies
    move_of: Array

    def __init__(self, space: Space) -> None:
        self.space, self.backend = space, space.backend
        self.sizes = [1]  # of each level
        self.links: list[tuple[Array, Array, Array]] = []  # source, target and placement, sorted by source
        self.bytes = 0
        self._edges: dict[tuple[int, bool], Edges] = {}

    def build(self, memory: int) -> Iterator[Step]:
        """Run the level loop on footprints alone. A level must be whole: if one does not fit in `memory`,
        this raises MemoryError."""
        space, frontier = self.space, root(self.space, with_ways=False)
        while len(frontier):
            space.resources.tick()
            step = advance(space, frontier, room_for(space, frontier, memory - self.bytes))
            finished = len(self.links) >= 2 and finished_states(space, step)
            if step.whole and finished == len(frontier):
                break
            if not step.whole or self.bytes > memory * 2 // 3:
                raise MemoryError
            self.links.append((step.children.source, step.target, step.children.placement))
            self.sizes.append(len(frontier := step.after))
            self.bytes += EDGE_BYTES * len(step.target)
            yield step
            del step
        self._drop_dead_ends()
        self._find_tallies()

    def _drop_dead_ends(self) -> None:
        xp, lasts = self.backend.xp, list[Array]()  # the number of each level's last footprint
        alive, number = xp.ones(self.sizes[-1], bool), xp.arange(self.sizes[-1], dtype=np.int32)
        for level in reversed(range(len(self.links))):
            self.space.resources.tick()
            source, target, placement = self.links[level]
            kept = self.backend.flatnonzero(alive.take(target))
            source, target = source[kept], number.take(target[kept])
            alive = xp.zeros(self.sizes[level], bool)
            alive[source] = True
            number = xp.cumsum(alive, dtype=np.int32) - 1
            self.links[level] = number.take(source), target, placement[kept]
            lasts.insert(0, number[-1:].copy())
        if lasts:
            self.sizes[:-1] = (self.backend.to_host(xp.concatenate(lasts)) + 1).tolist()
        self.bytes = EDGE_BYTES * sum(len(source) for source, _, _ in self.links)

    def _find_tallies(self) -> None:
        space, xp, tally_format = self.space, self.backend.xp, self.space.applied.tally_format
        assert tally_format is not None
        present = xp.zeros((len(self.links), len(tally_format.uses)), bool)
        for level, (_, _, placement) in enumerate(self.links):
            present[level][space.layout.kind.take(placement)] = True
        kinds = [np.flatnonzero(row) for row in self.backend.to_host(present)]
        self.tallies = Tallies(tally_format, kinds)
        self.move_of = xp.asarray(self.tallies.move_of[space.encoding.layout.kind])

    @property
    def tally_work(self) -> float:
        assert self.space.applied.tally_format is not None
        return tally_work(self.space.applied.tally_format, len(self.links))

    @property
    def empty(self) -> bool:
        return not self.sizes[0] or not len(self.tallies.levels[0])

    def middle(self) -> int:
        """The level at which to join. Rows fill up from both ends, and a little faster backward."""
        return max(1, (min(len(self.links), self.space.depth) + 1) // 2)

    def edges(self, level: int, forward: bool) -> Edges:
        """The edges into a level, from the one before it or the one after."""
        if (level, forward) not in self._edges:
            xp = self.backend.xp
            if forward:
                far, near, placement = self.links[level - 1]
                order = xp.argsort(near)
                far, near, placement = far[order], near[order], placement[order]
            else:
                near, far, placement = self.links[level]
            offsets = xp.searchsorted(near, xp.arange(self.sizes[level] + 1, dtype=np.int32))
            self._edges[level, forward] = Edges(offsets.astype(np.int64), far, placement)
        return self._edges[level, forward]

    def inflow(self, rows: Rows, level: int, forward: bool, moves: Array, tallies: int) -> Inflow:
        edges, weights = self.edges(level, forward), self.space.layout.weights
        return Inflow(rows, edges, self.move_of, weights, self.backend.xp.asarray(moves), padded(tallies))

    def first_rows(self, level: int, tallies: int) -> Rows:
        """One way for every footprint and tally of an end of the graph."""
        xp, footprints = self.backend.xp, self.sizes[level]
        entries = np.column_stack([np.arange(tallies), np.ones(tallies)]).astype(np.uint32)
        return Rows(
            xp.zeros(footprints, np.int64), xp.full(footprints, tallies, np.int32), xp.asarray(entries)
        )

    def codes(self, part: Part, middle: int) -> Array:
        codes = self.tallies.levels[middle]
        return codes[(part.low <= codes) & (codes < part.high)]

    def halves(self, part: Part, middle: int) -> list[Part]:
        """Two parts, neither empty; or this one, if it has a single tally."""
        codes = self.codes(part, middle)
        if len(codes) < 2:
            return [part]
        width = 1 << (int(codes[0] ^ codes[-1]).bit_length() - 1)
        cut = int(codes[-1]) // width * width
        return [Part(cut - width, cut), Part(cut, cut + width)]

    def _flow(self, codes: Array, middle: int, forward: bool, room: int, report: Report) -> Inflow:
        """Run the rows from one end, as far as what flows into these tallies of the middle level."""
        stages, begun = [], 0.0 if forward else 0.25
        for level in range(middle, 0, -1) if forward else range(middle, len(self.links)):
            report(begun, 0.0)
            sources, moves = self.tallies.feeders(codes, level, forward)
            stages.append((level, moves, len(codes)))
            codes = sources
            if (room := room - moves.nbytes) < 0:
                raise MemoryError
        rows = self.first_rows(0 if forward else len(self.links), len(codes))
        for level, moves, tallies in stages[:0:-1]:
            # As measured, each side takes about a quarter of the time, and each level thrice the last.
            span = 0.5 / 3 ** min(abs(middle - level), 20)
            report(begun + span / 2, span)
            inflow = self.inflow(rows, level, forward, moves, tallies)
            rows = self.backend.accumulate(inflow, max(0, room - rows.entries.nbytes))
            del inflow
        return self.inflow(rows, middle, forward, *stages[0][1:])

    def count(self, part: Part, middle: int, report: Report) -> int:
        """The solutions whose middle tally is in the part. Raises MemoryError if it should be split."""
        codes, memory = self.codes(part, middle), self.space.resources.memory
        if not len(codes):
            return 0
        room = max(memory - self.bytes, memory // 3) if len(codes) > 1 else 1 << 62
        forward = self._flow(codes, middle, True, room * 2 // 3, report)
        backward = self._flow(codes, middle, False, room - forward.rows.entries.nbytes, report)
        report(0.5, 0.5)
        return self.backend.join(forward, backward)

    def forward_levels(self) -> Iterator[tuple[int, Rows, Rows, bool]]:
        """For a trace, run the rows forward to the end. Yields a level, the rows before and after it, and
        whether that completes the level. Rows that outgrow the budget are split by footprint."""
        xp, levels = self.backend.xp, self.tallies.levels
        stack = [(1, self.first_rows(0, 1))]
        while stack:
            level, rows = stack.pop()
            filled = self.backend.flatnonzero(rows.sizes)
            held = sum(
                {id(waiting.entries): waiting.entries.nbytes for _, waiting in [*stack, (0, rows)]}.values()
            )
            room = (
                max(1 << 20, (self.space.resources.memory - self.bytes - held) // 3)
                if len(filled) > 1
                else 1 << 62
            )
            moves = self.tallies.feeders(levels[level], level, forward=True)[1]
            try:
                after = self.backend.accumulate(
                    self.inflow(rows, level, True, moves, len(levels[level])), room
                )
            except MemoryError:
                if len(filled) < 2:
                    raise
                for half in (filled[: len(filled) // 2], filled[len(filled) // 2 :]):
                    sizes = xp.zeros(len(rows.sizes), np.int32)
                    sizes[half] = rows.sizes[half]
                    stack.append((level, Rows(rows.starts, sizes, rows.entries)))
                continue
            yield level, rows, after, not stack
            if level < len(self.links):
                stack.append((level + 1, after))
