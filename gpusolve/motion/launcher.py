"""The launcher of kernels/motion/apart.h."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array, LimitError
from gpusolve.model.record import record
from gpusolve.motion import reference
from gpusolve.motion.tensors import FARTHEST, LOCKED, NO_ROOM, TOO_FAR, UNDECIDED, Assemblies, Verdicts

PLACE = np.array([1, 1 << 10, 1 << 20])  # what x, y and z count for in a place
PROGRESS_WORDS = 8  # the start of an arena, as in kernels/motion/apart.h
CACHE_BITS = 15  # at most
# Few searches are large, so each is first given little room, and begun again with more if it needs that.
FIRST_CAPACITY, GROWTH, MOST_CAPACITY = 1 << 14, 32, 1 << 29
GPU_CAPACITY = FIRST_CAPACITY // GROWTH  # a GPU starts lower still, so that it has room for all its threads
STATES_TO_A_MOVE = 16  # the room for a plan grows with the room for states
STEP_COST = 64  # of one step of a worker, in the words that `backend.batch` counts


@record
class _Work:
    backend: CompiledBackend
    assemblies: Assemblies
    tables: dict[str, Array]  # from `_line_tables`, on the backend
    memory: int


def take_apart(backend: Backend, assemblies: Assemblies, memory: int) -> Iterator[Verdicts]:
    """Decide every assembly, yielding verdicts as they are reached, in no fixed order.

    Raises LimitError, once the others are decided, if one needs more than `memory` bytes.
    """
    if not isinstance(backend, CompiledBackend):
        yield from reference.take_apart(backend, assemblies, memory)
        return
    tables = {name: backend.xp.asarray(table) for name, table in _line_tables(assemblies).items()}
    work, pieces = _Work(backend, assemblies, tables, memory), assemblies.shape.shape[1]
    fixed = _arena_words(pieces, 0, CACHE_BITS)
    most = min(MOST_CAPACITY, (memory * 3 // 32 - fixed) // (_arena_words(pieces, 1, CACHE_BITS) - fixed))
    first = capacity = min(FIRST_CAPACITY, most)
    rows = np.arange(len(assemblies.shape))
    if backend.lanes > 1 and first > GPU_CAPACITY:
        rows = yield from _search_all(work, rows, GPU_CAPACITY)
    while len(rows := (yield from _search_all(work, rows, capacity))):
        if capacity == first:
            # Two pieces that never part decide an assembly, however freely the others rattle.
            free = [row for row in rows if not _has_locked_pair(work, row, first)]
            yield Verdicts.all_locked(len(rows) - len(free))
            rows = np.array(free, np.intp)
        if len(rows) and capacity == most:
            raise reference.out_of_memory(capacity, memory)
        capacity = min(capacity * GROWTH, most)


def _has_locked_pair(work: _Work, row: int, capacity: int) -> bool:
    assemblies = work.assemblies
    columns = np.column_stack(np.triu_indices(int((assemblies.shape[row] >= 0).sum()), 1))
    names = ("shape", "corner", "may_join", "belongs")
    pairs = replace(assemblies, **{name: getattr(assemblies, name)[row, columns] for name in names})
    verdicts = _search_all(replace(work, assemblies=pairs), np.arange(len(columns)), capacity)
    return any(each.locked for each in verdicts)


def _search_all(work: _Work, rows: Array, capacity: int) -> Generator[Verdicts, None, Array]:
    """As `_search`, on as many rows at a time as leave room for their plans."""
    at_once, crowded = max(1, work.memory // 8 // capacity), [rows[:0]]
    for begin in range(0, len(rows), at_once):
        work.backend.tick()
        part = rows[begin : begin + at_once]
        crowded.append((yield from _search(work, part, capacity)))
    return np.concatenate(crowded)


def _arena_words(pieces: int, capacity: int, cache_bits: int) -> int:
    return PROGRESS_WORDS + (20 + pieces) * pieces + (2 << cache_bits) + capacity * (2 + (pieces + 4) // 2)


def _line_tables(assemblies: Assemblies) -> dict[str, Array]:
    """The kernel's `views`, `boxes` and `lines`."""
    axes, sizes = assemblies.axes, [len(shape) for shape in assemblies.shapes]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    seen = np.einsum("aij,cj->cai", axes.views, np.concatenate(assemblies.shapes))  # [cells, axes, 3]
    least = np.minimum.reduceat(seen, starts)
    seen -= least[owner]
    width, height, _ = np.moveaxis(np.maximum.reduceat(seen, starts) + 1, 2, 0)
    ends = np.cumsum(width * height).reshape(width.shape)
    first = ends - width * height
    lines = np.zeros(ends[-1, -1], np.uint64)
    line = first[owner] + seen[..., 0] * height[owner] + seen[..., 1]
    np.add.at(lines, line.ravel(), np.uint64(1) << seen[..., 2].ravel().astype(np.uint64))
    views = np.column_stack([axes.views[:, :, 1:].reshape(-1, 9), axes.steps @ PLACE, axes.strides])
    boxes = np.dstack([first, least, width, height])
    return {
        "views": np.ascontiguousarray(views, np.int32),
        "boxes": np.ascontiguousarray(boxes, np.int32),
        "lines": lines,
    }


