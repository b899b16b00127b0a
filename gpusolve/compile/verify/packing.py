"""Whether a piece may lie on some cells, from the grid's tables and the rules' own checks alone."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from gpusolve.geometry.grids import GRIDS, Grid, Transform
from gpusolve.model import Array, Cell, Piece, Placed, Puzzle
from gpusolve.rules import rules_of
from gpusolve.rules.base import Point4, Points

Sides = frozenset[
    tuple[Point4, str]
]  # of one cell: each label, and the neighbour behind it as seen from there
Face = tuple[str, Sides]  # what a cell of a piece shows: its mark and its labels


class PackingThings:
    """What a packing uses up: the cells, then the pieces, then the pieces that were already placed."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.grid = GRIDS[puzzle.grid]
        self.checks = [rule.check(puzzle) for rule in rules_of(puzzle)]
        self.pieces = {piece.name: piece for piece in puzzle.pieces}
        removed = {cell for check in self.checks for cell in check.removed()}
        loose = {cell for check in self.checks for cell in check.loose()}
        cells = [cell for cell in puzzle.board.shape.cells if cell not in removed]
        placed = [(each.piece, frozenset(each.cells)) for each in puzzle.placed]
        self.cells, self.things = len(cells), [*cells, *self.pieces, *placed]
        self.numbers = {thing: number for number, thing in enumerate(self.things)}
        self.bounds = [(0 if cell in loose else 1, 1) for cell in cells]
        self.bounds += [(piece.low, piece.high) for piece in puzzle.pieces] + [(1, 1)] * len(placed)
        # For each piece and each of its outlines, the ways in which its marks and labels can lie.
        self.outlines: dict[str, dict[Points, set[tuple[Face, ...]]]] = {}
        self.allows = lru_cache(1 << 14)(self._allows)

    def used_by(self, placed: Placed) -> tuple[list[int], list[int]]:
        things = [self.numbers[placed.piece], *map(self.numbers.__getitem__, placed.cells)]
        if (position := self.numbers.get((placed.piece, frozenset(placed.cells)))) is not None:
            things.append(position)
        return things, [0] * len(things)

    def misuse(self, thing: int, times: int) -> str:
        if thing < self.cells:
            return (
                f"cell {self.things[thing]} is {'covered by pieces that overlap' if times else 'not covered'}"
            )
        if thing < self.cells + len(self.pieces):
            return f"piece {self.things[thing]} is used {times} times"
        return "a piece that was already placed has moved"

    def _allows(self, placed: Placed) -> bool:
        piece, cells = self.pieces.get(placed.piece), self.numbers.keys() & placed.cells
        if not (piece and cells) or len(cells) < len(placed.cells):
            return False
        cell_at = {_point(self.grid, cell): cell for cell in placed.cells}
        if piece.name not in self.outlines:
            self.outlines[piece.name] = {}
            for outline, faces in _held(self.grid, piece):
                self.outlines[piece.name].setdefault(outline, set()).add(faces)
        outlines, points = self.outlines[piece.name], tuple(sorted(cell_at))
        further = [check.matches(outlines, points) for check in self.checks if piece.mobility != "stationary"]
        shown = _sides((_point(self.grid, a), _point(self.grid, b), label) for a, b, label in placed.edges)
        for outline, under in chain([(_outline(points, piece), points)], *further):
            for faces in outlines.get(outline, ()):
                laid = {cell_at[point]: mark for point, (mark, _) in zip(under, faces)}
                labelled = {point: sides for point, (_, sides) in zip(under, faces) if sides}
                if labelled == shown and all(check.allows(laid) for check in self.checks):
                    return True
        return False


def _point(grid: Grid, cell: Cell) -> Point4:
    t, x, y, z = (*(() if "t" in grid.axes else (0,)), *cell, 0)[:4]
    return t, x, y, z


def _outline(points: Points, piece: Piece) -> Points:
    """Points as seen from the first of them, unless the piece may not move."""
    _, a, b, c = (0, 0, 0, 0) if piece.mobility == "stationary" else points[0]
    return tuple([(t, x - a, y - b, z - c) for t, x, y, z in points])


def _sides(edges: Iterable[tuple[Point4, Point4, str]]) -> dict[Point4, Sides]:
    found: dict[Point4, Sides] = {}
    for cell, (t, x, y, z), label in edges:
        found[cell] = found.get(cell, frozenset()) | {((t, x - cell[1], y - cell[2], z - cell[3]), label)}
    return found


def _held(grid: Grid, piece: Piece) -> Iterator[tuple[Points, tuple[Face, ...]]]:
    """The piece's outline in each way that it may be held, and what each cell of that shows."""
    for shape in filter(lambda shape: shape.cells, piece.shapes):
        size, labels = len(shape.cells), [label for _, _, label in shape.edges]
        cells = [*shape.cells, *(end for edge in shape.edges for end in edge[:2])]
        points = np.array(_outline(tuple(_point(grid, cell) for cell in cells), piece), np.int64)
        moved = _moved(grid.allowed(piece.mobility), points)
        orders = np.lexsort(moved[:, :size].transpose(2, 0, 1)[::-1])
        moved[:, :size] = np.take_along_axis(moved, orders[..., None], axis=1)
        if piece.mobility != "stationary":
            moved[..., 1:] -= moved[:, :1, 1:]
        plain: list[Face] = [(shape.marks.get(cell, ""), frozenset()) for cell in shape.cells]
        for axes, order in zip(moved.transpose(0, 2, 1), orders):
            held, faces = tuple(zip(*axes.tolist())), map(plain.__getitem__, order.tolist())
            if sides := _sides(zip(held[size::2], held[size + 1 :: 2], labels)):
                yield held[:size], tuple((mark, sides.get(at, none)) for at, (mark, none) in zip(held, faces))
            else:
                yield held[:size], tuple(faces)


def _moved(transforms: Sequence[Transform], points: Array) -> Array:
    """int[transforms, points, 4], without the transforms that take some point off the grid."""
    tile, axes = points[:, 0], len(transforms[0].matrix)
    fields = ((each.matrix, each.tiles, each.offsets, each.divisor) for each in transforms)
    matrices, tiles, offsets, divisors = map(np.array, zip(*fields))
    turned, rest = np.divmod(points[:, 1 : 1 + axes] @ matrices.transpose(0, 2, 1), divisors[:, None, None])
    moved = np.zeros((len(transforms), *points.shape), np.int64)
    moved[..., 0], moved[..., 1 : 1 + axes] = tiles[:, tile], turned + offsets[:, tile]
    return moved[~rest.any(axis=(1, 2))]
