"""The way back from finished states to the empty board, which turns a merged search into solutions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gpusolve.model import Array
from gpusolve.model.record import record
from gpusolve.search.lazy import lazy


@dataclass(eq=False)
class Trail:
    """The edges into a frontier, from states of the frontier whose trail is `parent`."""

    parent: "Trail | None"
    source: Array
    target: Array
    placement: Array
    to_host: Callable[[Array], Array]

    @lazy
    def by_target(self) -> tuple[Array, Array, Array]:
        """Where each state's edges start, and their sources and placements in that order."""
        target = self.to_host(self.target).astype(np.int64)
        order = np.sort(target << 32 | np.arange(len(target))) & 0xFFFFFFFF  # quicker than a stable argsort
        offsets = np.concatenate([[0], np.cumsum(np.bincount(target))])
        return offsets, self.to_host(self.source).take(order), self.to_host(self.placement).take(order)


@record
class _Suffixes:
    """The ends of some paths: each is a placement, followed by the suffix at `index` in `rest`."""

    placement: Array
    index: Array
    rest: "_Suffixes | None"


def paths(last: Trail | None, states: Array, most: Callable[[], int]) -> Iterator[Array]:
    """Every path from the empty board to these states, as rows of placements, about `most()` at a time.

    Followed backwards no path is a dead end, so the work is in proportion to the paths.
    """
    todo: list[tuple[Trail | None, Array, Array, _Suffixes | None]] = [
        (last, states, np.arange(len(states)), None)
    ]
    while todo:
        trail, states, index, suffixes = todo.pop()
        if trail is None:
            yield _spelled_out(index, suffixes)
            continue
        offsets, sources, placements = trail.by_target
        first = offsets.take(states)
        sizes = offsets.take(states + 1) - first
        ends = np.cumsum(sizes)
        if (taken := max(1, int(np.searchsorted(ends, most(), side="right")))) < len(states):
            todo.append((trail, states[taken:], index[taken:], suffixes))
        sizes, ends = sizes[:taken], ends[:taken]
        edges = np.repeat(first[:taken] - ends + sizes, sizes) + np.arange(ends[-1])
        longer = _Suffixes(placements.take(edges), np.repeat(index[:taken], sizes), suffixes)
        todo.append((trail.parent, sources.take(edges), np.arange(len(edges)), longer))


def _spelled_out(index: Array, suffixes: _Suffixes | None) -> Array:
    columns, rows = [], len(index)
    while suffixes:
        columns.append(suffixes.placement.take(index))
        index, suffixes = suffixes.index.take(index), suffixes.rest
    return np.column_stack(columns) if columns else np.zeros((rows, 0), np.int32)
