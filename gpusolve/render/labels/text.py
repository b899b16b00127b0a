"""The labels among the characters of a terminal."""

from collections.abc import Callable

from gpusolve.geometry.edges import corners_of_sides
from gpusolve.render.figure import Figure, text_width
from gpusolve.render.labels.styles import by_cell, styles
from gpusolve.render.stencils import TextPlan


def tag_width(figure: Figure) -> int:
    """The room for a label of an edge, or 0 if none is drawn. In a solid, an arrow may come before it."""
    if not figure.edges or not corners_of_sides(figure.grid):
        return 0
    widest = max(text_width(style.tag) for style in styles(figure.labelling).values())
    return widest + 1 if figure.grid.solid else widest


def write_labels(
    canvas: list[str], plan: TextPlan, figure: Figure, painted: Callable[[str, str], str]
) -> None:
    """Write each label at its side. In a solid the top's is at the upper right, and the bottom's opposite."""
    grid, shown, room = figure.grid, by_cell(figure), tag_width(figure)
    for start, at in zip(plan.texts, plan.cells):
        tile, _ = grid.split(figure.cells[at])
        wedges, tags = plan.wedges[tile], []
        for side, (tag, fill) in shown.get(at, {}).items():
            if side < len(wedges):
                for offset in wedges[side].inside:
                    canvas[start + offset] = painted(" ", fill)
                lean = 1 if wedges[side].leans_right and text_width(tag) % 2 == 0 else 0
                tags.append((wedges[side].tag + lean, tag, fill))
            elif grid.steps[tile][side][-1] > 0:
                tags.append((min(each.tag for each in wedges) + room + 1, "↑" + tag, fill))
            else:
                tags.append((max(each.tag for each in wedges) - room - 1, "↓" + tag, fill))
        for offset, tag, fill in tags:
            width = text_width(tag)
            first = start + offset - width // 2
            canvas[first : first + width] = [painted(tag, fill), *[""] * (width - 1)]
