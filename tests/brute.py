"""A plain, slow solver to check the real one against. It uses nothing of gpusolve but the records.

Its geometry is its own too: a cell is the point at its centre, and a turn is a turn by an angle.
"""

import math
import operator
from collections import Counter
from functools import cache, partial
from itertools import combinations, permutations, product

import brute_rules

from gpusolve.model import Cover, Placed

HEIGHT = math.sqrt(3) / 2
# Each tile's centre along the grid's own axes, and how many turns the plane has.
FLAT = {
    "square": ([(0.5, 0.5)], 4),
    "hexagon": ([(0, 0)], 6),
    "triangle": ([(1 / 3, 2 / 3), (2 / 3, 1 / 3)], 6),
    "tan": ([(1 / 6, 0.5), (0.5, 5 / 6), (5 / 6, 0.5), (0.5, 1 / 6)], 4),
    "octagon": ([(0.5, 0.5), (1, 1)], 4),
    "square-sticks": ([(0.5, 0), (0, 0.5)], 4),
    "triangle-sticks": ([(0.5, 0), (0, 0.5), (0.5, 0.5)], 6),
    "hexagon-sticks": ([(-0.5, 0), (0, -0.5), (-0.5, -0.5)], 6),
}
# The sticks that meet at the origin, in their order round it. On hexagons only three meet, so none can cross.
ROUND_A_POINT = {
    "square-sticks": [(0, 0, 0), (1, 0, 0), (0, -1, 0), (1, 0, -1)],
    "triangle-sticks": [(0, 0, 0), (2, 0, 0), (1, 0, 0), (0, -1, 0), (2, -1, -1), (1, 0, -1)],
}

# The centre of each tetrahedron at the origin, in eighths of a cube.
TETRAHEDRA = {
    "rhombic": [
        tuple({a: face, b: edge}.get(axis, 4) for axis in range(3))
        for a, face, b, edge in product(range(3), (1, 7), range(3), (2, 6))
        if a != b
    ],
    "tetra-octa": [
        *((4, 4, 4), (2, 2, 6), (2, 6, 2), (6, 2, 2), (6, 6, 6)),
        *((12, 4, 4), (10, 2, 2), (10, 6, 6), (14, 2, 6), (14, 6, 2)),
    ],
}

TILED = ("triangle", "tan", "octagon", "prism", *TETRAHEDRA, *ROUND_A_POINT, "hexagon-sticks")


class TooManyError(Exception):
    """The search took more steps than it was allowed."""


def whole(values):
    rounded = tuple(round(value) for value in values)
    return rounded if all(abs(a - b) < 1e-6 for a, b in zip(values, rounded)) else None


def flat_move(grid, step, flip):
    centres, turns = FLAT[grid]
    cos, sin = math.cos(2 * math.pi * step / turns), math.sin(2 * math.pi * step / turns)

    def move(cell):
        tile = cell[0] if len(centres) > 1 else 0
        x, y = cell[-2] + centres[tile][0], cell[-1] + centres[tile][1]
        x, y = (x - y / 2, y * HEIGHT) if turns == 6 else (x, y)
        x = -x if flip else x
        x, y = x * cos - y * sin, x * sin + y * cos
        x, y = (x + y / HEIGHT / 2, y / HEIGHT) if turns == 6 else (x, y)
        ((tile, point),) = [(t, p) for t, (u, v) in enumerate(centres) if (p := whole((x - u, y - v)))]
        return (tile, *point) if len(centres) > 1 else point

    return move


def solid_move(axes, signs, diagonal):
    def move(cell):
        if diagonal:
            along = sum(a * b for a, b in zip(cell, diagonal))
            cell = whole([2 * along * d / 3 - c for c, d in zip(cell, diagonal)])
        return cell and tuple(sign * cell[axis] for axis, sign in zip(axes, signs))

    return move


def prism_move(flat, sign):
    return lambda cell: (*flat(cell[:3]), sign * cell[3])


def tetrahedron_move(grid, turn):
    centres, paired = TETRAHEDRA[grid], grid == "tetra-octa"

    def move(cell):
        tile, x, y, z = cell
        cube = (2 * x + y + z if paired else x, y, z)
        centre = turn([8 * a + b for a, b in zip(cube, centres[tile])])
        for tile, own in enumerate(centres):
            (x, dx), (y, dy), (z, dz) = (divmod(a - b, 8) for a, b in zip(centre, own))
            if not (dx or dy or dz or (paired and (x + y + z) % 2)):
                return tile, (x - y - z) // 2 if paired else x, y, z

    return move


