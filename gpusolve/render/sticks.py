"""A figure of sticks, as a picture and as text. A piece is joined at the points that it passes through."""

import math
from collections import defaultdict
from collections.abc import Sequence

from gpusolve.geometry.grids import Sticks
from gpusolve.geometry.grids.sticks import End
from gpusolve.render.figure import OPENED, Figure, squeeze, text_width
from gpusolve.render.flat import mark_items, middle
from gpusolve.render.palette import INK, PAPER, QUIET, RULE, ink_on, mix
from gpusolve.render.scene import Circle, Lines, Point, Primitive, Scene, Text, fitted
from gpusolve.render.stencils import DOWN, JOINTS, LEFT, MOST_CHARACTERS, RIGHT, UP, Spot

THICKNESS = 0.24  # in units of `size`
SHORT = 0.27  # the share of its length by which a stick stops short of a point that it does not pass through
ASIDE = 0.6  # where pieces share a point, how far each passes from it, on the way to the middle of its arms
# Columns for a step in x, and columns and rows for a step in y.
SPACING = {"square-sticks": (8, 0, 4), "triangle-sticks": (8, -4, 4), "hexagon-sticks": (8, -4, 4)}
THIN = str.maketrans("│╱╲", "|/\\")
JOINT = "•"  # where no line of one character joins the arms

Passes = dict[End, dict[int, list[End]]]  # at each point, the far ends of the arms of each piece that passes


def sticks_scene(figure: Figure, fills: Sequence[str], size: float) -> Scene:
    """`fills` has a colour for each owner, and `size` is about the room that a stick has."""
    grid = figure.grid
    assert isinstance(grid, Sticks)
    ends, passes = _layout(figure)

    def towards(end: End, others: Sequence[End], share: float) -> Point:
        (x, y), (u, v) = grid.position(end), middle([grid.position(other) for other in others])
        step = size * grid.magnification
        return (x + (u - x) * share) * step, (y + (v - y) * share) * step

    def half(end: End, other: End, owner: int) -> list[Point]:
        path = [towards(end, [other], SHORT)]
        if arms := passes[end].get(owner):
            path.append(towards(end, arms, SHORT * ASIDE if len(passes[end]) > 1 else 0))
        return path

    paths: dict[str, list[list[Point]]] = defaultdict(list)
    for cell, (a, b), owner in zip(figure.cells, ends, figure.owners):
        empty = PAPER if owner == OPENED or cell in figure.optional else mix(RULE, PAPER, 0.4)
        paths[fills[owner] if owner >= 0 else empty].append([*half(a, b, owner)[::-1], *half(b, a, owner)])
    items: list[Primitive] = []
    for fill, lines in paths.items():
        items.append(Lines(lines, INK if fill in fills else RULE, size * THICKNESS))
    items += [Lines(lines, fill, size * (THICKNESS - 0.07)) for fill, lines in paths.items()]
    items += _writing(figure, [towards(a, [b], 0.5) for a, b in ends], fills, size)
    return fitted(items, [towards(end, [end], 0) for pair in ends for end in pair], size * 0.3)


def sticks_text(
    figure: Figure, texts: Sequence[str], paints: Sequence[str], reset: str
) -> tuple[list[str], int] | None:
    """Lines, with each stick's text on it, and their width. None if the sticks are too scattered to draw."""
    ends, passes = _layout(figure)
    stretch = 1 + max(map(text_width, texts)) // 3
    across, lean, down = SPACING[figure.grid.name]

    def spot(end: End) -> Spot:
        # Rounding puts the corners of hexagons on every second row.
        return (end[0] * across + end[1] * lean) // 3 * stretch, round(end[1] * down / 3)

    canvas: dict[Spot, tuple[str, int]] = {}
    for (a, b), text, owner in zip(ends, texts, figure.owners):
        line = _line(spot(a), spot(b)) if owner >= 0 else _empty_line(spot(a), spot(b))
        if a[1] == b[1]:  # a character is narrow, so a level stick needs a wider gap
            line = line[0 if owner in passes[a] else 1 : None if owner in passes[b] else -1]
        canvas.update({at: (glyph, owner) for at, glyph in line})
        if text not in ("", "·"):
            (x, y), width = middle([spot(a), spot(b)]), text_width(text)
            canvas.update(
                {(int(x) - width // 2 + k, int(y)): ("" if k else text, owner) for k in range(width)}
            )
    for end, pieces in passes.items():
        arms = [list(map(spot, far)) for far in pieces.values()]
        for at, glyph in _joint(spot(end), arms) if arms else ():
            # With no letters, nothing else tells one stick from two in line.
            glyph = JOINT if glyph in "─│╱╲" and not any(texts) else glyph
            canvas[at] = glyph, min(pieces) if len(pieces) == 1 else -1
    columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*canvas))
    if len(columns) * len(rows) > MOST_CHARACTERS:
        return None
    shown = {
        at: paints[owner] + text + reset if paints and owner >= 0 else text
        for at, (text, owner) in canvas.items()
    }
    return ["".join([shown.get((column, row), " ") for column in columns]) for row in rows], len(columns)


