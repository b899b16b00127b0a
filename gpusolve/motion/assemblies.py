"""From rows of placements to the arrays that a backend searches, and from its plans back to records."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from gpusolve.model import Array, Cell, LimitError, Placed, Puzzle
from gpusolve.model.disassembly import Disassembly, Move
from gpusolve.motion.axes import as_rows, axes_of
from gpusolve.motion.tensors import KEPT_TOGETHER, LONGEST_LINE, MOST_PIECES, MOST_SHAPES, Assemblies
from gpusolve.rules.opening import walls


class Placements:
    """A puzzle's placements as shapes and corners. Each is worked out when an assembly first uses it.

    Placement p is of the piece `names[kind[p]]`, and covers the `cells` at `covers[starts[p]:starts[p + 1]]`.
    Its record is `placed(p)`.
    Every array here has one more entry, at index -1, which stands for no placement. If the puzzle has a box,
    that is the placement before it, and is in every assembly.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        cells: Sequence[Cell],
        names: Sequence[str],
        kind: Array,
        starts: Array,
        covers: Array,
        placed: Callable[[int], Placed],
    ) -> None:
        self.placed = placed
        self.box: int | None = None
        if box := walls(puzzle):
            self.box, kind, starts = len(kind), np.append(kind, -1), np.append(starts, starts[-1] + len(box))
            covers, cells = np.append(covers, len(cells) + np.arange(len(box))), (*cells, *box)
        self.puzzle, self.cells, self.names = puzzle, cells, names
        self.kind, self.starts, self.covers = np.append(kind, -1), starts, covers
        self.axes, self.rows = axes_of(puzzle.grid), as_rows(cells)
        self.sizes = np.append(np.diff(starts), 0)
        self.shape = np.full(len(self.kind), -1, np.int32)
        self.corner = np.zeros((len(self.kind), 3), np.int32)
        self.shapes: list[Array] = []
        self._numbers: dict[bytes, int] = {}
        self.may_join, self.belongs = _group_bits(puzzle, names)
        self.counts_matter = bool((self.may_join != self.belongs).any())

    def largest_first(self, batch: Array) -> Array:
        """Each row with its largest piece first, since that is the one held still, and its -1s last."""
        if self.box is not None:
            batch = np.column_stack([np.full(len(batch), self.box), batch])
        order = np.argsort(-self.sizes[batch], axis=1, kind="stable")
        batch = np.take_along_axis(batch, order, axis=1)
        if (pieces := int((batch >= 0).any(axis=0).sum())) > MOST_PIECES:
            raise LimitError(
                f"{self.puzzle.name}: an assembly has {pieces:,} pieces, "
                f"and the limit for taking apart is {MOST_PIECES}"
            )
        return batch[:, :pieces] if pieces else np.full((len(batch), 1), -1)

    def assemblies(self, batch: Array) -> Assemblies:
        used = np.zeros(len(self.shape), bool)
        used[batch] = True
        if len(new := np.flatnonzero(used[:-1] & (self.shape[:-1] < 0))):
            self._learn(new)
        kind = self.kind[batch]
        shapes, groups = tuple(self.shapes), (self.may_join[kind], self.belongs[kind])
        return Assemblies(self.axes, shapes, self.shape[batch], self.corner[batch], *groups)

    def _learn(self, placements: Array) -> None:
        sizes = self.sizes[placements]
        starts = np.append(0, np.cumsum(sizes))
        rows = self.rows[
            self.covers[np.repeat(self.starts[placements] - starts[:-1], sizes) + np.arange(starts[-1])]
        ]
        self.corner[placements] = corners = np.minimum.reduceat(rows[:, 1:], starts[:-1])
        rows[:, 1:] -= np.repeat(corners, sizes, axis=0)
        along = rows @ self.axes.views[:, 2].T
        longest = (
            1 + (np.maximum.reduceat(along, starts[:-1]) - np.minimum.reduceat(along, starts[:-1])).max()
        )
        if longest > LONGEST_LINE:
            raise LimitError(
                f"{self.puzzle.name}: a piece is {longest} cells long, "
                f"and the limit for taking apart is {LONGEST_LINE}"
            )
        for placement, (begin, end) in zip(placements.tolist(), pairwise(starts.tolist())):
            number = self.shape[placement] = self._numbers.setdefault(
                rows[begin:end].tobytes(), len(self.shapes)
            )
            if number == len(self.shapes):
                self.shapes.append(rows[begin:end].copy())
        if len(self.shapes) > MOST_SHAPES:
            raise LimitError(f"{self.puzzle.name}: the pieces lie in more than {MOST_SHAPES:,} orientations")

    def in_puzzle_order(self, row: Array) -> list[int]:
        """A row's placements as a solution lists them: piece by piece, and copies by their first cell."""
        position = {piece.name: at for at, piece in enumerate(self.puzzle.pieces)}
        return sorted(
            (placement for placement in row[row >= 0].tolist() if placement != self.box),
            key=lambda p: (position[self.names[self.kind[p]]], self.covers[self.starts[p]]),
        )

    def within_counts(self, row: Array, entries: Array) -> bool:
        """Whether the sets that a plan keeps together can all be given groups. Each by itself may fit one."""
        names = [self.names[kind] for kind in self.kind[row]]
        kept = [pieces for pieces, code in entries.tolist() if code == KEPT_TOGETHER]
        sets = [Counter(name for at, name in enumerate(names) if pieces >> at & 1) for pieces in kept]
        return fit_in_groups(self.puzzle, sets)

    def disassembly(self, order: Sequence[int], row: Array, level: int, entries: Array) -> Disassembly:
        """A backend's plan for a row of placements, as a record whose solution has them in this order.

        Of the two sides of a move, the one with fewer cells is said to move, but never that with the box.
        """
        columns = [placement for placement in row.tolist() if placement >= 0]
        index = {column: order.index(each) for column, each in enumerate(columns) if each != self.box}
        steps = [(sign * step).tolist() for step in self.axes.steps for sign in (1, -1)]
        low, high = self._extents(columns)
        sizes = [math.inf if each == self.box else self.sizes[each] for each in columns]
        sets, moves = [set(range(len(columns)))], []
        for pieces, code in entries.tolist():
            distance, direction = divmod(code, 256)
            if direction == KEPT_TOGETHER:
                continue
            movers = {column for column in range(len(columns)) if pieces >> column & 1}
            in_hand = next(each for each in sets if movers < each)
            staying = in_hand - movers
            if sum(sizes[column] for column in movers) > sum(sizes[column] for column in staying):
                movers, staying, direction = staying, movers, direction ^ 1
            axis, moving, others = direction // 2, sorted(movers), sorted(staying)
            if removes := not distance:
                front, back = (moving, others) if direction & 1 else (others, moving)
                overlap = int(high[front, axis].max() - low[back, axis].min())
                distance = max(1, overlap // int(self.axes.strides[axis]) + 1)
                sets[sets.index(in_hand)] = staying
                sets.append(movers)
            x, y, z = (distance * part for part in steps[direction])
            shift = self.axes.views[:, 2, 1:] @ (x, y, z)
            low[moving] += shift
            high[moving] += shift
            moves.append(Move(tuple(sorted(index[column] for column in movers)), (x, y, z), removes))
        return Disassembly(tuple(map(self.placed, order)), level, tuple(moves))

    def _extents(self, placements: list[int]) -> tuple[Array, Array]:
        """int64[placements, axes]: the least and the greatest position along each axis."""
        along = self.rows @ self.axes.views[:, 2].T
        each = [along[self.covers[self.starts[p] : self.starts[p + 1]]] for p in placements]
        return np.array([part.min(axis=0) for part in each]), np.array([part.max(axis=0) for part in each])


def _group_bits(puzzle: Puzzle, names: Sequence[str]) -> tuple[Array, Array]:
    """For each kind, the groups to which some of its copies belong, and those to which all do."""
    groups = sorted({group for piece in puzzle.pieces for group, _ in piece.together})
    if len(groups) > MOST_PIECES:
        raise LimitError(
            f"{puzzle.name}: {len(groups):,} is past the limit on groups, which is {MOST_PIECES}"
        )
    some, every = np.zeros((2, len(names) + 1), np.uint64)
    for piece in puzzle.pieces:
        for group, copies in piece.together:
            kinds, bit = [kind for kind, name in enumerate(names) if name == piece.name], groups.index(group)
            if copies > 0:
                some[kinds] |= np.uint64(1 << bit)
            if copies >= piece.high:
                every[kinds] |= np.uint64(1 << bit)
    return some, every


def fit_in_groups(puzzle: Puzzle, sets: list[Counter[str]]) -> bool:
    """Whether each of these sets of pieces can be given a group, within the groups' counts."""
    room: dict[int, Counter[str]] = {}
    for piece in puzzle.pieces:
        for group, copies in piece.together:
            room.setdefault(group, Counter())[piece.name] = copies
    return _share_out(sets, list(room.values()))


def _share_out(sets: list[Counter[str]], groups: list[Counter[str]]) -> bool:
    return not sets or any(
        sets[0] <= room and _share_out(sets[1:], [*groups[:at], room - sets[0], *groups[at + 1 :]])
        for at, room in enumerate(groups)
    )
