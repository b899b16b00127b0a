"""The level loop. Counting, tracing, listing, sampling and planning all drive this one loop."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gpusolve.model import Array
from gpusolve.model.record import record
from gpusolve.model.tensors import Children, Totals, key_bits
from gpusolve.search import tuning
from gpusolve.search.levels.launcher import whole_level
from gpusolve.search.levels.space import Space, slowness

MIRRORED_BITS = 1 << 21  # of the images that are made at once


@record
class Frontier:
    """Some states of one level."""

    level: int
    keys: Array  # uint64[states, words]
    ways: Array | None  # uint32[states, limbs], unless only the states matter
    share: float = 1.0  # of the whole search, for the progress bar
    offset: int = 0  # of these states in the frontier that they were cut from
    beneath: int = 0  # bytes of the frontiers that wait while this one is worked on
    trail: Any = None  # whatever the caller wants to know about how they were reached

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def held(self) -> int:
        """The bytes that stay in use. A slice pins the whole array that it was cut from."""
        row = 8 * self.keys.shape[1] + (0 if self.ways is None else 4 * self.ways.shape[1])
        return self.beneath + (self.offset + len(self)) * row

    def cut(self, begin: int, end: int) -> "Frontier":
        return replace(
            self,
            keys=self.keys[begin:end],
            ways=None if self.ways is None else self.ways[begin:end],
            share=self.share * (min(end, len(self)) - begin) / len(self),
            offset=self.offset + begin,
        )


@record
class Step:
    before: Frontier  # the states that were expanded
    whole: bool  # whether they were all of their frontier
    children: Children
    target: Array  # the index in `after` of each child; where there are ways, it may be None
    after: Frontier
    totals: Totals | None = None  # where a GPU added them up as it went


def root(space: Space, with_ways: bool = True) -> Frontier:
    return Frontier(0, space.layout.root, space.backend.xp.ones((1, 1), np.uint32) if with_ways else None)


def finished_states(space: Space, step: Step) -> int:
    """How many of the states that a step expanded are solutions."""
    return step.totals.done if step.totals else space.backend.count_nonzero(step.children.done)


def finished_ways(space: Space, step: Step) -> int:
    """The ways to reach those states."""
    if step.totals:
        return step.totals.finished
    return space.backend.total(step.before.ways, where=step.children.done)


def ways_after(space: Space, step: Step) -> int:
    return step.totals.ways if step.totals else space.backend.total(step.after.ways)


def placements_tested(space: Space, step: Step) -> int:
    """A sweep tests those that start at a state's first empty cell, and the tightest rule tests all."""
    backend, layout = space.backend, space.layout
    if space.plan.rule != "sweep":
        return len(step.before) * layout.placements
    if step.totals:
        return step.totals.tests
    return backend.sum(backend.xp.diff(layout.first)[backend.first_empty(layout, step.before.keys)])


def step_work(space: Space, step: Step, priced: bool = False) -> float:
    """In the seconds of one core or, if `priced`, of the space's backend."""
    elements = max(len(step.children), len(step.before))
    work = space.child_work * elements
    return tuning.CALL * slowness(space.resources) + (space.backend.price(work, elements) if priced else work)


