"""Reading the .psv files of Jaap Scherphuis's PolyForm Puzzle Solver.

Version 1.0 has no marker. It shows in the board, whose cells have no brackets of their own.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import PurePath

from gpusolve.formats import fields
from gpusolve.formats.fields import quoted
from gpusolve.formats.programs.polysolve import GRID_NAMES
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import orientations
from gpusolve.model import Board, Cell, InputError, Mobility, Piece, Placed, Puzzle, Shape, limits
from gpusolve.model.allowance import tick

TOKEN = re.compile(r"(?:[\s,]++|#.*+)*+([():|+;]|[^\s,#():|+;]++|\Z)")
OLD_BOARD = re.compile(r"^[^#\n]*?\bboard\s*+\(\s*+\d++[\s,]++\d", re.IGNORECASE | re.MULTILINE)
NEW_BOARD = re.compile(r"\bboard\s*+\(\s*+\(", re.IGNORECASE)
UNTITLED = re.compile(r"tile\b[\w ,\t]*+\(\s*+\(", re.IGNORECASE)
MOBILITY: dict[str, Mobility] = {"flip": "mirror", "fixed": "translate"}

Entry = tuple[str, int, Cell, int]  # where it is written, the copy, its position and its orientation


class Tokens:
    """A cursor over the file. `word` is the token under it, in lower case, or "" at the end."""

    def __init__(self, text: str, start: int, filename: str) -> None:
        self.text, self.filename = text, filename
        self.word, self.start, self.end, self.line = "", 0, start, 1
        self.take()

    @property
    def where(self) -> str:
        return f"{self.filename}, line {self.line}"

    def take(self) -> str:
        match = TOKEN.match(self.text, self.end)
        assert match
        if match.end() >> 14 != self.end >> 14:  # once in every 16,384 characters
            tick()
        if match[1]:
            self.line += self.text.count("\n", self.start, match.start(1))
        taken, self.word = self.word, match[1].lower()
        self.start, self.end = match.span(1)
        return taken

    def accept(self, word: str) -> bool:
        return self.word == word and bool(self.take())

    def expect(self, word: str, purpose: str) -> None:
        if not self.accept(word):
            raise self.unexpected(f"'{word}' {purpose}")

    def unexpected(self, wanted: str) -> InputError:
        found = quoted(self.text[self.start : self.end]) if self.word else "the end of the file"
        return InputError(f"{self.where}: expected {wanted}, found {found}")

    def at_number(self) -> bool:
        return self.word.startswith(tuple("-0123456789"))

    def number(self, what: str, least: int | None = None) -> int:
        if not self.at_number():
            raise self.unexpected(what)
        where = self.where
        return fields.integer(self.take(), where, what, least)


def parse(text: str, filename: str) -> tuple[Puzzle, ...]:
    old = not NEW_BOARD.search(text) and bool(OLD_BOARD.search(text))
    title, start = ("", 0) if old else _title(text)
    tokens = Tokens(text, start, filename)
    notes = []
    if title.lower() in GRID_NAMES[1:] and tokens.word in ("board", "tile"):
        notes.append(f"{filename}, line 1 is the title, so the grid is Square, not {title}.")
    grid = _grid(tokens)
    board, mode, about = None, "fillall", ""
    pieces: list[Piece] = []
    entries: list[Entry] = []
    while tokens.word:
        where = tokens.where
        if tokens.accept("board"):
            if board is not None:
                raise InputError(f"{where}: a second board; a file has only one")
            board = _board(tokens, grid, old)
        elif tokens.accept("tile"):
            limits.check("kinds of piece", len(pieces) + 1, where)
            pieces.append(_tile(tokens, grid, old))
        elif tokens.accept("place"):
            entries += _entries(tokens, grid, old)
            limits.check("cells", len(entries), where)
        elif tokens.accept("solution"):
            _entries(tokens, grid, old)
        elif tokens.accept("mode"):
            if not tokens.word.isalnum():
                raise tokens.unexpected("a mode such as FillAll")
            mode = tokens.take()
        elif tokens.accept("notes"):
            about = _notes(tokens)
        else:
            raise tokens.unexpected("board, tile, place, mode, solution or notes")
    if board is None or not pieces:
        raise InputError(f"{tokens.where}: the file ends with no {'board' if board is None else 'tile'}")
    named = tuple(replace(p, name=name) for p, name in zip(pieces, fields.piece_names([""] * len(pieces))))
    puzzle = Puzzle(title or PurePath(filename).stem, grid.name, Board(board), named, description=about)
    if entries:
        placed = fields.checked_placed(puzzle, _placed(entries, named, grid))
        notes.append(f"{filename}: keeping its placed pieces ({len(placed)}) where they are.")
        puzzle = replace(puzzle, placed=placed)
    return (_in_mode(replace(puzzle, notes=tuple(notes)), mode, filename),)


def _title(text: str) -> tuple[str, int]:
    """The title and its end. It may have slipped below blank lines, or be blank or missing itself."""
    first = re.search(r"\S.*", text)
    if (
        not first
        or UNTITLED.match(first[0])
        or (NEW_BOARD.search(first[0]) and not NEW_BOARD.search(text, first.end()))
    ):
        return "", 0
    one_word = len(first[0].partition("#")[0].split()) == 1
    if one_word and "\n" in text[: first.start()] and Tokens(text, first.end(), "").word in ("board", "tile"):
        return "", 0  # the title is blank, and this is the grid
    return first[0].strip(), first.end()


def _grid(tokens: Tokens) -> Grid:
    if tokens.word in ("board", "tile", ""):
        return GRIDS["square"]
    if tokens.word not in GRID_NAMES:
        raise InputError(
            f"{tokens.where}: the grid {quoted(tokens.text[tokens.start : tokens.end])} is not supported; "
            f"the grids are {', '.join(name.title() for name in GRID_NAMES)}"
        )
    return GRIDS[tokens.take()]


def _components(tokens: Tokens, grid: Grid, old: bool) -> tuple[int | None, list[int]]:
    """`x y [z] [: t]`, as the tile index if there is one, and the point."""
    point = [tokens.number("a coordinate"), tokens.number("a coordinate")]
    if tokens.at_number():
        point.append(tokens.number("a coordinate"))
    if tokens.accept(":"):
        return tokens.number("a tile index"), point
    return (point.pop() if old and grid.first_axis and len(point) == 3 else None), point


def _to_cell(tile: int | None, point: list[int], grid: Grid, where: str) -> Cell:
    if tile and not grid.first_axis:
        raise InputError(f"{where}: a cell of the {grid.name} grid has no tile index")
    return fields.grid_cell(grid, grid.join(tile or 0, point), where)


def _cell(tokens: Tokens, grid: Grid, old: bool) -> Cell:
    where = tokens.where
    return _to_cell(*_components(tokens, grid, old), grid, where)


def _cells(tokens: Tokens, grid: Grid, old: bool) -> Iterator[Cell]:
    while tokens.accept("("):
        yield _cell(tokens, grid, old)
        tokens.expect(")", "to end the cell")


def _old_cells(tokens: Tokens, grid: Grid) -> Iterator[Cell]:
    while tokens.accept(";") and tokens.word != ")":
        yield _cell(tokens, grid, True)


def _board(tokens: Tokens, grid: Grid, old: bool) -> Shape:
    where = tokens.where
    tokens.expect("(", "after board")
    if old:
        tiles, size = _components(tokens, grid, old)
        corner = _to_cell((tiles or grid.tiles) - 1, [side - 1 for side in size], grid, where)
        toggles = _old_cells(tokens, grid)
    else:
        if tokens.word != "(":
            raise tokens.unexpected("the board's far corner, such as (9,5)")
        toggles = _cells(tokens, grid, old)
        corner = next(toggles)
    if min(corner) < 0:
        raise InputError(f"{where}: the board's box has no cells")
    # The box may be past the limit while the board is not, but only by the few cells that a file can list.
    volume, most = math.prod(side + 1 for side in corner), limits.LIMITS["cells"]
    if volume > 5 * most:
        limits.check("cells", volume, where)
    cells = dict.fromkeys(product(*(range(side + 1) for side in corner)))
    for cell in toggles:
        if cell in cells:
            del cells[cell]
        else:
            cells[cell] = None
            if len(cells) > volume + most:
                break
    limits.check("cells", len(cells), where)
    tokens.expect(")", "to end the board")
    return Shape(tuple(cells))


def _tile(tokens: Tokens, grid: Grid, old: bool) -> Piece:
    where = tokens.where
    mobility = MOBILITY[tokens.take()] if tokens.word in MOBILITY else "rotate"
    high = tokens.number("the most copies", 0) if tokens.at_number() else 1
    low = tokens.number("the fewest copies", 0) if tokens.at_number() else high if old else 0
    if low > high:
        raise InputError(f"{where}: the maximum comes first, but {high} is less than the minimum {low}")
    tokens.expect("(", "to start the tile's cells")
    shapes = [fields.shape_of(_cells(tokens, grid, old), where)]
    while tokens.accept("+") or tokens.accept(";"):
        shapes.append(fields.shape_of(_cells(tokens, grid, old), tokens.where))
    tokens.expect(")", "to end the tile")
    if tokens.accept("("):
        for colour in ("red", "green", "blue"):
            tokens.number(f"the {colour} of the tile's colour")
        tokens.expect(")", "to end the colour")
    return Piece("", tuple(shapes), low, high, mobility, copy_names=())


def _entries(tokens: Tokens, grid: Grid, old: bool) -> list[Entry]:
    entries: list[Entry] = []
    tokens.expect("(", "to start the list of pieces")
    while not tokens.accept(")"):
        where, copy = tokens.where, tokens.number("the number of a piece", 1)
        tokens.expect("(", "to start the position")
        position = _cell(tokens, grid, old)
        orientation = tokens.number("an orientation", 0) if tokens.accept("|") else 0
        tokens.expect(")", "to end the position")
        tokens.accept(";")
        entries.append((where, copy, position, orientation))
        limits.check("cells", len(entries), where)
    return entries


def _placed(entries: list[Entry], pieces: tuple[Piece, ...], grid: Grid) -> Iterator[tuple[str, Placed]]:
    images: dict[str, list[Shape]] = {}
    seen = set()
    for where, copy, position, orientation in entries:
        if copy in seen:
            raise InputError(f"{where}: piece {copy} is placed twice")
        seen.add(copy)
        rest = copy
        for piece in pieces:
            if (rest := rest - piece.high) <= 0:
                break
        else:
            raise InputError(f"{where}: there is no piece {copy}; the tiles have {copy - rest} copies in all")
        if piece.name not in images:
            images[piece.name] = orientations(grid, piece)
        if orientation >= (known := len(images[piece.name])):
            raise InputError(
                f"{where}: piece {copy} has {known} orientations, so none is number {orientation}"
            )
        cells = images[piece.name][orientation].cells
        yield where, Placed(piece.name, tuple(grid.shift(cell, grid.split(position)[1]) for cell in cells))


def _notes(tokens: Tokens) -> str:
    if not re.fullmatch(r"(?:[a-p][a-p])*+", tokens.word):
        raise tokens.unexpected("the notes, as pairs of the letters a to p")
    digits = tokens.take().translate(str.maketrans("abcdefghijklmnop", "0123456789abcdef"))
    return bytes.fromhex(digits).decode("latin-1")


def _in_mode(puzzle: Puzzle, mode: str, filename: str) -> Puzzle:
    if mode == "fillall":
        return puzzle
    if mode != "useall":
        note = f"{filename}: the mode {quoted(mode)} is unknown, so the board is to be filled, as in FillAll."
        return replace(puzzle, notes=(*puzzle.notes, note))
    pieces = tuple(replace(piece, low=piece.high) for piece in puzzle.pieces)
    area = sum(piece.high * min(len(shape.cells) for shape in piece.shapes) for piece in pieces)
    note = f"{filename}: mode UseAll: every piece is used, and cells may stay empty."
    gaps = area < len(puzzle.board.shape.cells)
    return replace(puzzle, pieces=pieces, gaps=gaps, notes=(*puzzle.notes, note))
