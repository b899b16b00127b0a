"""The launcher of kernels/dive.h."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from gpusolve.model import Array
from gpusolve.model.tensors import Layout

if TYPE_CHECKING:
    from gpusolve.backends.compiled import CompiledBackend

TOP, NODES, LISTED, HEADER = 0, 1, 2, 5  # the start of an arena, as in kernels/dive.h
FRAME_WORDS = 9


def dive(
    backend: "CompiledBackend",
    layout: Layout,
    matrix: Array,
    keys: Array,
    found: Array,
    room: int = 0,
    nodes: Callable[[], int] | None = None,
    first: bool = False,
) -> Iterator[tuple[int, Array]]:
    """See `Backend.dive`."""
    xp, words, width = backend.xp, layout.words, matrix.shape[1]
    # Each squeezed matrix is at most half as wide as the one before.
    arena_words = HEADER + (layout.depth + 3) * (FRAME_WORDS + words + width) + (64 * words + 32) * width + 16
    teams = (
        1
        if room
        else max(1, min(backend.resident_teams("dive"), len(keys), backend.scratch_room // (8 * arena_words)))
    )
    arena, queue = xp.zeros((teams, arena_words), np.uint64), xp.zeros(1, np.uint64)
    paths = xp.empty((room, layout.depth + 1), np.int32) if room else None
    longest_launch = max(8, backend.batch // backend.teams // (200 + matrix.size // 16))
    values = {
        "layout": backend.packed[layout],
        "matrix": matrix,
        "width": width,
        "keys": keys,
        "states": len(keys),
        "queue": queue,
        "found": found,
        "arena": arena,
        "arena_words": arena_words,
        "first": int(first),
        "paths": paths,
        "room": room or 1,
        "longest": layout.depth + 1,
    }
    while True:
        budget = min(max(8, nodes()), longest_launch) if nodes else longest_launch
        backend.launch_teams("dive", backend.args("dive", values | {"budget": budget}), teams)
        header = backend.to_host(arena[:, :HEADER])
        listed = (
            np.zeros((0, 0), np.int32) if paths is None else backend.to_host(paths[: int(header[0, LISTED])])
        )
        yield int(header[:, NODES].sum()), np.where(np.logical_or.accumulate(listed < 0, axis=1), -1, listed)
        if not header[:, TOP].any() and int(queue[0]) >= len(keys):
            return