def _search(work: _Work, rows: Array, capacity: int) -> Generator[Verdicts, None, Array]:
    """Yield the verdicts of each launch. Returns the rows that need a greater capacity."""
    backend, assemblies = work.backend, work.assemblies
    xp, count, pieces = backend.xp, len(rows), assemblies.shape.shape[1]
    cache_bits = CACHE_BITS if backend.lanes == 1 else min(CACHE_BITS, capacity.bit_length() - 1)
    outcomes = xp.asarray(np.repeat(np.array([[UNDECIDED], [0]], np.int32), count, axis=1))
    arena_words, room = _arena_words(pieces, capacity, cache_bits), capacity // STATES_TO_A_MOVE
    workers = max(1, min(backend.teams * backend.lanes, count, work.memory * 3 // 32 // arena_words))
    values: dict[str, Any] = work.tables | {
        "axes": len(assemblies.axes.steps),
        "assemblies": count,
        "pieces": pieces,
        "shape": xp.asarray(assemblies.shape[rows]),
        "place": xp.asarray((assemblies.corner[rows] @ PLACE).astype(np.int32)),
        "may_join": xp.asarray(assemblies.may_join[rows]),
        "belongs": xp.asarray(assemblies.belongs[rows]),
        "queue": xp.zeros(1, np.uint64),
        "level": outcomes[0],
        "length": outcomes[1],
        "plans": xp.empty((room, count, 2), np.uint64),
        "room": room,
        "arena": xp.zeros((workers, arena_words), np.uint64),
        "arena_words": arena_words,
        "workers": workers,
        "capacity": capacity,
        "cache_bits": cache_bits,
        "budget": max(1, backend.batch // (backend.teams * backend.lanes * STEP_COST)),
    }
    args, pending = backend.args("apart", values), np.ones(count, bool)
    while True:
        backend.launch_teams("apart", args, -(-workers // backend.lanes))
        levels, lengths = backend.to_host(outcomes)
        if (levels == TOO_FAR).any():
            raise LimitError(f"two joined pieces slide more than {FARTHEST} cells apart, which is the limit")
        fresh = np.flatnonzero(pending & (levels >= 0))
        lengths = lengths[fresh]
        plans = np.zeros((len(fresh), lengths.max(initial=0), 2), np.uint64)
        plan, entry = np.nonzero(np.arange(plans.shape[1]) < lengths[:, None])  # the rest is unwritten
        if len(plan):
            plans[plan, entry] = backend.to_host(values["plans"][xp.asarray(entry), xp.asarray(fresh[plan])])
        locked = int(np.count_nonzero(pending & (levels == LOCKED)))
        yield Verdicts(locked, rows[fresh], levels[fresh], lengths, plans)
        pending = levels == UNDECIDED
        if not pending.any():
            return rows[levels == NO_ROOM]
        backend.tick()
