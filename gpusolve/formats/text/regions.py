"""Numbered shapes, and then a line for each board with its size and the copies of each shape: `12x5: 1 0 2`.

The question is whether the pieces fit, so cells may stay empty. Pieces turn and flip.
"""

import re
from dataclasses import replace
from pathlib import PurePath

from gpusolve.formats import fields
from gpusolve.formats.fields import quoted
from gpusolve.formats.own.picture import SIZE, read_size
from gpusolve.formats.text.blocks import Block, find_blocks
from gpusolve.formats.text.layers import picture_of
from gpusolve.formats.text.rows import tidied
from gpusolve.formats.text.shapes import puzzle_of
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Board, InputError, Piece, Puzzle, Shape, limits

REGION = re.compile(r"^[ \t]*+[0-9]++ ?[xX×] ?[0-9]++ ?:.*", re.MULTILINE)


def parse(text: str, filename: str) -> tuple[Puzzle, ...]:
    first = REGION.search(text)
    if not first:
        raise InputError(f"{filename}: there is no line with a size and amounts, such as 12x5: 1 0 2")
    limits.check("cells", text.count(":", first.start()), f"{filename}: boards")
    pieces = _pieces(text[: first.start()], filename)
    example = quoted(first[0].strip())
    note = f"{filename}: each line such as {example} is read as a board, on which cells may stay empty"
    boards: dict[str, Shape] = {}  # a file has many boards of few sizes
    puzzles, cells, above = list[Puzzle](), 0, text.count("\n", 0, first.start())
    for number, line in fields.lines(text[first.start() :]):
        where = f"{filename}, line {above + number}"
        size, _, listed = line.partition(":")
        if line.startswith(("#", "//")) and re.search(r"\w", line):
            continue
        if not (sides := SIZE.fullmatch(size)):
            raise InputError(f"{where}: expected a size and amounts, such as 12x5: 1 0 2, not {quoted(line)}")
        words = listed.replace(",", " ").split(None, len(pieces))
        if len(words) != len(pieces):
            raise InputError(f"{where}: expected an amount for each of the {len(pieces)} shapes")
        amounts = [fields.integer(word, where, "an amount", 0) for word in words]
        if size not in boards:
            boards[size] = read_size(sides, GRIDS["square"], where)
            cells += len(boards[size].cells)
        limits.check("cells in a file", cells := cells + 5 * len(pieces), where)
        used = tuple(replace(piece, low=amount, high=amount) for piece, amount in zip(pieces, amounts))
        board = Board(boards[size], str(len(puzzles) + 1))
        puzzles.append(Puzzle(PurePath(filename).stem, "square", board, used, gaps=True, notes=(note,)))
    return tuple(puzzles)


def _pieces(text: str, filename: str) -> list[Piece]:
    """Each shape under its number in the file, or else numbered from 0."""
    blocks = tidied([Block(size=SIZE.fullmatch("1x1")), *find_blocks(text, filename, [])], [])
    frame, *drawings = [picture_of([block], filename, [], framed=False) for block in blocks]
    if not drawings:
        raise InputError(f"{filename}: there are no shapes above the first size")
    limits.check("kinds of piece", len(drawings), filename)
    names = re.findall(r"^[ \t]*+([0-9]++)[ \t]*+:", text, re.MULTILINE)
    if not len(names) == len(set(names)) == len(drawings):
        names = list(map(str, range(len(drawings))))
    named = [replace(drawing, name=name) for name, drawing in zip(names, drawings)]
    named.sort(key=lambda drawing: (len(drawing.name), drawing.name))  # the order of the amounts
    return [puzzle_of(frame, [drawing], filename, []).pieces[0] for drawing in named]
