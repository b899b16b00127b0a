"""The named rules, as plain tests of a finished solution: a list of (the piece's name, its cells)."""

import math
from functools import cache
from itertools import combinations, product

from gpusolve.geometry.grids import GRIDS


def neighbours(grid, cell):
    return GRIDS[grid].neighbours(cell)


@cache
def meeting(grid, cell):
    """The cells that have a point in common with this one."""
    grid = GRIDS[grid]
    if grid.round or grid.sticks:
        return grid.neighbours(cell)
    tile, point = grid.split(cell)
    if any(point):
        return [grid.shift(near, point) for near in meeting(grid.name, grid.join(tile, [0] * len(point)))]
    own, points = grid.polyhedron(cell).vertices, product(range(-2, 3), repeat=len(point))
    near = [grid.join(t, at) for at in points for t in range(grid.tiles) if math.hypot(*grid.place(at)) < 3.5]
    shared = (c for c in near if any(math.dist(*ends) < 1e-6 for ends in product(own, grid.polyhedron(c)[0])))
    return list(filter(grid.holds, shared))


def obeys(puzzle, solution, home, rules=None):
    """`home` brings a list of cells round the joined edges."""
    board, grid = set(puzzle.board.shape.cells), puzzle.grid
    owner = {cell: at for at, (_, cells) in enumerate(solution) for cell in cells}

    def touching(around):
        pairs = ((at, owner.get(near)) for cell, at in owner.items() for near in home(around(grid, cell)))
        return [(solution[a][0], solution[b][0]) for a, b in pairs if b is not None and a != b]

    def is_crossroads(x, y):
        ring = [owner.get(cell) for cell in home([(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)])]
        return None not in ring and all(ring[k] != ring[k - 1] for k in range(4))

    def lines(cells):
        after = {(k, c): (*c[:k], c[k] + 1, *c[k + 1 :]) for c in cells for k in range(len(c))}
        return {(k, c[k]) for (k, c), near in zip(after, home(list(after.values()))) if near in cells}

    def is_outer(cells):
        return not all(board.issuperset(home(neighbours(grid, cell))) for cell in cells)

    tests = {
        "no-touching": lambda: not touching(neighbours),
        "no-touching-corners": lambda: not touching(meeting),
        "copies-apart": lambda: all(a != b for a, b in touching(neighbours)),
        "no-crossroads": lambda: not any(is_crossroads(*cell) for cell in owner),
        "fault-free": lambda: set().union(*(lines(set(cells)) for _, cells in solution)) == lines(board),
        "on-border": lambda: all(is_outer(cells) for _, cells in solution),
    }
    return all(tests[rule]() for rule in (puzzle.rules if rules is None else rules))


NAMES = ("no-touching", "no-touching-corners", "copies-apart", "no-crossroads", "fault-free", "on-border")
ONLY_ON = {"no-crossroads": ("square",), "fault-free": ("square", "cube")}
CHOICES = [*combinations(NAMES, 1), *combinations(NAMES, 2)]
