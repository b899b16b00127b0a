"""Labels on the edges of pieces, which must match where they meet: see `Puzzle.matches` and `border`.

A **half** is one side of one cell of the board, and its **twin** is the neighbour's side that it meets. A
**dispute** is two sets of labels, of which none in the first matches any in the second. Each pair of twins
gets a secondary item for each dispute, which a label of the first set takes from one half, and a label of the
second from the other. So labels that do not match share an item.

Where each label has one partner, the disputes are "binary digit d of my number is b, and that of your
partner's is not". Two labels that match then take all the items between them, whichever they are, so the
states that differ only in edges already closed are merged.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from gpusolve.geometry.edges import Looks, labels_of, ways_to_lie
from gpusolve.geometry.grids import GRIDS, Grid, Transform
from gpusolve.geometry.orientations import cell_rows
from gpusolve.geometry.wrapping import surface
from gpusolve.model import Array, Cell, Edge, InputError, Placed, Problem, Puzzle, Shape, Solution, limits
from gpusolve.model.allowance import reserve, tick
from gpusolve.model.wording import many
from gpusolve.rules.base import Check, Rule
from gpusolve.rules.gaps import most_gaps
from gpusolve.rules.marks import may_lie

OUTLINE, OPEN = -1, -2  # in the place of a twin: the half faces no cell, or nothing that takes part
REMEMBERED = 1 << 14  # placements, by the verifier


def may_meet(puzzle: Puzzle, label: str, other: str) -> bool:
    if puzzle.matches is None:
        return label == other
    return (label, other) in puzzle.matches or (other, label) in puzzle.matches


def placed_ways(puzzle: Puzzle, placed: Placed) -> list[tuple[Edge, ...]]:
    """Where the labels of a piece that is already placed may lie: in one way, if `placed` says which."""
    piece = next(piece for piece in puzzle.pieces if piece.name == placed.piece)
    if not piece.labelled:
        return [] if placed.edges else [()]
    under = puzzle.board.shape.marks
    ways = (
        way.edges
        for way in ways_to_lie(puzzle, piece, placed)
        if all(may_lie(puzzle, way.marks.get(cell, ""), under.get(cell, "")) for cell in way.cells)
    )
    return list(dict.fromkeys(ways))


def settled(puzzle: Puzzle) -> tuple[Placed, ...]:
    """The pieces already placed, each with its labels if they can lie in just one way."""
    ways = ([each.edges] if each.edges else placed_ways(puzzle, each) for each in puzzle.placed)
    return tuple(
        each if len(own) != 1 else replace(each, edges=own[0]) for each, own in zip(puzzle.placed, ways)
    )


def label_supply(puzzle: Puzzle) -> Counter[str] | None:
    """How many edges have each label, if that is fixed, and if each lies on the outline or meets another."""
    if most_gaps(puzzle) or puzzle.board.opened:
        return None
    grid, supply = GRIDS[puzzle.grid], Counter[str]()
    for piece in (piece for piece in puzzle.pieces if piece.high):
        if piece.low < piece.high or len(piece.shapes) != 1 or not piece.labelled:
            return None
        (shape,), cells = piece.shapes, set(piece.shapes[0].cells)
        if len(shape.edges) < sum(near not in cells for cell in cells for near in grid.neighbours(cell)):
            return None
        for _, _, label in shape.edges:
            supply[label] += piece.low
    return supply or None


def check_edges(grid: Grid, shape: Shape, where: str) -> None:
    cells, seen = set(shape.cells), set()
    for cell, near, label in shape.edges:
        if cell not in cells:
            raise InputError(f"{where}: an edge starts at {list(cell)}, which is not a cell of the piece")
        edge = f"{where}: the edge from {list(cell)} to {list(near)}"
        if near not in grid.neighbours(cell):
            known = ", ".join(str(list(each)) for each in grid.neighbours(cell) if each not in cells)
            raise InputError(
                f"{edge} joins no neighbours; outside the piece, that cell has {known or 'none'}"
            )
        if near in cells:
            raise InputError(f"{edge} is inside the piece, where it can meet no other")
        if not label or (cell, near) in seen:
            raise InputError(f"{edge} must have one label")
        seen.add((cell, near))


Halves = tuple[dict[int, str], dict[int, str], str | None]  # labels on first and on second halves; a fault


class EdgesCheck(Check):
    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle)
        self.x, self.cells = GRIDS[puzzle.grid].axes.index("x"), set(puzzle.board.shape.cells)
        self.laps = {}  # for each coordinate that wraps, its least value and its period
        for at, axis in enumerate("xy"):
            if axis in puzzle.board.wrap:
                values = {cell[self.x + at] for cell in self.cells}
                self.laps[self.x + at] = (
                    puzzle.board.extent[at] if puzzle.board.extent else (min(values), len(values))
                )
        self.fixed = {
            (each.piece, frozenset(each.cells)): set(each.edges) for each in puzzle.placed if each.edges
        }
        self.pairs = {pair for a, b in puzzle.matches or () for pair in ((a, b), (b, a))}
        self.numbers: dict[tuple[Cell, Cell], int] = {}
        self.known: dict[int, tuple[Placed, Halves]] = {}  # by identity, since a record is slow to hash

    def fault(self, covered: Array, solutions: Iterable[Solution]) -> str | None:
        for solution in solutions:
            firsts, seconds = dict[int, str](), dict[int, str]()
            for placed in solution:
                _, (first, second, fault) = self.known.get(id(placed)) or self._learn(placed)
                if fault:
                    return fault
                firsts |= first
                seconds |= second
            for a, b in set(zip(firsts.values(), map(seconds.get, firsts))):
                if b is not None and (a != b if self.puzzle.matches is None else (a, b) not in self.pairs):
                    return f"the label {a} meets the label {b}"
        return None

    def _learn(self, placed: Placed) -> tuple[Placed, Halves]:
        first, second, fault = dict[int, str](), dict[int, str](), None
        if self.fixed.get((placed.piece, frozenset(placed.cells)), set(placed.edges)) != set(placed.edges):
            fault = "a piece that was already placed has been turned"
        for cell, near, label in placed.edges:
            lap = {at: (near[at] - low) // period * period for at, (low, period) in self.laps.items()}
            there, back = (
                tuple(value - lap.get(at, 0) for at, value in enumerate(end)) for end in (near, cell)
            )
            if there in self.cells:
                number = self.numbers.setdefault(min((cell, near), (there, back)), len(self.numbers))
                (first if (cell, near) < (there, back) else second)[number] = label
            elif self.puzzle.border not in (None, label):
                fault = f"the label {label} is on the border"
        if len(self.known) >= REMEMBERED:
            self.known.clear()
        return self.known.setdefault(id(placed), (placed, (first, second, fault)))


class Edges(Rule):
    name = "labelled edges"
    check = EdgesCheck
    tells_marks_apart = True
    local = False

    @staticmethod
    def applies(puzzle: Puzzle) -> bool:
        return any(piece.labelled for piece in puzzle.pieces)

    @cached_property
    def labels(self) -> list[str]:
        """A label's number is its position here. The first stands for none."""
        return ["", *labels_of(self.puzzle)]

    def facts(self) -> list[str]:
        puzzle, pairs = self.puzzle, sorted({tuple(sorted(pair)) for pair in self.puzzle.matches or ()})
        if puzzle.matches is None:
            facts = [f"edges with {many(len(self.labels) - 1, 'label')}, of which equal ones meet"]
        elif 0 < len(pairs) <= 2:
            facts = ["edges that meet as " + ", ".join(f"{a} with {b}" for a, b in pairs)]
        else:
            facts = [f"edges that meet in {many(len(pairs), 'pair')} of labels"]
        return facts if puzzle.border is None else [*facts, f"a border of {puzzle.border}"]

    def validate(self, where: str) -> None:
        limits.check("labels of edges", len(self.labels) - 1, where)

    def constrain(self, problem: Problem, cells: Sequence[Cell]) -> Problem:
        if problem.colours is None:  # no labelled piece fits anywhere
            return problem
        looks, twins = Looks(self.puzzle), _twins(self.puzzle, cells)
        sides, agree = twins.shape[1], self._agreement()
        reserve(60 * sides * len(problem.covers), "matching the edges")
        shown = np.zeros((len(looks.all), sides), np.int32)
        number = {label: at for at, label in enumerate(self.labels)}
        for row, look in zip(shown, looks.all):
            for at, name in look.sides:
                row[at] = number[name]

        # From here, a row for each labelled edge of each placement.
        on_cells = np.flatnonzero(problem.covers < problem.cells)
        entry, side = np.nonzero(shown[problem.colours[on_cells]])
        entry = on_cells[entry]
        owner, label = problem.owners()[entry].astype(np.int64), shown[problem.colours[entry], side]
        half = problem.covers[entry].astype(np.int64) * sides + side
        twin, sound = twins.ravel()[half], np.ones(problem.placements, bool)
        if self.puzzle.border is not None:
            is_border, supply = label == number.get(self.puzzle.border, 0), label_supply(self.puzzle)
            sound[owner[(twin == OUTLINE) & ~is_border]] = False
            if supply and supply[self.puzzle.border] <= np.count_nonzero(twins == OUTLINE):  # none to spare
                sound[owner[(twin != OUTLINE) & is_border]] = False
        meets = twin >= 0
        if self.puzzle.board.wrap:  # a piece may reach round the board, and meet itself
            inner = np.flatnonzero(meets)
            halves, faced = (owner[inner] * twins.size + each[inner] for each in (half, twin))
            _, mine, theirs = np.intersect1d(halves, faced, assume_unique=True, return_indices=True)
            mine, theirs = inner[mine], inner[theirs]
            sound[owner[mine[~agree[label[mine], label[theirs]]]]] = meets[mine] = False
        meets &= sound[owner]

        count, edge, item = _items(twins, agree, half[meets], label[meets])
        limits.check("placement cells", len(problem.covers) + len(item), self.puzzle.name)
        problem = problem.with_items(count, owner[meets][edge], item).select(np.flatnonzero(sound))
        return replace(problem, symmetries=self._symmetries(problem, cells, looks))

    def _agreement(self) -> Array:
        """bool[labels, labels]: which may meet."""
        agree, number = (
            np.eye(len(self.labels), dtype=bool),
            {label: at for at, label in enumerate(self.labels)},
        )
        if self.puzzle.matches is not None:
            agree[:] = False
            for a, b in self.puzzle.matches:
                if a in number and b in number:
                    agree[number[a], number[b]] = agree[number[b], number[a]] = True
        agree[0] = agree[:, 0] = True
        return agree

    def _symmetries(self, problem: Problem, cells: Sequence[Cell], looks: Looks) -> Array:
        """The problem's symmetries, each followed by what it makes of each look.

        One may come several times, as a mirror along a single row moves no cell but does move labels.
        """
        assert problem.symmetries is not None
        on, rows, found = surface(self.puzzle), cell_rows(self.grid, cells), dict[bytes, Array]()
        reserve(8 * len(problem.symmetries) * (len(cells) + len(looks.all)), "listing the board's symmetries")
        for transform in self.grid.allowed(self.turning):
            if transform.divisor == 1 and on.keeps(transform):
                turned = [
                    len(cells) + looks.numbers[looks.turned(look, transform) or look] for look in looks.all
                ]
                for row in _made_by(transform, self.puzzle, rows, problem.symmetries):
                    whole = np.concatenate([row, turned], dtype=np.int32)
                    found.setdefault(whole.tobytes(), whole)
        return np.array(list(found.values()))


