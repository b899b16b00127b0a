"""Plain text: a picture of the board, then one of each piece, drawn however people like.

A reading that the author may not have meant gets a note, and what could as well mean two things gets
an error that says which.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from gpusolve.formats.fields import piece_names, quoted
from gpusolve.formats.picture import OPTIONAL, PLAIN, SIZE, dedent, read_size, sides, split_rows
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import signature
from gpusolve.model import Board, Cell, InputError, Piece, Puzzle, Shape, limits

GAPS = "-_·⋅∙░□◻▫⬜○"  # drawn in place of '.'
NO_CELL = re.compile(rf"[\s.,;/0{re.escape(GAPS)}]++")
SEPARATOR = re.compile(r"[\t,;]")
RULE = re.compile(r"\s*+[-=~_]{3,}+\s*+")  # under a title, or alone between pictures
CAPTION = re.compile(r"\s*+((the )?(board|pieces?|shapes?)( \w{1,4})?\s*+:?|[^\W\d_][\w ()'-]*+:)\s*+", re.I)
COMMENT = re.compile(r"(?<!\S)(#{1,6} |// ?)(?=[^#\n]{0,80}?([^\W\d_])(?!\2)[^\W\d_]{2})|^```")
SIZE_LINE = re.compile(rf"\s*+(?:(?:board|size)\s*+[:=]?)?{SIZE.pattern}(?:board|box|grid)?[,;\s]*+", re.I)


@dataclass
class Drawing:
    line: int
    rows: list[str] = field(default_factory=list)
    size: re.Match[str] | None = None  # in place of rows

    def symbols(self) -> set[str]:
        return set("".join(self.rows)) - set(" .")

    def drawn(self) -> Iterator[tuple[int, int, str]]:
        for y, row in enumerate(self.rows):
            yield from ((match.start(), y, match[0]) for match in re.finditer(r"[^ .]", row))


def parse(text: str, filename: str) -> tuple[Puzzle, ...]:
    notes: dict[str, None] = {}
    drawings = _drawings(text, filename, notes)
    drawings[1:] = [
        each for each in drawings[1:] if not (len(each.rows) == 1 and RULE.fullmatch(each.rows[0]))
    ]
    if not drawings:
        raise InputError(
            f"{filename}: there is no board; draw it or give its size, such as 8x5, then the pieces"
        )
    if len(drawings) == 1:
        raise InputError(
            f"{filename}, line {drawings[0].line}: there is only one picture; "
            "draw the board and then the pieces, with blank lines between them"
        )
    for drawing in drawings:
        drawing.rows = _clean(drawing, filename)
    _close_spaces(drawings, notes)
    _narrow_blocks(drawings, notes)
    grid = GRIDS["cube" if any(each.size and each.size[3] for each in drawings) else "square"]
    board, marked = _board(drawings[0], grid, filename, notes)
    shapes = [_piece(drawing, grid, marked, filename, notes) for drawing in drawings[1:]]
    pieces = _pieces(shapes, grid, filename, notes)
    notes_given = tuple(f"{filename}: {note}" for note in notes)
    return (Puzzle(PurePath(filename).stem, grid.name, board, pieces, notes=notes_given),)


def _drawings(text: str, filename: str, notes: dict[str, None]) -> list[Drawing]:
    """Split the file at blank lines and captions, leaving out a title and comments."""
    drawings: list[Drawing] = []
    number, last, previous, cells, all_cells = 1, 0, -1, 0, 0
    for match in re.finditer(r"[^\s,;].*", text):
        number += text.count("\n", last, match.start())
        last, where = match.end(), f"{filename}, line {number}"
        line = text[text.rfind("\n", 0, match.start()) + 1 : last]
        if comment := COMMENT.search(line, 0, 1000):
            line = line[: comment.start()]
        size = SIZE_LINE.fullmatch(line)
        if not size and (not line.strip() or CAPTION.fullmatch(line)):
            continue
        if (
            not size
            and not drawings
            and number < 100
            and _is_title(line, text[last : last + 10**5], bool(notes))
        ):
            if not notes:
                notes[f"{quoted(line.strip())} is read as a title"] = None
            continue
        if size or number > previous + 1:
            drawings.append(Drawing(number, size=size))
            limits.check("cells", len(drawings) - 1, f"{where}: pieces")
            cells = 0
        if size:
            found = math.prod(sides(size, GRIDS["cube"], where))
        else:
            limits.check("cells in a file", all_cells + len(line), where)
            found, previous = len(NO_CELL.sub("", line)), number
            limits.check("cells", cells := cells + max(found, 1), where)  # nor may empty rows be endless
            drawings[-1].rows += split_rows(line, where)
        limits.check("cells in a file", all_cells := all_cells + (found if size else len(line)), where)
    return drawings


def _is_title(line: str, rest: str, after_title: bool) -> bool:
    """Words, rather than a row of marks: those would be met again in the pieces."""
    line = line[:1000].strip()
    if after_title and RULE.fullmatch(line):
        return True
    row, below = r"[a-z./]+|[A-Z./]+", rest[1:].partition("\n")[0].strip()
    if re.fullmatch(row, line) and ("/" in line or (re.fullmatch(row, below) and len(below) == len(line))):
        return False
    words = [word for word in re.findall(r"[^\W\d_]+", line) if len(set(word.lower())) > 1]
    letters = set("".join(words))
    unseen = letters - set(rest) - set("xXo")
    return (len(words) > 1 and len(letters) > 4) or len(unseen) > (0 if line.istitle() else 1)


def _clean(drawing: Drawing, filename: str) -> list[str]:
    """The rows without their margin, one character to a column, and with '.' for the other signs of a gap."""
    rows = dedent([re.sub(r"[^\S\t]", " ", row).replace("\ufe0f", "").rstrip(",;") for row in drawing.rows])
    if any(SEPARATOR.search(row) for row in rows):
        table = [SEPARATOR.split(row) for row in rows]
        for offset, (row, fields) in enumerate(zip(rows, table)):
            indented = re.fullmatch(r"\t*+[^\s,;]*+", row)
            if not indented and (any(len(each.strip()) > 1 for each in fields) or row.startswith(" ")):
                raise InputError(
                    f"{filename}, line {drawing.line + offset}: the columns do not line up, for tabs or "
                    "commas; put one between every two cells, or draw gaps with '.'"
                )
        rows = ["".join(each.strip() or "." for each in fields) for fields in table]
    drawn = set("".join(rows)) - set(" .")
    gaps = drawn & set(GAPS + "0") if drawn - set(GAPS + "0") else set()  # alone, such a sign is the cells
    return [row.translate(dict.fromkeys(map(ord, gaps), ".")) for row in rows]


def _close_spaces(drawings: list[Drawing], notes: dict[str, None]) -> None:
    """Take out the space that some people put between cells. It can also be a gap, so look for evidence."""

    def loose(drawing: Drawing) -> bool:
        return not any(row[1::2].strip() for row in drawing.rows)

    board, *pieces = wide = [each if any(len(row) > 1 for row in each.rows) else None for each in drawings]
    habit = all(loose(piece) for piece in pieces if piece)
    candidates = [each for each in wide if each and loose(each)]
    cells = sum(len(list(each.drawn())) for each in candidates)
    for drawing in candidates:
        dotted = any("." in row for row in drawing.rows)
        three = any(re.search(r"\S \S \S", row) for row in drawing.rows)
        if dotted or (habit and cells > 2) or (drawing is board and three):
            drawing.rows = [row[::2] for row in drawing.rows]
            notes.setdefault("the space between cells is not read as a gap; draw a gap with '.'")


def _narrow_blocks(drawings: list[Drawing], notes: dict[str, None]) -> None:
    """Two block characters make a square on the screen. Read them so if only then the area is right."""
    board, *pieces = drawings
    rows = [row for piece in pieces for row in piece.rows]
    if board.size and all(re.fullmatch(r"(██|\[\]|  |\.\.)*+", row) for row in rows):
        area = math.prod(sides(board.size, GRIDS["cube"], ""))
        if sum(len(list(piece.drawn())) for piece in pieces) == 2 * area:
            for piece in pieces:
                piece.rows = [row[::2] for row in piece.rows]
            notes.setdefault("two characters side by side are read as one cell")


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


def _note_symbols(drawing: Drawing, marks: set[str], notes: dict[str, None]) -> None:
    if drawing.symbols() - set(PLAIN + OPTIONAL) - marks:
        notes.setdefault(
            "symbols that are not marks of the board are read as plain cells, and 0 or - as gaps"
        )


def _mixed(drawing: Drawing, where: str, fault: str) -> InputError:
    shown = " and ".join(map(quoted, sorted(drawing.symbols())[:4]))
    return InputError(f"{where}: this picture mixes {shown}, {fault}")


def _board(drawing: Drawing, grid: Grid, filename: str, notes: dict[str, None]) -> tuple[Board, set[str]]:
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


def _piece(drawing: Drawing, grid: Grid, marks: set[str], filename: str, notes: dict[str, None]) -> Shape:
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


def _pieces(shapes: list[Shape], grid: Grid, filename: str, notes: dict[str, None]) -> tuple[Piece, ...]:
    """Name the shapes, and make copies of those that are the same. In space a turn flips a flat piece."""
    kinds: dict[object, list[Piece]] = {}
    known: dict[object, object] = {}
    for name, shape in zip(piece_names([""] * len(shapes)), shapes):
        piece = Piece(name, (shape,), mobility="rotate" if grid.solid else "mirror")
        if (drawn := (shape.cells, *shape.marks.items())) not in known:
            known[drawn] = signature(grid, piece)
        kinds.setdefault(known[drawn], []).append(piece)
        limits.check("kinds of piece", len(kinds), filename)
    for first, *copies in kinds.values():
        if copies:
            names = [piece.name for piece in copies]
            listed = ", ".join(names if len(names) < 9 else [*names[:3], "...", names[-1]])
            notes.setdefault(
                f"{first.name}, {listed} have the same shape: {len(copies) + 1} copies of {first.name}"
            )
        if (parts := _parts(grid, set(first.shapes[0].cells))) > 1:
            notes.setdefault(
                f"{first.name} is one piece in {parts} separate parts; a blank line starts another"
            )
    return tuple(replace(same[0], low=len(same), high=len(same)) for same in kinds.values())


def _parts(grid: Grid, cells: set[Cell]) -> int:
    parts = 0
    while cells:
        parts += 1
        edge = [cells.pop()]
        while edge:
            touching = cells.intersection(grid.neighbours(edge.pop()))
            cells -= touching
            edge += touching
    return parts
