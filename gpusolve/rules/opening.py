"""A box, or a tray with a lid, which pieces enter through an opening.

The board is the inside. The walls are all the cells that touch it, at a corner too, but for those of the
opening. They change no solution, only which symmetries count and which assemblies can be put in. In space a
tray is a box of one layer, at z = 0.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from gpusolve.geometry.orientations import cell_rows
from gpusolve.geometry.placements import Allowed, Finder, Fit
from gpusolve.model import Array, Board, Cell, InputError, Mobility, Placed, Puzzle, Shape, Solution
from gpusolve.model.wording import many
from gpusolve.rules.base import Check, Ground, Rule

CONTAINERS = {"cube": "box", "square": "tray"}  # what it is called on each grid that can have one


def touching(cells: Iterable[Cell]) -> set[Cell]:
    """The other cells that share a point with these."""
    inside = set(cells)
    return {near for cell in inside for near in product(*((at - 1, at, at + 1) for at in cell))} - inside


def lifted(cells: Iterable[Cell]) -> tuple[Cell, ...]:
    """Squares as cubes at z = 0. Other cells are left as they are."""
    return tuple((*cell, 0) if len(cell) == 2 else cell for cell in cells)


def walls(puzzle: Puzzle) -> tuple[Cell, ...]:
    """The cubes of the box, or of the tray with its floor and lid; none if the puzzle has neither."""
    board = puzzle.board
    return () if board.opening is None else _walls(board.shape.cells, board.opening)


@lru_cache(maxsize=2)
def _walls(inside: tuple[Cell, ...], opening: frozenset[Cell]) -> tuple[Cell, ...]:
    return tuple(sorted(touching(lifted(inside)).difference(lifted(opening))))


def bodies(puzzle: Puzzle, pieces: Iterable[Placed]) -> Solution:
    """All that takes up space: these pieces and then, last, the box if there is one. It never moves."""
    if puzzle.board.opening is None:
        return tuple(pieces)
    box = Placed(CONTAINERS[puzzle.grid], walls(puzzle))
    return (*(replace(placed, cells=lifted(placed.cells)) for placed in pieces), box)


def in_space(puzzle: Puzzle) -> Puzzle:
    """A tray as a box of one layer, in which to move or draw pieces. The pieces' own shapes stay flat."""
    if puzzle.grid != "square" or puzzle.board.opening is None:
        return puzzle
    board = puzzle.board
    inside = Board(
        Shape(lifted(board.shape.cells)), board.name, opening=frozenset(lifted(board.opening or ()))
    )
    return replace(puzzle, grid="cube", board=inside, placed=())


class Opening(Rule):
    name = "a box or tray with an opening"
    check = Check

    @staticmethod
    def applies(puzzle: Puzzle) -> bool:
        return puzzle.board.opening is not None

    def facts(self) -> list[str]:
        size, container = len(self.puzzle.board.opening or ()), CONTAINERS[self.puzzle.grid]
        return [f"a {container} with an opening of {many(size, 'cell')}" if size else f"a sealed {container}"]

    def validate(self, where: str) -> None:
        board = self.puzzle.board
        if self.puzzle.grid not in CONTAINERS or board.wrap:
            raise InputError(f"{where}: only a board of cubes or squares that does not wrap has an opening")
        if strays := set(board.opening or ()) - touching(board.shape.cells):
            raise InputError(
                f"{where}: opening: {list(min(strays))} is no cell of the walls; those lie outside the board "
                f"and touch it, such as {list(max(touching(board.shape.cells), default=()))}"
            )

    def ground(self, plain: Ground) -> Ground:
        opening = sorted(self.puzzle.board.opening or ())
        return _Walled(plain, cell_rows(self.grid, opening)) if opening else plain


class _Walled(Ground):
    """The same ground, with only those symmetries that keep the opening."""

    def __init__(self, plain: Ground, opening: Array) -> None:
        super().__init__(plain.grid)
        self.plain, self.opening, self.entry_bytes = plain, opening, plain.entry_bytes

    def finder(self, rows: Array, reach: int, allowed: Allowed) -> Finder:
        return self.plain.finder(rows, reach, allowed)

    def tidied(self, fits: list[Fit], reach: int) -> list[Fit]:
        return self.plain.tidied(fits, reach)

    def symmetries(self, rows: Array, traits: Array, mobility: Mobility, most: int | None) -> Array:
        traits = np.append(traits, np.full(len(self.opening), traits.max() + 1))
        found = self.plain.symmetries(np.vstack([rows, self.opening]), traits, mobility, most)[:, : len(rows)]
        return np.array(list({turn.tobytes(): turn for turn in found}.values()))