def _layout(figure: Figure) -> tuple[list[tuple[End, End]], Passes]:
    """The ends of each stick, and the pieces that pass through each point."""
    assert isinstance(figure.grid, Sticks)
    ends = list(map(figure.grid.ends, squeeze(figure.grid, figure.cells)[0]))
    arms: Passes = defaultdict(lambda: defaultdict(list))
    for (a, b), owner in zip(ends, figure.owners):
        arms[a][owner].append(b)
        arms[b][owner].append(a)
    return ends, {
        end: {owner: far for owner, far in pieces.items() if owner >= 0 and len(far) > 1}
        for end, pieces in arms.items()
    }


def _writing(figure: Figure, centres: list[Point], fills: Sequence[str], size: float) -> list[Primitive]:
    items: list[Primitive] = []
    plain: dict[int, list[Point]] = defaultdict(list)
    for cell, centre, owner in zip(figure.cells, centres, figure.owners):
        if owner < 0 and (label := figure.labels.get(cell, "?" if cell in figure.optional else "")):
            items.append(
                Text(centre, label, size * min(0.3, 1.2 / len(label)), INK if owner == OPENED else QUIET)
            )
        elif cell in figure.marks:
            items += mark_items(centre, figure.marks[cell], size * 0.8)
        elif owner >= 0 and figure.letters[owner]:
            plain[owner].append(centre)
    for owner, own in plain.items():
        heart, letter = middle(own), figure.letters[owner]
        at = min(own, key=lambda centre: math.dist(centre, heart))
        items.append(Circle(at, size * 0.22, fills[owner], INK, size * 0.035))
        items.append(Text(at, letter, size * 0.3 / math.sqrt(len(letter)), ink_on(fills[owner])))
    return items


def _line(a: Spot, b: Spot) -> list[tuple[Spot, str]]:
    """The characters between two points, from the first on. A slope too shallow for strokes is a step."""
    if _is_shallow(a, b):
        (left, first), (right, last) = sorted([a, b])
        glyphs = ("╭{}╯" if first > last else "╰{}╮").format("─" * (right - left - 3))
        return [((left + k, (first + last) // 2), glyph) for k, glyph in enumerate(glyphs, 1)]
    dx, dy = b[0] - a[0], b[1] - a[1]
    steps = abs(dy) or abs(dx)
    return [((a[0] + dx * k // steps, a[1] + dy * k // steps), _glyph(a, b)) for k in range(1, steps)]


def _empty_line(a: Spot, b: Spot) -> list[tuple[Spot, str]]:
    """Dots; or, where a single one would show no direction, a thin stroke."""
    if abs(a[1] - b[1]) == 2:
        return [(((a[0] + b[0]) // 2, (a[1] + b[1]) // 2), _glyph(a, b).translate(THIN))]
    return [(at, "·") for at, _ in _line(a, b)]


def _is_shallow(a: Spot, b: Spot) -> bool:
    """Whether this is a sloping side of a hexagon, which has only one row between its ends."""
    return a[0] != b[0] and abs(a[1] - b[1]) == 2


def _glyph(a: Spot, b: Spot) -> str:
    dx, dy = b[0] - a[0], b[1] - a[1]
    return "─" if not dy else "│" if not dx else "╲" if dx * dy > 0 else "╱"


def _joint(at: Spot, pieces: list[list[Spot]]) -> list[tuple[Spot, str]]:
    """The characters that join the arms of the pieces that pass through a point."""
    (column, row), arms = at, [far for own in pieces for far in own]
    glyphs = {_glyph(at, far) for far in arms}
    steps = [far for far in arms if _is_shallow(at, far)]
    if glyphs & {"╱", "╲"} and not steps:
        return [(at, glyphs.pop() if len(glyphs) == 1 else JOINT)]
    ways = sum(LEFT if x < column else RIGHT if x > column else UP if y < row else DOWN for x, y in pieces[0])
    if len(pieces) > 1:  # two bends, back to back
        return [(at, "╱" if ways in (LEFT | UP, RIGHT | DOWN) else "╲")]
    left = [((column - 1, row), "╭" if y > row else "╰") for x, y in steps if x < column]
    right = [((column + 1, row), "╮" if y > row else "╯") for x, y in steps if x > column]
    return [(at, JOINTS[ways]), *left, *right]
