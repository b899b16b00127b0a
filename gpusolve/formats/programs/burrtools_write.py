"""Writing BurrTools' .xmpuzzle files, with a problem for each board.

BurrTools has only solid grids, and lets every piece take every turn in space. Its colours express the rest:

- A mark is a colour, and so is a plain cell that some mark may not meet.
- A piece that may not move has a colour of its own, which only its cells on the board accept.
- A flat puzzle is one layer. If its pieces may not turn over, it is two layers of different colours.
"""

import colorsys
import gzip
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gpusolve.compile.cover import clamp
from gpusolve.compile.validate import validate
from gpusolve.formats.programs.voxels import GRID_TYPES, Voxels
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import signature
from gpusolve.model import Cell, InputError, Mobility, Piece, Puzzle, Shape, limits, printable
from gpusolve.model.messages import Kind, Message
from gpusolve.rules import Gaps, Marks, Opened, other_than
from gpusolve.rules.marks import may_lie
from gpusolve.rules.opening import walls

MOST_COLOURS = 63


class Coat(NamedTuple):
    """All that decides whether a cell of a piece may lie on a cell of the board."""

    mark: str
    layer: int  # of a flat puzzle
    holder: int  # the number, from 1, of the piece that is held on this cell; else 0


Painted = dict[Cell, Coat]


def dumps(puzzles: Sequence[Puzzle]) -> bytes:
    first = puzzles[0]
    if any(puzzle.grid != first.grid for puzzle in puzzles):
        raise _cannot("boards on different grids", "board")
    grid = GRIDS[first.grid]
    kind = next((at for at, each in enumerate(GRID_TYPES) if grid.name in (each.name, each.flat)), None)
    if kind is None:
        raise _cannot(f"the {grid.name} grid")
    root = Element("puzzle", version="2")
    SubElement(root, "gridType", type=str(kind))
    colours, shapes, problems = (SubElement(root, tag) for tag in ("colors", "shapes", "problems"))
    file = _File(GRID_TYPES[kind], shapes)
    problems.extend([_problem(puzzle, file) for puzzle in puzzles])
    for number in range(len(file.colours)):
        channels = colorsys.hsv_to_rgb(number * 0.382 % 1, 0.7, 0.9)  # the golden angle keeps hues apart
        SubElement(
            colours, "color", {n: str(int(255 * c)) for n, c in zip(("red", "green", "blue"), channels)}
        )
    SubElement(root, "comment").text = "\n".join(map(printable, first.description.split("\n")))
    indent(root)
    return gzip.compress(b'<?xml version="1.0"?>\n' + tostring(root, encoding="unicode").encode(), mtime=0)


def _cannot(what: str, remedy: Kind | None = None) -> InputError:
    return InputError(Message(f"BurrTools cannot express {what}", remedy))


