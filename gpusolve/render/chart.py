"""A trace as a chart: the states of each level as bars, and their ways on a logarithmic scale below."""

import math
from collections.abc import Callable, Sequence

from gpusolve.model import Level
from gpusolve.render.figure import shorten
from gpusolve.render.images.files import encode
from gpusolve.render.palette import BLANK, COLOURS, PAPER, QUIET, RULE
from gpusolve.render.scene import (
    Circle,
    Lines,
    Polygons,
    Primitive,
    Scene,
    Text,
    caption,
    column,
    framed,
)

LEFT, WIDTH, TOP = 56, 600, 16
BARS, DOTS = COLOURS[4], COLOURS[5]
MOST_LABELS = 12


def chart(suffix: str, title: str, levels: Sequence[Level]) -> bytes:
    parts = [caption(title, 18)]
    if levels and levels[-1].depth_first:  # that row has no states, and a bar of 0 would be wrong
        *levels, rest = levels
        parts.append(caption(f"The rest was searched depth-first: {_brief(rest.ways)} ways.", 13, QUIET))
    if levels:
        parts += [caption("States after merging", 13, BARS), _states(levels, 170)]
        parts += [caption("Ways (logarithmic)", 13, DOTS), _ways(levels, 110)]
    elif len(parts) == 1:
        parts.append(caption("The search ended before its first level.", 13, QUIET))
    return encode(suffix, framed(column(parts, 4)))


def _states(levels: Sequence[Level], height: float) -> Scene:
    ticks = _ticks(max(level.states for level in levels))
    items = _axes(levels, height, ticks, _brief)
    half = 0.36 * WIDTH / len(levels)
    for x, level in zip(_positions(levels), levels):
        top, base = TOP + height * (1 - level.states / ticks[-1]), TOP + height
        items.append(Polygons([[(x - half, top), (x + half, top), (x + half, base), (x - half, base)]], BARS))
        if len(levels) <= MOST_LABELS:
            items.append(Text((x, top - 9), _brief(level.states), 11))
    return Scene(LEFT + WIDTH, TOP + height + 26, items)


def _ways(levels: Sequence[Level], height: float) -> Scene:
    powers = [math.log10(max(level.ways, 1)) for level in levels]
    ticks = _ticks(math.ceil(max(powers)))
    items = _axes(levels, height, ticks, lambda power: _brief(10**power))
    points = [(x, TOP + height * (1 - power / ticks[-1])) for x, power in zip(_positions(levels), powers)]
    items.append(Lines([points], DOTS, 2))
    for (x, y), level in zip(points, levels) if len(levels) <= 5 * MOST_LABELS else ():
        items.append(Circle((x, y), 3, DOTS if level.ways else PAPER, DOTS))
        if len(levels) <= MOST_LABELS:
            items.append(Text((x, y - 13), _brief(level.ways), 11))
    return Scene(LEFT + WIDTH, TOP + height + 22, items)


def _positions(levels: Sequence[Level]) -> list[float]:
    return [LEFT + WIDTH * (at + 0.5) / len(levels) for at in range(len(levels))]


def _axes(
    levels: Sequence[Level], height: float, ticks: range, name: Callable[[int], str]
) -> list[Primitive]:
    items: list[Primitive] = []
    for tick in ticks:
        y = TOP + height * (1 - tick / ticks[-1])
        items.append(Lines([[(LEFT, y), (LEFT + WIDTH, y)]], BLANK if tick else RULE))
        items.append(Text((LEFT - 8, y), name(tick), 11, QUIET, "end"))
    every = math.ceil(len(levels) / (2 * MOST_LABELS))
    for x, level in list(zip(_positions(levels), levels))[every - 1 :: every]:
        label = shorten(level.piece, 80 // len(levels)) if level.piece and every == 1 else str(level.level)
        items.append(Text((x, TOP + height + 13), label, 11, QUIET))
    return items


def _ticks(largest: int) -> range:
    """At most five round steps from 0 that reach `largest`."""
    steps = (unit * 10**power for power in range(largest.bit_length() + 1) for unit in (1, 2, 5))
    step = next(step for step in steps if 5 * step >= largest)
    return range(0, max(largest, 1) + step, step)


def _brief(number: int) -> str:
    if number < 10**6:
        return f"{number:,}"
    power = int(math.log10(number))
    for suffix, size in (("M", 6), ("G", 9)):
        if power < size + 3:
            return f"{number / 10**size:.4g} {suffix}"
    return f"{number / 10**power:.2g}e{power}"
