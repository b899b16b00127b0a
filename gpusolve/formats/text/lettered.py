"""A line `rows columns pieces`, a kind of board, and then pieces with a letter each and no blank lines.

The kind is DEFAULT for a rectangle, CUSTOM for a picture of so many rows, or PYRAMID for spheres.
"""

from itertools import groupby
from pathlib import PurePath

from gpusolve.formats import fields
from gpusolve.formats.fields import quoted
from gpusolve.formats.own.picture import read_picture
from gpusolve.formats.own.spheres import stacked
from gpusolve.formats.text.shapes import merge_copies
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Board, InputError, Piece, Puzzle, Shape, limits

KINDS = ("DEFAULT", "CUSTOM", "PYRAMID")

Line = tuple[int, str]


def parse(text: str, filename: str) -> tuple[Puzzle, ...]:
    limits.check("cells in a file", len(text), filename)
    limits.check("cells", text.count("\n") // 2, f"{filename}: rows")
    lines = [(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    (number, header), (_, word), *rest = lines + [(1, "")] * (2 - len(lines))
    where, kind = f"{filename}, line {number}", word.strip().upper()
    if len(header.split()) != 3 or kind not in KINDS:
        raise InputError(f"{where}: expected three numbers, and then a line with one of {', '.join(KINDS)}")
    height, width, count = (fields.integer(word, where, "a size or a count", 1) for word in header.split())
    limits.check("cells", height * width, where)
    grid = GRIDS["sphere" if kind == "PYRAMID" else "square"]
    if kind == "CUSTOM":
        rows, rest = [row.strip().replace("X", "#") for _, row in rest[:height]], rest[height:]
        board = read_picture(["\n".join(rows)], grid, f"{filename}: the board")[0]
    else:
        layers = range(min(height, width) if kind == "PYRAMID" else 1)
        spots = [(x, y, z) for z in layers for y in range(height - z) for x in range(width - z)]
        board = fields.shape_of(stacked(spots) if grid.even else (spot[:2] for spot in spots), where)
    drawn = [(letter, list(rows)) for letter, rows in groupby(rest, key=lambda line: _letter(line, filename))]
    if len(drawn) != count:
        raise InputError(f"{where}: this says {count} pieces, but {len(drawn)} are drawn")
    names = fields.piece_names([letter for letter, _ in drawn])
    pieces = [Piece(name, (_shape(rows, grid.even, filename),)) for name, (_, rows) in zip(names, drawn)]
    notes = [f"the first line is read as {height} rows, {width} columns and {count} pieces"]
    merged = merge_copies(pieces, grid, filename, notes)
    said = tuple(f"{filename}: {note}" for note in notes)
    return (Puzzle(PurePath(filename).stem, grid.name, Board(board), merged, notes=said),)


def _letter(line: Line, filename: str) -> str:
    number, row = line
    letters = set(row) - set(" .")
    if len(letters) != 1 or "\t" in letters:
        raise InputError(f"{filename}, line {number}: {quoted(row)} is not a row of one piece, in one letter")
    return letters.pop()


def _shape(rows: list[Line], spheres: bool, filename: str) -> Shape:
    cells = [(x, y) for y, (_, row) in enumerate(rows) for x, symbol in enumerate(row) if symbol not in " ."]
    return fields.shape_of(
        stacked([(*cell, 0) for cell in cells]) if spheres else cells, f"{filename}, line {rows[0][0]}"
    )
