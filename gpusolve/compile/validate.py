"""What must hold of a Puzzle, whoever made it, before it is compiled."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import chain

from gpusolve.compile.verify.solution import Verifier
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import normalise, orientations
from gpusolve.model import Board, Cell, InputError, Piece, Puzzle, Shape, limits
from gpusolve.model.allowance import tick
from gpusolve.rules import NAMED, rules_of
from gpusolve.rules.edges import check_edges, placed_ways
from gpusolve.rules.marks import may_lie

MOBILITIES = ("mirror", "rotate", "translate", "stationary")


def validate(puzzle: Puzzle, where: str = "") -> None:
    """Raise InputError for a puzzle that contradicts itself or is too large. One with no solution passes."""
    if puzzle.fault:
        raise InputError(puzzle.fault)
    where = where or puzzle.name
    if puzzle.grid not in GRIDS:
        raise InputError(f"{where}: unknown grid {puzzle.grid!r}; the grids are {', '.join(GRIDS)}")
    grid = GRIDS[puzzle.grid]
    limits.check("kinds of piece", len(puzzle.pieces), where)
    check_shape(grid, puzzle.board.shape, f"{where}: board")
    check_board(puzzle.board, f"{where}: board")
    if unknown := [name for name in puzzle.rules if name not in NAMED]:
        raise InputError(f"{where}: unknown rule {str(unknown[0])[:40]!r}; the rules are {', '.join(NAMED)}")
    for rule in rules_of(puzzle):
        rule.validate(where)
    for name, times in Counter(piece.name for piece in puzzle.pieces).items():
        if times > 1:
            raise InputError(f"{where}: {times} pieces are named {name}")
    for piece in puzzle.pieces:
        place = f"{where}: piece {piece.name}"
        if not 0 <= piece.low <= piece.high:
            raise InputError(f"{place}: the least amount must lie between 0 and the greatest")
        if piece.mobility not in MOBILITIES:
            raise InputError(f"{place}: mobility must be one of {', '.join(MOBILITIES)}")
        if piece.colour is not None and not re.fullmatch("#[0-9a-fA-F]{6}", piece.colour):
            raise InputError(f'{place}: its colour must be written as "#rrggbb"')
        for shape in piece.shapes:
            check_shape(grid, shape, place)
    check_placed(puzzle, where)


def check_shape(grid: Grid, shape: Shape, where: str) -> None:
    tick()
    limits.check("cells", len(shape.cells), where)
    limits.check("coordinate", max(map(abs, chain.from_iterable(shape.cells)), default=0), where)
    if grid.first_axis or grid.even or set(map(len, shape.cells)) != {len(grid.axes)}:
        for cell in shape.cells:
            if not grid.holds(cell):
                raise InputError(f"{where}: {list(cell)} is not a cell; {_cell_rule(grid)}")
    cells = set(shape.cells)
    if len(cells) < len(shape.cells):
        raise InputError(f"{where}: cell {list(Counter(shape.cells).most_common(1)[0][0])} is given twice")
    for cell, mark in shape.marks.items():
        if cell not in cells or not mark:
            raise InputError(f"{where}: the mark at {list(cell)} needs a name and a cell to lie on")
    if shape.edges:
        check_edges(grid, shape, where)


def _cell_rule(grid: Grid) -> str:
    rule = f"on the {grid.name} grid a cell is [{', '.join(grid.axes)}]"
    if grid.even:
        return f"{rule} with an even sum"
    return f"{rule} with t from 0 to {grid.tiles - 1}" if grid.first_axis else rule


def check_board(board: Board, where: str) -> None:
    """Whatever refers to a cell or to a label refers to one that exists."""
    cells = set(board.shape.cells)
    if outside := board.optional - cells:
        raise InputError(f"{where}: the optional cell {list(min(outside))} is not on the board")
    for label, cell in board.labels.items():
        if cell not in cells:
            raise InputError(f"{where}: label {label} is at {list(cell)}, which is not on the board")
    for label in chain(board.opened, *board.groups, *board.unreal):
        if label not in board.labels:
            raise InputError(f"{where}: no cell is labelled {label}")


def check_placed(puzzle: Puzzle, where: str) -> None:
    """Each piece already placed is a placement of its piece, overlaps no other, and is not one too many."""
    if not puzzle.placed:
        return
    limits.check("kinds of piece", len(puzzle.placed), f"{where}: placed pieces, which are a kind each")
    board, grid = puzzle.board, GRIDS[puzzle.grid]
    pieces = {piece.name: piece for piece in puzzle.pieces}
    cells = set(board.shape.cells)
    taken: dict[Cell, str] = {board.labels[label]: f"must stay open ({label})" for label in board.opened}
    for name, times in Counter(placed.piece for placed in puzzle.placed).items():
        if name not in pieces:
            raise InputError(f"{where}: placed piece {name} is not one of the pieces")
        if times > pieces[name].high:
            most = pieces[name].high
            raise InputError(f"{where}: piece {name} is placed {times} times, but its amount is {most}")
    known: dict[str, list[Shape]] = {}
    verifier = cache(lambda: Verifier(puzzle))
    for placed in puzzle.placed:
        tick()
        place = f"{where}: placed piece {placed.piece}"
        for cell in placed.cells:
            if cell not in cells:
                raise InputError(f"{place}: {list(cell)} is not on the board")
            if cell in taken:
                raise InputError(f"{place}: {list(cell)} {taken[cell]}")
            taken[cell] = f"is already covered by {placed.piece}"
        if placed.edges or pieces[placed.piece].labelled:
            if placed_ways(puzzle, placed):
                continue
            if placed_ways(puzzle, replace(placed, edges=())):
                raise InputError(f"{place}: the piece cannot be turned so that its labels lie like that")
        if placed.piece not in known:
            known[placed.piece] = orientations(grid, pieces[placed.piece])
        fault = _misfit(puzzle, pieces[placed.piece], known[placed.piece], tuple(sorted(placed.cells)))
        if fault and not verifier().allows(
            placed
        ):  # a rule may let a piece lie as it cannot on the plain grid
            raise InputError(f"{place}: {fault}")


def _misfit(puzzle: Puzzle, piece: Piece, held: list[Shape], cells: tuple[Cell, ...]) -> str | None:
    outline = cells if piece.mobility == "stationary" else normalise(puzzle.grid, Shape(cells)).cells
    matching = [image for image in held if image.cells == outline]
    marks = puzzle.board.shape.marks
    for image in matching:
        if all(may_lie(puzzle, image.marks.get(a, ""), marks.get(b, "")) for a, b in zip(outline, cells)):
            return None
    if matching:
        return "its marks do not agree with those of the board there"
    sizes = sorted({len(shape.cells) for shape in piece.shapes})
    if len(cells) not in sizes:
        return f"it covers {len(cells)} cells, but the piece has {' or '.join(map(str, sizes))}"
    return f"the piece cannot take that shape, with its mobility of {piece.mobility}"
