"""A scene as a file, in the format that an extension names."""

from gpusolve.model import InputError
from gpusolve.render.figure import shorten
from gpusolve.render.scene import Scene


def encode(suffix: str, scene: Scene) -> bytes:
    """The contents of a `.svg` or `.png` file."""
    if suffix.lower() == ".svg":
        from gpusolve.render.images.svg import svg

        return svg(scene)
    if suffix.lower() == ".png":
        from gpusolve.render.images.png import png

        return png(scene)
    raise InputError(f"a picture is written as .svg or .png, not as {shorten(suffix, 20)!r}")
