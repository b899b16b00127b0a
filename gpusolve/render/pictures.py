"""A puzzle, one solution or a sheet of solutions, as an SVG or PNG file."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from gpusolve.model import ANY, Cell, Cover, Piece, Puzzle, Solution
from gpusolve.render import palette
from gpusolve.render.figure import (
    EMPTY,
    Figure,
    Labelling,
    joined_edges,
    legend,
    shape_figure,
    shorten,
    solution_figure,
    squeeze,
    weights_figure,
)
from gpusolve.render.flat import flat_scene
from gpusolve.render.glass import walled
from gpusolve.render.images.files import encode
from gpusolve.render.labels.styles import key_to_tags, undrawn
from gpusolve.render.scene import Scene, caption, column, flow, framed, paragraph
from gpusolve.render.solid import solid_scene
from gpusolve.render.sticks import sticks_scene
from gpusolve.render.terminal import SHORTENED, draw_board, draw_solution

PAGE = 900
NARROWEST = 400  # that a title is broken to
MOST_CELLS = 100_000  # on one sheet
MOST_SOLUTIONS = 1_000
POSITIVE, NEGATIVE = "#e8873a", "#4f93d6"  # of weights
MOST_LINES = 400  # of an exact cover's options


def picture(
    suffix: str, puzzle: Puzzle | Cover, solutions: Sequence[Solution] = (), remark: str = ""
) -> bytes:
    """With no solution, the board and the pieces; with many, a sheet, which says so if some did not fit.

    A remark goes under the title. A partial packing is drawn as a solution is, so it needs one to say so.
    """
    title = puzzle.name
    if isinstance(puzzle, Cover):
        body = _cover(puzzle, solutions)
    else:
        if puzzle.board.name not in ("1", puzzle.name):
            title += f", board {puzzle.board.name}"
        body = _sheet(puzzle, solutions) if solutions else _box_contents(puzzle)
    width = max(body.width, NARROWEST)
    heading = column([paragraph(title, width, 18), *([paragraph(remark, width, 14)] if remark else [])], 2)
    return encode(suffix, framed(column([heading, body], 10)))


def overview(figure: Figure) -> str | None:
    """As SVG, what a plain plan of the cells cannot show: a solid in 3D, or far-apart cells side by side."""
    near, shortened = squeeze(figure.grid, figure.cells)
    far_out = any(abs(a - b) > 1000 for a, b in zip(near[0], figure.cells[0]))
    if not (figure.grid.solid or shortened or far_out):
        return None
    return bare(figure)


def bare(figure: Figure) -> str:
    """The figure alone, as SVG."""
    scene = _plain_view(figure, palette.colours(figure), 48)
    return encode(".svg", framed(scene, 12)).decode()


def weights_picture(suffix: str, puzzle: Puzzle, weights: Mapping[Cell, int], width: float = PAGE) -> bytes:
    """Each cell is drawn as a piece of its own, the darker the heavier. A solid's layers fill this width."""
    figure, heaviest = weights_figure(puzzle, weights), max(map(abs, weights.values()))
    owner_of = {cell: owner for owner, cell in enumerate(figure.labels)}
    fills = [
        palette.mix("#ffffff", POSITIVE if weight > 0 else NEGATIVE, 0.25 + 0.6 * abs(weight) / heaviest)
        for weight in map(weights.__getitem__, owner_of)
    ]
    owners = [owner_of.get(cell, EMPTY) for cell in figure.cells]
    figure = replace(figure, owners=owners, letters=list(figure.labels.values()), labels={})
    return encode(suffix, framed(flat_scene(figure, fills, 32, width), 12))