def room_for(space: Space, frontier: Frontier, memory: int) -> int:
    """How many children of a frontier can be made in so many bytes."""
    words, limbs = space.layout.words, 1 if frontier.ways is None else frontier.ways.shape[1]
    child = 24 * words + 24 * limbs + 96
    # Once the budget is used up, every later level adds its least slice to what is held.
    least = min(tuning.NARROWEST, 1 + space.resources.memory // child // max(1, space.depth))
    return min(max(least, (memory - frontier.held) // child), space.backend.widest)


def _least_images(space: Space, keys: Array) -> Array:
    """Replace each key by the least of its mirror images."""
    least = space.backend.to_host(keys).copy()
    sources = np.array([np.arange(64 * least.shape[1]), *space.mirrors])
    step = max(1, MIRRORED_BITS // sources.size)
    for begin in range(0, len(least), step):
        space.resources.tick()
        part = least[begin : begin + step]
        rows = np.ascontiguousarray(key_bits(part).T)  # one for each bit, since whole rows are quick to move
        packed: Array = sum(rows.take(sources[:, bit::8], axis=0) * np.uint8(1 << bit) for bit in range(8))
        images = np.ascontiguousarray(packed.transpose(0, 2, 1)).view(np.uint64)  # [sources, keys, words]
        lost = np.zeros(images.shape[:2], np.uint64)  # all ones where an image is known not to be the least
        for word, values in zip(part.T, images.transpose(2, 0, 1)):
            word[:] = (values | lost).min(axis=0)
            lost[values != word] = 2**64 - 1
    return space.backend.xp.asarray(least)


def _most_mirrored(space: Space, frontier: Frontier) -> int:
    """The most children of a frontier that are worth replacing by their least images."""
    early = frontier.level < space.mirror_depth or (frontier.share == 1 and space.mirrors_while_whole)
    if not early or not space.mirrors or not space.merges_at(frontier.level):
        return 0
    return int(min(space.mirror_work / (space.layout.words * len(space.mirrors)), 2**62))


def advance(space: Space, frontier: Frontier, most: int) -> Step:
    """Add a piece to the first states of a frontier: expand and prune, then merge."""
    backend, layout, level = space.backend, space.layout, frontier.level
    likely = int(most / space.fanout.get(level, space.fanout.get(level - 1, 1) / 4) * 1.2) + 1
    sweep, most_mirrored = space.plan.rule == "sweep", _most_mirrored(space, frontier)
    at_once = backend.lanes > 1 and len(frontier) <= likely
    if at_once and (made := whole_level(space, level, frontier.keys, frontier.ways, most, most_mirrored)):
        space.fanout[level] = max(len(made.children) / len(frontier), 0.1)
        after = Frontier(level + 1, made.keys, made.ways, frontier.share, beneath=frontier.beneath)
        return Step(frontier, True, made.children, made.target, after, made.totals)

    children = backend.expand(layout, frontier.keys[:likely], sweep, space.allowed.get(level), most)
    keys = children.keys
    space.fanout[level] = max(len(keys) / children.taken, 0.1)
    if space.expiry:
        backend.forget(layout, space.expiry, keys)
    if 0 < len(keys) <= most_mirrored:
        keys = _least_images(space, keys)
    if space.merges_at(level):
        keys, target = backend.merge(keys, layout.soft)
    else:
        target = backend.xp.arange(len(keys), dtype=np.int32)
    before = frontier.cut(0, children.taken)
    ways = None if before.ways is None else backend.add_ways(layout, before.ways, children, target, len(keys))
    whole = children.taken == len(frontier)
    after = Frontier(
        level + 1, keys, ways, before.share, beneath=frontier.beneath if whole else frontier.held
    )
    return Step(before, whole, children, target, after)


def walk(
    space: Space,
    stack: list[Frontier],
    width: Callable[[], int] | None = None,
    rework: Callable[[Step], Step] | None = None,
) -> Iterator[Step]:
    """Expand the top of the stack until the stack is empty.

    A level that fits in memory, and within `width` children, is made whole. A wider one is made a slice at
    a time, and each slice is finished before the next: this loses merges, never solutions. Whenever a step
    is yielded, or an exception raised, the stack holds exactly the work that is left. `rework` may
    reorder, thin or label the states of each step before they go on the stack.
    """
    shrink = 1
    while stack:
        space.resources.tick()
        frontier, most = stack[-1], room_for(space, stack[-1], space.resources.memory)
        most = min(most, space.resources.widest or most)
        most = max(1, (min(most, width()) if width else most) // shrink)
        try:
            step = advance(space, frontier, most)
        except MemoryError:
            if most <= tuning.NARROWEST:
                raise
            shrink *= 2
            continue
        step = rework(step) if rework else step
        rest = [] if step.whole else [frontier.cut(step.children.taken, len(frontier))]
        stack[-1:] = [*rest, step.after] if len(step.after) else rest
        yield step
        del step, frontier  # or they would be held while the next level is made
