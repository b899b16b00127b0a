"""Check a solution against the rules of its puzzle.

This shares only the grids' tables and a wrapped board's periods with the code that finds placements, and
nothing with the search.
A fault raises AssertionError, also under `python -O`: it means a bug, not bad input.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

from gpusolve.geometry.grids import GRIDS, Grid, Transform
from gpusolve.geometry.wrapping import surface
from gpusolve.model import Cell, Cover, Piece, Placed, Puzzle, Solution

Spot = tuple[int, int, int, int]  # any grid's cell as (t, x, y, z)
Outline = tuple[tuple[Spot, ...], tuple[str, ...]]  # cells in ascending order, and a mark for each


def verify(puzzle: Puzzle | Cover, solution: Solution) -> None:
    Verifier(puzzle)(solution)


class Verifier:
    """Call it with each solution of one puzzle. It remembers the placements that it has passed."""

    def __init__(self, puzzle: Puzzle | Cover) -> None:
        self._rules = _CoverRules(puzzle) if isinstance(puzzle, Cover) else _PackingRules(puzzle)

    def __call__(self, solution: Solution) -> None:
        self._rules.check(solution)

    def allows(self, placed: Placed) -> bool:
        """Whether one piece may lie there on an empty board, or whether one option may be chosen."""
        return self._rules.allows(placed)


def _wrong(fault: str) -> AssertionError:
    return AssertionError(f"a solution failed its check, which is a bug in gpusolve: {fault}")


class _PackingRules:
    def __init__(self, puzzle: Puzzle) -> None:
        board = puzzle.board
        self.puzzle = puzzle
        self.grid = GRIDS[puzzle.grid]
        self.periods = surface(puzzle).periods
        self.pieces = {piece.name: piece for piece in puzzle.pieces}
        self.cells = set(board.shape.cells) - {board.labels[label] for label in board.opened}
        self.required = set() if puzzle.gaps else self.cells - board.optional
        self.placed = {(each.piece, frozenset(each.cells)) for each in puzzle.placed}
        self.outlines: dict[str, dict[tuple[Spot, ...], set[tuple[str, ...]]]] = {}
        self.legal = lru_cache(1 << 14)(self._legal)

    def allows(self, placed: Placed) -> bool:
        return self.legal(placed.piece, placed.cells)

    def check(self, solution: Solution) -> None:
        covered: set[Cell] = set()
        area = 0
        used = dict.fromkeys(self.pieces, 0)
        for placed in solution:
            if not self.legal(placed.piece, placed.cells):
                raise _wrong(f"piece {placed.piece} cannot lie on {placed.cells}")
            covered.update(placed.cells)
            area += len(placed.cells)
            used[placed.piece] += 1
        if len(covered) != area:
            raise _wrong("pieces overlap")
        if gaps := len(self.cells) - area:
            if not self.required <= covered:
                raise _wrong(f"cell {min(self.required - covered)} is not covered")
            if self.puzzle.max_gaps is not None and gaps > self.puzzle.max_gaps:
                raise _wrong(f"{gaps} cells are empty")
        for piece in self.puzzle.pieces:
            if not piece.low <= used[piece.name] <= piece.high:
                raise _wrong(f"piece {piece.name} is used {used[piece.name]} times")
        if self.placed and not self.placed <= {(each.piece, frozenset(each.cells)) for each in solution}:
            raise _wrong("a piece that was already placed has moved")

    def _legal(self, name: str, cells: tuple[Cell, ...]) -> bool:
        if name not in self.pieces or not cells or not self.cells.issuperset(cells):
            return False
        piece = self.pieces[name]
        if name not in self.outlines:
            self.outlines[name] = {}
            for marked in _held(self.grid, piece):
                outline, marks = _outline(marked, piece)
                self.outlines[name].setdefault(outline, set()).add(marks)
        on_board = self.puzzle.board.shape.marks
        marked = [(_spot(self.grid, cell), on_board.get(cell, "")) for cell in cells]
        if any(self.periods) and piece.mobility != "stationary":
            readings: Iterable[Outline] = self._wrapped_readings(marked, self.outlines[name])
        else:
            readings = [_outline(marked, piece)]
        return any(self._agree(self.outlines[name].get(outline, set()), under) for outline, under in readings)

    def _agree(self, choices: set[tuple[str, ...]], under: tuple[str, ...]) -> bool:
        """Whether one of the ways in which a piece's marks can lie suits the board's marks under it."""
        if (fits := self.puzzle.fits) is None:
            return under in choices
        return any(all("" in pair or pair in fits for pair in zip(marks, under)) for marks in choices)

    def _wrapped_readings(
        self, marked: list[tuple[Spot, str]], outlines: Iterable[tuple[Spot, ...]]
    ) -> Iterator[Outline]:
        """Each outline that can be shifted round the board onto these cells, and the marks under it."""
        width, height = self.periods

        def reduced(t: int, x: int, y: int, z: int) -> Spot:
            return t, x % width if width else x, y % height if height else y, z

        under = {reduced(*spot): mark for spot, mark in marked}
        for outline in (each for each in outlines if len(each) == len(marked)):
            for _, a, b, c in under:
                shifted = (reduced(t, x + a, y + b, z + c) for t, x, y, z in outline)
                spots = list(takewhile(under.__contains__, shifted))
                if len(set(spots)) == len(marked):
                    yield outline, tuple(under[spot] for spot in spots)


def _spot(grid: Grid, cell: Cell) -> Spot:
    t, x, y, z = (*(() if "t" in grid.axes else (0,)), *cell, 0)[:4]
    return t, x, y, z


def _outline(marked: Iterable[tuple[Spot, str]], piece: Piece) -> Outline:
    """Cells as seen from the least of them, unless the piece may not move, and their marks."""
    spots, marks = zip(*sorted(marked))
    _, a, b, c = (0, 0, 0, 0) if piece.mobility == "stationary" else spots[0]
    return tuple([(t, x - a, y - b, z - c) for t, x, y, z in spots]), marks


def _held(grid: Grid, piece: Piece) -> Iterator[Iterable[tuple[Spot, str]]]:
    """The piece's cells and marks in each way that it may be held."""
    for shape in piece.shapes:
        if not shape.cells:
            continue
        marks = [shape.marks.get(cell, "") for cell in shape.cells]
        spots = [_spot(grid, cell) for cell in shape.cells]
        if piece.mobility != "stationary":
            _, a, b, c = spots[0]
            spots = [(t, x - a, y - b, z - c) for t, x, y, z in spots]
        for transform in grid.allowed(piece.mobility):
            if moved := _move(transform, spots):
                yield zip(moved, marks)


