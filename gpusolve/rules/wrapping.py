"""Opposite edges that are joined. Pieces may cross them, and shifts round the board are symmetries."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby, islice, takewhile

import numpy as np

from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import turned
from gpusolve.geometry.placements import Allowed, ByLookup, Finder, Fit, listed
from gpusolve.geometry.wrapping import Surface, ranges, surface
from gpusolve.model import Array, InputError, Mobility, Problem, Puzzle, limits
from gpusolve.model.allowance import reserve, tick
from gpusolve.rules.base import Check, Ground, Point4, Points, Rule


class WrappingCheck(Check):
    def __init__(self, puzzle: Puzzle) -> None:
        board, x = puzzle.board, GRIDS[puzzle.grid].axes.index("x")
        spans = [len({cell[axis] for cell in board.shape.cells}) for axis in (x, x + 1)]
        lengths = [length for _, length in board.extent] or spans
        self.width, self.height = (length if axis in board.wrap else 0 for axis, length in zip("xy", lengths))

    def matches(self, outlines: Iterable[Points], points: Points) -> Iterator[tuple[Points, Points]]:
        under = {self._reduced(*point): point for point in points}
        for outline in (each for each in outlines if len(each) == len(points)):
            for _, a, b, c in under:
                shifted = (self._reduced(t, x + a, y + b, z + c) for t, x, y, z in outline)
                met = list(takewhile(under.__contains__, shifted))
                if len(set(met)) == len(points):
                    yield outline, tuple(under[point] for point in met)

    def _reduced(self, t: int, x: int, y: int, z: int) -> Point4:
        return t, x % self.width if self.width else x, y % self.height if self.height else y, z


class Wrapping(Rule):
    name = "a board that wraps"
    check = WrappingCheck

    @staticmethod
    def applies(puzzle: Puzzle) -> bool:
        return bool(puzzle.board.wrap)

    def facts(self) -> list[str]:
        axes = self.puzzle.board.wrap
        return ["a torus" if axes == "xy" else f"a cylinder that wraps along {axes}"]

    def validate(self, where: str) -> None:
        """Only a full rectangle or box has opposite edges that can be joined."""
        board, grid = self.puzzle.board, self.grid
        if board.wrap not in ("x", "y", "xy"):
            raise InputError(f'{where}: board: wrap must be "x", "y" or "xy"')
        if grid.even or grid.sticks:
            raise InputError(f"{where}: board: a board on the {grid.name} grid cannot wrap")
        sides = [length for _, length in ranges(grid, board.shape.cells)]
        if not board.extent and len(board.shape.cells) != grid.tiles * math.prod(sides):
            example = "x".join(map(str, sides))
            raise InputError(
                f'{where}: board: to wrap, it must have every cell of a size such as "{example}"; '
                "to leave a cell empty, label it and open it"
            )

    def ground(self, plain: Ground) -> Ground:
        return _Joined(surface(self.puzzle))

    def on_strip(self, problem: Problem, axis: int) -> Problem | None:
        return None if "xyz"[axis] in self.puzzle.board.wrap else problem


class _Joined(Ground):
    entry_bytes = 8

    def __init__(self, on: Surface) -> None:
        super().__init__(on.grid)
        self.surface = on

    def finder(self, rows: Array, reach: int, allowed: Allowed) -> Finder:
        return _Round(self.surface, rows, allowed)

    def tidied(self, fits: list[Fit], reach: int) -> list[Fit]:
        # Two placements can have the same cells only if together they reach round the board.
        may_repeat = any(0 < period <= 2 * reach for period in self.surface.periods)
        result = []
        for size, group in groupby(sorted(fits, key=lambda fit: fit.size), lambda fit: fit.size):
            alike = list(group)
            reserve(40 * size * sum(fit.count for fit in alike), "placing the pieces")
            marks = max(int(fit.marks.max()) for fit in alike) + 1
            blocks = []
            for fit in alike:
                fit.write(items := np.empty((fit.count, size), np.int64))
                blocks.append(np.sort(items * marks + fit.marks, axis=1))
            keys = np.concatenate(blocks)
            if may_repeat:
                keys = keys[np.sort(np.unique(keys.view(f"V{8 * size}").ravel(), return_index=True)[1])]
            result.append(listed((keys // marks).astype(np.int32), (keys % marks).astype(np.int32)))
        return result

    def symmetries(self, rows: Array, traits: Array, mobility: Mobility, most: int | None) -> Array:
        """If there may be more than `most`, only those that fix one cell."""
        if not len(rows):
            return super().symmetries(rows, traits, mobility, most)
        index = _Index(self.surface, rows)
        kept = [self.surface.keeps(transform) for transform in self.grid.allowed(mobility)]
        moved = turned(self.grid, rows, mobility)[kept]
        moved[..., 1:] += rows[:, 1:].min(axis=0)
        # A symmetry is settled by its turn and by where one cell goes, so follow a cell of the rarest trait.
        _, firsts, sizes = np.unique(traits, return_index=True, return_counts=True)
        cell = firsts[sizes.argmin()]
        fixed = np.array(index.periods) == 0
        offsets = rows[traits == traits[cell]][None] - moved[:, cell, None]
        turns, targets = np.nonzero(~offsets[..., fixed].any(axis=2))
        if most is not None and len(turns) > most:
            turns, targets = turns[targets == 0], targets[targets == 0]
        limits.check("symmetry cells", len(turns) * len(rows), "the board's symmetries times its cells")
        reserve(16 * len(turns) * len(rows), "listing the board's symmetries")

        def holding(turn: int) -> Iterator[Array]:
            for target in targets[turns == turn]:
                tick()
                permutation = index.locate(moved[turn] + offsets[turn, target])
                if permutation.min() >= 0 and (traits[permutation] == traits).all():
                    yield permutation

        # The others with the same turn are the first one followed by a shift, which is quicker than locating.
        shifts = np.array(list(holding(0)))
        found: dict[bytes, Array] = {}
        for turn in range(len(moved)):
            for first in islice(holding(turn), 1):
                for shift in shifts[shifts[:, first[cell]].argsort()]:
                    permutation = shift.take(first)
                    found.setdefault(permutation.tobytes(), permutation)
        return np.array(list(found.values()))


class _Round(ByLookup):
    def __init__(self, on: Surface, rows: Array, allowed: Allowed) -> None:
        super().__init__(rows, allowed)
        self.index = _Index(on, rows)

    def locate(self, rows: Array) -> Array:
        return self.index.locate(rows)

    def fit(self, image: Array) -> Fit | None:
        columns = [column % p if p else column for column, p in zip(image.T, self.index.periods)]
        overlaps_itself = len(set(zip(*(column.tolist() for column in columns)))) < len(image)
        return None if overlaps_itself else super().fit(image)


class _Index:
    """Finds the cells of a cylinder or a torus, however many times round their coordinates have gone."""

    def __init__(self, on: Surface, rows: Array) -> None:
        self.periods = (0, *on.periods, 0)[: rows.shape[1]]
        self.low = rows.min(axis=0)
        # An axis that does not wrap gets one more place, which stands for everything off the board.
        self.sizes = [period or span + 2 for period, span in zip(self.periods, np.ptp(rows, axis=0).tolist())]
        self.numbers = np.full(np.prod(self.sizes), -1, np.int32)
        self.numbers[self._keys(rows)] = np.arange(len(rows))

    def _keys(self, rows: Array) -> Array:
        keys = np.zeros(rows.shape[:-1], np.int64)
        for axis, (period, size) in enumerate(zip(self.periods, self.sizes)):
            values = rows[..., axis] - self.low[axis]
            keys = keys * size + (values if period else values.clip(-1, size - 1)) % size
        return keys

    def locate(self, rows: Array) -> Array:
        return self.numbers.take(self._keys(rows))
