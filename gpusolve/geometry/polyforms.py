"""Shapes that a piece might have been meant to have: those near it, and all those of its size."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations

from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import orientations
from gpusolve.geometry.position import connected
from gpusolve.model import Cell, Mobility, Piece, Shape

Key = tuple[tuple[Cell, str], ...]

MOST_PARENTS = 120  # shapes are grown no further from more than this: to octominoes, or hexacubes


def held(grid: str, shape: Shape, mobility: Mobility) -> list[Shape]:
    return orientations(grid, Piece("", (shape,), mobility=mobility))


def key(shape: Shape) -> Key:
    return tuple([(cell, shape.marks.get(cell, "")) for cell in shape.cells])


def from_key(cells: Key) -> Shape:
    return Shape(tuple(cell for cell, _ in cells), {cell: mark for cell, mark in cells if mark})


def canonical(grid: str, shape: Shape, mobility: Mobility) -> Key:
    """The same for all orientations of a shape."""
    return min(map(key, held(grid, shape, mobility)))


def rim(grid: str, cells: Sequence[Cell]) -> list[Cell]:
    """The cells that touch these."""
    return sorted({near for cell in cells for near in GRIDS[grid].neighbours(cell)}.difference(cells))


@cache
def polyforms(grid: str, size: int, mobility: Mobility) -> tuple[Shape, ...] | None:
    """Every connected shape of this size, once, or None if they are too many."""
    origin = (0, 0, 0) if GRIDS[grid].solid else (0, 0)
    shapes = [Shape((GRIDS[grid].join(t, origin),)) for t in range(GRIDS[grid].tiles)]
    for area in range(1, size + 1):
        shapes = list(map(from_key, sorted({canonical(grid, shape, mobility) for shape in shapes})))
        if area < size:
            if len(shapes) > MOST_PARENTS:
                return None
            shapes = [larger for shape in shapes for larger in grown(grid, shape, [""])]
    return tuple(shapes)


def markings(cells: Sequence[Cell], marks: Counter[str]) -> Iterator[dict[Cell, str]]:
    """Every way to put these marks on different cells."""
    if not +marks:
        yield {}
        return
    mark = min(+marks)
    for chosen in combinations(cells, marks[mark]):
        others = [cell for cell in cells if cell not in chosen]
        for rest in markings(others, marks - Counter({mark: marks[mark]})):
            yield dict.fromkeys(chosen, mark) | rest


def grown(grid: str, shape: Shape, marks: Iterable[str]) -> Iterator[Shape]:
    for mark in marks:
        for cell in rim(grid, shape.cells):
            yield from_key((*key(shape), (cell, mark)))


def without(shape: Shape, cell: Cell) -> Shape:
    return from_key(tuple(each for each in key(shape) if each[0] != cell))


def resized(grid: str, shape: Shape, marks: Sequence[str]) -> Iterator[Shape]:
    """The shape with one cell more or less."""
    yield from grown(grid, shape, marks)
    whole = connected(grid, shape.cells)
    for cell in shape.cells:
        smaller = without(shape, cell)
        if smaller.cells and (not whole or connected(grid, smaller.cells)):
            yield smaller


def nearby(grid: str, shape: Shape, marks: Sequence[str]) -> Iterator[Shape]:
    """The shape with one mark changed or moved, or with one cell moved."""
    cells = dict(key(shape))
    for cell in shape.cells:
        for mark in marks:
            if mark != cells[cell]:
                yield from_key(tuple((cells | {cell: mark}).items()))
    for cell, mark in shape.marks.items():
        for other in shape.cells:
            if cells[other] < mark:
                yield from_key(tuple((cells | {cell: cells[other], other: mark}).items()))
    whole = connected(grid, shape.cells)
    for cell in shape.cells:
        for moved in grown(grid, without(shape, cell), [cells[cell]]):
            if cell not in moved.cells and (not whole or connected(grid, moved.cells)):
                yield moved


def likest(grid: str, old: Shape, images: Sequence[Shape]) -> tuple[int, Shape]:
    """The image that can cover most of `old`, after how unlike the two then are."""
    split = GRIDS[grid].split
    olds = [(*split(cell), mark) for cell, mark in key(old)]

    def agreement(image: Shape) -> int:
        """A cell earns 3, or 2 if its mark is wrong."""
        by_shift = Counter[tuple[int, ...]]()
        for cell, mark in key(image):
            tile, point = split(cell)
            for old_tile, old_point, old_mark in olds:
                if tile == old_tile:
                    by_shift[tuple(map(int.__sub__, point, old_point))] += 3 if mark == old_mark else 2
        return max(by_shift.values(), default=0)

    best = max(sorted(images, key=key), key=agreement)
    return 3 * max(len(old.cells), len(best.cells)) - agreement(best), best
