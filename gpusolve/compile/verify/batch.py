"""Check whole batches of solutions against the rules of their puzzle.

Each placement is checked once, by `Verifier.allows`, from the record that the user is given. It then stands
for the things that it uses up, and a solution is right if it uses each thing a permitted number of times.
Nothing is taken from the search's tables.
"""

from collections.abc import Callable

import numpy as np

from gpusolve.compile.verify.solution import Verifier
from gpusolve.model import Array, Cover, Placed, Puzzle, Solution

AT_ONCE = 1 << 16  # solutions times things, so that the counts stay in the cache


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise AssertionError(f"a solution failed its check, which is a bug in gpusolve: {fault}")


class _PackingThings:
    """The cells, then the pieces, then the pieces that were already placed."""

    def __init__(self, puzzle: Puzzle) -> None:
        board = puzzle.board
        opened = {board.labels[label] for label in board.opened}
        cells = [cell for cell in board.shape.cells if cell not in opened]
        placed = [(each.piece, frozenset(each.cells)) for each in puzzle.placed]
        self.numbers = {
            thing: n for n, thing in enumerate([*cells, *(p.name for p in puzzle.pieces), *placed])
        }
        self.placed, self.cells = set(placed), len(cells)
        self.least_area = 0 if puzzle.max_gaps is None else len(cells) - puzzle.max_gaps
        self.bounds = [(int(not puzzle.gaps and cell not in board.optional), 1) for cell in cells]
        self.bounds += [(piece.low, piece.high) for piece in puzzle.pieces] + [(1, 1)] * len(placed)

    def used_by(self, placed: Placed) -> tuple[list[int], list[int]]:
        things = [self.numbers[placed.piece], *map(self.numbers.__getitem__, placed.cells)]
        if self.placed and (position := (placed.piece, frozenset(placed.cells))) in self.placed:
            things.append(self.numbers[position])
        return things, [0] * len(things)


class _CoverThings:
    """The items. Uses of a secondary item that agree on a colour count as one."""

    cells = least_area = 0

    def __init__(self, cover: Cover) -> None:
        self.cover, self.colours = cover, {"": 0}
        self.bounds = [(0, 1) if item.secondary else (item.low, item.high) for item in cover.items]

    def used_by(self, placed: Placed) -> tuple[list[int], list[int]]:
        assert placed.option is not None
        items = self.cover.options[placed.option]
        names = self.cover.colours[placed.option] if self.cover.colours else [""] * len(items)
        return list(items), [self.colours.setdefault(name, len(self.colours)) for name in names]


class BatchVerifier:
    """It numbers the placements that it has met. `records` has each one's record under that number."""

    def __init__(
        self, puzzle: Puzzle | Cover, placements: int, describe: Callable[[int], tuple[int, int, Placed]]
    ) -> None:
        self._allows, self._describe = Verifier(puzzle).allows, describe
        self._things = _CoverThings(puzzle) if isinstance(puzzle, Cover) else _PackingThings(puzzle)
        self._low, self._high = np.array(
            [[min(n, 2**62) for n in pair] for pair in self._things.bounds] or np.zeros((0, 2)), np.int64
        ).T
        # Number 0 is the padding, which uses nothing and is sorted last.
        self.records: list[Placed | None] = [None]
        self._number: Array = np.append(np.full(placements, -1, np.int32), np.int32(0))
        self._rank: Array = np.array([2**62])
        self._starts: Array = np.zeros(2, np.intp)
        self._uses: Array = np.zeros(0, np.intp)
        self._colours: Array = np.zeros(0, np.intp)

    def __call__(self, batch: Array) -> Array:
        """Check a batch. Returns it as numbers of records, with each solution in the puzzle's own order."""
        if len(unknown := batch[self._number.take(batch) < 0]):
            self._learn(sorted(set(unknown.tolist())))
        numbers = self._number.take(batch)
        numbers = np.take_along_axis(numbers, self._rank.take(numbers).argsort(axis=1), axis=1)
        _require(
            not ((numbers[:, 1:] == numbers[:, :-1]) & (numbers[:, 1:] > 0)).any(), "a repeated placement"
        )
        step = max(1, AT_ONCE // max(1, len(self._low)))
        for begin in range(0, len(numbers), step):
            self._check(numbers[begin : begin + step])
        return numbers

    def solution(self, numbers: list[int]) -> Solution:
        return tuple(filter(None, map(self.records.__getitem__, numbers)))

    def _learn(self, placements: list[int]) -> None:
        self._number[placements] = len(self.records) + np.arange(len(placements))
        ranks, sizes, uses, colours = [], [], list[int](), list[int]()
        for placement in placements:
            major, minor, placed = self._describe(placement)
            _require(self._allows(placed), f"{placed.piece} cannot lie on {placed.cells}")
            things, its_colours = self._things.used_by(placed)
            self.records.append(placed)
            ranks.append(major << 32 | minor)
            sizes.append(len(things))
            uses += things
            colours += its_colours
        self._rank = np.append(self._rank, ranks)
        self._starts = np.append(self._starts, self._starts[-1] + np.cumsum(sizes))
        self._uses, self._colours = np.append(self._uses, uses), np.append(self._colours, colours)

    def _check(self, numbers: Array) -> None:
        solutions, things, flat = len(numbers), len(self._low), numbers.ravel()
        first = self._starts.take(flat)
        sizes = self._starts.take(flat + 1) - first
        at = np.repeat(first - np.cumsum(sizes) + sizes, sizes)
        at += np.arange(len(at))
        row_starts = np.arange(solutions) * things
        uses = self._uses.take(at) + np.repeat(row_starts, sizes.reshape(numbers.shape).sum(axis=1))
        if isinstance(self._things, _CoverThings) and len(self._things.colours) > 1:
            colours = self._colours.take(at)
            coloured = np.unique(uses[colours > 0] << 32 | colours[colours > 0]) >> 32
            uses = np.concatenate([uses[colours == 0], coloured])
        counts = np.bincount(uses, minlength=solutions * things).reshape(solutions, things)
        _require((counts <= self._high).all(), "pieces overlap, or something is used too often")
        _require((counts >= self._low).all(), "a cell, a piece or an item is left out")
        if self._things.least_area:
            _require(
                (counts[:, : self._things.cells].sum(axis=1) >= self._things.least_area).all(),
                "too many gaps",
            )