def _twins(puzzle: Puzzle, cells: Sequence[Cell]) -> Array:
    """int64[cells, sides]: the twin of each half, which is numbered by its place in this array."""
    on, index = surface(puzzle), {cell: at for at, cell in enumerate(cells)}
    grid, board = on.grid, set(puzzle.board.shape.cells)
    sides = max(map(len, grid.steps))
    origins = [grid.join(tile, [0] * (len(grid.axes) - grid.first_axis)) for tile in range(grid.tiles)]
    back = [
        [grid.neighbours(step).index(origin) for step in steps] for origin, steps in zip(origins, grid.steps)
    ]
    twins = np.full((len(cells), sides), OPEN, np.int64)
    for row, cell in zip(twins, cells):
        tick()
        for side, near in enumerate(on.neighbours(cell)):
            if near in index:
                row[side] = index[near] * sides + back[grid.split(cell)[0]][side]
            elif near not in board:
                row[side] = OUTLINE
    return twins


def _made_by(transform: Transform, puzzle: Puzzle, rows: Array, symmetries: Array) -> Iterator[Array]:
    """The symmetries that move the cells as this transform does, followed by some shift.

    That motion must keep the open cells and a box's opening too, which are no items.
    """
    on, board = surface(puzzle), puzzle.board
    periods = np.array((0, *on.periods, 0)[: rows.shape[1]])

    def turned(some: Array) -> Array:
        points = some[:, 1:] @ np.array(transform.matrix).T + np.array(transform.offsets)[some[:, 0]]
        return np.column_stack([np.array(transform.tiles)[some[:, 0]], points])

    def home(some: Array) -> Array:
        return np.where(periods, some % periods.clip(1), some)

    fixtures = [[board.labels[label] for label in board.opened], list(board.opening or ())]
    kept, moved = [cell_rows(on.grid, each) for each in fixtures if each], turned(rows)
    for symmetry in symmetries:
        tick()
        shift = rows[symmetry[0]] - moved[0]
        if not shift[0] and np.array_equal(home(moved + shift), home(rows[symmetry])):
            pairs = ((home(turned(each) + shift).tolist(), home(each).tolist()) for each in kept)
            if all(set(map(tuple, after)) == set(map(tuple, before)) for after, before in pairs):
                yield symmetry


