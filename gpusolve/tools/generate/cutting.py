"""Random pieces for a board: cut out of it, or grown with no regard for it."""

import heapq
from collections import Counter
from collections.abc import Iterable
from random import Random
from string import ascii_uppercase

from gpusolve.geometry import polyforms
from gpusolve.geometry.crossings import crossed
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.position import connected, parts
from gpusolve.model import Cell, Mobility, Piece, Shape
from gpusolve.model.allowance import tick
from gpusolve.motion.axes import as_rows, axes_of

Cut = list[list[Cell]]  # the cells of each piece

STIRS = 30  # moves tried per cell, to turn the first round patches into less regular pieces
STIRRED_CELLS = 50  # per piece, at most: a move costs as much as the piece is large
LIFTS = 12  # tried for each piece, before its size is halved


def cut(grid: str, cells: Iterable[Cell], count: int, random: Random) -> Cut:
    """Connected pieces of about equal size. There must be at least one for each part of the board."""
    shares = _shares(grid, cells, count)
    while not (pieces := _patches(grid, shares, random)):
        tick()
    return stir(grid, pieces, STIRS * min(sum(map(len, pieces)), STIRRED_CELLS * count), random)


def _patches(grid: str, shares: list[tuple[list[Cell], int]], random: Random) -> Cut | None:
    """Pieces that grow from random cells, the smallest first. None if sticks got in each other's way."""
    pieces = [[seed] for region, share in shares for seed in random.sample(region, share)]
    free = {cell for region, _ in shares for cell in region}.difference(*pieces)
    edges = [GRIDS[grid].neighbours(piece[0]) for piece in pieces]
    owner = {piece[0]: at for at, piece in enumerate(pieces)}
    smallest = [(1, at) for at in range(len(pieces))]
    while free and smallest:
        _, at = heapq.heappop(smallest)
        while edges[at]:
            cell = edges[at].pop(random.randrange(len(edges[at])))
            if cell in free and crossed(GRIDS[grid], owner, cell, at) is None:
                free.remove(cell)
                owner[cell] = at
                pieces[at].append(cell)
                edges[at] += GRIDS[grid].neighbours(cell)
                heapq.heappush(smallest, (len(pieces[at]), at))
                break
    return None if free else pieces


def _shares(grid: str, cells: Iterable[Cell], count: int) -> list[tuple[list[Cell], int]]:
    """Each part of the board, and the number of pieces to cut from it."""
    regions = list(parts(grid, sorted(cells)))
    shares = [1] * len(regions)
    for _ in range(count - len(regions)):
        shares[max(range(len(regions)), key=lambda at: len(regions[at]) / (shares[at] + 1))] += 1
    return list(zip(regions, shares))


def stir(grid: str, pieces: Cut, moves: int, random: Random) -> Cut:
    """Pass cells between neighbouring pieces: at first also between equals, then only from the larger."""
    pieces = [list(piece) for piece in pieces]
    owner = {cell: at for at, piece in enumerate(pieces) for cell in piece}
    cells, average = sorted(owner), len(owner) / len(pieces)
    for move in range(moves):
        tick()
        cell = random.choice(cells)
        to = owner.get(random.choice(GRIDS[grid].neighbours(cell)), owner[cell])
        giver, taker = pieces[owner[cell]], pieces[to]
        level = 2 * move < moves and len(giver) == len(taker) and abs(len(giver) - average) < 1
        if giver is taker or not (level or len(giver) > len(taker)):
            continue
        if crossed(GRIDS[grid], owner, cell, to) is not None:
            continue
        if connected(grid, (other for other in giver if other != cell)):
            giver.remove(cell)
            taker.append(cell)
            owner[cell] = to
    return pieces


def lifted_cut(grid: str, cells: Iterable[Cell], count: int, random: Random) -> Cut:
    """A cut of cubes or prisms that nearly always comes apart: each piece is lifted straight off the rest.

    The pieces are of equal size where the solid allows.
    """
    return [
        piece
        for region, share in _shares(grid, cells, count)
        for piece in _lift_all(grid, region, share, random) or cut(grid, region, share, random)
    ]


def _lift_all(grid: str, cells: Iterable[Cell], count: int, random: Random) -> Cut | None:
    """None if this attempt found no way."""
    rest, pieces = sorted(cells), []
    for left in range(count, 1, -1):
        share = len(rest) // left
        for attempt in range(LIFTS * (share.bit_length() + 1)):
            tick()
            lifted = _lift(grid, rest, size := max(1, share >> attempt // LIFTS), random)
            # Scraps that the piece cuts off go with it.
            others = max(parts(grid, sorted(set(rest).difference(lifted))), key=len, default=[])
            if size * 3 // 4 <= len(rest) - len(others) <= share * 5 // 4:
                break
        else:
            return None
        pieces.append(sorted(set(rest).difference(others)))
        rest = sorted(others)
    return [*pieces, rest]


def _lift(grid: str, cells: list[Cell], size: int, random: Random) -> list[Cell]:
    """Up to so many connected cells that, in one direction, have none of the others in their way."""
    views = axes_of(grid).views
    seen = (as_rows(cells) @ views[random.randrange(len(views))].T * random.choice((1, -1))).tolist()
    lines: dict[tuple[int, int], list[Cell]] = {}
    for (u, v, _), cell in sorted(zip(seen, cells)):
        lines.setdefault((u, v), []).append(cell)
    line_of = {cell: line for line in lines.values() for cell in line}
    piece: list[Cell] = []
    edge = [random.choice(list(lines.values()))[-1]]
    while edge and len(piece) < size:
        cell = edge.pop(random.randrange(len(edge)))
        if line_of.get(cell, [])[-1:] == [cell]:
            piece.append(line_of[cell].pop())
            edge += GRIDS[grid].neighbours(cell)
    return piece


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
    """Equal shapes become copies. Each is held and listed by its shape alone, which gives nothing away.

    A solid keeps its hand whatever its mobility, so that real pieces made from the file fit.
    """
    turning: Mobility = "rotate" if GRIDS[grid].solid else mobility
    copies = Counter(polyforms.canonical(grid, shape, turning) for shape in shapes)
    names = list(ascii_uppercase) if len(copies) <= 26 else [f"P{n + 1}" for n in range(len(copies))]
    return tuple(
        Piece(name, (polyforms.from_key(key),), amount, amount, mobility)
        for name, (key, amount) in zip(names, sorted(copies.items()))
    )
