"""The labels of one layer, seen from above."""

from collections.abc import Mapping

from gpusolve.geometry.edges import corners_of_sides
from gpusolve.render.figure import Figure
from gpusolve.render.labels.styles import by_cell
from gpusolve.render.palette import INK, ink_on, mix
from gpusolve.render.scene import Circle, Point, Polygons, Primitive, Text


def label_items(figure: Figure, centres: Mapping[int, Point], size: float) -> list[Primitive]:
    """A wedge for each labelled side, and a disc beside the middle for a labelled top or bottom."""
    grid, corners = figure.grid, corners_of_sides(figure.grid)
    step, wedges, writing = size * grid.magnification, list[Primitive](), list[Primitive]()
    for at, own in by_cell(figure).items() if corners else ():
        if at not in centres:
            continue
        (x, y), (tile, _) = centres[at], grid.split(figure.cells[at])
        left, top, _ = grid.centres[tile]
        for side, (tag, fill) in own.items():
            if ends := [(x + (a - left) * step, y + (b - top) * step) for a, b in corners[tile][side]]:
                wedges.append(Polygons([[*ends, (x, y)]], fill, mix(fill, INK, 0.3), size / 70))
                spot = (ends[0][0] + ends[1][0] + x) / 3, (ends[0][1] + ends[1][1] + y) / 3
                writing.append(Text(spot, tag, size * 0.2, ink_on(fill)))
            else:
                up = grid.steps[tile][side][-1]
                spot = x + up * size * 0.24, y - up * size * 0.24
                writing.append(Circle(spot, size * 0.14, fill, INK, size / 70))
                writing.append(Text(spot, ("↑" if up > 0 else "↓") + tag, size * 0.13, ink_on(fill)))
    return wedges + writing
