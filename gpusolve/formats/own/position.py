"""Pieces already on the board, from a picture of it with a letter for each, as a toy's booklet shows them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from gpusolve.compile.validate import check_placed
from gpusolve.formats.fields import quoted
from gpusolve.formats.own import spheres, sticks
from gpusolve.formats.own.picture import OPTIONAL, PLAIN, Spot, spot_of, stick_rows, symbols_in
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import orientations
from gpusolve.model import Cell, InputError, Piece, Placed, Puzzle
from gpusolve.model.wording import many
from gpusolve.rules.marks import may_lie

SPLIT_STEPS = 5_000  # spent on telling apart copies that share a letter, before the user is asked to
EMPTY = (*PLAIN, OPTIONAL, "-", "_", "·")
HOLES = "0oO○"  # empty too, unless a piece has that shape


def with_placed(puzzle: Puzzle, picture: str | Sequence[str], where: str) -> Puzzle:
    """The puzzle with more pieces placed, from a picture of its board with a letter per piece.

    Layers are a list, or are separated by blank lines or `|`. A letter stands for the piece of that name if
    it fits, and otherwise for whichever piece does. Pieces that were placed before may be drawn again.
    """
    grid, names = GRIDS[puzzle.grid], {piece.name for piece in puzzle.pieces}
    if isinstance(picture, str):
        picture = re.split(r"\n\s*\n|\|", picture.strip("\n")) if grid.solid else [picture]
    notes: list[str] = []
    regions = {
        symbol: new
        for symbol, region in _regions(puzzle, picture, where, notes).items()
        if (new := region.difference(*(p.cells for p in puzzle.placed if region.issuperset(p.cells))))
    }
    placed, others = list(puzzle.placed), []
    for piece in (piece for piece in puzzle.pieces if piece.name in regions):
        most = max(piece.high - sum(each.piece == piece.name for each in placed), 1)
        if copies := _split(puzzle, piece, regions[piece.name], most, f"{where}: {quoted(piece.name)}"):
            placed += [Placed(piece.name, cells) for cells in copies]
            del regions[piece.name]
    for symbol, region in regions.items():
        place = f"{where}: {quoted(symbol)}"
        splits = ((p, _split(puzzle, p, region, most, place)) for p, most in _guesses(puzzle, placed, symbol))
        match, copies = next(((piece, copies) for piece, copies in splits if copies), (None, []))
        if match is None and symbol in HOLES and symbol not in names:
            notes.append(f"{where}: {quoted(symbol)} is read as an empty cell")
        elif match is None:
            wanted = f"piece {symbol} does not fit" if symbol in names else "no piece fits"
            raise InputError(f"{where}: {wanted} the {many(len(region), 'cell')} drawn as {quoted(symbol)}")
        else:
            placed += [Placed(match.name, cells) for cells in copies]
            if symbol in names:
                others.append(f"{quoted(symbol)} is not piece {symbol} but piece {match.name}")
    if others:
        notes.append(f"{where}: the letters are matched by shape: {'; '.join(others)}")
    puzzle = replace(puzzle, placed=tuple(placed), notes=(*puzzle.notes, *notes))
    check_placed(puzzle, where)
    return puzzle


def _guesses(puzzle: Puzzle, placed: Sequence[Placed], symbol: str) -> list[tuple[Piece, int]]:
    """What a letter may stand for, the likeliest first: a piece, and at most how many copies of it."""
    used = Counter(each.piece for each in placed)
    pieces = sorted(
        puzzle.pieces,
        key=lambda p: (p.name.lower() != symbol.lower(), not p.name.lower().startswith(symbol.lower())),
    )
    left = [(piece, piece.high - used[piece.name]) for piece in pieces]
    return [
        *((piece, 1) for piece, most in left if most > 0),
        *((piece, most) for piece, most in left if most > 1),
        *((piece, 1) for piece, most in left if most < 1),  # so that the message can say that none is left
    ]


def _regions(
    puzzle: Puzzle, layers: Sequence[str], where: str, notes: list[str]
) -> dict[str, frozenset[Cell]]:
    """The board's cells under each letter."""
    grid, board = GRIDS[puzzle.grid], puzzle.board
    names = {piece.name for piece in puzzle.pieces}
    if grid.sticks:
        drawn = sticks.drawn_on(board.shape, stick_rows(layers, grid, where), grid, where)
    else:
        drawn = _drawn_on_tiles(puzzle, layers, where, notes)
    regions: dict[str, set[Cell]] = {}
    for cell, symbol in drawn.items():
        bare = symbol in (*EMPTY, board.shape.marks.get(cell)) or (grid.sticks and symbol in sticks.STROKES)
        if symbol in names or not (bare or board.labels.get(symbol) == cell):
            regions.setdefault(symbol, set()).add(cell)
    return {symbol: frozenset(cells) for symbol, cells in regions.items()}


