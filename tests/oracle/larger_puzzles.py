"""Seeded puzzles of the kinds that particular methods are made for, which small random puzzles seldom are.

Each function draws one from a `random.Random`. Of gpusolve's grids they use only the cells and their
neighbours, to draw shapes; every answer comes from `brute`.
"""

from dataclasses import replace
from itertools import product

import brute
from random_puzzles import draw_pieces, draw_puzzle, grow, vary

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import ANY, Board, Cover, Piece, Puzzle, Shape

SQUARE = GRIDS["square"]
AMOUNTS = [*[(0, ANY)] * 5, (1, ANY), (0, 1), (1, 1), (2, 3), (0, 4), (0, 9), (5, ANY)]


def box(grid, sides):
    cells = (grid.join(tile, point) for point in product(*map(range, sides)) for tile in range(grid.tiles))
    return list(filter(grid.holds, cells))


def some_box(rng, grid, least, most):
    """The cells of a rectangle or a box. Its first side is its longest, so brute force has few states."""
    while True:
        cells = box(grid, sorted((rng.randint(1, 8) for _ in range(2 + grid.solid)), reverse=True))
        if least <= len(cells) <= most:
            return cells


def any_shape(rng, grid, size):
    return Shape(tuple(grow(rng, grid, (0,) * len(grid.axes), size)))


def cut_evenly(rng, grid, cells, size):
    left, parts = set(cells), []
    while left:
        parts.append(grow(rng, grid, min(left), rng.randint(size - 1, size), left))
        left -= set(parts[-1])
    return parts


def with_pieces(rng, bare, parts):
    """Pieces for these parts of the board. Now and then one gets another shape, which may not fit."""
    grid = GRIDS[bare.grid]
    pieces, _ = draw_pieces(rng, grid, parts, bare.board.shape.marks, bare, handed=False)
    if rng.random() < 0.25:
        pieces[0] = replace(pieces[0], shapes=(any_shape(rng, grid, len(parts[0])),), mobility="rotate")
    return replace(bare, pieces=tuple(pieces))


