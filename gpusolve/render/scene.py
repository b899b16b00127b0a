"""A picture as a list of plain shapes, which `svg` and `png` both know how to write.

Lengths are pixels, x runs right and y down, and later items are drawn over earlier ones. Colours are
`#rrggbb`, or None for no paint.
"""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Literal

from gpusolve.model.record import value_record
from gpusolve.render.figure import shorten, text_width
from gpusolve.render.palette import INK

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom


@value_record
class Polygons:
    outlines: Sequence[Sequence[Point]]
    fill: str
    stroke: str | None = None
    width: float = 1
    opacity: float = 1  # of the fill


@value_record
class Lines:
    """Open paths, with round ends."""

    paths: Sequence[Sequence[Point]]
    stroke: str = INK
    width: float = 1


@value_record
class Circle:
    centre: Point
    radius: float
    fill: str | None
    stroke: str | None = None
    width: float = 1


@value_record
class Text:
    """One line, whose middle is at the height of `at`."""

    at: Point
    text: str
    size: float = 14
    fill: str = INK
    anchor: Literal["start", "middle", "end"] = "middle"
    room: float | None = None  # the width kept for it; a PNG, whose font is known, shrinks it to fit


@value_record
class Inset:
    """Another scene, with its top left corner at `at`."""

    at: Point
    scene: "Scene"


Primitive = Polygons | Lines | Circle | Text


@value_record
class Scene:
    width: float
    height: float
    items: Sequence[Primitive | Inset]


def primitives(scene: Scene, x: float = 0, y: float = 0) -> Iterator[tuple[Primitive, float, float]]:
    """Everything in drawing order, each with the offset that its insets add up to."""
    for item in scene.items:
        if isinstance(item, Inset):
            yield from primitives(item.scene, x + item.at[0], y + item.at[1])
        else:
            yield item, x, y


def caption(text: str, size: float = 14, fill: str = INK) -> Scene:
    """A line of text."""
    text = shorten(text, 120)
    width = sum(map(_advance, text)) * size
    return Scene(width, 1.4 * size, [Text((0, 0.7 * size), text, size, fill, "start", width + size / 2)])


def paragraph(text: str, width: float, size: float = 14, fill: str = INK) -> Scene:
    """Text in lines of at most this width, broken at spaces where it has any."""
    text = shorten(text, 600)
    widest = sum(map(_advance, text)) / max(len(text), 1) * size
    lines = textwrap.wrap(text, min(max(int(width / widest), 8), 120)) if text else []
    return column([caption(line, size, fill) for line in lines], 0)


def _advance(character: str) -> float:
    """A generous guess at a character's width, as a share of its height: an SVG's font is the viewer's."""
    if character.isupper() or character in "mw":
        return 0.8
    return 0.56 if character.isascii() else (0, 0.68, 1.02)[text_width(character)]


def column(scenes: Sequence[Scene], gap: float = 8) -> Scene:
    return flow(scenes, 0, gap)


def flow(scenes: Sequence[Scene], width: float, gap: float = 16) -> Scene:
    """Scenes from left to right, in rows that are at most `width` wide unless one scene alone is wider."""
    insets: list[Inset] = []
    x = top = right = bottom = 0.0
    for scene in scenes:
        if insets and x + scene.width > width:
            x, top = 0, bottom + gap
        insets.append(Inset((x, top), scene))
        right, bottom = max(right, x + scene.width), max(bottom, top + scene.height)
        x += scene.width + gap
    return Scene(right, bottom, insets)


def framed(scene: Scene, margin: float = 16) -> Scene:
    return Scene(scene.width + 2 * margin, scene.height + 2 * margin, [Inset((margin, margin), scene)])


def fitted(items: Sequence[Primitive | Inset], points: Sequence[Point], margin: float = 2) -> Scene:
    """A scene just large enough for these points, wherever they lie."""
    left, top, right, bottom = bounds(points)
    inset = Inset((margin - left, margin - top), Scene(0, 0, items))
    return Scene(right - left + 2 * margin, bottom - top + 2 * margin, [inset])


def bounds(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points or [(0, 0)])
    return min(xs), min(ys), max(xs), max(ys)