def _drawn_on_tiles(puzzle: Puzzle, layers: Sequence[str], where: str, notes: list[str]) -> dict[Cell, str]:
    """The letter or the word on each cell of the board that has one."""
    grid, board = GRIDS[puzzle.grid], puzzle.board
    names = {piece.name for piece in puzzle.pieces}
    words = {word for text in layers for word in text.replace("/", " ").split()}
    by_word = any(len(word) > 1 and (word in names or word in board.labels) for word in words)
    # Alone, a word such as AB may be two letters; it is a name only in a picture with spaces.
    by_word = by_word and any(re.search(r"\S[ \t]+\S", text) for text in layers)
    symbols = symbols_in(layers, grid, where, by_word or any(re.search(r"\S\t", text) for text in layers))
    spaced = not by_word and not grid.skewed and max(map(len, words), default=0) == 1
    spaced = spaced and not any(column % 2 for column, _, _ in symbols) and not any("\t" in t for t in layers)
    height = max(len(re.split("[/\n]", text.strip())) for text in layers)
    strays: list[Spot] = []
    for (cell_of, remark), step in product(_views(puzzle, set(symbols), height), (2, 1) if spaced else (1,)):
        under = {(c, r, z): cell_of.get((c // step, r, z)) for c, r, z in symbols}
        if None not in under.values():
            notes += [f"{where}: {remark}"] if remark else []
            break
        strays = strays or [spot for spot, cell in under.items() if cell is None]
    else:
        column, row, _ = strays[0]
        raise InputError(f"{where}, row {row + 1}, column {column + 1}: this is outside the board")
    return {cell: symbols[spot] for spot, cell in under.items() if cell is not None}


def _views(puzzle: Puzzle, drawn: set[Spot], height: int) -> Iterator[tuple[dict[Spot, Cell], str]]:
    """The cell at each spot, for each way in which the board may be drawn, and a remark on an unusual way."""
    grid, cells = GRIDS[puzzle.grid], puzzle.board.shape.cells
    plain = {spot_of(grid, cell): cell for cell in cells}
    left, top, front = (min((spot[axis] for spot in plain), default=0) for axis in range(3))
    from_corner = {(c - left, r - top, z - front): cell for (c, r, z), cell in plain.items()}
    across, down, _ = (max((spot[axis] + 1 for spot in from_corner), default=0) for axis in range(3))
    of_squares = grid.axes == "xy" and not grid.skewed
    if of_squares and height == across > down and len(cells) == across * down:
        turned = {(down - 1 - r, c, z): cell for (c, r, z), cell in from_corner.items()}
        yield turned, "the picture is read as the board turned by a quarter"
    if not grid.even or not spheres.side_by_side(drawn):
        yield from_corner, ""
        yield plain, ""
    if grid.even and cells:
        square = spheres.square_spots(cells)
        highest = max(z for _, _, z in square)
        yield square, ""
        yield (
            {(c, r, highest - z): cell for (c, r, z), cell in square.items()},
            "the top layer is drawn first",
        )


def _split(
    puzzle: Puzzle, piece: Piece, region: frozenset[Cell], most: int, where: str
) -> list[tuple[Cell, ...]]:
    """The one way in which at most `most` copies of a piece make up a region, or [] if there is none."""
    grid, marks = GRIDS[puzzle.grid], puzzle.board.shape.marks
    held = orientations(grid, piece)
    ways: list[list[tuple[Cell, ...]]] = []
    stack: list[tuple[frozenset[Cell], list[tuple[Cell, ...]]]] = [(region, [])]
    for _ in range(SPLIT_STEPS):
        if not stack or len(ways) > 1:
            break
        left, copies = stack.pop()
        if not left:
            ways.append(copies)
        elif len(copies) < most:
            first, found = min(left), set()
            for image in held:
                by = [a - b for a, b in zip(grid.split(first)[1], grid.split(image.cells[0])[1])]
                cells = (
                    image.cells
                    if piece.mobility == "stationary"
                    else tuple(grid.shift(c, by) for c in image.cells)
                )
                pairs = ((image.marks.get(a, ""), marks.get(b, "")) for a, b in zip(image.cells, cells))
                if (
                    cells[0] == first
                    and left.issuperset(cells)
                    and all(may_lie(puzzle, *pair) for pair in pairs)
                ):
                    found.add(cells)
            stack += [(left.difference(cells), [*copies, cells]) for cells in found]
    if stack or len(ways) > 1:
        raise InputError(f"{where} could be copies of {piece.name} in several ways; give each its own letter")
    return ways[0] if ways else []
