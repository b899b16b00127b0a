"""What a drawing shows on each cell, whatever it is drawn with."""

import math
import os
import string
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import lru_cache
from itertools import count, pairwise, product

from gpusolve.geometry.edges import labels_of
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.position import connected
from gpusolve.geometry.wrapping import Surface, surface
from gpusolve.model import Cell, Edge, Puzzle, Shape, Solution, printable
from gpusolve.model.record import value_record
from gpusolve.rules.edges import settled

EMPTY = -1
OPENED = -2
FAR = 40  # a step longer than this between used rows or columns is drawn short
LONGEST_LABEL = 8

_looks: ContextVar[Sequence[tuple[str, str]]] = ContextVar("looks", default=())
_connected = lru_cache(maxsize=4096)(connected)  # a listing draws the same placements again and again


@value_record
class Labelling:
    """The labels on a puzzle's edges, and the pairs that match. Their colours follow from these."""

    labels: tuple[str, ...] = ()
    matches: frozenset[tuple[str, str]] | None = None


UNLABELLED = Labelling()


def labelling_of(puzzle: Puzzle, *others: Shape) -> Labelling:
    labels = {*labels_of(puzzle), *(label for shape in others for _, _, label in shape.edges)}
    return Labelling(tuple(sorted(labels)), puzzle.matches)


@value_record
class Figure:
    """`owners` has one entry for each cell; `letters`, `names` and `kinds` have one for each owner."""

    surface: Surface
    cells: tuple[Cell, ...]
    owners: Sequence[int]  # the copy of a piece that lies there, or EMPTY, or OPENED
    marks: Mapping[Cell, str]
    labels: Mapping[Cell, str]  # written on a cell that no piece covers
    optional: frozenset[Cell] = frozenset()
    letters: Sequence[str] = ()
    names: Sequence[str] = ()
    kinds: Sequence[int] = ()  # the piece's position in the puzzle, which suggests its colour
    colours: Sequence[str | None] = ()  # the piece's own colour, where it has one
    pieces: int = 1  # how many different pieces the puzzle has
    edges: Sequence[Edge] = ()
    labelling: Labelling = UNLABELLED

    @property
    def grid(self) -> Grid:
        return self.surface.grid


def solution_figure(puzzle: Puzzle, solution: Solution, unsolved: bool = False) -> Figure:
    """The board with these pieces on it. While it is `unsolved`, all labels and optional cells are shown."""
    board, grid = puzzle.board, GRIDS[puzzle.grid]
    names = tuple(piece.name for piece in puzzle.pieces)
    kind_of = {name: kind for kind, name in enumerate(names)}
    owner_of = {board.labels[label]: OPENED for label in board.opened}
    owner_of.update({cell: owner for owner, placed in enumerate(solution) for cell in placed.cells})
    shown = board.labels if unsolved else board.opened
    figure = Figure(
        surface(puzzle),
        board.shape.cells,
        [owner_of.get(cell, EMPTY) for cell in board.shape.cells],
        board.shape.marks,
        {board.labels[label]: shorten(label, LONGEST_LABEL) for label in shown},
        board.optional if unsolved else frozenset(),
        _copy_letters(grid, names, solution, grid.solid or board.opening is not None),
        [placed.piece for placed in solution],
        [kind_of[placed.piece] for placed in solution],
        [puzzle.pieces[kind_of[placed.piece]].colour for placed in solution],
        len(names),
        [
            edge
            for placed in (settled(puzzle) if solution is puzzle.placed else solution)
            for edge in placed.edges
        ],
        labelling_of(puzzle),
    )
    if looks := _looks.get():
        letters, colours = zip(*looks)
        return replace(figure, letters=letters, colours=colours)
    return figure


@contextmanager
def dressed(looks: Sequence[tuple[str, str]]) -> Iterator[None]:
    """In this block a solution's pieces have these letters and colours, in order, as the user knows them."""
    token = _looks.set(looks)
    try:
        yield
    finally:
        _looks.reset(token)


def shape_figure(
    grid: str,
    shape: Shape,
    kind: int = 0,
    letter: str = "",
    colour: str | None = None,
    labelling: Labelling = UNLABELLED,
) -> Figure:
    """One piece on its own."""
    owners, letters = [0] * len(shape.cells), [letter]
    return Figure(
        Surface(GRIDS[grid]),
        shape.cells,
        owners,
        shape.marks,
        {},
        frozenset(),
        letters,
        letters,
        [kind],
        [colour],
        edges=shape.edges,
        labelling=labelling,
    )


def weights_figure(puzzle: Puzzle, weights: Mapping[Cell, int]) -> Figure:
    """The cells that a proof gives weights, each labelled with its own unless that is 0."""
    labels = {cell: str(weight) for cell, weight in weights.items() if weight}
    return Figure(surface(puzzle), tuple(sorted(weights)), [EMPTY] * len(weights), {}, labels)


def joined_edges(figure: Figure) -> list[str]:
    """A sentence about a board that wraps."""
    pairs = [
        pair for pair, period in zip(("left and right", "top and bottom"), figure.surface.periods) if period
    ]
    return [f"The {pair} edges are joined." for pair in pairs]