def _disputes(agree: Array) -> tuple[Array, Array]:
    """bool[labels, disputes], the first set of each dispute; and the dispute that has its sets exchanged."""
    # Labels that match the same ones are one family. Partners get neighbouring numbers.
    _, firsts, family = np.unique(
        np.packbits(agree[1:], axis=1), axis=0, return_index=True, return_inverse=True
    )
    fits = agree[1:, 1:][firsts][:, firsts]
    ranks = np.lexsort(
        (np.minimum(np.arange(len(fits)), fits.argmax(axis=1)), fits.diagonal(), ~fits.any(axis=1))
    )
    codes = np.argsort(ranks)
    digits = [codes >> digit & 1 == bit for digit in range((len(fits) - 1).bit_length()) for bit in (0, 1)]
    unsettled, sets = ~fits, dict[tuple[bytes, bytes], Array]()
    for first in (*digits, *np.eye(len(fits), dtype=bool)):
        tick()
        second = ~fits[first].any(axis=0)
        if unsettled[first][:, second].any():
            unsettled[np.ix_(first, second)] = unsettled[np.ix_(second, first)] = False
            sets |= {(first.tobytes(), second.tobytes()): first, (second.tobytes(), first.tobytes()): second}
    number = {key: at for at, key in enumerate(sets)}
    members = np.zeros((len(agree), len(sets)), bool)
    members[1:] = np.array(list(sets.values()), bool).reshape(len(sets), len(fits)).T[family.ravel()]
    return members, np.array([number[key[::-1]] for key in sets], np.int64)


def _items(twins: Array, agree: Array, half: Array, label: Array) -> tuple[int, Array, Array]:
    """The secondary items, given the half and the label of each edge that can meet another.

    Returns how many there are, and for each use of one the edge and the item. An item that can be taken from
    one half only is left out.
    """
    members, exchanged = _disputes(agree)
    disputes = max(len(exchanged), 1)
    reserve(len(label) * disputes + 60 * int(members.sum(axis=1)[label].sum()), "matching the edges")
    edge, dispute = np.nonzero(members[label])
    claims, claim = np.unique(half[edge] * disputes + dispute, return_inverse=True)
    rivals = twins.ravel()[claims // disputes] * disputes + exchanged[claims % disputes]
    _, item, claimants = np.unique(np.minimum(claims, rivals), return_inverse=True, return_counts=True)
    contested, item = claimants == 2, item[claim]
    return int(contested.sum()), edge[contested[item]], (np.cumsum(contested) - 1)[item[contested[item]]]