def cut_box(rng, grid, least=16, most=32):
    """Five to eight pieces in a box, which may have marks, gaps or ranges."""
    cells = some_box(rng, grid, least, most)
    parts = cut_evenly(rng, grid, cells, len(cells) // rng.randint(5, 7) + 1)
    marks = {cell: "a" for cell in cells if sum(cell) % 2} if rng.random() < 0.1 else {}
    empty = parts.pop() if rng.random() < 0.3 else []
    optional = frozenset([*empty, *rng.sample(cells, rng.choice([0, 4, len(cells)]))] if empty else [])
    board = Board(Shape(tuple(cells), marks), optional=optional)
    max_gaps = len(empty) + rng.randint(-1, 1) if empty and rng.random() < 0.5 else None
    puzzle = with_pieces(rng, Puzzle("", grid.name, board, (), max_gaps=max_gaps), parts)
    return replace(puzzle, pieces=vary(rng, grid, puzzle.pieces, False)) if rng.random() < 0.4 else puzzle


def rings(rng, grid):
    """One piece surrounds a cell, or nearly does, so that the proofs about holes have something to say."""
    cells = box(grid, (5, rng.randint(4, 5)))
    centre = (rng.randint(1, 3), rng.randint(1, 2))
    ring = [grid.shift(centre, step) for step in product((-1, 0, 1), repeat=2) if any(step)]
    ring = rng.sample(ring, rng.randint(7, 8))
    rest = cut_evenly(rng, grid, set(cells) - {*ring, centre}, 5)
    hole = rng.choice(["filled", "optional", "off the board", "unfilled"])
    if hole == "off the board":
        cells.remove(centre)
    board = Board(Shape(tuple(cells)), optional=frozenset([centre] if hole == "optional" else []))
    puzzle = with_pieces(rng, Puzzle("", grid.name, board, ()), [*rest, ring])
    extra = {"filled": 1, "unfilled": 2}.get(hole)
    spare = [Piece("spare", (any_shape(rng, grid, extra),), 0, ANY)] if extra else []
    return replace(puzzle, pieces=(*puzzle.pieces, *spare))


def rectangles(rng, grid):
    """A rectangle that has been cut straight across a few times, with a part left out now and then."""
    cells = box(grid, (rng.randint(5, 9), rng.randint(4, 6)))
    parts = [cells]
    for _ in range(rng.randint(3, 6)):
        parts.sort(key=len)
        whole = parts.pop()
        axis = rng.choice([axis for axis in (0, 1) if whole[0][axis] < whole[-1][axis]])
        line = rng.randrange(whole[0][axis], whole[-1][axis])
        parts += [[c for c in whole if c[axis] <= line], [c for c in whole if c[axis] > line]]
    gaps = rng.random() < 0.25
    bare = Puzzle("", grid.name, Board(Shape(tuple(cells))), (), gaps)
    return replace(
        bare, pieces=tuple(draw_pieces(rng, grid, parts[1:] if gaps else parts, {}, bare, False)[0])
    )


def repeated_pieces(rng, grid, amounts=AMOUNTS):
    return tuple(
        Piece(name, (any_shape(rng, grid, size),), *rng.choice(amounts), rng.choice(["mirror", "rotate"]))
        for name, size in zip("ABC", rng.sample([1, 2, 2, 3, 3, 4], rng.randint(1, 3)))
    )


def strip(grid, across, length):
    return Shape(tuple(box(grid, (length, across, 1)[: 2 + grid.solid])))


def tiling(rng, grid):
    """Any number of a few small pieces in a long strip. The total or a key may need several words."""
    across = rng.randint(2, 4) if grid.tiles == 1 else 1
    board = Board(strip(grid, across, rng.choice([12, 24, 72, 140]) // min(grid.tiles, 12) // across + 1))
    pieces = repeated_pieces(rng, grid, rng.choice([AMOUNTS, [(0, ANY)], [(0, ANY)]]))
    return Puzzle("", grid.name, board, pieces, gaps=rng.random() < 0.2)


def loose(rng, grid):
    """Two small pieces on a roomy board."""
    pieces = tuple(Piece(name, (any_shape(rng, grid, rng.randint(1, 2)),)) for name in "AB")
    return Puzzle("", grid.name, Board(Shape(tuple(some_box(rng, grid, 34, 48)))), pieces, gaps=True)


def magnified(rng, grid):
    """Pieces so large that a placement spans words of a key: each square has become nine or sixteen."""
    cells, scale = some_box(rng, grid, 12, 16), rng.randint(3, 4)

    def grown(small):
        return [(scale * x + i, scale * y + j) for x, y in small for i, j in box(grid, (scale, scale))]

    parts = cut_evenly(rng, grid, cells, 4)
    pieces = tuple(Piece(f"P{at}", (Shape(tuple(grown(part))),)) for at, part in enumerate(parts))
    return Puzzle("", grid.name, Board(Shape(tuple(grown(cells)))), pieces)


def sticks(rng, grid):
    """Most would have more solutions if pieces could cross."""
    any_will_do = rng.random() < 0.25 or grid.name not in brute.ROUND_A_POINT
    while True:
        table = brute.kinds(puzzle := some_sticks(rng, grid))
        crossing = replace(puzzle, grid="hexagon-sticks")  # where brute force bars nothing
        if any_will_do or brute.total(puzzle, table, 3_000) < brute.total(crossing, table, 3_000) < 600:
            return puzzle


def some_sticks(rng, grid):
    """With every feature mixed in, or on the edges of a few tiles."""
    if rng.random() < 0.3:
        puzzle = draw_puzzle(rng, grid, "", rng.random() < 0.3)
        return replace(puzzle, placed=puzzle.placed[:1])  # two may cross
    if grid.name == "triangle-sticks" and rng.random() < 0.6:  # a hexagon, which has twelve symmetries
        tiles = [(0, 0, 0), (1, 0, 0), (0, 0, -1), (1, -1, 0), (0, -1, -1), (1, -1, -1)]
    else:
        tiles = box(grid.tiling, rng.choice([(2, 2), (3, 2)] if grid.name == "square-sticks" else [(2, 2)]))
    cells = list(grid.edges_of(tiles))
    for _ in range(rng.choice([0, 0, 1, 2])):
        cells.remove(rng.choice(cells))
    bare = Puzzle("", grid.name, Board(Shape(tuple(cells))), ())
    if rng.random() < 0.4:
        return with_pieces(rng, bare, cut_evenly(rng, grid, cells, rng.randint(3, 4)))
    straight = Piece("I", (Shape(((0, 0, 0), (0, 1, 0))),), *rng.choice([(0, ANY), (2, 2), (2, 3)]))
    pieces, gaps = (straight, *repeated_pieces(rng, grid, AMOUNTS[:8])[:2]), rng.random() < 0.3
    return replace(bare, pieces=pieces, gaps=gaps, max_gaps=rng.choice([1, 2]) if gaps else None)


def with_challenges(rng, puzzle):
    """The board gains a cell or two. Each is in a group with some old cells; a challenge opens one."""
    grid, cells = GRIDS[puzzle.grid], list(puzzle.board.shape.cells)
    rim = sorted({near for cell in cells for near in grid.neighbours(cell)} - set(cells))
    taken = {cell for placed in puzzle.placed for cell in placed.cells} | brute.open_cells(puzzle)
    free = sorted(set(cells) - taken)
    added = rng.sample(rim, rng.randint(1, 2))
    groups = [[cell, *rng.sample(free, min(len(free), rng.randint(1, 3)))] for cell in added]
    names = [tuple(f"g{g}c{at}" for at in range(len(group))) for g, group in enumerate(groups)]
    labels = {name: cell for own, group in zip(names, groups) for name, cell in zip(own, group)}
    shape = replace(puzzle.board.shape, cells=(*cells, *added))
    board = replace(puzzle.board, shape=shape, labels={**puzzle.board.labels, **labels}, groups=tuple(names))
    return replace(puzzle, board=board)


def side_by_side(covers):
    """One exact cover of several that share no item. Its total is the product of theirs."""
    items, options, colours = [], [], []
    for number, cover in enumerate(covers):
        options += [tuple(len(items) + item for item in option) for option in cover.options]
        colours += cover.colours or [("",) * len(option) for option in cover.options]
        items += [replace(item, name=f"{item.name}.{number}") for item in cover.items]
    return Cover("", tuple(items), tuple(options), tuple(colours) if any(map(any, colours)) else ())