def unfinished(puzzle: Puzzle, packing: Solution) -> str:
    """The words that mark a partial packing as one."""
    used = Counter(placed.piece for placed in packing)
    left = sum(max(piece.low - used[piece.name], 0) for piece in puzzle.pieces)
    empty = len(puzzle.board.shape.cells) - len(puzzle.board.opened) - sum(len(p.cells) for p in packing)
    pieces = f" and {left:,} {'piece is' if left == 1 else 'pieces are'} left over" if left else ""
    return f"Not a solution: {empty:,} {'cell is' if empty == 1 else 'cells are'} empty{pieces}."


def cut_titles(grid: Grid, z: int) -> list[str]:
    """A title for each cut through a layer."""
    if len(grid.cuts) == 1:
        return [f"z = {z}"]
    return ["z = {} + {}/{}".format(z, *cut.height.as_integer_ratio()) for cut in grid.cuts]


def legend(figure: Figure) -> list[str]:
    """Entries such as `A = L1`, for the letters that are not their piece's name."""
    by_name: dict[str, dict[str, None]] = {}
    for letter, name in zip(figure.letters, figure.names):
        by_name.setdefault(name, {})[letter] = None
    return [
        f"{' '.join(letters)} = {'copies of ' if len(letters) > 1 else ''}{shorten(name, 40)}"
        for name, letters in by_name.items()
        if list(letters) != [name]
    ]


@lru_cache(maxsize=8)
def piece_letters(names: tuple[str, ...]) -> dict[str, str]:
    """A different letter for each piece: its name, else an initial of its own, else the next that is free.

    Names that differ only after a common word, as "Piece 1" and "Piece 2" do, go by those.
    """
    stem = os.path.commonprefix(names).rstrip(string.digits) if names[1:] else ""  # noqa: RUF071
    endings = {name: name.removeprefix(stem) if stem[1:] else name for name in names}
    letters = {
        name: end for name, end in endings.items() if len(end) == 1 and end.isalnum() and text_width(end) == 1
    }
    initials = Counter(name[:1].upper() for name in names)
    for name in names:
        initial = name[:1].upper()
        if initial.isascii() and initial.isalpha() and initials[initial] == 1:
            letters.setdefault(name, initial)
    spare = spare_letters(set(letters.values()))
    return {name: letters.get(name) or next(spare) for name in names}


def spare_letters(taken: set[str]) -> Iterator[str]:
    alphabet = string.ascii_uppercase + string.ascii_lowercase
    words = ("".join(word) for size in count(1) for word in product(alphabet, repeat=size))
    return (word for word in words if word not in taken)


def _copy_letters(grid: Grid, names: tuple[str, ...], solution: Solution, moved: bool) -> list[str]:
    """Copies share their piece's letter, unless a plan may move them or walls do not tell them apart."""
    letter_of = piece_letters(names)
    letters = [letter_of[placed.piece] for placed in solution]
    if len(set(letters)) < len(letters):
        spare, seen = spare_letters(set(letter_of.values())), set()
        for owner, placed in enumerate(solution):
            if placed.piece in seen and (moved or grid.sticks or not _connected(grid.name, placed.cells)):
                letters[owner] = next(spare)
            seen.add(placed.piece)
    return letters


def squeeze(grid: Grid, cells: Sequence[Cell]) -> tuple[list[Cell], bool]:
    """Move cells next to the origin and shorten long empty stretches. Also says if any was shortened.

    Every coordinate keeps its parity, which the sphere grid needs.
    """
    columns = [list(column) for column in zip(*cells)]
    shortened = False
    for axis in range(grid.first_axis, len(columns)):
        values = sorted(set(columns[axis]))
        moved = {values[0]: values[0] % 2}
        for before, value in pairwise(values):
            step = value - before
            shortened |= step > FAR
            moved[value] = moved[before] + (4 + step % 2 if step > FAR else step)
        columns[axis] = [moved[value] for value in columns[axis]]
    return list(zip(*columns)), shortened


def in_rows(grid: Grid, cells: Sequence[Cell]) -> list[tuple[int, int]] | None:
    """Spheres turned by 45 degrees, so that those which touch lie in rows, if they then take less room.

    A toy's pyramid is shown so. The result is each one's place across and down, in radii.
    """
    if not grid.round or not cells:
        return None
    turned = [(x - y, x + y) for x, y, _ in cells]
    plain = [(x / grid.radius, y / grid.radius) for x, y, _ in cells]
    before, after = (math.prod(max(axis) - min(axis) + 2 for axis in zip(*each)) for each in (plain, turned))
    return turned if after < before - 0.01 else None


def text_width(text: str) -> int:
    """How many columns printable text takes."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text if not unicodedata.combining(c)
    )


def shorten(text: str, most: int) -> str:
    """A user's text, made safe to show and cut to a length."""
    text = printable(text[: most + 1])
    return text if len(text) <= most else text[: most - 1] + "…"