@cache
def moves(grid):
    """Pairs of a function on cells, None off the grid, and whether it reflects. The identity is first."""
    if grid in FLAT:
        return [
            (cache(flat_move(grid, s, flip)), flip) for flip in (False, True) for s in range(FLAT[grid][1])
        ]
    if grid == "prism":
        return [
            (cache(prism_move(m, sign)), flip != (sign < 0))
            for m, flip in moves("triangle")
            for sign in (1, -1)
        ]
    if grid in TETRAHEDRA:
        return [
            (cache(tetrahedron_move(grid, lambda p, m=m: m(tuple(p)))), flip) for m, flip in moves("cube")
        ]
    diagonals = [None, (1, 1, 1), (1, 1, -1), (1, -1, 1), (-1, 1, 1)] if grid == "sphere" else [None]
    found = []
    for diagonal, axes, signs in product(diagonals, permutations(range(3)), product((1, -1), repeat=3)):
        swaps = sum(a > b for a, b in combinations(axes, 2))
        found.append((cache(solid_move(axes, signs, diagonal)), math.prod(signs) * (-1) ** swaps < 0))
    return found


def carry(grid, cells, source, target):
    """Shift cells as `source` would have to be shifted to reach the point of `target`."""
    by = list(map(operator.sub, target, source))
    if grid in TILED:
        by[0] = 0
    return [tuple(map(operator.add, cell, by)) for cell in cells]


def images(grid, cells, mobility):
    """Lists of cells, in the same order as `cells`, at no particular position."""
    near = carry(grid, cells, cells[0], (0, 0, 0, 0))
    allowed = [move for move, flip in moves(grid) if mobility == "mirror" or not flip]
    turned = [[move(cell) for cell in near] for move in allowed[: 1 if mobility == "translate" else None]]
    return [image for image in turned if None not in image]


def laps(puzzle):
    """For each component of a cell that wraps, its least value and its period."""
    columns = list(zip(*puzzle.board.shape.cells))
    wrapped = ["xy".index(axis) + (puzzle.grid in TILED) for axis in puzzle.board.wrap]
    return {at: (min(columns[at]), len(set(columns[at]))) for at in wrapped}


def home(cells, wrapped):
    """Bring cells that have gone round a cylinder or a torus back onto it."""
    if not wrapped:
        return cells
    return [
        tuple(
            (c - wrapped[at][0]) % wrapped[at][1] + wrapped[at][0] if at in wrapped else c
            for at, c in enumerate(cell)
        )
        for cell in cells
    ]


def placements(puzzle, piece, free):
    """A set of placements, each a frozenset of (cell, the piece's mark on it)."""
    under = puzzle.board.shape.marks
    found, wrapped = set(), laps(puzzle)
    for shape in piece.shapes:
        if not shape.cells:
            continue
        marks = [shape.marks.get(cell, "") for cell in shape.cells]
        positions = [shape.cells]
        if piece.mobility != "stationary":
            held = {tuple(image) for image in images(puzzle.grid, shape.cells, piece.mobility)}
            positions = [
                carry(puzzle.grid, image, image[0], cell)
                for image in held
                for cell in free
                if puzzle.grid not in TILED or cell[0] == image[0][0]
                if wrapped or carry(puzzle.grid, image[-1:], image[0], cell)[0] in free  # a quick first test
            ]
            positions = [p for p in (home(p, wrapped) for p in positions) if len(set(p)) == len(p)]
        for cells in filter(free.issuperset, positions):
            pairs = [(mark, under.get(cell, "")) for cell, mark in zip(cells, marks)]
            if all(
                a == b if puzzle.fits is None else not a or not b or (a, b) in puzzle.fits for a, b in pairs
            ):
                found.add(frozenset(zip(cells, marks)))
    return frozenset(found)


def open_cells(puzzle):
    return {puzzle.board.labels[label] for label in puzzle.board.opened}


def may_lie(puzzle, piece, spot):
    """Whether the rules let a piece lie there, beside its placed copies. Symmetries go by such placements."""
    own = [Placed(piece.name, tuple(cell for cell, _ in spot))]
    copies = [placed for placed in puzzle.placed if placed.piece == piece.name]
    return all(
        obeys(puzzle, own + others, [rule])
        for rule, others in [("on-border", []), ("copies-apart", copies)]
        if rule in puzzle.rules
    )