def _sheet(puzzle: Puzzle, solutions: Sequence[Solution]) -> Scene:
    cells = max(len(puzzle.board.shape.cells), 1)
    figures = [solution_figure(puzzle, s) for s in solutions[: min(MOST_SOLUTIONS, MOST_CELLS // cells)]]
    if len(solutions) == 1:
        body = _views(puzzle, figures[0], 44 if cells <= 400 else 22)
    else:
        views = [_views(puzzle, figure, 22) for figure in figures]
        scenes = [column([_remark(str(number)), view], 2) for number, view in enumerate(views, 1)]
        area = sum((scene.width + 24) * (scene.height + 24) for scene in scenes)
        body = flow(scenes, max(PAGE, 1.2 * math.sqrt(area)), 24)
    entries = list(dict.fromkeys(entry for figure in figures for entry in legend(figure)))
    if len(figures) < len(solutions):
        entries.append(f"The first {len(figures):,} of {len(solutions):,} solutions.")
    return _with_remarks(body, figures[0], entries)


def _box_contents(puzzle: Puzzle) -> Scene:
    figure = solution_figure(puzzle, puzzle.placed, unsolved=True)
    board = _with_remarks(
        _views(puzzle, figure, 44 if len(figure.cells) <= 400 else 22), figure, legend(figure)
    )
    pieces, room = [], MOST_CELLS
    for kind, piece in enumerate(puzzle.pieces):
        room -= sum(len(shape.cells) for shape in piece.shapes)
        if room < 0:
            pieces.append(_remark(f"and {len(puzzle.pieces) - kind:,} more"))
            break
        pieces.append(_piece(puzzle.grid, piece, kind, figure.labelling))
    return column([board, flow(pieces, max(board.width, 480), 20)], 20)


def _piece(grid: str, piece: Piece, kind: int, labelling: Labelling) -> Scene:
    fills = [palette.usual(kind, piece)]
    figures = [shape_figure(grid, shape, kind, labelling=labelling) for shape in piece.shapes if shape.cells]
    shapes = [_plain_view(each, fills, 34 if each.edges else 22) for each in figures]
    amount = f"{piece.low:,}" if piece.low == piece.high else f"{piece.low:,} to {piece.high:,}"
    if piece.high >= ANY:
        amount = f"{piece.low:,} or more" if piece.low else "any number"
    title = shorten(piece.name, 24) + ("" if amount == "1" else f" ({amount})")
    return column([caption(title), flow(shapes, PAGE, 10)], 2)


def _plain_view(figure: Figure, fills: Sequence[str], size: float) -> Scene:
    draw = solid_scene if figure.grid.solid else sticks_scene if figure.grid.sticks else flat_scene
    return draw(figure, fills, size)


def _views(puzzle: Puzzle, figure: Figure, size: float) -> Scene:
    layers = walled(figure, puzzle.board.opening)
    fills = palette.colours(layers)
    if not figure.grid.solid or not figure.cells:
        return _plain_view(layers, fills, size) if figure.cells else flat_scene(layers, fills, size)
    solid = solid_scene(figure, fills, size, puzzle.board.opening)
    return flow([solid, flat_scene(layers, fills, size * 0.8, PAGE)], PAGE + solid.width + size, size * 0.7)


def _with_remarks(body: Scene, figure: Figure, entries: list[str]) -> Scene:
    entries = [*entries, *key_to_tags(figure.labelling), *undrawn(figure), *joined_edges(figure)]
    if squeeze(figure.grid, figure.cells)[1]:
        entries.append(SHORTENED)
    return column([body, flow(list(map(_remark, entries)), max(body.width, 240), 6)], 10) if entries else body


def _remark(text: str) -> Scene:
    return caption(text, 12, palette.QUIET)


def _cover(cover: Cover, solutions: Sequence[Solution]) -> Scene:
    """An exact cover has no geometry, so its picture is its text."""
    texts = [draw_solution(cover, solution) for solution in solutions[:MOST_LINES]] or [draw_board(cover)]
    lines = "\n\n".join(texts).split("\n")
    if len(lines) > MOST_LINES or len(solutions) > MOST_LINES:
        lines[MOST_LINES:] = ["and more"]
    return column([caption(line) for line in lines], 0)
