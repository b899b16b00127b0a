"""The puzzle that pictures make, once it is settled which is the board and which are the pieces."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from gpusolve.formats.fields import piece_names, quoted
from gpusolve.formats.own.picture import OPTIONAL, PLAIN
from gpusolve.formats.own.sets import with_set
from gpusolve.formats.text.layers import Drawing
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import signature
from gpusolve.geometry.position import connected, parts
from gpusolve.model import Board, InputError, Piece, Puzzle, Shape, limits
from gpusolve.model.allowance import tick
from gpusolve.model.messages import prefixed
from gpusolve.model.wording import listed


def puzzle_of(board: Drawing, pieces: Sequence[Drawing], filename: str, notes: Sequence[str]) -> Puzzle:
    grid, notes = GRIDS["cube" if any(each.solid for each in (board, *pieces)) else "square"], list(notes)
    letters, others = _symbols(board)
    if len(others) > 1:
        raise _mixed(board, filename, "so it is unclear which are cells; use '#', '.' and letters for marks")
    marks = letters if len(letters) + len(others) > 1 else set()
    if marks - {"o"}:
        notes.append(f"the board's letters ({' '.join(sorted(marks))}) are marks, which pieces must match")
    if any(set(each.cells.values()) - set(PLAIN + OPTIONAL) - marks for each in (board, *pieces)):
        notes.append("symbols that are not marks of the board are read as plain cells, and 0 or - as gaps")
    shape, drawn = _shape(board, grid, marks, filename), []
    if not board.block.size and not connected(grid.name, shape.cells):
        notes.append("the board is read as separate parts; if those are layers, put '|' between them")
    optional = frozenset(cell for cell, sign in zip(shape.cells, board.cells.values()) if sign == OPTIONAL)
    for name, each in zip(piece_names([each.name for each in pieces]), pieces):
        _check_piece(each, marks, filename)
        copies = 1 if each.copies is None else each.copies
        drawn.append(Piece(name, (_shape(each, grid, marks, filename),), copies, copies, grid.usual_mobility))
    merged = merge_copies(drawn, grid, filename, notes)
    said = tuple(prefixed(f"{filename}: ", note) for note in dict.fromkeys(notes) if note)
    return Puzzle(PurePath(filename).stem, grid.name, Board(shape, optional=optional), merged, notes=said)


def board_with_set(board: Drawing, name: str, filename: str, notes: list[str]) -> Puzzle:
    """A set has no marks, so every symbol is a plain cell, if several symbols then have the set's area."""
    plain = {spot: symbol if symbol in ".?" else "#" for spot, symbol in board.spots.items()}
    mixed = sum(map(len, _symbols(board))) > 1
    said = [*notes, "the board's different symbols are all read as plain cells"] if mixed else notes
    puzzle = with_set(puzzle_of(replace(board, spots=plain), [], filename, said), name)
    if mixed and surplus(puzzle):
        raise _mixed(board, filename, "so it is unclear which are cells; use '#' and '.'")
    return puzzle


def surplus(puzzle: Puzzle) -> int:
    """How many more cells the pieces have than the board."""
    area = sum(each.high * len(each.shapes[0].cells) for each in puzzle.pieces)
    return area - len(puzzle.board.shape.cells)


def _shape(picture: Drawing, grid: Grid, marks: set[str], filename: str) -> Shape:
    if not picture.cells:
        raise _fault(picture, filename, "this picture has no cells, since '.' is a gap; draw them with '#'")
    left, top, _ = map(min, zip(*picture.spots))
    cells = {(x - left, y - top, z)[: len(grid.axes)]: symbol for (x, y, z), symbol in picture.cells.items()}
    return Shape(tuple(cells), {cell: symbol for cell, symbol in cells.items() if symbol in marks})


def _symbols(picture: Drawing) -> tuple[set[str], set[str]]:
    """The letters that could be marks, and the kinds of symbol that are left: '#' for all the plain ones."""
    symbols = set(picture.cells.values()) - {OPTIONAL}
    letters = {symbol for symbol in symbols if symbol.isalpha()} - set(PLAIN + "X")
    return letters, {"#" if symbol in PLAIN + "X" else symbol for symbol in symbols - letters}


def _check_piece(picture: Drawing, marks: set[str], filename: str) -> None:
    letters, others = _symbols(picture)
    if OPTIONAL in picture.cells.values():
        raise _fault(picture, filename, "'?' is a cell that may stay empty, so only the board can have one")
    if marks and letters - marks:
        fault = f"the board has marks, so {quoted(min(letters - marks))} is read as one"
        raise _fault(picture, filename, f"{fault}, but the board lacks it; draw plain cells with '#'")
    if len(others) + len(letters - marks) > 1:
        fault = "which could be marks that the board lacks, gaps, or several pieces"
        raise _mixed(picture, filename, f"{fault}; draw each piece in one symbol, after a blank line")


def _mixed(picture: Drawing, filename: str, fault: str) -> InputError:
    shown = " and ".join(map(quoted, sorted(set(picture.cells.values()))[:4]))
    return _fault(picture, filename, f"this picture mixes {shown}, {fault}")


def _fault(picture: Drawing, filename: str, fault: str) -> InputError:
    return InputError(f"{filename}, line {picture.block.line}: {fault}")


def merge_copies(pieces: Sequence[Piece], grid: Grid, filename: str, notes: list[str]) -> tuple[Piece, ...]:
    """Make pieces of the same shape copies of the first."""
    kinds: dict[object, list[Piece]] = {}
    known: dict[object, object] = {}
    for piece in pieces:
        tick()
        (shape,) = piece.shapes
        if (drawn := (shape.cells, *shape.marks.items())) not in known:
            known[drawn] = signature(grid, piece)
        kinds.setdefault(known[drawn], []).append(piece)
        limits.check("kinds of piece", len(kinds), filename)
    merged = []
    for first, *copies in kinds.values():
        amount = first.high + sum(piece.high for piece in copies)
        merged.append(replace(first, low=amount, high=amount))
        if copies:
            names = listed([piece.name for piece in (first, *copies)], 9)
            notes.append(f"{names} have the same shape: {amount} copies of {first.name}")
        if (count := len(list(parts(grid.name, first.shapes[0].cells)))) > 1:
            notes.append(
                f"{first.name} is read as one piece in {count} separate parts, not as {count} pieces; "
                "for those, put blank lines between them"
            )
    return tuple(merged)
