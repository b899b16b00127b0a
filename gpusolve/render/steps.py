"""A disassembly as a picture: an exploded view, and then the moves one by one."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import count, islice

from gpusolve.geometry.bevels import poses
from gpusolve.geometry.grids.base import dot
from gpusolve.model import Cell, Puzzle
from gpusolve.model.allowance import tick
from gpusolve.model.disassembly import UNTURNED, Disassembly, Move, Rotation, Stage, carried
from gpusolve.model.wording import many
from gpusolve.render import blocks, palette
from gpusolve.render.blocks import Paint
from gpusolve.render.directions import WAYS, bevel_in_words, kept_together, plan_in_words
from gpusolve.render.figure import legend, shorten, solution_figure
from gpusolve.render.flat import middle
from gpusolve.render.glass import Glass, glass, in_three_dimensions
from gpusolve.render.images.files import encode
from gpusolve.render.palette import INK, PAPER, QUIET, RULE, mix
from gpusolve.render.scene import (
    Box,
    Inset,
    Lines,
    Point,
    Polygons,
    Primitive,
    Scene,
    Text,
    bounds,
    caption,
    column,
    fitted,
    flow,
    framed,
)
from gpusolve.render.solid import Facet, scaled, view
from gpusolve.render.turning.facets import arrow_between, posed_faces

PAGE = 1100
MOST_STEPS = 400  # in one picture
WHOLE = 170  # the width of the assembled puzzle, unless its cells would then be too large or too small
FRAMES = 4  # pictures of one turn
ARROW = "#c1121f"
GUIDE = (
    "Each picture shows the pieces after its move.",
    "Those that moved are in full colour, with thin lines where they are hidden.",
    "To put the puzzle together, read backwards and reverse each move.",
)
TURN_GUIDE = (f"A turn has {FRAMES} pictures, one after each part of its way.",)


def plan_picture(suffix: str, puzzle: Puzzle, plan: Disassembly) -> bytes:
    """The contents of a `.svg` or `.png` file."""
    moves = many(len(plan.moves), "move")
    title = caption(f"{shorten(puzzle.name, 60)}: level {plan.level}, with {moves} in all", 20)
    if not plan.solution:
        return encode(suffix, framed(title))
    drawing = _Drawing(*in_three_dimensions(puzzle, plan))
    stages = islice(zip(plan.stages(), plan_in_words(puzzle, plan)), MOST_STEPS)
    panels = [drawing.assembled(), *(drawing.step(number, *each) for number, each in enumerate(stages, 1))]
    remarks = [*kept_together(puzzle, plan), *bevel_in_words(plan)]
    if len(plan.moves) > MOST_STEPS:
        remarks.insert(0, f"These are the first {MOST_STEPS} moves.")
    area = sum((panel.width + 20) * (panel.height + 20) for panel in panels)
    parts = [
        title,
        flow([drawing.exploded(), drawing.compass()], math.inf, 30),
        flow([caption(entry, 12, QUIET) for entry in drawing.legend], PAGE, 8),
        column([caption(line, 13, QUIET) for line in GUIDE + (TURN_GUIDE if plan.turns else ())], 0),
        flow(panels, max(PAGE, 0.8 * math.sqrt(area)), 20),
        *map(caption, remarks),
    ]
    return encode(suffix, framed(column(parts, 14), 20))


class _Drawing:
    def __init__(self, puzzle: Puzzle, plan: Disassembly) -> None:
        figure = solution_figure(puzzle, plan.solution)
        self.plan, self.grid, self.legend = plan, figure.grid, legend(figure)
        self.home = home = [-at for at in self.grid.split(plan.solution[0].cells[0])[1]]
        self.cells = [[self.grid.shift(cell, home) for cell in placed.cells] for placed in plan.solution]
        self.faces = dict(enumerate(blocks.faces_of(self.grid, cells) for cells in self.cells))
        fills = palette.colours(figure)
        self.strong = {at: Paint(fill, INK, figure.letters[at]) for at, fill in enumerate(fills)}
        self.pale = {at: Paint(mix(fill, PAPER, 0.78), mix(INK, PAPER, 0.5)) for at, fill in enumerate(fills)}
        left, _, right, _ = bounds(_points(self.faces))
        self.size = min(30, max(11, WHOLE / (right - left)))
        self.box, self.in_box = Glass(), set[int]()  # the pieces that have not yet been taken out of it
        if puzzle.board.opening is not None:
            self.size *= 0.75
            shown = (puzzle.board.shape.cells, puzzle.board.opening)
            inside, opening = ([self.grid.shift(cell, home) for cell in cells] for cells in shown)
            self.box = glass(inside, opening, partial(view, blocks.ANGLES["cube"]), self.size)
            self.in_box = set(self.faces)

    def figure(self, faces: Mapping[int, Sequence[Facet]], paints: Mapping[int, Paint]) -> list[Primitive]:
        tick()
        return blocks.draw(blocks.visible(faces), paints, self.size)

    def whole(self) -> tuple[list[Primitive], list[Point]]:
        """The assembly, and points that span it."""
        items = [*self.box.behind, *self.figure(self.faces, self.strong), *self.box.before]
        return items, [*scaled(_points(self.faces), self.size), *self.box.points]

    def assembled(self) -> Scene:
        return _panel("Assembled.", fitted(*self.whole()))

    def step(self, number: int, stage: Stage, words: str) -> Scene:
        move = stage.move
        box = self.box if self.in_box.issuperset(move.pieces) else Glass()
        self.in_box.difference_update(move.pieces if move.removes else ())
        if not move.turn:
            return _panel(f"{number}. {words}", self.slide(stage, box))
        frames = [self.part_of_turn(stage, box, frame) for frame in range(FRAMES)]
        points = [point for _, own in frames for point in own]  # so that what stays does not seem to move
        return _panel(f"{number}. {words}", flow([fitted(items, points, 6) for items, _ in frames], PAGE, 8))

    def slide(self, stage: Stage, box: Glass) -> Scene:
        move = stage.move
        step = [by // math.gcd(*move.by) for by in move.by]
        offsets = dict(stage.offsets)
        further = step if move.removes else (0, 0, 0)  # to leave a gap
        for piece in move.pieces:
            x, y, z = map(sum, zip(offsets[piece], move.by, further))
            offsets[piece] = x, y, z
        lying = {piece: self.turned(piece, rotation) for piece, rotation in stage.rotations.items()}
        faces = {piece: blocks.moved(self.grid, lying[piece][1], at) for piece, at in offsets.items()}
        largest = max(move.pieces, key=lambda piece: len(self.cells[piece]))
        tail = self.leading_point(
            [self.grid.shift(cell, offsets[largest]) for cell in lying[largest][0]], step
        )
        dx, dy = blocks.project(self.grid, self.grid.place(step))
        return fitted(*self.moment(faces, move, box, [tail, (tail[0] + 40 * dx, tail[1] + 40 * dy)]), 6)

    def turned(self, piece: int, rotation: Rotation) -> tuple[list[Cell], list[Facet]]:
        """The cells and the facets of a piece after its turns so far, before its offset is added."""
        if rotation == UNTURNED:
            return self.cells[piece], self.faces[piece]
        cells: list[Cell] = [carried(rotation, self.home, cell) for cell in self.plan.solution[piece].cells]
        return cells, blocks.faces_of(self.grid, cells)

    def part_of_turn(self, stage: Stage, box: Glass, frame: int) -> tuple[list[Primitive], list[Point]]:
        """The pieces after one more part of a turn, with an arrow for what they mostly did in that part."""
        before, after = (poses(stage, each / FRAMES) for each in (frame, frame + 1))
        for pose in (*before.values(), *after.values()):
            pose[:, 3] += self.grid.centre(tuple(self.home))
        faces = {piece: posed_faces(self.plan.solution[piece].cells, pose) for piece, pose in after.items()}
        cells = self.plan.solution[stage.move.pieces[0]].cells
        first, last = (each[stage.move.pieces[0]] for each in (before, after))
        return self.moment(faces, stage.move, box, scaled(arrow_between(cells, first, last), self.size))

    def moment(
        self, faces: Mapping[int, Sequence[Facet]], move: Move, box: Glass, arrow: Sequence[Point]
    ) -> tuple[list[Primitive], list[Point]]:
        """The pieces in hand with those that move picked out, and points that span the picture."""
        items = self.figure(faces, self.pale | {piece: self.strong[piece] for piece in move.pieces})
        hidden = blocks.visible({piece: faces[piece] for piece in move.pieces})
        for piece in move.pieces:
            edges = [
                scaled(edge, self.size)
                for own, face, area in hidden
                if own == piece and area > 0.2
                for edge in face.edges
            ]
            items.append(Lines(edges, mix(self.strong[piece].fill, INK, 0.45), self.size / 28))
        items = [*box.behind, *items, *box.before, *_arrow(arrow, PAPER, 6), *_arrow(arrow, ARROW, 3)]
        items.sort(key=lambda item: isinstance(item, Text))
        return items, [*scaled(_points(faces), self.size), *box.points, *arrow]

    def leading_point(self, cells: Sequence[Cell], step: Sequence[int]) -> Point:
        """The middle of the end of a piece that goes first."""
        centres = list(map(self.grid.centre, cells))
        along = self.grid.place(step)
        leads = [dot(centre, along) for centre in centres]
        front = max(leads) - 0.01
        x, y = middle(
            [blocks.project(self.grid, centre) for centre, lead in zip(centres, leads) if lead > front]
        )
        dx, dy = blocks.project(self.grid, along)
        return (x + dx / 2) * self.size, (y + dy / 2) * self.size

    def exploded(self) -> Scene:
        """The assembly, and around it each piece as it lies there, on a line to its place."""
        assembly, points = self.whole()
        whole = bounds(points)
        centre, taken = _centre(whole), [whole]
        lines: list[Sequence[Point]] = []
        insets: list[Inset] = []
        boxes = {at: bounds(scaled(_points({at: faces}), self.size)) for at, faces in self.faces.items()}
        for piece in sorted(boxes, key=lambda piece: -math.dist(_centre(boxes[piece]), centre)):
            left, top, right, bottom = boxes[piece]
            x, y = _centre(boxes[piece])
            tries = _outwards(math.atan2(y - centre[1], x - centre[0]))
            shifted = ((left + dx, top + dy - 20, right + dx, bottom + dy) for dx, dy in tries)
            box = next(box for box in shifted if not any(_near(box, other) for other in taken))
            taken.append(box)
            dx, dy = box[0] - left, box[3] - bottom
            paint = self.strong[piece]
            items = self.figure({piece: self.faces[piece]}, {piece: Paint(paint.fill)})
            insets.append(Inset((dx, dy), Scene(0, 0, [*items, Text((x, top - 10), paint.letter, 16)])))
            lines.append([(x, y), (x + dx, y + dy)])
        parts = [Lines(lines, RULE, 1.5), *assembly, *insets]
        return fitted(parts, [point for box in taken for point in (box[:2], box[2:])])

    def compass(self) -> Scene:
        """The names of the directions."""
        items: list[Primitive] = []
        for step, name in WAYS[self.grid.name].items():
            dx, dy = blocks.project(self.grid, self.grid.place(step))
            length = math.hypot(dx, dy)
            items += _arrow([(0, 0), (55 * dx, 55 * dy)], QUIET, 1.5)
            at = (55 * dx + 8 * dx / length, 55 * dy + 12 * dy / length)
            items.append(
                Text(at, name, 12, QUIET, "middle" if abs(dx) < 0.2 else "start" if dx > 0 else "end")
            )
        return fitted(items, [(-125, -70), (125, 70)])


def _panel(words: str, scene: Scene) -> Scene:
    width = max(scene.width, 195)
    lines = textwrap.wrap(words, int(width / 6.4))
    text = [Text((0, 9 + 17 * row), line, 13, INK, "start") for row, line in enumerate(lines)]
    top = 17 * max(len(lines), 2) + 2
    rule = Lines([[(0, -5), (width, -5)]], RULE)
    return Scene(width, top + scene.height, [rule, *text, Inset(((width - scene.width) / 2, top), scene)])


def _arrow(path: Sequence[Point], colour: str, width: float) -> list[Primitive]:
    tip = path[-1]
    shaft = [path[0], *(point for point in path[1:] if math.dist(point, tip) > 10)]
    tail = shaft[-1]
    angle = math.atan2(tip[1] - tail[1], tip[0] - tail[0])
    barbs = [
        (tip[0] - 10 * math.cos(angle + turn), tip[1] - 10 * math.sin(angle + turn)) for turn in (-0.45, 0.45)
    ]
    return [
        Lines([[*shaft, middle(barbs)]], colour, width),
        Polygons([[tip, *barbs]], colour, colour, width / 2),
    ]


def _outwards(angle: float) -> Iterator[Point]:
    """Ever longer shifts in about this direction. A wide picture is better than a tall one."""
    for reach in count(40, 12):
        for turn in range(-8, 9):
            distance, heading = reach - 14 * abs(turn), angle + turn / 8
            if distance > 0:
                yield 1.4 * distance * math.cos(heading), distance * math.sin(heading)


def _points(faces: Mapping[int, Sequence[Facet]]) -> list[Point]:
    return [point for own in faces.values() for face in own for point in face.outline]


def _centre(box: Box) -> Point:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _near(box: Box, other: Box, gap: float = 14) -> bool:
    return all(box[axis] < other[axis + 2] + gap and other[axis] < box[axis + 2] + gap for axis in (0, 1))
