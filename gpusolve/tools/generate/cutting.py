"""Random pieces for a board: cut out of it, or grown with no regard for it."""

import heapq
from collections import Counter
from collections.abc import Iterable
from random import Random
from string import ascii_uppercase

from gpusolve.geometry import polyforms
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.position import connected, parts
from gpusolve.model import Cell, Mobility, Piece, Shape

Cut = list[list[Cell]]  # the cells of each piece

STIRS = 30  # moves tried per cell, to turn the first round patches into less regular pieces
STIRRED_CELLS = 50  # per piece, at most: a move costs as much as the piece is large


def cut(grid: str, cells: Iterable[Cell], count: int, random: Random) -> Cut:
    """Connected pieces of about equal size. There must be at least one for each part of the board."""
    regions = list(parts(grid, sorted(cells)))
    shares = [1] * len(regions)
    for _ in range(count - len(regions)):
        shares[max(range(len(regions)), key=lambda at: len(regions[at]) / (shares[at] + 1))] += 1
    pieces = [[seed] for region, share in zip(regions, shares) for seed in random.sample(region, share)]
    free = {cell for region in regions for cell in region}.difference(*pieces)
    edges = [GRIDS[grid].neighbours(piece[0]) for piece in pieces]
    smallest = [(1, at) for at in range(count)]
    while free:
        _, at = heapq.heappop(smallest)
        while edges[at]:
            if (cell := edges[at].pop(random.randrange(len(edges[at])))) in free:
                free.remove(cell)
                pieces[at].append(cell)
                edges[at] += GRIDS[grid].neighbours(cell)
                heapq.heappush(smallest, (len(pieces[at]), at))
                break
    return stir(grid, pieces, STIRS * min(sum(map(len, pieces)), STIRRED_CELLS * count), random)


def stir(grid: str, pieces: Cut, moves: int, random: Random) -> Cut:
    """Pass cells between neighbouring pieces: at first also between equals, then only from the larger."""
    pieces = [list(piece) for piece in pieces]
    owner = {cell: at for at, piece in enumerate(pieces) for cell in piece}
    cells, average = sorted(owner), len(owner) / len(pieces)
    for move in range(moves):
        cell = random.choice(cells)
        to = owner.get(random.choice(GRIDS[grid].neighbours(cell)), owner[cell])
        giver, taker = pieces[owner[cell]], pieces[to]
        level = 2 * move < moves and len(giver) == len(taker) and abs(len(giver) - average) < 1
        if giver is taker or not (level or len(giver) > len(taker)):
            continue
        if connected(grid, (other for other in giver if other != cell)):
            giver.remove(cell)
            taker.append(cell)
            owner[cell] = to
    return pieces


def grow(grid: str, board: Shape, count: int, random: Random) -> list[Shape]:
    """Connected shapes of about equal size that have, together, as many cells and marks as the board."""
    marks = [board.marks.get(cell, "") for cell in sorted(board.cells)]
    random.shuffle(marks)
    shapes = []
    for at in range(count):
        own = marks[at::count]
        cells: dict[Cell, str] = {}
        edge = [random.choice(sorted(board.cells))]
        while len(cells) < len(own):
            if (cell := edge.pop(random.randrange(len(edge)))) not in cells:
                cells[cell] = own[len(cells)]
                edge += GRIDS[grid].neighbours(cell)
        shapes.append(polyforms.from_key(tuple(cells.items())))
    return shapes


def piece_set(grid: str, shapes: Iterable[Shape], mobility: Mobility) -> tuple[Piece, ...]:
    """Equal shapes become copies. Each is held and listed by its shape alone, which gives nothing away."""
    copies = Counter(polyforms.canonical(grid, shape, mobility) for shape in shapes)
    names = list(ascii_uppercase) if len(copies) <= 26 else [f"P{n + 1}" for n in range(len(copies))]
    return tuple(
        Piece(name, (polyforms.from_key(key),), amount, amount, mobility)
        for name, (key, amount) in zip(names, sorted(copies.items()))
    )
