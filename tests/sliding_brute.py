"""Taking apart by the definition: every subset, every direction, one small step at a time."""

import random
from collections import Counter
from itertools import combinations

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Board, Piece, Placed, Puzzle, Shape

AXES = {"cube": [(1, 0, 0), (0, 1, 0), (0, 0, 1)], "prism": [(1, 0, 0), (0, 1, 0), (1, 1, 0), (0, 0, 1)]}
REACH = 14  # steps after which nothing in these small solids can still be met
RING = [(x, y, 1) for x in range(3) for y in range(3) if (x, y) != (1, 1)]
LINK = [(x, 1, z) for x in range(1, 4) for z in range(3) if (x, z) != (2, 1)]  # passes through RING


def swept(grid, cell, step):
    """The cells that hold points of this one's centre, a sixth of a step at a time."""
    if grid == "cube":
        return {GRIDS[grid].shift(cell, step)}
    tile, x, y, z = cell
    found = set()
    for sixths in range(1, 7):
        across, along = 6 * x + 2 + 2 * tile + sixths * step[0], 6 * y + 4 - 2 * tile + sixths * step[1]
        if across % 6 and along % 6 and across % 6 != along % 6:
            found.add((int(across % 6 > along % 6), across // 6, along // 6, z + step[2]))
    return found


def first_split(grid, pieces):
    """The level, and the two sides as they then lie; None if nothing ever leaves."""
    shift, numbers = GRIDS[grid].shift, range(1, len(pieces))
    steps = [tuple(sign * part for part in axis) for axis in AXES[grid] for sign in (1, -1)]
    frontier = [tuple(map(frozenset, pieces))]
    seen, level = set(frontier), 0
    while frontier:
        level, after = level + 1, []
        for state in frontier:
            for movers in (movers for size in numbers for movers in combinations(numbers, size)):
                others = [piece for at, piece in enumerate(state) if at not in movers]
                fixed = set().union(*others)
                for step in steps:
                    now = state
                    for _ in range(REACH):
                        if any(swept(grid, cell, step) & fixed for at in movers for cell in now[at]):
                            break
                        now = tuple(
                            frozenset(shift(cell, step) for cell in piece) if at in movers else piece
                            for at, piece in enumerate(now)
                        )
                        if now not in seen:
                            seen.add(now)
                            after.append(now)
                    else:
                        return level, [state[at] for at in movers], others
        frontier = after
    return None


def level(grid, pieces):
    """None unless every piece comes free."""
    if len(pieces) == 1:
        return 0
    found = first_split(grid, pieces)
    return found[0] if found and all(level(grid, side) is not None for side in found[1:]) else None


def levels(puzzle, solutions):
    found = (level(puzzle.grid, [placed.cells for placed in solution]) for solution in solutions)
    return Counter(each for each in found if each is not None)


def solid(grid, width, depth, height):
    points = [(x, y, z) for x in range(width) for y in range(depth) for z in range(height)]
    return [GRIDS[grid].join(tile, point) for point in points for tile in range(GRIDS[grid].tiles)]


def fixed_puzzle(grid, pieces, groups=None):
    """A puzzle whose one assembly has pieces on these cells, and that assembly."""
    names = [chr(65 + at) for at in range(len(pieces))]
    kinds = tuple(
        Piece(name, (Shape(tuple(cells)),), mobility="stationary", together=(groups or {}).get(name, ()))
        for name, cells in zip(names, pieces)
    )
    board = Board(Shape(tuple(cell for cells in pieces for cell in cells)))
    return Puzzle("fixed", grid, board, kinds), tuple(
        Placed(n, tuple(cells)) for n, cells in zip(names, pieces)
    )


def scattered(seed, grid):
    """Three or four pieces of cells strewn in a small box. Being in separate parts, they tangle readily."""
    chance = random.Random(f"{seed} {grid}")
    cells = solid(grid, 4, 4, 3) if grid == "cube" else solid(grid, 3, 3, 3)
    cells, count = chance.sample(cells, chance.randint(22, 36)), chance.randint(3, 4)
    return fixed_puzzle(grid, [cells[at::count] for at in range(count)])


def cage(grouped):
    """A closed box with nine single cubes that rattle in it. As one group, no two of them are a fault."""
    cells = solid("cube", 7, 7, 7)
    inside = [cell for cell in cells if min(cell) > 0 and max(cell) < 6]
    pieces = [sorted(set(cells) - set(inside)), *([cell] for cell in inside[:18:2])]
    return fixed_puzzle("cube", pieces, dict.fromkeys("ABCDEFGHIJ", ((1, 1),) * grouped))[0]
