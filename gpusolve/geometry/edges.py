"""The labelled edges of pieces: how they turn with a piece, and the numbers that stand for them.

A side of a tile is named by its position in `Grid.steps`.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from gpusolve.geometry.faces import Face, faces
from gpusolve.geometry.grids import GRIDS, Grid, Transform
from gpusolve.geometry.grids.base import Point
from gpusolve.geometry.orientations import cell_rows, images, mark_numbers, orientations, turned_sides
from gpusolve.geometry.wrapping import surface
from gpusolve.model import Array, Cell, Edge, Piece, Placed, Puzzle, Shape
from gpusolve.model.allowance import tick


def labels_of(puzzle: Puzzle) -> list[str]:
    """The labels on the edges of a puzzle's pieces, sorted."""
    return sorted({edge[2] for piece in puzzle.pieces for shape in piece.shapes for edge in shape.edges})


@cache
def clockwise(grid: Grid, tile: int) -> tuple[Cell, ...]:
    """The neighbours of a flat tile at the origin, clockwise as it is drawn, from the top or just past it."""

    def bearing(normal: Sequence[float]) -> float:
        return round(math.degrees(math.atan2(normal[0], -normal[1]))) % 360

    ordered = sorted(faces(grid)[tile], key=lambda face: bearing(face.normal))
    return tuple(face.step for face in ordered if face.step)


def has_sides(grid: Grid) -> bool:
    """Whether the cells are flat tiles, with one neighbour behind each side."""
    return not grid.solid and not grid.sticks


@cache
def corners_of_sides(grid: Grid) -> list[list[tuple[Point, ...]]]:
    """For each tile at the origin, the two ends of each side as seen from above. Top and bottom have none.

    It is empty for a grid whose cells are not flat tiles, or layers of them.
    """
    if not has_sides(grid) and grid.name not in ("cube", "prism"):
        return []

    def ends(face: Face) -> tuple[Point, ...]:
        return () if face.normal[2] else tuple(dict.fromkeys((x, y) for x, y, _ in face.corners))

    behind = [{face.step: ends(face) for face in own} for own in faces(grid)]
    return [[own[step] for step in steps] for own, steps in zip(behind, grid.steps)]


def edges_of_sides(grid: Grid, cell: Cell, sides: Sequence[str]) -> tuple[Edge, ...]:
    """The edges of one cell, from a label for each side, clockwise. A side with "" has none."""
    tile, point = grid.split(cell)
    pairs = zip(clockwise(grid, tile), sides)
    return tuple(sorted((cell, grid.shift(step, point), label) for step, label in pairs if label))


def sides_of(grid: Grid, cells: Sequence[Cell], edges: Sequence[Edge]) -> tuple[str, ...]:
    """The reverse of `edges_of_sides`; or nothing, unless these are the edges of one flat tile."""
    if len(cells) != 1 or not edges or not has_sides(grid):
        return ()
    (tile, point), labels = grid.split(cells[0]), {near: label for _, near, label in edges}
    return tuple(labels.get(grid.shift(step, point), "") for step in clockwise(grid, tile))


def ways_to_lie(puzzle: Puzzle, piece: Piece, placed: Placed) -> Iterator[Shape]:
    """Each orientation of a piece that covers just these cells, moved there. Marks are not compared.

    If `placed` says where its labels are, only the ways that put them there.
    """
    on, wanted = surface(puzzle), set(placed.cells)
    grid = on.grid
    for image in orientations(grid, piece) if wanted else ():
        for anchor in placed.cells if on.wraps else [min(wanted)]:
            tick()
            by = [a - b for a, b in zip(grid.split(anchor)[1], grid.split(image.cells[0])[1])]
            if piece.mobility == "stationary" and any(by):
                continue
            home = {cell: on.home(grid.shift(cell, by)) for cell in image.cells}
            if len(home) == len(wanted) and set(home.values()) == wanted:
                edges = sorted(
                    (home[cell], grid.neighbours(home[cell])[grid.neighbours(cell).index(near)], label)
                    for cell, near, label in image.edges
                )
                if not placed.edges or edges == sorted(placed.edges):
                    yield Shape(
                        placed.cells, {home[c]: mark for c, mark in image.marks.items()}, tuple(edges)
                    )


class Look(NamedTuple):
    """What one cell of a piece shows."""

    mark: str
    tile: int = 0  # of a cell with labels
    sides: tuple[tuple[int, str], ...] = ()  # each labelled side, ascending, with its label


class Looks:
    """A number for each look that the cells of a puzzle's pieces can have. A plain cell's is 0.

    The cells of placements are told apart by these numbers, so those that look alike are one.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self.grid = grid = GRIDS[puzzle.grid]
        shapes = [shape for piece in puzzle.pieces for shape in piece.shapes]
        self._marks = mark_numbers(shapes)
        drawn = {look for shape in shapes if shape.edges for look in self._of(shape, shape.cells)}
        found = {self.turned(look, each) for look in drawn if look.sides for each in grid.transforms}
        labelled = {each._replace(mark=mark) for each in found if each for mark in ("", each.mark)}
        labelled |= {self.turned(look, each) or look for look in labelled for each in self._after_partial()}
        self.all = [*map(Look, ["", *self._marks]), *sorted(labelled)]
        self.numbers = {look: number for number, look in enumerate(self.all)}

    def _after_partial(self) -> list[Transform]:
        """The turns that can lead to further looks, as they can after a partial turn of spheres."""
        return [each for each in self.grid.transforms if each.divisor == 1] if self.grid.even else []

    def turned(self, look: Look, transform: Transform) -> Look | None:
        """None if a label would face no cell, as it can after a partial turn of spheres."""
        if not look.sides:
            return look
        goes_to = turned_sides(self.grid, transform)[look.tile]
        sides = sorted((goes_to[side], label) for side, label in look.sides)
        return None if sides[0][0] < 0 else Look(look.mark, transform.tiles[look.tile], tuple(sides))

    def of(self, shape: Shape, cells: Sequence[Cell]) -> list[int]:
        """The numbers of some cells of an orientation."""
        return [self.numbers[look] for look in self._of(shape, cells)]

    def _of(self, shape: Shape, cells: Sequence[Cell]) -> Iterator[Look]:
        sides: dict[Cell, list[tuple[int, str]]] = {}
        for cell, near, label in shape.edges:
            sides.setdefault(cell, []).append((self.grid.neighbours(cell).index(near), label))
        for cell in cells:
            mark = shape.marks.get(cell, "")
            yield (
                Look(mark, self.grid.split(cell)[0], tuple(sorted(sides[cell])))
                if cell in sides
                else Look(mark)
            )

    def images(self, piece: Piece) -> list[Array]:
        """As `orientations.images`, with the number of a look in the place of that of a mark."""
        if not piece.labelled:
            return images(self.grid, piece, self._marks)
        return [
            np.column_stack([cell_rows(self.grid, shape.cells), self.of(shape, shape.cells)])
            for shape in orientations(self.grid, piece)
        ]

    def edges(self, cells: Iterable[Cell], numbers: Iterable[int]) -> tuple[Edge, ...]:
        """The labelled edges of cells that have these looks."""
        pairs = ((cell, side) for cell, number in zip(cells, numbers) for side in self.all[number].sides)
        return tuple(sorted((cell, self.grid.neighbours(cell)[side], label) for cell, (side, label) in pairs))
