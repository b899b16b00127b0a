"""A scene as an SVG file."""

import math
from collections.abc import Sequence
from html import escape

from gpusolve.model import printable
from gpusolve.render.palette import PAPER
from gpusolve.render.scene import Circle, Lines, Point, Polygons, Primitive, Scene, primitives


def svg(scene: Scene) -> bytes:
    width, height = math.ceil(scene.width), math.ceil(scene.height)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif"'
        ' stroke-linecap="round" stroke-linejoin="round">',
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
        *(_element(item, x, y) for item, x, y in primitives(scene)),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _element(item: Primitive, x: float, y: float) -> str:
    if isinstance(item, Polygons):
        path = "".join(_path(outline, x, y) + "Z" for outline in item.outlines)
        opacity = f' fill-opacity="{item.opacity}"' if item.opacity < 1 else ""
        return f'<path d="{path}" {_paint(item.fill, item.stroke, item.width)}{opacity}/>'
    if isinstance(item, Lines):
        path = "".join(_path(points, x, y) for points in item.paths)
        return f'<path d="{path}" {_paint(None, item.stroke, item.width)}/>'
    if isinstance(item, Circle):
        place = f'cx="{_number(x + item.centre[0])}" cy="{_number(y + item.centre[1])}"'
        return f'<circle {place} r="{_number(item.radius)}" {_paint(item.fill, item.stroke, item.width)}/>'
    # Many editors ignore dominant-baseline, so the baseline is placed by hand.
    place = f'x="{_number(x + item.at[0])}" y="{_number(y + item.at[1] + 0.35 * item.size)}"'
    style = f'font-size="{_number(item.size)}" fill="{item.fill}" text-anchor="{item.anchor}"'
    return f"<text {place} {style}>{escape(printable(item.text))}</text>"


def _path(points: Sequence[Point], x: float, y: float) -> str:
    return "M" + "L".join([f"{_number(x + px)} {_number(y + py)}" for px, py in points])


def _paint(fill: str | None, stroke: str | None, width: float) -> str:
    outline = f' stroke="{stroke}" stroke-width="{_number(width)}"' if stroke else ""
    return f'fill="{fill or "none"}"{outline}'


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
