"""The launcher of kernels/levels/dive.h. Its reference is the level loop, which finds the same solutions."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array
from gpusolve.model.tensors import Layout

TOP, NODES, STATE, HEADER = 0, 1, 2, 4  # a team's progress, as in the kernel
QUEUE, LISTED = 0, 1  # the words that the teams share
FRAME_WORDS = 9
STATES_TO_A_TEAM, DEEPEST_SPLIT = 8, 32  # a listing on a GPU is split into so many, within so many levels


class Dive:
    """Depth-first searches with the tightest rule, one to a team. `nodes` gives the length of each launch."""

    def __init__(self, backend: CompiledBackend, layout: Layout, matrix: Array) -> None:
        self.backend, self.layout, self.matrix = backend, layout, backend.xp.asarray(matrix)
        words, width = layout.words, matrix.shape[1]
        # Each squeezed matrix is at most half as wide as the one before.
        self.arena_words = (layout.depth + 3) * (FRAME_WORDS + words + width) + (64 * words + 32) * width + 16
        fit = backend.scratch_room // (8 * self.arena_words)
        self.teams = max(1, min(backend.resident_teams("dive"), fit))

    def _start(self, keys: Array, found: Array) -> dict[str, Any]:
        xp, teams = self.backend.xp, max(1, min(self.teams, len(keys)))
        return {
            "layout": self.backend.packed[self.layout],
            "matrix": self.matrix,
            "width": self.matrix.shape[1],
            "keys": keys,
            "states": len(keys),
            "progress": xp.zeros((1 + teams, HEADER), np.uint64),
            "found": found,
            "arena": xp.empty((teams, self.arena_words), np.uint64),
            "arena_words": self.arena_words,
            "first": 0,
            "only": 0,
            "paths": None,
            "room": 1,
            "longest": self.layout.depth + 1,
        }

    def _launch(self, values: dict[str, Any], nodes: int) -> tuple[Array, Array]:
        """Returns the words that the teams share, and the progress of each."""
        backend = self.backend
        # The words of a node. A listing counts a node of long rows as several.
        words = 200 + (self.matrix.size // 16 if values["paths"] is None else 0)
        budget = max(8, min(nodes, backend.batch // backend.teams // words))
        backend.launch_teams("dive", backend.args("dive", values | {"budget": budget}), len(values["arena"]))
        progress = backend.to_host(values["progress"])
        return progress[0], progress[1:]

    def count(self, keys: Array, found: Array, nodes: Callable[[], int], first: bool) -> Iterator[int]:
        """Leave in `found` the solutions below each state; with `first`, stop at one. Yields nodes."""
        values = self._start(keys, found) | {"first": int(first)}
        while True:
            shared, teams = self._launch(values, nodes())
            yield int(teams[:, NODES].sum())
            if not teams[:, TOP].any() and shared[QUEUE] >= len(keys):
                return

    def solutions(self, room: int, nodes: Callable[[], int]) -> Iterator[tuple[int, Array, float | None]]:
        """Yields after each launch the nodes of its busiest team, rows of placements padded with -1, and the
        share of the search that is done, which a dive does not know.

        A launch lists `room` solutions at most. Their order is that of one search from the empty board,
        however many teams share it: a state's solutions wait until all the states before it are finished.
        """
        backend, xp, longest = self.backend, self.backend.xp, self.layout.depth + 1
        keys, prefixes = self._split()
        values = self._start(keys, xp.zeros(len(keys), np.uint64))
        room = max(room, len(values["arena"]))
        values["paths"] = paths = xp.empty((room, 1 + longest), np.int32)
        waiting, lowest = np.zeros((0, 1 + longest), np.int32), 0
        while lowest < len(keys):
            # While much is waiting, only the team that the others wait for goes on.
            alone = len(waiting) > 4 * room
            share = {"only": lowest + 1, "room": room} if alone else {"room": room // len(values["arena"])}
            shared, teams = self._launch(values | share, nodes())
            listed, busy = int(shared[LISTED]), teams[teams[:, TOP] != 0, STATE]
            lowest = int(busy.min(initial=min(int(shared[QUEUE]), len(keys))))
            ready = backend.to_host(paths[:listed]) if listed else waiting[:0]
            if listed:
                values["progress"][0, LISTED] = 0
            if len(keys) > 1:
                rows = np.concatenate([waiting, ready])
                ready, waiting = rows[rows[:, 0] <= lowest], rows[rows[:, 0] > lowest]
                ready = ready[np.argsort(ready[:, 0], kind="stable")]
            yield int(teams[:, NODES].max()), _joined(ready[:, 1:], prefixes[ready[:, 0]]), None

    def _split(self) -> tuple[Array, Array]:
        """States for a GPU's teams, in the order of the search, and the placements that lead to each."""
        backend, keys, prefixes = self.backend, self.layout.root, np.zeros((1, 0), np.int32)
        wanted = STATES_TO_A_TEAM * self.teams if backend.lanes > 1 else 1
        while 0 < len(keys) < wanted and prefixes.shape[1] < DEEPEST_SPLIT:
            children = backend.expand(self.layout, keys, False, None, 64 * wanted)
            if children.taken < len(keys) or backend.count_nonzero(children.done):
                break
            source, placement = backend.to_host(children.source), backend.to_host(children.placement)
            keys, prefixes = children.keys, np.column_stack([placement, prefixes[source]])
        return keys, prefixes


def _joined(paths: Array, prefixes: Array) -> Array:
    """Each path, which ends at its first -1, followed by its prefix and padded."""
    ended = np.logical_or.accumulate(paths < 0, axis=1)
    rows = np.where(ended, -1, paths)
    if prefixes.size:
        places = ended.argmax(axis=1)[:, None] + np.arange(prefixes.shape[1])
        np.put_along_axis(rows, places, prefixes, axis=1)
    return rows
