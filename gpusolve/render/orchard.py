"""An orchard with the lines of each variety, as text or as a picture."""

from collections.abc import Sequence
from string import ascii_letters

from gpusolve.model import Cell
from gpusolve.render.images.files import encode
from gpusolve.render.palette import BLANK, COLOURS, INK, QUIET, RULE, ink_on
from gpusolve.render.scene import (
    Circle,
    Lines,
    Point,
    Polygons,
    Primitive,
    Scene,
    Text,
    caption,
    column,
    flow,
    framed,
)

Planting = Sequence[Sequence[Cell]]  # the lines of one variety, each with its trees from end to end

STEP = 48  # pixels between trees


def variety_name(number: int) -> str:
    return ascii_letters.swapcase()[number] if number < len(ascii_letters) else str(number + 1)


def draw_orchard(size: int, house: Sequence[Cell], plantings: Sequence[Planting]) -> str:
    """The field with a letter for each tree, and under it the trees of every line."""
    texts = dict.fromkeys(house, "⌂")
    for number, lines in enumerate(plantings):
        texts.update({tree: variety_name(number) for line in lines for tree in line})
    width = 1 + max(map(len, [str(size - 1), *texts.values()]))
    rows = [["", *map(str, range(size))]]
    rows += [[str(y), *(texts.get((x, y), "·") for x in range(size))] for y in range(size)]
    drawn = ["".join(text.rjust(width) for text in row) for row in rows]
    for number, lines in enumerate(plantings):
        drawn += ["", f"Lines of {variety_name(number)}:"]
        drawn += ["  " + "─".join(f"({x},{y})" for x, y in line) for line in lines]
    return "\n".join(drawn)


def orchard_picture(suffix: str, size: int, house: Sequence[Cell], plantings: Sequence[Planting]) -> bytes:
    """The whole field, and beside it each variety alone, where its lines are easier to follow."""
    numbered = list(enumerate(plantings))
    whole = column([caption("Orchard", 18), _field(size, house, numbered, STEP)], 4)
    alone = [
        column(
            [
                caption(f"Variety {variety_name(each[0])}", 12, QUIET),
                _field(size, house, [each], STEP * 0.46),
            ],
            2,
        )
        for each in numbered
    ]
    beside = flow(alone, size * STEP * max(1, len(alone) / 4), 12)
    return encode(suffix, framed(flow([whole, beside], float("inf"), 24)))


def _field(size: int, house: Sequence[Cell], plantings: Sequence[tuple[int, Planting]], step: float) -> Scene:
    def centre(cell: Cell) -> Point:
        return (cell[0] + 0.5) * step, (cell[1] + 0.5) * step

    side = size * step
    items: list[Primitive] = [Polygons([[(0, 0), (side, 0), (side, side), (0, side)]], BLANK, RULE)]
    points = ((x, y) for x in range(size) for y in range(size))
    items += [Circle(centre(point), step / 16, RULE) for point in points if point not in house]
    if house:
        (left, top), (right, bottom) = centre(min(house)), centre(max(house))
        left, right, bottom = left - step / 3, right + step / 3, bottom + step / 3
        roof = [(left, top + step / 3), ((left + right) / 2, top - step / 3), (right, top + step / 3)]
        items.append(Polygons([[*roof, (right, bottom), (left, bottom)]], RULE, INK, step / 30))
    for number, lines in plantings:
        paths = [(centre(line[0]), centre(line[-1])) for line in lines]
        items += [Lines(paths, INK, step / 14 + 1), Lines(paths, COLOURS[number % len(COLOURS)], step / 14)]
    for number, lines in plantings:
        colour = COLOURS[number % len(COLOURS)]
        for tree in sorted({tree for line in lines for tree in line}):
            items.append(Circle(centre(tree), step * 0.27, colour, INK, step / 30))
            if step == STEP:
                items.append(Text(centre(tree), variety_name(number), step * 0.32, ink_on(colour)))
    return Scene(side, side, items)