def _move(transform: Transform, spots: list[Spot]) -> list[Spot] | None:
    (a, b, c), (d, e, f), (g, h, i) = [(*row, 0)[:3] for row in (*transform.matrix, (0, 0, 0))[:3]]
    offsets = [(*offset, 0)[:3] for offset in transform.offsets]
    scale = transform.divisor
    moved = []
    for t, x, y, z in spots:
        u, v, w = a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z
        if u % scale or v % scale or w % scale:
            return None
        du, dv, dw = offsets[t]
        moved.append((transform.tiles[t], u // scale + du, v // scale + dv, w // scale + dw))
    return moved


class _CoverRules:
    def __init__(self, cover: Cover) -> None:
        self.cover = cover
        self.primary = [(number, item) for number, item in enumerate(cover.items) if not item.secondary]

    def allows(self, placed: Placed) -> bool:
        cover = self.cover
        if placed.option is None or not 0 <= placed.option < len(cover.options):
            return False
        return not all(cover.items[item].secondary for item in cover.options[placed.option])

    def check(self, solution: Solution) -> None:
        cover = self.cover
        if len({placed.option for placed in solution}) < len(solution):
            raise _wrong("an option is chosen twice")
        used: Counter[int] = Counter()
        colour_of: dict[int, str] = {}
        for placed in solution:
            if placed.option is None or not self.allows(placed):
                raise _wrong(f"there is no option {placed.option} with a primary item")
            items = cover.options[placed.option]
            shared = [at for at, item in enumerate(items) if cover.items[item].secondary]
            used.update(items)
            for at in shared:
                colour = cover.colours[placed.option][at] if cover.colours else ""
                if used[items[at]] > 1 and (not colour or colour != colour_of[items[at]]):
                    raise _wrong(f"options disagree about item {cover.items[items[at]].name}")
                colour_of[items[at]] = colour
        for number, item in self.primary:
            if not item.low <= used[number] <= item.high:
                raise _wrong(f"item {item.name} is used {used[number]} times")
