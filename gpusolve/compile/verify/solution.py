"""Check a solution against the rules of its puzzle.

Each placement is checked from the record that the user is given. It then stands for the things that it uses
up, and a solution is right if it uses each thing a permitted number of times and passes each rule's check.
This shares only the grids' tables with the compiler, and nothing with the search.
A fault raises AssertionError, also under `python -O`: it means a bug, not bad input.
"""

from collections.abc import Iterable

import numpy as np

from gpusolve.compile.verify.packing import PackingThings
from gpusolve.model import Array, Cover, Placed, Puzzle, Solution
from gpusolve.model.problem import different
from gpusolve.rules.base import Check


def verify(puzzle: Puzzle | Cover, solution: Solution) -> None:
    Verifier(puzzle)(solution)


def passes(puzzle: Puzzle, pieces: Solution) -> bool:
    """Whether pieces that no search has found are a solution."""
    try:
        verify(puzzle, pieces)
    except AssertionError:
        return False
    return True


def failure(fault: str) -> AssertionError:
    return AssertionError(f"a solution failed its check, which is a bug in gpusolve: {fault}")


class Verifier:
    """Call it with each solution of one puzzle. It remembers the placements that it has passed."""

    def __init__(self, puzzle: Puzzle | Cover) -> None:
        self._things = _CoverThings(puzzle) if isinstance(puzzle, Cover) else PackingThings(puzzle)
        bounds = [(min(low, 2**62), min(high, 2**62)) for low, high in self._things.bounds]
        self._low, self._high = np.array(bounds, np.int64).reshape(-1, 2).T
        self.things = len(bounds)

    def __call__(self, solution: Solution) -> None:
        if len({placed if placed.option is None else placed.option for placed in solution}) < len(solution):
            raise failure("a placement is chosen twice")
        uses, colours = list[int](), list[int]()
        for its_uses, its_colours in map(self.used_by, solution):
            uses += its_uses
            colours += its_colours
        self.check(1, np.array(uses, np.int64), np.array(colours, np.int64), [solution])

    def allows(self, placed: Placed) -> bool:
        """Whether one piece may lie there on an empty board, or whether one option may be chosen."""
        return self._things.allows(placed)

    def used_by(self, placed: Placed) -> tuple[list[int], list[int]]:
        """Check a placement. Returns the things that it uses up, and the colour that it gives each, or 0."""
        if not self.allows(placed):
            raise failure(f"{placed.piece} cannot lie on {placed.cells}")
        return self._things.used_by(placed)

    def check(self, number: int, uses: Array, colours: Array | None, solutions: Iterable[Solution]) -> None:
        """Check a `number` of solutions. Thing t, when solution s uses it, is `s * things + t` in `uses`."""
        if colours is not None and colours.any():  # uses that agree on a colour count as one
            coloured = different(uses[colours > 0] << 32 | colours[colours > 0]) >> 32
            uses = np.concatenate([uses[colours == 0], coloured])
        counts = np.bincount(uses, minlength=number * self.things).reshape(number, self.things)
        if (counts > self._high).any() or (counts < self._low).any():
            row, thing = np.argwhere((counts > self._high) | (counts < self._low))[0].tolist()
            raise failure(self._things.misuse(thing, counts[row, thing]))
        for check in self._things.checks:
            if fault := check.fault(counts[:, : self._things.cells], solutions):
                raise failure(fault)


class _CoverThings:
    """What the options of an exact cover use up: its items."""

    cells = 0
    checks: tuple[Check, ...] = ()

    def __init__(self, cover: Cover) -> None:
        self.cover, self.colours = cover, {"": 0}
        self.bounds = [(0, 1) if item.secondary else (item.low, item.high) for item in cover.items]

    def allows(self, placed: Placed) -> bool:
        cover = self.cover
        if placed.option is None or not 0 <= placed.option < len(cover.options):
            return False
        return not all(cover.items[item].secondary for item in cover.options[placed.option])

    def used_by(self, placed: Placed) -> tuple[list[int], list[int]]:
        assert placed.option is not None
        items = self.cover.options[placed.option]
        names = self.cover.colours[placed.option] if self.cover.colours else [""] * len(items)
        return list(items), [self.colours.setdefault(name, len(self.colours)) for name in names]

    def misuse(self, thing: int, times: int) -> str:
        return f"item {self.cover.items[thing].name} is used {times} times"
