"""Showing a puzzle as it was understood: a piece's orientations, and pictures that can be typed back in."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from string import ascii_letters

from gpusolve import rules
from gpusolve.formats.own.picture import OPTIONAL, PLAIN, Spot, spot_of
from gpusolve.formats.own.position import with_placed
from gpusolve.formats.own.spheres import square_spots
from gpusolve.formats.own.sticks import draw_sticks
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import orientations
from gpusolve.model import Cell, InputError, Piece, Puzzle, Shape
from gpusolve.render.figure import piece_letters
from gpusolve.rules.edges import settled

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
    if GRIDS[grid].sticks:
        return _sticks(grid, {cell: shape.marks.get(cell, "#") for cell in shape.cells})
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
    if (letters := _letters(puzzle)) is None:
        return None
    if grid.sticks:
        return _if_read_back(puzzle, _sticks(puzzle.grid, dict.fromkeys(cells, "#") | letters))
    if grid.even and cells:  # square layers, as a toy shows them
        square = {cell: spot for spot, cell in square_spots(cells).items()}
        if picture := _position_at(puzzle, square, letters):
            return picture
    return _position_at(puzzle, {cell: spot_of(grid, cell) for cell in cells}, letters)


def _sticks(grid: str, symbols: Mapping[Cell, str]) -> str | None:
    """On one line. On two grids `/` is a stroke, and so cannot separate rows."""
    if not symbols or not (rows := draw_sticks(GRIDS[grid], symbols)):
        return None
    return (";" if GRIDS[grid].skewed else "/").join(rows).replace(" ", ".")


def _letters(puzzle: Puzzle) -> dict[Cell, str] | None:
    """A different letter for each placed piece, on its cells. None if there are not enough."""
    names = tuple(piece.name for piece in puzzle.pieces)
    usual, marks = piece_letters(names), set(puzzle.board.shape.marks.values())
    barred = {*PLAIN, OPTIONAL, *marks, *puzzle.board.labels}
    spare = [
        letter for letter in ascii_letters.swapcase() if letter not in {*barred, *names, *usual.values()}
    ]
    letters, used = dict[Cell, str](), set[str]()
    for placed in puzzle.placed:
        letter = usual[placed.piece]
        if letter in used or len(letter) > 1 or (letter in barred and letter != placed.piece):
            if not spare:
                return None
            letter = spare.pop(0)
        used.add(letter)
        letters.update(dict.fromkeys(placed.cells, letter))
    return letters


def _position_at(puzzle: Puzzle, spots: Mapping[Cell, Spot], letters: Mapping[Cell, str]) -> str | None:
    symbols = {spot: letters.get(cell, ".") for cell, spot in spots.items()}
    left, top, front = map(min, zip(*symbols))
    return _if_read_back(puzzle, "|".join(_layers(symbols, (left, top, front)) or ()))


def _if_read_back(puzzle: Puzzle, picture: str | None) -> str | None:
    if not picture:
        return None
    try:
        read = with_placed(replace(puzzle, placed=()), picture, "")
    except InputError:
        return None
    before, after = (
        {(each.piece, frozenset(each.cells), each.edges) for each in settled(p)} for p in (puzzle, read)
    )
    return picture if before == after else None


def _layers(symbols: Mapping[Spot, str], corner: Spot) -> list[str] | None:
    columns, rows, layers = (range(first, max(axis) + 1) for first, axis in zip(corner, zip(*symbols)))
    if len(columns) * len(rows) * len(layers) > MOST_SPOTS:
        return None
    return ["/".join("".join(symbols.get((c, r, z), ".") for c in columns) for r in rows) for z in layers]
