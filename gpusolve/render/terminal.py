"""Puzzles and solutions as text: walls between pieces, and a letter in each cell."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Cell, Cover, Puzzle, Shape, Solution, printable
from gpusolve.render import palette
from gpusolve.render.figure import (
    UNLABELLED,
    Figure,
    Labelling,
    joined_edges,
    legend,
    shape_figure,
    shorten,
    solution_figure,
    squeeze,
    text_width,
    weights_figure,
)
from gpusolve.render.labels.styles import backdrop, key_to_tags, undrawn
from gpusolve.render.labels.text import tag_width, write_labels
from gpusolve.render.stencils import JOINTS, TextPlan, layout
from gpusolve.render.sticks import sticks_text

Block = tuple[list[str], int]  # lines, and the width to which all are padded

COLUMNS = 80
RESET = "\x1b[0m"
LAYERS = "Layers are seen from above, the lowest first."  # the other way up, one builds the mirror image
SHORTENED = "Long empty stretches are drawn short."


def draw_solution(puzzle: Puzzle | Cover, solution: Solution, colour: bool = False) -> str:
    """A whole or partial solution. Of an exact cover, the chosen options."""
    if isinstance(puzzle, Cover):
        options = (placed.option for placed in solution if placed.option is not None)
        return "\n".join(_option(puzzle, option) for option in options) or "no options"
    return _with_legend(solution_figure(puzzle, solution), colour)


def draw_board(puzzle: Puzzle | Cover, colour: bool = False) -> str:
    """The board with its marks, its labels and the pieces already placed. Of an exact cover, its items."""
    if isinstance(puzzle, Puzzle):
        figure = solution_figure(puzzle, puzzle.placed, unsolved=True)
        if puzzle.board.opening is not None:
            from gpusolve.render.glass import walled

            figure = walled(figure, puzzle.board.opening, "#")
        return _with_legend(figure, colour)
    primary, secondary = [], []
    for item in puzzle.items:
        if item.secondary:
            secondary.append(printable(item.name))
        else:
            bounds = "" if item.low == item.high == 1 else f"{item.low}:{item.high}|"
            primary.append(bounds + printable(item.name))
    return "\n".join(_wrap([*primary, *(["|", *secondary] if secondary else [])], " "))


def draw_weights(puzzle: Puzzle, weights: Mapping[Cell, int]) -> str:
    return _with_legend(weights_figure(puzzle, weights), False)


def draw_shapes(
    grid: str,
    shapes: Sequence[tuple[str, Shape]],
    colour: bool = False,
    fill: str | None = None,
    labelling: Labelling = UNLABELLED,
) -> str:
    """Shapes side by side, each under its title. With `colour` all have this `fill`, or else each its own."""
    blocks, symbol = [], "●" if GRIDS[grid].round else "" if GRIDS[grid].sticks else "■"
    for kind, (title, shape) in enumerate(shapes):
        figure = shape_figure(grid, shape, kind, symbol, fill, labelling)
        texts = [shorten(shape.marks.get(cell, figure.letters[0]), 3) for cell in shape.cells]
        drawn = _stack([_draw(figure, texts, colour), _padded(undrawn(figure))])
        blocks.append(_titled(shorten(title, 60), drawn))
    return "\n".join(line.rstrip() for line in _side_by_side(blocks, 3)[0])


def _option(cover: Cover, option: int) -> str:
    items = cover.options[option]
    colours = cover.colours[option] if cover.colours else [""] * len(items)
    words = (
        cover.items[item].name + (f":{colour}" if colour else "") for item, colour in zip(items, colours)
    )
    return printable(f"option {option}: {' '.join(words)}")


def _with_legend(figure: Figure, colour: bool) -> str:
    letters, entries = figure.letters, legend(figure)
    texts = [letters[owner] if owner >= 0 else "·" for owner in figure.owners]
    if figure.marks or figure.labels or figure.optional:
        marks = set(figure.marks.values())
        texts = [_text(figure, at, len(marks) == 1) for at in range(len(texts))]
        if any(owner >= 0 and cell in figure.marks for cell, owner in zip(figure.cells, figure.owners)):
            entries.append(
                f"( ) = on mark {shorten(min(marks), 8)}" if len(marks) == 1 else "A:m = on mark m"
            )
    lines = [line.rstrip() for line in _draw(figure, texts, colour)[0]]
    if figure.grid.solid and len({cell[-1] for cell in figure.cells}) > 1:
        lines.append(LAYERS)
    for each in (
        entries,
        key_to_tags(figure.labelling) if figure.edges else [],
        undrawn(figure),
    ):
        lines += _wrap(each, "   ")
    return "\n".join(lines + _wrap(joined_edges(figure), " "))


def _text(figure: Figure, at: int, one_mark: bool) -> str:
    cell, owner = figure.cells[at], figure.owners[at]
    mark = shorten(figure.marks[cell], 3) if cell in figure.marks else ""
    if owner >= 0:
        letter = figure.letters[owner]
        return letter if not mark else f"({letter})" if one_mark else f"{letter}:{mark}"
    if cell in figure.labels:
        return figure.labels[cell]
    return mark + "?" if cell in figure.optional else mark or "·"


def _draw(figure: Figure, texts: list[str], colour: bool) -> Block:
    if not texts:
        return ["(no cells)"], 10
    widths = {text: text_width(text) for text in set(texts)}
    room = max(widths.values()) | 1
    paints = [_paint(each) for each in backdrop(figure, palette.colours(figure))] if colour else []
    if figure.grid.sticks and (block := sticks_text(figure, texts, paints, RESET)):
        return _stack([block, _padded([SHORTENED])]) if squeeze(figure.grid, figure.cells)[1] else block
    plan = None if figure.grid.sticks else layout(figure.surface, figure.cells, room, tag_width(figure))
    if plan is None:
        return _padded(_wrap([f"{cell} {text}" for cell, text in zip(figure.cells, texts)], "   "))
    owners = [*figure.owners, None]  # the last is the outside
    canvas = [" "] * (plan.width * plan.height * len(plan.layers))
    if paints:
        _fill(canvas, plan, figure.owners, paints)
    if plan.wedges:
        write_labels(canvas, plan, figure, lambda text, fill: _paint(fill) + text + RESET if colour else text)
    joints: dict[int, int] = {}
    for wall in plan.walls:
        goes_round = owners[wall.cell] == owners[wall.beyond] and figure.owners[wall.cell] >= 0
        if owners[wall.cell] != owners[wall.other] and not goes_round:
            for spot in wall.body:
                canvas[spot] = wall.glyph
            for spot, way in wall.ends:
                joints[spot] = joints.get(spot, 0) | way
    for spot, ways in joints.items():
        canvas[spot] = JOINTS[ways]
    centred = {text: _centre(text, width, room) for text, width in widths.items()}
    rest = [""] * (room - 1)
    for spot, at in zip(plan.texts, plan.cells):
        text, owner = texts[at], figure.owners[at]
        canvas[spot] = paints[owner] + centred[text] + RESET if paints and owner >= 0 else centred[text]
        if rest:
            canvas[spot + 1 : spot + room] = rest
    return _layers(plan, canvas, figure.grid.solid)


def _layers(plan: TextPlan, canvas: list[str], titled: bool) -> Block:
    rows = ["".join(canvas[at : at + plan.width]) for at in range(0, len(canvas), plan.width)]
    block = (rows, plan.width)
    if titled:
        layers = [(rows[at : at + plan.height], plan.width) for at in range(0, len(rows), plan.height)]
        block = _side_by_side([_titled(title, layer) for title, layer in zip(plan.layers, layers)], 2)
    return _stack([block, _padded([SHORTENED])]) if plan.shortened else block


def _fill(canvas: list[str], plan: TextPlan, owners: Sequence[int], paints: list[str]) -> None:
    blanks = [f"{paint} {RESET}" for paint in paints]
    for start, inside, at in zip(plan.texts, plan.insides, plan.cells):
        for offset in inside if owners[at] >= 0 else ():
            canvas[start + offset] = blanks[owners[at]]
    for wall in plan.walls:
        if (other := max(wall.other, wall.beyond)) >= 0 and owners[wall.cell] == owners[other] >= 0:
            for spot in (*wall.body, *(end for end, _ in wall.ends)):
                canvas[spot] = blanks[owners[wall.cell]]


@cache
def _paint(colour: str) -> str:
    """The escape for the nearest of the 256 colours that every terminal has."""
    steps = (0, 95, 135, 175, 215, 255)
    red, green, blue = (
        min((abs(s - value), i) for i, s in enumerate(steps))[1] for value in palette.channels(colour)
    )
    ink = 16 if palette.ink_on(colour) == palette.INK else 231
    return f"\x1b[38;5;{ink};48;5;{16 + 36 * red + 6 * green + blue}m"


def _centre(text: str, width: int, room: int) -> str:
    before = (room - width) // 2
    return " " * before + text + " " * (room - width - before)


def _padded(lines: list[str]) -> Block:
    return _stack([([line], text_width(line)) for line in lines])


def _stack(blocks: Sequence[Block]) -> Block:
    widest = max((width for _, width in blocks), default=0)
    return [line + " " * (widest - width) for lines, width in blocks for line in lines], widest


def _titled(title: str, block: Block) -> Block:
    return _stack([_padded([title]), block])


def _side_by_side(blocks: Iterable[Block], gap: int) -> Block:
    """Blocks in rows of at most `COLUMNS`."""
    rows: list[Block] = []
    for lines, width in blocks:
        if not rows or rows[-1][1] + gap + width > COLUMNS:
            rows.append((lines, width))
            continue
        before, used = rows[-1]
        height = max(len(before), len(lines))
        pairs = zip(before + [" " * used] * height, lines + [" " * width] * height)
        rows[-1] = ([left + " " * gap + right for left, right in pairs][:height], used + gap + width)
    return _stack(rows)


def _wrap(words: Iterable[str], gap: str) -> list[str]:
    lines: list[str] = []
    for word in words:
        if lines and len(lines[-1]) + len(gap) + len(word) <= COLUMNS:
            lines[-1] += gap + word
        else:
            lines.append(word)
    return lines
