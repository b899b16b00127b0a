"""Seeded random puzzles with labelled edges, and their solutions by brute force.

A placement is (piece, cells, edges), with the last two as frozensets. Only the grids' tables are shared with
the code under test.
"""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement, product

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import ANY, Board, Piece, Placed, Puzzle, Shape

KINDS = ("square", "square", "square", "triangle", "hexagon", "cube", "tan", "octagon", "prism", "sphere")
KINDS += ("hexagon-sticks",)  # which cannot cross
MOST_SOLUTIONS = 1_500


def key(solution):
    return frozenset((each.piece, frozenset(each.cells), frozenset(each.edges)) for each in solution)


def turn(grid, transform, cell):
    """None if the cell leaves the grid."""
    tile, point = grid.split(cell)
    moved = [sum(m * x for m, x in zip(row, point)) for row in transform.matrix]
    if not any(value % transform.divisor for value in moved):
        point = [value // transform.divisor + by for value, by in zip(moved, transform.offsets[tile])]
        return grid.join(transform.tiles[tile], point)


def between(grid, a, b):
    return [y - x for x, y in zip(grid.split(a)[1], grid.split(b)[1])]


class Brute:
    """`keeps` is a further test of a finished solution."""

    def __init__(self, puzzle, keeps=lambda solution: True):
        self.puzzle, self.grid, self.keeps = puzzle, GRIDS[puzzle.grid], keeps
        board = puzzle.board
        self.cells = set(board.shape.cells)
        self.opened = {board.labels[label] for label in board.opened}
        sizes = [len({self.grid.split(cell)[1][axis] for cell in self.cells}) for axis in (0, 1)]
        self.periods = [size if axis in board.wrap else 0 for size, axis in zip([*sizes, 0], "xyz")]
        self.loose = self.cells if puzzle.gaps else board.optional

    def home(self, cell):
        tile, point = self.grid.split(cell)
        return self.grid.join(tile, [x % period if period else x for x, period in zip(point, self.periods)])

    def laid(self, cells, edges, move):
        """Cells and edges under a map of the plain grid, brought back to the board."""
        ends = [(move(a), move(b), label) for a, b, label in edges]
        ends = [
            (self.home(a), self.grid.shift(b, between(self.grid, a, self.home(a))), c) for a, b, c in ends
        ]
        return frozenset(self.home(move(cell)) for cell in cells), frozenset(ends)

    def moves(self, mobility, start):
        """Each allowed turn, followed by each shift that takes the cell `start` to the board."""
        grid, origin = self.grid, [-x for x in self.grid.split(start)[1]]
        for transform, target in product(grid.allowed(mobility), sorted(self.cells)):
            first = turn(grid, transform, grid.shift(start, origin))
            by = between(grid, first, target)

            def move(cell, transform=transform, by=by):
                moved = turn(grid, transform, grid.shift(cell, origin))
                return moved and grid.shift(moved, by)

            if move(start) == target and (mobility != "stationary" or start == target):
                yield transform, move

    def placements(self, piece):
        found, under = set(), self.puzzle.board.shape.marks
        for shape in piece.shapes:
            for _, move in self.moves(piece.mobility, shape.cells[0]):
                if all(map(move, [*shape.cells, *(near for _, near, _ in shape.edges)])):
                    cells, edges = self.laid(shape.cells, shape.edges, move)
                    fits = len(cells) == len(shape.cells) and cells <= self.cells - self.opened
                    marked = all(shape.marks.get(c) == under.get(self.home(move(c))) for c in shape.cells)
                    if fits and marked and self.agree(edges):
                        found.add((piece.name, cells, edges))
        return found

    def agree(self, edges):
        puzzle, grid = self.puzzle, self.grid
        shown = {(cell, near): label for cell, near, label in edges}
        for (cell, near), label in shown.items():
            there = self.home(near)
            if there not in self.cells and puzzle.border not in (None, label):
                return False
            if other := shown.get((there, grid.shift(cell, between(grid, near, there)))):
                pairs = {(label, label)} if puzzle.matches is None else puzzle.matches
                if not pairs & {(label, other), (other, label)}:
                    return False
        return True

    def kinds(self):
        """The placements of each piece and of each placed piece, with their bounds."""
        puzzle, used = self.puzzle, Counter(each.piece for each in self.puzzle.placed)
        every = {piece.name: self.placements(piece) for piece in puzzle.pieces}
        taken = {cell for each in puzzle.placed for cell in each.cells}
        for piece in puzzle.pieces:
            high = piece.high - used[piece.name]
            free = {each for each in every[piece.name] if high and not each[1] & taken}
            yield free, max(piece.low - used[piece.name], 0), high
        for each in puzzle.placed:
            here = (p for p in every[each.piece] if p[1] == set(each.cells))
            yield {p for p in here if not each.edges or p[2] == set(each.edges)}, 1, 1

    def solutions(self):
        """None if there are too many."""
        kinds, found, steps = list(self.kinds()), [], 0
        most_gaps = len(self.cells) if self.puzzle.max_gaps is None else self.puzzle.max_gaps
        stack = [(frozenset(self.cells - self.opened), (), frozenset(), 0)]
        while stack:
            free, chosen, edges, gaps = stack.pop()
            used, steps = Counter(kind for kind, _ in chosen), steps + 1
            if len(found) > MOST_SOLUTIONS or steps > 4 * MOST_SOLUTIONS:
                return None
            if not free:
                solution = frozenset(each for _, each in chosen)
                if all(used[kind] >= low for kind, (_, low, _) in enumerate(kinds)) and self.keeps(solution):
                    found.append(solution)
                continue
            cell = min(free)
            if cell in self.loose and gaps < most_gaps:
                stack.append((free - {cell}, chosen, edges, gaps + 1))
            for kind, (placements, _, high) in enumerate(kinds):
                for each in placements if used[kind] < high else ():
                    if cell in each[1] and each[1] <= free and self.agree(edges | each[2]):
                        stack.append((free - each[1], (*chosen, (kind, each)), edges | each[2], gaps))
        return found

    def classes(self, solutions, reflections):
        """For each solution, its class. It is meant for puzzles with no placed pieces and plain amounts."""
        kinds, images = list(self.kinds()), []
        names = [piece.name for piece in self.puzzle.pieces]
        marks = self.puzzle.board.shape.marks
        for transform, move in self.moves("mirror" if reflections else "rotate", min(self.cells)):
            if transform.divisor > 1 or not self.keeps_the_joins(transform):
                continue
            to = {cell: self.home(move(cell)) for cell in self.cells}
            if any({to[c] for c in part} != set(part) for part in (self.cells, self.opened, self.loose)):
                continue
            if any(marks.get(a) != marks.get(b) for a, b in to.items()):
                continue
            before, after = defaultdict(list), defaultdict(list)
            for name, (own, *bounds) in zip(names, kinds):
                before[frozenset(each[1:] for each in own), *bounds].append(name)
                after[frozenset(self.laid(*each[1:], move) for each in own), *bounds].append(name)
            if all(len(before[alike]) == len(members) for alike, members in after.items()):
                renamed = {a: b for alike, members in after.items() for a, b in zip(members, before[alike])}
                images.append(
                    {p: (renamed[p[0]], *self.laid(*p[1:], move)) for own, *_ in kinds for p in own}
                )
        return {each: frozenset(frozenset(map(image.get, each)) for image in images) for each in solutions}

    def keeps_the_joins(self, transform):
        laps = [
            [row[axis] * length for row in transform.matrix] for axis, length in enumerate(self.periods[:2])
        ]
        return not any(x % period if period else x for lap in laps for x, period in zip(lap, self.periods))


def grown(dice, grid, size, among=None):
    """Cells that hang together."""
    cells = [dice.choice(sorted(among)) if among else grid.join(0, [0] * (len(grid.axes) - grid.first_axis))]
    for _ in range(size - 1):
        near = {each for cell in cells for each in grid.neighbours(cell) if among is None or each in among}
        cells += dice.sample(sorted(near - set(cells)), 1) if near - set(cells) else []
    return tuple(sorted(cells))


def _board(dice, grid):
    if grid.even or grid.sticks or dice.random() < 0.25:
        return Board(Shape(grown(dice, grid, dice.randint(1, 6))))
    sides = dice.choice([(1, 1), (3, 1), (2, 2), (2, 2), (3, 2), (3, 2), (3, 3), (1, 4)][: 8 // grid.tiles])
    points = product(*map(range, (*sides, 1 + (sides == (2, 2)))[: len(grid.axes) - grid.first_axis]))
    cells = tuple(grid.join(tile, point) for point in points for tile in range(grid.tiles))
    return Board(Shape(cells), wrap=dice.choice(["", "", "", "x", "xy"]))


def _puzzle(dice, name):
    """Most are cut from a board whose edges agree, so that they have a solution."""
    grid = GRIDS[dice.choice(KINDS)]
    board, labels = _board(dice, grid), "abcde"[: dice.choice([1, 2, 2, 3, 4, 5])]
    pairs = list(combinations_with_replacement(labels, 2))
    some = [pair for pair in pairs if dice.random() < 0.4]
    matches = dice.choice([None, None, [*zip(labels[::2], labels[1::2])] or None, some or None])
    cells = board.shape.cells
    if dice.random() < 0.15:
        board = replace(board, shape=Shape(cells, {dice.choice(cells): "o"}))
    puzzle = Puzzle(name, grid.name, board, (), matches=matches and frozenset(matches))
    puzzle = replace(puzzle, border=dice.choice([None, None, "a"]))
    brute, painted, bare = Brute(puzzle), {}, dice.choice([0, 0, 0.3])
    for cell in cells:
        for near in grid.neighbours(cell):
            own, other = dice.sample(dice.choice(matches or [(each, each) for each in labels]), 2)
            if (there := brute.home(near)) not in cells:
                own = puzzle.border or own
            painted[cell, near], painted[there, grid.shift(cell, between(grid, near, there))] = own, other
    left, pieces, placed = set(cells), [], []
    mobility = dice.choice(["mirror", "mirror", "rotate", "rotate", "translate"])
    while left:
        own = grown(dice, grid, dice.choice([1, 1, 1, 2, 3]), left)
        left -= set(own)
        edges = [(a, b, c) for (a, b), c in sorted(painted.items()) if a in own and b not in own]
        edges = tuple(edge for edge in edges if dice.random() >= bare)
        shape = Shape(own, {cell: "o" for cell in own if cell in board.shape.marks}, edges)
        low, high = dice.choice([(1, 1), (1, 1), (1, 1), (0, 1), (0, ANY), (1, 2)])
        moves = dice.choice([mobility] * 12 + ["stationary"])
        pieces.append(Piece(f"p{len(pieces)}", (shape,), low, high, moves))
        if dice.random() < 0.06:
            placed.append(Placed(pieces[-1].name, own, edges=dice.choice([edges, ()])))
    puzzle = replace(puzzle, pieces=tuple(pieces), placed=tuple(placed))
    match dice.randrange(8):
        case 0:
            return replace(puzzle, gaps=True, max_gaps=dice.choice([None, 1]))
        case 1:
            return replace(puzzle, board=replace(board, optional=frozenset(cells[-2:])))
        case 2 if not placed and len(cells) > 1:
            board = replace(board, labels={"here": dice.choice(cells)}, opened=("here",))
            return replace(puzzle, board=board, pieces=tuple(replace(each, low=0) for each in pieces))
    return puzzle


@cache
def edge_case(seed):
    """A puzzle and its solutions."""
    dice = random.Random(f"edges {seed}")
    while True:
        puzzle = _puzzle(dice, f"edges-{seed}")
        if (
            any(piece.labelled for piece in puzzle.pieces)
            and (found := Brute(puzzle).solutions()) is not None
        ):
            return puzzle, found


@cache
def edge_classes(seed, reflections):
    """None where it takes more than the pieces' bounds to tell which of them a symmetry may exchange."""
    puzzle, solutions = edge_case(seed)
    if puzzle.placed:
        return None
    return Brute(puzzle).classes(solutions, reflections)