def kinds(puzzle):
    """(name, placements, low, high) for each piece, and then for each placed copy."""
    free = set(puzzle.board.shape.cells) - open_cells(puzzle)
    free -= {cell for placed in puzzle.placed for cell in placed.cells}
    found = []
    for piece in puzzle.pieces:
        used = sum(placed.piece == piece.name for placed in puzzle.placed)
        low, high = max(piece.low - used, 0), piece.high - used
        spots = placements(puzzle, piece, free) if high else frozenset()
        # Two upper bounds that are both out of reach are the same bound, as far as symmetry goes.
        reach = min(len(spots), len(free) // min(map(len, spots), default=1))
        found.append(
            (piece.name, frozenset(filter(partial(may_lie, puzzle, piece), spots)), low, min(high, reach))
        )
    marks = puzzle.board.shape.marks if puzzle.fits is None else {}
    for placed in puzzle.placed:
        found.append(
            (placed.piece, frozenset([frozenset((c, marks.get(c, "")) for c in placed.cells)]), 1, 1)
        )
    return found


def barred_by(grid, cells):
    """The pairs of sticks with which another piece would cross one that has these cells."""
    pairs, ring = set(), ROUND_A_POINT.get(grid, [])
    for x, y in {(x - dx, y - dy) for tile, x, y in cells for t, dx, dy in ring if t == tile} if ring else ():
        for a, b, c, d in combinations([(t, x + dx, y + dy) for t, dx, dy in ring], 4):
            pairs.update(
                other for own, other in [((a, c), (b, d)), ((b, d), (a, c))] if cells.issuperset(own)
            )
    return pairs


class Rules:
    """A state is the cells that are left, as bits; the copies used of each kind; the gaps so far; and the
    pairs of sticks that no piece may have, since it would cross one that is laid.
    """

    def __init__(self, puzzle, table):
        cells = sorted(set(puzzle.board.shape.cells) - open_cells(puzzle))
        bits = {cell: 1 << at for at, cell in enumerate(cells)}
        self.start = (sum(bits.values()), (0,) * len(table), 0, frozenset())
        self.low, self.high = [low for _, _, low, _ in table], [high for *_, high in table]
        self.optional = {bits[cell] for cell in cells if puzzle.gaps or cell in puzzle.board.optional}
        self.max_gaps = puzzle.max_gaps
        self.starting = {bit: [] for bit in bits.values()}
        for kind, (_, spots, _, _) in enumerate(table):
            for spot in sorted(spots, key=sorted):
                own = {cell for cell, _ in spot}
                bars = {bits[a] + bits[b] for a, b in barred_by(puzzle.grid, own) if a in bits and b in bits}
                self.starting[bits[min(own)]].append((kind, spot, sum(map(bits.get, own)), bars))

    def choices(self, left, used, gaps, barred):
        """Each way to settle the first cell that is left: what is laid on it, and the next state."""
        first = left & -left
        for kind, spot, covered, bars in self.starting[first]:
            if used[kind] < self.high[kind] and covered & left == covered:
                if any(covered & pair == pair for pair in barred):
                    continue
                rest, more = left - covered, (*used[:kind], used[kind] + 1, *used[kind + 1 :])
                still = frozenset(pair for pair in barred | bars if pair & rest == pair)
                yield [(kind, spot)], (rest, more, gaps, still)
        if first in self.optional and gaps != self.max_gaps:
            yield [], (left - first, used, gaps + 1, barred)

    def enough(self, used):
        return all(copies >= low for copies, low in zip(used, self.low))


def obeys(puzzle, solution, rules=None):
    pieces, wrapped = [(placed.piece, placed.cells) for placed in solution], laps(puzzle)
    return brute_rules.obeys(puzzle, pieces, lambda cells: home(cells, wrapped), rules)


def spend(budget):
    if next(budget, None) is None:
        raise TooManyError


def packings(puzzle, table, steps):
    """Each solution as a frozenset of (kind, placement)."""
    rules, found, budget = Rules(puzzle, table), [], iter(range(steps))

    def extend(chosen, left, used, *more):
        spend(budget)
        if left:
            for laid, state in rules.choices(left, used, *more):
                extend(chosen + laid, *state)
        elif rules.enough(used) and (not puzzle.rules or obeys(puzzle, as_solution(table, chosen))):
            found.append(frozenset(chosen))

    extend([], *rules.start)
    return found


def total(puzzle, table, steps):
    """The number of packings, where they are too many to list. The ways to reach one state are added up."""
    if puzzle.rules:
        return len(packings(puzzle, table, steps))
    rules, budget = Rules(puzzle, table), iter(range(steps))
    # Copies past the least need no counting if the most is out of reach, nor do gaps that have no bound.
    bounded = {piece.name for piece in puzzle.pieces if piece.high < len(puzzle.board.shape.cells)}
    caps = [high if name in bounded else low for name, _, low, high in table]
    ways = Counter([rules.start])
    for bit in rules.starting:
        for state in [state for state in ways if state[0] & bit]:
            spend(budget)
            before = ways.pop(state)
            for _, (left, used, gaps, barred) in rules.choices(*state):
                counted = 0 if puzzle.max_gaps is None else gaps
                ways[left, tuple(map(min, used, caps)), counted, barred] += before
    return sum(number for (_, used, *_), number in ways.items() if rules.enough(used))


def covers(cover, steps=10**8):
    """Each solution as a tuple of options, by trying every subset in which no item is used too often."""
    usable = [
        at for at, option in enumerate(cover.options) if not all(cover.items[i].secondary for i in option)
    ]
    subsets, budget = [()], iter(range(steps))
    for chosen in subsets:  # which grows on the way
        spend(budget)
        uses = [[] for _ in cover.items]
        for option in chosen:
            for at, item in enumerate(cover.options[option]):
                uses[item].append(cover.colours[option][at] if cover.colours else "")
        if all(
            len(use) < 2 or (len(set(use)) == 1 and use[0]) if item.secondary else len(use) <= item.high
            for item, use in zip(cover.items, uses)
        ):
            subsets += [(*chosen, option) for option in usable if not chosen or option > chosen[-1]]
            if all(item.secondary or len(use) >= item.low for item, use in zip(cover.items, uses)):
                yield chosen


def as_solution(table, packing):
    return tuple(Placed(table[kind][0], tuple(sorted(cell for cell, _ in spot))) for kind, spot in packing)


def solutions(puzzle, steps=10**8):
    if isinstance(puzzle, Cover):
        return [tuple(Placed("", (), option) for option in chosen) for chosen in covers(puzzle, steps)]
    table = kinds(puzzle)
    return [as_solution(table, packing) for packing in packings(puzzle, table, steps)]


def count(puzzle):
    return len(solutions(puzzle))


def key(solution):
    """A value that does not depend on the order of pieces or cells. Under `fits`, solutions can share one."""
    return frozenset((p.piece, frozenset(p.cells)) if p.option is None else p.option for p in solution)


def laid_again(puzzle, cells, mobility):
    """The cells of a board, turned and shifted in each way that might give the board again."""
    grid, wrapped = puzzle.grid, laps(puzzle)
    if not wrapped:
        return [carry(grid, image, min(image), cells[0]) for image in images(grid, cells, mobility)]
    # The first cell again, once round each way. A turn is of use only if these stay the first cell.
    again = [
        tuple(c + period * (k == at) for k, c in enumerate(cells[0])) for at, (_, period) in wrapped.items()
    ]
    laid = [
        home(carry(grid, image, image[0], target), wrapped)
        for image in images(grid, [*cells, *again], mobility)
        for target in cells
    ]
    return [image[: len(cells)] for image in laid if set(image[len(cells) :]) == {image[0]}]


def board_symmetries(puzzle, reflections=True):
    """Each as a dict from cell to cell, for the cells that are not open."""
    board, opened = puzzle.board, open_cells(puzzle)
    cells = sorted(board.shape.cells)
    trait = {c: c in opened or (board.shape.marks.get(c), puzzle.gaps or c in board.optional) for c in cells}
    found = set()
    for image in laid_again(puzzle, cells, "mirror" if reflections else "rotate"):
        if all(trait.get(after) == trait[before] for before, after in zip(cells, image)):
            found.add(tuple(after for after in image if after not in opened))
    kept = [cell for cell in cells if cell not in opened]
    while more := {tuple(map(dict(zip(kept, a)).get, b)) for a in found for b in found} - found:
        found |= more  # the partial turns of spheres are no group by themselves
    return [dict(zip(kept, image)) for image in sorted(found)]


def moved(spot, turn):
    return frozenset((turn[cell], mark) for cell, mark in spot)


def puzzle_symmetries(puzzle, table, reflections=True):
    """Pairs of a symmetry of the board and the kind that each kind becomes, where there is one."""
    alike = {}
    for kind, (_, *traits) in enumerate(table):
        alike.setdefault(tuple(traits), []).append(kind)
    for turn in board_symmetries(puzzle, reflections):
        becomes = {}
        for (spots, low, high), group in alike.items():
            partners = alike.get((frozenset(moved(spot, turn) for spot in spots), low, high), [])
            if len(partners) == len(group):
                becomes.update(zip(group, partners))
        if len(becomes) == len(table):
            yield turn, becomes


def classes(puzzle, reflections=True, steps=10**8, table=None):
    """The solutions, grouped into orbits."""
    if isinstance(puzzle, Cover):
        return [[solution] for solution in solutions(puzzle, steps)]
    table = table or kinds(puzzle)
    every = packings(puzzle, table, steps)
    symmetries = list(puzzle_symmetries(puzzle, table, reflections))
    left, orbits = set(every), []
    for packing in every:
        if packing in left:
            orbit = {frozenset((to[k], moved(spot, turn)) for k, spot in packing) for turn, to in symmetries}
            assert orbit <= left
            left -= orbit
            orbits.append([as_solution(table, each) for each in orbit])
    return orbits


def distinct(puzzle, reflections=True):
    return len(classes(puzzle, reflections))