class _File:
    """The shapes and colours, which all the problems of a file share."""

    def __init__(self, voxels: Voxels, shapes: Element) -> None:
        self.voxels, self.shapes = voxels, shapes
        self.colours: dict[Coat, int] = {}
        self.known: dict[tuple[str, ...], int] = {}

    def colour(self, paint: Coat) -> int:
        """Its number, from 1."""
        if self.colours.setdefault(paint, len(self.colours) + 1) > MOST_COLOURS:
            raise _cannot(f"more than {MOST_COLOURS} marks and pieces that may not move")
        return self.colours[paint]

    def shape(
        self, name: str, cells: Painted, plain: Collection[Coat], variable: Collection[Cell] = ()
    ) -> str:
        """Add a shape unless it is there already, and give its id."""
        tokens = {
            self.voxels.voxel(cell): ("+" if cell in variable else "#")
            + ("" if paint in plain else str(self.colour(paint)))
            for cell, paint in cells.items()
        }
        low = [min(axis) // period * period for axis, period in zip(zip(*tokens), self.voxels.period)]
        width, height, depth = box = [max(axis) + 1 - first for axis, first in zip(zip(*tokens), low)]
        limits.check("file bytes", math.prod(box), f"{printable(name)}, with the empty cells of its box")
        text = ["_"] * math.prod(box)
        for (x, y, z), token in tokens.items():
            text[x - low[0] + width * (y - low[1] + height * (z - low[2]))] = token
        key = (str(width), str(height), str(depth), "0", printable(name), "".join(text))
        if key not in self.known:
            self.known[key] = len(self.known)
            SubElement(self.shapes, "voxel", dict(zip(("x", "y", "z", "type", "name"), key))).text = key[-1]
        return str(self.known[key])


def _with_box_as_piece(puzzle: Puzzle) -> Puzzle:
    board, box, name = puzzle.board, walls(puzzle), "box"
    while any(piece.name == name for piece in puzzle.pieces):
        name += "'"
    whole = replace(
        board,
        shape=replace(board.shape, cells=board.shape.cells + box),
        optional=frozenset(board.shape.cells) if puzzle.gaps else board.optional,
        opening=None,
    )
    pieces = (*puzzle.pieces, Piece(name, (Shape(box),), mobility="stationary"))
    return replace(puzzle, board=whole, pieces=pieces, gaps=False)


def _problem(puzzle: Puzzle, file: _File) -> Element:
    validate(puzzle)
    if puzzle.grid == "cube" and puzzle.board.opening is not None:
        puzzle = _with_box_as_piece(puzzle)
    board, solid = puzzle.board, GRIDS[puzzle.grid].solid
    if lacking := other_than((Gaps, Marks, Opened), puzzle):
        raise _cannot(" or ".join(lacking))
    opened = {board.labels[label] for label in board.opened}
    cells = [cell for cell in board.shape.cells if cell not in opened]
    moving, held = _sorted_pieces(puzzle, set(cells))
    if not cells or not (moving or held):
        raise _cannot("a puzzle with no cells or no pieces")
    layers = _layers(puzzle, moving)
    holders = {cell: number for number, piece in enumerate(held, 1) for cell in piece.shapes[0].cells}

    def painted(cells: Sequence[Cell], marks: Mapping[Cell, str], holders: Mapping[Cell, int]) -> Painted:
        return {
            cell if solid else (*cell, layer): Coat(marks.get(cell, ""), layer, holders.get(cell, 0))
            for cell in cells
            for layer in range(layers)
        }

    def fits(own: Coat, under: Coat) -> bool:
        suits = own.holder == under.holder if own.holder else may_lie(puzzle, own.mark, under.mark)
        return suits and own.layer == under.layer

    target = painted(cells, board.shape.marks, holders)
    parts = [painted(piece.shapes[0].cells, piece.shapes[0].marks, {}) for piece in moving]
    parts += [painted(piece.shapes[0].cells, {}, holders) for piece in held]
    owns, unders = sorted({paint for part in parts for paint in part.values()}), sorted(set(target.values()))
    plain_owns = _plain(owns, lambda own: all(fits(own, under) for under in unders))
    plain_unders = _plain(unders, lambda under: all(fits(own, under) for own in owns))

    problem = Element("problem", name=printable(board.name), state="0")
    entries = SubElement(problem, "shapes")
    for piece, part in zip([*moving, *held], parts):
        _entry(entries, piece, file.shape(piece.name, part, plain_owns))
    loose = painted([cell for cell in cells if puzzle.gaps or cell in board.optional], {}, {})
    SubElement(problem, "result", id=file.shape(f"board {board.name}", target, plain_unders, loose))
    bitmap = SubElement(problem, "bitmap")
    for own in (own for own in owns if own not in plain_owns):
        for under in (under for under in unders if under not in plain_unders and fits(own, under)):
            SubElement(bitmap, "pair", piece=str(file.colour(own) - 1), result=str(file.colour(under) - 1))
    if loose and puzzle.max_gaps is not None:
        problem.set("maxHoles", str(layers * _most_gaps(puzzle.max_gaps, len(cells), [*moving, *held])))
    return problem


def _plain(paints: Sequence[Coat], meets_all: Callable[[Coat], bool]) -> set[Coat]:
    """Those that need no colour. A mark always does, since it tells a piece's orientations apart."""
    return {paint for paint in paints if not paint.mark and meets_all(paint)}


def _sorted_pieces(puzzle: Puzzle, cells: set[Cell]) -> tuple[list[Piece], list[Piece]]:
    """The pieces that move, with the amounts that are left, and those that are held in one place."""
    used, moving = Counter(placed.piece for placed in puzzle.placed), []
    held = [Piece(f"{placed.piece} (placed)", (Shape(placed.cells),)) for placed in puzzle.placed]
    free = cells.difference(*(placed.cells for placed in puzzle.placed))
    for piece in puzzle.pieces:
        shapes = tuple(shape for shape in piece.shapes if shape.cells)
        low, high = max(piece.low - used[piece.name], 0), piece.high - used[piece.name]
        if not high or not (shapes or low):
            continue
        if not shapes:
            raise _cannot(f"piece {printable(piece.name)}, which has no cells")
        if piece.mobility != "stationary":
            low, high = clamp(low, high, max(len(cells) // len(shapes[0].cells), 1))
            moving.append(replace(piece, shapes=shapes, low=low, high=high))
            continue
        shape, under = shapes[0], puzzle.board.shape.marks
        lies = all(
            c in free and may_lie(puzzle, shape.marks.get(c, ""), under.get(c, "")) for c in shape.cells
        )
        if shapes[1:] or low != 1 or not lies:
            raise _cannot(
                f"the stationary piece {printable(piece.name)}, unless it has just one place and is used"
            )
        free -= set(shape.cells)
        held.append(replace(piece, shapes=shapes, low=1, high=1))
    return moving, held


def _layers(puzzle: Puzzle, pieces: Sequence[Piece]) -> int:
    """2 for a flat puzzle whose pieces may not turn over, and otherwise 1."""
    grid = GRIDS[puzzle.grid]

    def unlike(mobility: Mobility) -> Iterator[Piece]:
        for piece in pieces:
            if signature(grid, piece) != signature(grid, Piece("", piece.shapes[:1], mobility=mobility)):
                yield piece

    if not (odd := next(unlike(grid.usual_mobility), None)):
        return 1
    if not grid.solid and not any(unlike("rotate")):
        return 2
    name = printable(odd.name)
    if odd.shapes[1:] or odd.mobility == "translate":
        raise _cannot(f"piece {name}, which {'has several shapes' if odd.shapes[1:] else 'may not turn'}")
    if grid.solid:
        raise _cannot(f"piece {name}, which may become its mirror image", "no-flip")
    raise _cannot(f"that piece {name} may not turn over while others may", "same-flip")


def _entry(entries: Element, piece: Piece, shape: str) -> None:
    amount = {"count": piece.low} if piece.low == piece.high else {"min": piece.low, "max": piece.high}
    entry = SubElement(entries, "shape", {"id": shape} | {key: str(value) for key, value in amount.items()})
    for group, copies in piece.together:
        SubElement(entry, "group", group=str(group), count=str(min(copies, piece.high)))


def _most_gaps(max_gaps: int, cells: int, pieces: Sequence[Piece]) -> int:
    """BurrTools heeds a limit on the gaps only where the amounts of the pieces can vary."""
    covered = sum(piece.high * len(piece.shapes[0].cells) for piece in pieces)
    if all(piece.low == piece.high for piece in pieces) and cells - covered > max_gaps:
        raise _cannot(f"max_gaps = {max_gaps}, where the pieces always leave {cells - covered} cells empty")
    return min(max_gaps, cells)
