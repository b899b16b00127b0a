"""A scene as a PNG file. Pillow draws hard edges, so the scene is drawn large and then reduced."""

import io
import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

from gpusolve.model import printable
from gpusolve.render.images.fonts import MISSING, font, typeset
from gpusolve.render.palette import PAPER, QUIET
from gpusolve.render.scene import (
    Circle,
    Lines,
    Point,
    Polygons,
    Primitive,
    Scene,
    Text,
    column,
    framed,
    paragraph,
    primitives,
)

SHARPNESS = 2  # pixels of the file to a unit of the scene, for dense screens and for print
OVERSAMPLING = 2
MOST_PIXELS = 12_000_000  # of the file; four times as many are held while drawing
LONGEST_SIDE = 16_000  # past this, viewers begin to refuse a file
FOOTNOTE = f"{MISSING} stands for text that no font on this computer has. An SVG keeps it."


def png(scene: Scene) -> bytes:
    texts = {printable(item.text) for item, _, _ in primitives(scene) if isinstance(item, Text)}
    if any(typeset(text)[1] != text for text in texts):
        scene = column([scene, framed(paragraph(FOOTNOTE, max(scene.width - 32, 240), 11, QUIET))], -20)
    width, height = max(scene.width, 1), max(scene.height, 1)
    zoom = min(SHARPNESS, math.sqrt(MOST_PIXELS / (width * height)), LONGEST_SIDE / max(width, height))
    size = (math.ceil(width * zoom) * OVERSAMPLING, math.ceil(height * zoom) * OVERSAMPLING)
    image = Image.new("RGB", size, PAPER)
    pen = ImageDraw.Draw(image, "RGBA")
    for item, x, y in primitives(scene):
        _draw(pen, item, (x, y), zoom * OVERSAMPLING)
    file = io.BytesIO()
    image.reduce(OVERSAMPLING).save(file, "PNG")
    return file.getvalue()


def _draw(pen: ImageDraw.ImageDraw, item: Primitive, offset: Point, zoom: float) -> None:
    def placed(points: Sequence[Point]) -> list[Point]:
        return [(round((x + offset[0]) * zoom), round((y + offset[1]) * zoom)) for x, y in points]

    if isinstance(item, Polygons):
        outlines = [placed(outline) for outline in item.outlines]
        for outline in outlines:
            pen.polygon(outline, f"{item.fill}{round(255 * item.opacity):02x}")
        for outline in outlines if item.stroke else ():
            pen.line([*outline, outline[0]], item.stroke, max(1, round(item.width * zoom)))
    elif isinstance(item, Lines):
        thickness = round(item.width * zoom) | 1  # an odd width is centred on its line
        for path in map(placed, item.paths):
            pen.line(path, item.stroke, thickness)
            for point in path if thickness > 3 else ():
                _disc(pen, point, thickness // 2, item.stroke)
    elif isinstance(item, Circle):
        rim = item.width * zoom if item.stroke else 0
        radius = item.radius * zoom + rim / 2
        _disc(pen, placed([item.centre])[0], radius, item.fill, item.stroke, max(1, round(rim)))
    elif (size := round(item.size * zoom)) > 3:
        anchor = {"start": "ls", "middle": "ms", "end": "rs"}[item.anchor]
        [at] = placed([(item.at[0], item.at[1] + 0.35 * item.size)])
        name, text = typeset(printable(item.text))
        if item.room and (length := font(name, size).getlength(text)) > item.room * zoom:
            size = max(1, int(size * item.room * zoom / length))
        pen.text(at, text, item.fill, font(name, size), anchor)


def _disc(
    pen: ImageDraw.ImageDraw,
    at: Point,
    radius: float,
    fill: str | None,
    rim: str | None = None,
    width: int = 1,
) -> None:
    pen.ellipse((at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius), fill, rim, width)
