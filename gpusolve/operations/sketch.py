"""Showing a puzzle as it was understood: a piece's orientations, and pictures that can be typed back in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_letters

from gpusolve import rules
from gpusolve.formats.own.picture import OPTIONAL, PLAIN, Spot, spot_of
from gpusolve.formats.own.position import with_placed
from gpusolve.formats.own.spheres import square_spots
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import orientations
from gpusolve.model import Cell, InputError, Piece, Puzzle, Shape
from gpusolve.render.figure import piece_letters

MOST_SPOTS = 10_000


def held(puzzle: Puzzle, piece: Piece) -> Sequence[Shape]:
    """Each different way in which the piece may be held."""
    return orientations(puzzle.grid, piece)


def rule_facts(puzzle: Puzzle) -> list[str]:
    """Phrases such as "at most 2 gaps"."""
    return rules.facts(puzzle)


def is_solid(puzzle: Puzzle) -> bool:
    return GRIDS[puzzle.grid].solid


def shape_picture(grid: str, shape: Shape) -> str | list[str] | None:
    """A picture as in a puzzle file, or a list of layers. None if a mark is no letter, or it is vast."""
    if not all(len(mark) == 1 and mark.isalpha() and mark not in PLAIN for mark in shape.marks.values()):
        return None
    symbols = {spot_of(GRIDS[grid], cell): shape.marks.get(cell, "#") for cell in shape.cells}
    left, top, front = map(min, zip(*symbols))
    # Only whole steps of the lattice keep each tile what it is.
    period = 2 if GRIDS[grid].skewed or GRIDS[grid].even else GRIDS[grid].tiles
    left -= (left + top * (GRIDS[grid].skewed or GRIDS[grid].even) + front * GRIDS[grid].even) % period
    layers = _layers(symbols, (left, top, front))
    return layers[0] if layers and len(layers) == 1 else layers


def position_picture(puzzle: Puzzle) -> str | None:
    """The board with a letter for each placed piece, if that reads back as this very position."""
    grid, cells = GRIDS[puzzle.grid], puzzle.board.shape.cells
    if grid.even and cells:  # square layers, as a toy shows them
        square = {cell: spot for spot, cell in square_spots(cells).items()}
        if picture := _position_at(puzzle, square):
            return picture
    return _position_at(puzzle, {cell: spot_of(grid, cell) for cell in cells})


def _position_at(puzzle: Puzzle, spots: Mapping[Cell, Spot]) -> str | None:
    names = tuple(piece.name for piece in puzzle.pieces)
    usual, marks = piece_letters(names), set(puzzle.board.shape.marks.values())
    barred = {*PLAIN, OPTIONAL, *marks, *puzzle.board.labels}
    spare = [
        letter for letter in ascii_letters.swapcase() if letter not in {*barred, *names, *usual.values()}
    ]
    symbols, used = dict.fromkeys(spots.values(), "."), set[str]()
    for placed in puzzle.placed:
        letter = usual[placed.piece]
        if letter in used or len(letter) > 1 or (letter in barred and letter != placed.piece):
            if not spare:
                return None
            letter = spare.pop(0)
        used.add(letter)
        symbols.update((spots[cell], letter) for cell in placed.cells)
    left, top, front = map(min, zip(*symbols))
    if not (layers := _layers(symbols, (left, top, front))):
        return None
    try:
        read = with_placed(replace(puzzle, placed=()), picture := "|".join(layers), "")
    except InputError:
        return None
    before, after = ({(each.piece, frozenset(each.cells)) for each in p.placed} for p in (puzzle, read))
    return picture if before == after else None


def _layers(symbols: Mapping[Spot, str], corner: Spot) -> list[str] | None:
    columns, rows, layers = (range(first, max(axis) + 1) for first, axis in zip(corner, zip(*symbols)))
    if len(columns) * len(rows) * len(layers) > MOST_SPOTS:
        return None
    return ["/".join("".join(symbols.get((c, r, z), ".") for c in columns) for r in rows) for z in layers]
