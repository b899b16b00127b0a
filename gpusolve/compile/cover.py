"""A plain exact cover as a Problem."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from gpusolve.model import Array, Cover, InputError, Problem, limits
from gpusolve.model.allowance import reserve, tick

T = TypeVar("T")

SLICE = 1 << 16  # options read between two looks at the clock


def cover_problem(cover: Cover) -> tuple[Problem, Array, tuple[str, ...]]:
    """The Problem, the option that each of its placements stands for, and a name for each kind.

    Primary items that are used at most once become cells, and the others counters. A kind is a set of
    counters. An option with no cell gets one of its own, so that it cannot be chosen twice.
    """
    owner, item, colour = _entries(cover)
    options = len(cover.options)
    secondary = np.array([each.secondary for each in cover.items], bool)
    is_cell = np.array([each.high == 1 for each in cover.items], bool) & ~secondary
    is_counter = ~is_cell & ~secondary
    has_cell, has_counter = (
        np.bincount(owner[of[item]], minlength=options) > 0 for of in (is_cell, is_counter)
    )
    kept = has_cell | has_counter
    lonely = np.flatnonzero(kept & ~has_cell)
    where = f"{cover.name}: items, and options whose items all have multiplicities"
    limits.check("cells", len(cover.items) + len(lonely), where)

    own_cells = int(is_cell.sum())
    cells = own_cells + len(lonely)
    items = cells + int(secondary.sum())
    number = np.where(is_cell, np.cumsum(is_cell), cells + np.cumsum(secondary)) - 1
    stays = kept[owner] & ~is_counter[item]
    keys = np.concatenate(
        [owner[stays] * items + number[item[stays]], lonely * items + np.arange(own_cells, cells)]
    )
    tick()
    if colour is None:
        keys.sort()
    else:
        order = keys.argsort()
        keys, colour = keys[order], np.append(colour[stays], np.zeros(len(lonely), np.int32))[order]
    chosen = np.flatnonzero(kept)
    tick()

    counted = is_counter[item]
    counters = [each for each, flag in zip(cover.items, is_counter) if flag]
    counter = (np.cumsum(is_counter) - 1)[item[counted]]
    kind, uses = _kinds(cover, owner[counted], counter, chosen, len(counters))
    most = np.bincount(counter, minlength=len(counters)).tolist()
    bounds = np.array([clamp(each.low, each.high, n) for each, n in zip(counters, most)], np.int64).reshape(
        -1, 2
    )
    required = [each.low == 1 for each, flag in zip(cover.items, is_cell) if flag] + [False] * len(lonely)
    problem = Problem(
        items=items,
        required=np.array(required, bool),
        starts=np.append(np.searchsorted(keys, chosen * items), len(keys)),
        covers=(keys % max(items, 1)).astype(np.int32),
        kind=kind,
        uses=uses,
        low=bounds[:, 0].copy(),
        high=bounds[:, 1].copy(),
        colours=colour,
    )
    return problem, chosen, tuple(" ".join(counters[c].name for c in row.nonzero()[0]) for row in uses)


def clamp(low: int, high: int, most: int) -> tuple[int, int]:
    """Small bounds that mean the same as these, for an amount that cannot be more than `most`."""
    return (low, min(high, most)) if low <= most else (most + 1, most + 1)


def _entries(cover: Cover) -> tuple[Array, Array, Array | None]:
    """The option, the item and the colour number of each use of an item, checked."""
    items, options = len(cover.items), len(cover.options)
    limits.check("cells", items, f"{cover.name}: items")
    limits.check("placements", options, f"{cover.name}: options")
    for each in cover.items:
        if not 0 <= each.low <= each.high:
            raise InputError(f"{cover.name}: item {each.name}: its bounds must be 0 or more, the least first")
    sizes = np.fromiter(map(len, cover.options), np.int64, options)
    limits.check("placement cells", int(sizes.sum()), cover.name)
    reserve(48 * int(sizes.sum()) + 32 * options, f"preparing {cover.name}")
    owner = np.repeat(np.arange(options), sizes)
    item = np.fromiter(_flattened(cover.options), np.int64, len(owner))
    if len(stray := owner[(item < 0) | (item >= items)]):
        raise InputError(f"{cover.name}: the option at index {stray[0]} has an item that does not exist")
    keys = np.sort(owner * items + item)
    tick()
    if len(twice := keys[1:][keys[1:] == keys[:-1]]):
        option, repeated = divmod(int(twice[0]), items)
        raise InputError(f"{cover.name}: the option at index {option} has {cover.items[repeated].name} twice")
    numbers = {name: n for n, name in enumerate(dict.fromkeys(chain([""], _flattened(cover.colours))))}
    if len(numbers) == 1:
        return owner, item, None
    if list(map(len, cover.colours)) != sizes.tolist():
        raise InputError(f"{cover.name}: the colours are not laid out as the options are")
    colour = np.fromiter(map(numbers.__getitem__, _flattened(cover.colours)), np.int32, len(item))
    primary = np.array([not each.secondary for each in cover.items])
    if len(wrong := item[(colour > 0) & primary[item]]):
        raise InputError(f"{cover.name}: item {cover.items[wrong[0]].name} is primary, so it takes no colour")
    return owner, item, colour


def _flattened(rows: Sequence[Sequence[T]]) -> Iterator[T]:
    def part(first: int) -> Iterator[T]:
        tick()
        return chain.from_iterable(rows[first : first + SLICE])

    return chain.from_iterable(map(part, range(0, len(rows), SLICE)))


def _kinds(cover: Cover, owner: Array, counter: Array, chosen: Array, counters: int) -> tuple[Array, Array]:
    """The kind of each chosen option, and `uses`, from the options' uses of counters."""
    if not counters:
        return np.zeros(len(chosen), np.int32), np.zeros((1, 0), np.int32)
    flat = counter[np.lexsort((counter, owner))].tolist()
    starts = np.append(np.searchsorted(owner, chosen), len(owner)).tolist()
    numbers: dict[tuple[int, ...], int] = {}
    kind = []
    for first in range(0, len(chosen), SLICE):
        tick()
        spans = pairwise(starts[first : first + SLICE + 1])
        kind += [numbers.setdefault(tuple(flat[a:b]), len(numbers)) for a, b in spans]
    limits.check("placement cells", len(numbers) * counters, f"{cover.name}: table of multiplicities")
    reserve(4 * len(numbers) * counters, f"preparing {cover.name}")
    uses = np.zeros((max(len(numbers), 1), counters), np.int32)
    for used, number in numbers.items():
        uses[number, list(used)] = 1
    return np.array(kind, np.int32), uses
