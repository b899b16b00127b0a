"""A picture as a list of plain shapes, which `svg` and `png` both know how to write.

Lengths are pixels, x runs right and y down, and later items are drawn over earlier ones. Colours are
`#rrggbb`, or None for no paint.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from gpusolve.model import InputError
from gpusolve.render.figure import shorten, text_width
from gpusolve.render.palette import INK

Point = tuple[float, float]


@dataclass(frozen=True)
class Polygons:
    outlines: Sequence[Sequence[Point]]
    fill: str
    stroke: str | None = None
    width: float = 1


@dataclass(frozen=True)
class Lines:
    """Open paths, with round ends."""

    paths: Sequence[Sequence[Point]]
    stroke: str = INK
    width: float = 1


@dataclass(frozen=True)
class Circle:
    centre: Point
    radius: float
    fill: str | None
    stroke: str | None = None
    width: float = 1


@dataclass(frozen=True)
class Text:
    """One line, whose middle is at the height of `at`."""

    at: Point
    text: str
    size: float = 14
    fill: str = INK
    anchor: Literal["start", "middle", "end"] = "middle"


@dataclass(frozen=True)
class Inset:
    """Another scene, with its top left corner at `at`."""

    at: Point
    scene: "Scene"


Primitive = Polygons | Lines | Circle | Text


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    items: Sequence[Primitive | Inset]


def encode(suffix: str, scene: Scene) -> bytes:
    """The contents of a `.svg` or `.png` file."""
    if suffix.lower() == ".svg":
        from gpusolve.render.svg import svg

        return svg(scene)
    if suffix.lower() == ".png":
        from gpusolve.render.png import png

        return png(scene)
    raise InputError(f"a picture is written as .svg or .png, not as {shorten(suffix, 20)!r}")


def primitives(scene: Scene, x: float = 0, y: float = 0) -> Iterator[tuple[Primitive, float, float]]:
    """Everything in drawing order, each with the offset that its insets add up to."""
    for item in scene.items:
        if isinstance(item, Inset):
            yield from primitives(item.scene, x + item.at[0], y + item.at[1])
        else:
            yield item, x, y


def caption(text: str, size: float = 14, fill: str = INK) -> Scene:
    """A line of text. Its width is a generous guess, since an SVG's font is the viewer's."""
    text = shorten(text, 120)
    width = sum(0.8 if c.isupper() or c in "mw" else 0.56 * text_width(c) for c in text) * size
    return Scene(width, 1.4 * size, [Text((0, 0.7 * size), text, size, fill, "start")])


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


def fitted(items: Sequence[Primitive], points: Sequence[Point], margin: float = 2) -> Scene:
    """A scene just large enough for these points, wherever they lie."""
    xs, ys = zip(*points) if points else ((0,), (0,))
    inset = Inset((margin - min(xs), margin - min(ys)), Scene(0, 0, items))
    return Scene(max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin, [inset])
