"""Check whole batches of solutions. Each placement is looked at once, and the rest is counting in arrays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gpusolve.compile.verify.solution import Verifier, failure
from gpusolve.model import Array, Cover, Placed, Puzzle, Solution

AT_ONCE = 1 << 16  # solutions times things, so that the counts stay in the cache


class BatchVerifier:
    """It numbers the placements that it has met. `records` has each one's record under that number."""

    def __init__(
        self, puzzle: Puzzle | Cover, placements: int, describe: Callable[[int], tuple[int, int, Placed]]
    ) -> None:
        self._verifier, self._describe = Verifier(puzzle), describe
        # Number 0 is the padding, which uses nothing and is sorted last.
        self.records: list[Placed | None] = [None]
        self._number: Array = np.append(np.full(placements, -1, np.int32), np.int32(0))
        self._rank: Array = np.array([2**62])
        self._starts: Array = np.zeros(2, np.intp)
        self._uses: Array = np.zeros(0, np.intp)
        self._colours: Array = np.zeros(0, np.intp)
        self._coloured = False

    def __call__(self, batch: Array) -> Array:
        """Check a batch. Returns it as numbers of records, with each solution in the puzzle's own order."""
        if len(unknown := batch[self._number.take(batch) < 0]):
            self._learn(sorted(set(unknown.tolist())))
        numbers = self._number.take(batch)
        numbers = np.take_along_axis(numbers, self._rank.take(numbers).argsort(axis=1), axis=1)
        if ((numbers[:, 1:] == numbers[:, :-1]) & (numbers[:, 1:] > 0)).any():
            raise failure("a placement is chosen twice")
        step = max(1, AT_ONCE // max(1, self._verifier.things))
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
            things, its_colours = self._verifier.used_by(placed)
            self.records.append(placed)
            ranks.append(major << 32 | minor)
            sizes.append(len(things))
            uses += things
            colours += its_colours
        self._rank = np.append(self._rank, ranks)
        self._starts = np.append(self._starts, self._starts[-1] + np.cumsum(sizes))
        self._uses, self._colours = np.append(self._uses, uses), np.append(self._colours, colours)
        self._coloured |= any(colours)

    def _check(self, numbers: Array) -> None:
        solutions, things, flat = len(numbers), self._verifier.things, numbers.ravel()
        first = self._starts.take(flat)
        sizes = self._starts.take(flat + 1) - first
        at = np.repeat(first - np.cumsum(sizes) + sizes, sizes)
        at += np.arange(len(at))
        row_starts = np.arange(solutions) * things
        uses = self._uses.take(at) + np.repeat(row_starts, sizes.reshape(numbers.shape).sum(axis=1))
        colours = self._colours.take(at) if self._coloured else None
        self._verifier.check(solutions, uses, colours, _Records(self, numbers))


@dataclass
class _Records:
    """Solutions that are spelt out only for a check that asks for them."""

    verifier: BatchVerifier
    numbers: Array

    def __iter__(self) -> Iterator[Solution]:
        return map(self.verifier.solution, self.numbers.tolist())
