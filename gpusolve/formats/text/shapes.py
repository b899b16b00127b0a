"""The puzzle that pictures make, once it is settled which is the board and which are the pieces."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from gpusolve.formats.fields import piece_names, quoted
from gpusolve.formats.own.picture import OPTIONAL, PLAIN, read_size
from gpusolve.formats.text.drawings import Drawing, Notes
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import signature
from gpusolve.model import Board, Cell, InputError, Mobility, Piece, Puzzle, Shape, limits
from gpusolve.model.allowance import tick


def puzzle_of(board: Drawing, pieces: Sequence[Drawing], filename: str, notes: Notes) -> Puzzle:
    grid = GRIDS["cube" if any(each.size and each.size[3] for each in (board, *pieces)) else "square"]
    target, marks = _board(board, grid, filename, notes)
    mobility: Mobility = "rotate" if grid.solid else "mirror"  # in space a turn flips a flat piece
    drawn = [
        Piece(name, (_piece(each, grid, marks, filename, notes),), copies, copies, mobility)
        for name, each in zip(piece_names([each.name for each in pieces]), pieces)
        for copies in [1 if each.copies is None else each.copies]
    ]
    merged = merge_copies(drawn, grid, filename, notes)
    said = tuple(f"{filename}: {note}" for note in notes)
    return Puzzle(PurePath(filename).stem, grid.name, target, merged, notes=said)


def _shape(drawing: Drawing, grid: Grid, marks: set[str], where: str) -> Shape:
    if drawing.size:
        return read_size(drawing.size, grid, where)
    symbols = {(x, y, 0)[: len(grid.axes)]: symbol for x, y, symbol in drawing.drawn()}
    if not symbols:
        raise InputError(f"{where}: this picture has no cells, since '.' is a gap; draw them with '#'")
    limits.check("cells", len(symbols), where)
    return Shape(tuple(symbols), {cell: symbol for cell, symbol in symbols.items() if symbol in marks})


def _odd_symbols(drawing: Drawing) -> tuple[set[str], set[str]]:
    """The letters that could be marks, and the kinds of symbol that are left: '#' for all the plain ones."""
    symbols = drawing.symbols() - {OPTIONAL}
    letters = {symbol for symbol in symbols if symbol.isalpha()} - set(PLAIN + "X")
    return letters, {"#" if symbol in PLAIN + "X" else symbol for symbol in symbols - letters}


def _note_symbols(drawing: Drawing, marks: set[str], notes: Notes) -> None:
    if drawing.symbols() - set(PLAIN + OPTIONAL) - marks:
        notes.setdefault(
            "symbols that are not marks of the board are read as plain cells, and 0 or - as gaps"
        )


def _mixed(drawing: Drawing, where: str, fault: str) -> InputError:
    shown = " and ".join(map(quoted, sorted(drawing.symbols())[:4]))
    return InputError(f"{where}: this picture mixes {shown}, {fault}")


def _board(drawing: Drawing, grid: Grid, filename: str, notes: Notes) -> tuple[Board, set[str]]:
    where = f"{filename}, line {drawing.line}"
    letters, others = _odd_symbols(drawing)
    if len(others) > 1:
        raise _mixed(drawing, where, "so it is unclear which are cells; use '#', '.' and letters for marks")
    marks = letters if len(letters) + len(others) > 1 else set()
    if marks - {"o"}:
        notes.setdefault(
            f"the board's letters ({' '.join(sorted(marks))}) are marks, which pieces must match"
        )
    _note_symbols(drawing, marks, notes)
    optional = frozenset(
        (x, y, 0)[: len(grid.axes)] for x, y, symbol in drawing.drawn() if symbol == OPTIONAL
    )
    return Board(_shape(drawing, grid, marks, where), optional=optional), marks


def _piece(drawing: Drawing, grid: Grid, marks: set[str], filename: str, notes: Notes) -> Shape:
    where = f"{filename}, line {drawing.line}"
    letters, others = _odd_symbols(drawing)
    if OPTIONAL in drawing.symbols():
        raise InputError(f"{where}: '?' is a cell that may stay empty, so only the board can have one")
    if marks and letters - marks:
        raise InputError(
            f"{where}: the board has marks, so {quoted(min(letters - marks))} is read as one, but the board "
            "does not have it; draw plain cells with '#'"
        )
    if len(others) + len(letters - marks) > 1:
        raise _mixed(
            drawing,
            where,
            "which could be marks that the board lacks, gaps, or several pieces; "
            "draw each piece with one symbol, with blank lines between pieces",
        )
    _note_symbols(drawing, marks, notes)
    return _shape(drawing, grid, marks, where)


def merge_copies(pieces: Sequence[Piece], grid: Grid, filename: str, notes: Notes) -> tuple[Piece, ...]:
    """Make pieces of the same shape copies of the first."""
    kinds: dict[object, list[Piece]] = {}
    known: dict[object, object] = {}
    for index, piece in enumerate(pieces, 1):
        if not index % 100:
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
            names = [piece.name for piece in copies]
            listed = ", ".join(names if len(names) < 9 else [*names[:3], "...", names[-1]])
            notes.setdefault(f"{first.name}, {listed} have the same shape: {amount} copies of {first.name}")
        if (count := len(parts(first.shapes[0].cells, grid.neighbours))) > 1:
            notes.setdefault(
                f"{first.name} is read as one piece in {count} separate parts, not as {count} pieces; "
                "for those, put blank lines between them"
            )
    return tuple(merged)


def parts(some: Iterable[Cell], neighbours: Callable[[Cell], Iterable[Cell]]) -> list[list[Cell]]:
    """The connected parts of some cells."""
    cells, found = set(some), []
    while cells:
        found.append(part := [cells.pop()])
        for cell in part:  # grows as it is read
            touching = cells.intersection(neighbours(cell))
            cells -= touching
            part += touching
            if not len(cells) % 2000 and cells:
                tick()
    return found
