"""A box with see-through walls: the lining of its inside and its opening, within its outline."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product

from gpusolve.geometry.faces import faces
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.grids.base import Corner
from gpusolve.model import Cell, Puzzle
from gpusolve.model.disassembly import Disassembly
from gpusolve.model.record import value_record
from gpusolve.render.figure import Figure
from gpusolve.render.flat import side_key, sides
from gpusolve.render.palette import GLASS, INK, PAPER, mix
from gpusolve.render.scene import Lines, Point, Polygons, Primitive
from gpusolve.rules.opening import bodies, in_space, touching

RIM = "#d55e00"  # of the opening
View = Callable[[Corner], Corner]
Face = tuple[Corner, list[Corner]]  # its normal, and its corners


@value_record
class Glass:
    """What to draw before the pieces and after them, and points that span it."""

    behind: Sequence[Primitive] = ()
    before: Sequence[Primitive] = ()
    points: Sequence[Point] = ()


def glass(inside: Collection[Cell], opening: Collection[Cell], view: View, size: float) -> Glass:
    """The box round these cubes. `view` says where a point appears on the page, and how near it is."""
    room = {*inside, *opening}
    walls = touching(inside) - room

    def seen(points: Sequence[Corner]) -> list[Point]:
        return [(x * size, y * size) for x, y, _ in map(view, points)]

    lining, outside = list(_faces(walls, room, True)), list(_faces(walls, walls | room, False))
    far = [(normal, corners) for normal, corners in lining if view(normal)[2] > 0]
    near = [(normal, corners) for normal, corners in outside if view(normal)[2] > 0]
    behind: list[Primitive] = [Lines(list(map(seen, _edges(outside))), mix(GLASS, PAPER, 0.2), size / 40)]
    for normal, corners in far:
        fill = mix(GLASS, PAPER, 0.45 + 0.3 * normal[2] - 0.12 * normal[0])
        behind.append(Polygons([seen(corners)], fill, mix(fill, INK, 0.1), size / 40))
    mouth = list(_faces(set(opening), walls | room, False))
    before: list[Primitive] = [
        Polygons([seen(corners) for _, corners in near], GLASS, opacity=0.16),
        Lines(list(map(seen, _edges(near))), mix(GLASS, INK, 0.2), size / 30),
        Lines(list(map(seen, _edges(list(_faces(set(opening), set(inside), True))))), RIM, size / 40),
        Polygons([seen(corners) for _, corners in mouth], RIM, opacity=0.12),
        Lines(list(map(seen, _edges(mouth))), RIM, size / 16),
    ]
    return Glass(behind, before, [point for _, corners in outside for point in seen(corners)])


def _faces(cells: set[Cell], others: set[Cell], toward: bool) -> Iterator[Face]:
    """The faces of some cells that have one of the others beyond them, or else those that have none."""
    cube = GRIDS["cube"]
    for (x, y, z), face in product(sorted(cells), faces(cube)[0]):
        if face.step and (cube.shift(face.step, (x, y, z)) in others) == toward:
            yield face.normal, [(x + a, y + b, z + c) for a, b, c in face.corners]


def _edges(surface: Sequence[Face]) -> list[tuple[Corner, Corner]]:
    """The sides at which a surface bends or ends."""
    shared = Counter((normal, side_key(*side)) for normal, corners in surface for side in sides(corners))
    every = ((normal, side) for normal, corners in surface for side in sides(corners))
    return [side for normal, side in every if shared[normal, side_key(*side)] == 1]


def in_three_dimensions(puzzle: Puzzle, plan: Disassembly) -> tuple[Puzzle, Disassembly]:
    """A tray and its plan as those of a box of one layer. Any others stay as they are."""
    return in_space(puzzle), replace(plan, solution=bodies(puzzle, plan.solution)[: len(plan.solution)])


def walled(figure: Figure, opening: Collection[Cell] | None, letter: str = "") -> Figure:
    """The figure with its walls as one more piece, in the layers of the board and of the opening."""
    if opening is None:
        return figure
    layers = {cell[2:] for cell in (*figure.cells, *opening)}
    walls = [cell for cell in sorted(touching(figure.cells).difference(opening)) if cell[2:] in layers]
    return replace(
        figure,
        cells=(*figure.cells, *walls),
        owners=[*figure.owners, *[len(figure.kinds)] * len(walls)],
        letters=[*figure.letters, letter],
        names=[*figure.names, "walls"],
        kinds=[*figure.kinds, 0],
        colours=[*figure.colours, mix(GLASS, PAPER, 0.6)],
    )
