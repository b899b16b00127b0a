"""A puzzle as the page holds it, stores it and links to it. Links last, so version 1 must stay readable.

A cell is written as its coordinates, "3,4". A shape maps its cells to their marks, with "" for none.
A cell with labelled edges has a `FaceRecord` in the place of its mark.
A field that was added to version 1 later is left out while it has its default, so that a link which does not
need it opens in earlier releases too.
"""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field, to_builtins

from gpusolve.model import (
    ANY,
    Board,
    Cell,
    Cover,
    Edge,
    Item,
    Mobility,
    Piece,
    Placed,
    Puzzle,
    Shape,
    Wrap,
    limits,
)
from gpusolve.operations import editor
from gpusolve.web.facts import key, sides_fields

MOST_COPIES = 10**15  # stands for any number, and is still exact in JavaScript

Key = Annotated[str, Meta(pattern=r"^(0|-?[1-9][0-9]{0,15})(,(0|-?[1-9][0-9]{0,15})){1,3}\Z")]
Amount = Annotated[int, Meta(ge=0, le=MOST_COPIES)]
Colour = Annotated[str, Meta(pattern=r"^#[0-9a-f]{6}\Z")]
Cells = dict[Key, str]


class StrictModel(Struct, forbid_unknown_fields=True):
    """Its fields are checked when it is read from JSON."""


class FaceRecord(StrictModel):
    mark: str
    sides: dict[Key, str]  # each label, under the neighbour behind it less the cell


class BoardRecord(StrictModel, kw_only=True):
    name: str = "1"
    cells: Cells
    optional: list[Key] = []
    labels: list[tuple[str, Key]] = []
    opened: list[str] = []
    groups: list[tuple[str, ...]] = []
    wrap: Wrap = ""
    unreal: list[tuple[str, ...]] = []
    opening: list[Key] | None = None


class PieceRecord(StrictModel):
    name: str
    shapes: Annotated[list[dict[Key, str | FaceRecord]], Meta(min_length=1)]
    low: Amount = 1
    high: Amount = 1
    mobility: Mobility | None = None  # the grid's usual; the page always writes it
    colour: Colour | None = None
    together: list[tuple[Amount, Amount]] = []


class PlacedRecord(StrictModel):
    piece: str
    cells: list[Key]
    sides: dict[Key, dict[Key, str]] = {}  # of each cell that has labels


class CoverRecord(StrictModel):
    items: list[tuple[str, Amount, Amount, bool]]  # name, low, high, secondary
    options: list[tuple[int, ...]]
    colours: list[tuple[str, ...]] = []

    def __post_init__(self) -> None:
        items = range(len(self.items))
        if any(low > high for _, low, high, _ in self.items):
            raise ValueError("an item's least amount is above its greatest")
        if any(len({item for item in option if item in items}) < len(option) for option in self.options):
            raise ValueError("an option repeats an item or names one that does not exist")
        if self.colours and list(map(len, self.colours)) != list(map(len, self.options)):
            raise ValueError("the colours do not match the options")


class Document(StrictModel):
    version: Literal[1]
    name: str
    description: str = ""
    grid: str = "square"
    board: BoardRecord = field(default_factory=lambda: BoardRecord(cells={}))
    pieces: list[PieceRecord] = []
    gaps: bool = False
    max_gaps: Amount | None = None
    placed: list[PlacedRecord] = []
    fits: list[tuple[str, str]] | None = None
    rules: list[str] = []
    matches: list[tuple[str, str]] | None = None
    border: str | None = None
    cover: CoverRecord | None = None  # a plain exact cover, which has no board and no pieces


def plain(document: Document) -> dict[str, Any]:
    """As JSON's own types."""
    fields: dict[str, Any] = to_builtins(document)
    for piece in fields["pieces"]:
        piece["mobility"] = piece["mobility"] or editor.usual_mobility(document.grid)
    if not fields["rules"]:
        del fields["rules"]
    if fields["board"]["opening"] is None:
        del fields["board"]["opening"]
    for record in (fields["board"], *fields["pieces"]):
        for name in ("wrap", "unreal", "colour", "together"):
            if not record.get(name):
                record.pop(name, None)
    for placed in fields["placed"]:
        if not placed["sides"]:
            del placed["sides"]
    for name in ("matches", "border"):
        if fields[name] is None:
            del fields[name]
    return fields


def puzzle_fields(puzzle: Puzzle | Cover) -> dict[str, Any]:
    return plain(document_of(puzzle))


def cell_of(text: str) -> Cell:
    return tuple(map(int, text.split(",")))


def cells_record(shape: Shape) -> dict[str, Any]:
    marks = {key(cell): shape.marks.get(cell, "") for cell in shape.cells}
    return marks | {
        cell: {"mark": marks[cell], "sides": own} for cell, own in sides_fields(shape.edges).items()
    }


def _edges(sides: Mapping[str, Mapping[str, str]]) -> Iterator[Edge]:
    for text, own in sides.items():
        for side, label in own.items():
            cell = cell_of(text)
            yield cell, tuple(a + b for a, b in zip(cell, cell_of(side))), label


def placed_of(record: PlacedRecord, option: int | None = None) -> Placed:
    return Placed(
        record.piece, tuple(map(cell_of, record.cells)), option, tuple(sorted(_edges(record.sides)))
    )


def document_of(puzzle: Puzzle | Cover) -> Document:
    if isinstance(puzzle, Cover):
        items = [
            (i.name, min(i.low, MOST_COPIES), min(i.high, MOST_COPIES), i.secondary) for i in puzzle.items
        ]
        cover = CoverRecord(items=items, options=list(puzzle.options), colours=list(puzzle.colours))
        return Document(version=1, name=puzzle.name, cover=cover)
    board = puzzle.board
    return Document(
        version=1,
        name=puzzle.name,
        description=puzzle.description,
        grid=puzzle.grid,
        board=BoardRecord(
            name=board.name,
            cells=cells_record(board.shape),
            optional=list(map(key, sorted(board.optional))),
            labels=[(label, key(cell)) for label, cell in board.labels.items()],
            opened=list(board.opened),
            groups=list(board.groups),
            wrap=board.wrap,
            unreal=list(board.unreal),
            opening=None if board.opening is None else list(map(key, sorted(board.opening))),
        ),
        pieces=[
            PieceRecord(
                name=piece.name,
                shapes=list(map(cells_record, piece.shapes)) or [{}],
                low=min(piece.low, MOST_COPIES),
                high=min(piece.high, MOST_COPIES),
                mobility=piece.mobility,
                colour=piece.colour,
                together=[(group, min(copies, MOST_COPIES)) for group, copies in piece.together],
            )
            for piece in puzzle.pieces
        ],
        gaps=puzzle.gaps,
        rules=list(puzzle.rules),
        max_gaps=None if puzzle.max_gaps is None else min(puzzle.max_gaps, MOST_COPIES),
        placed=[
            PlacedRecord(piece=p.piece, cells=list(map(key, p.cells)), sides=sides_fields(p.edges))
            for p in editor.placed_pieces(puzzle)
        ],
        matches=None if puzzle.matches is None else sorted(puzzle.matches),
        border=puzzle.border,
        fits=None if puzzle.fits is None else sorted(puzzle.fits),
    )


def puzzle_of(document: Document) -> Puzzle | Cover:
    """The checked draft, which keeps the pieces that have not been drawn yet."""
    if cover := document.cover:
        limits.check("cells", len(cover.items), document.name)
        limits.check("placements", len(cover.options), document.name)
        items = tuple(Item(*item) for item in cover.items)
        return Cover(document.name, items, tuple(cover.options), tuple(cover.colours))
    board = document.board
    puzzle = Puzzle(
        document.name,
        document.grid,
        Board(
            _shape(board.cells),
            board.name,
            frozenset(map(cell_of, board.optional)),
            {label: cell_of(text) for label, text in board.labels},
            tuple(board.opened),
            tuple(board.groups),
            board.wrap,
            unreal=tuple(board.unreal),
            opening=None if board.opening is None else frozenset(map(cell_of, board.opening)),
        ),
        tuple(
            Piece(
                piece.name,
                tuple(map(_shape, filter(None, piece.shapes))) or (Shape(()),),
                piece.low,
                _unbounded(piece.high),
                piece.mobility or editor.usual_mobility(document.grid),
                colour=piece.colour,
                together=tuple((group, _unbounded(copies)) for group, copies in piece.together),
            )
            for piece in document.pieces
        ),
        document.gaps,
        document.max_gaps,
        tuple(map(placed_of, document.placed)),
        None if document.fits is None else frozenset(document.fits),
        document.description,
        matches=None if document.matches is None else frozenset(document.matches),
        border=document.border or None,
        rules=tuple(dict.fromkeys(document.rules)),
    )
    editor.check_draft(puzzle)
    return puzzle


def _unbounded(amount: int) -> int:
    return ANY if amount == MOST_COPIES else amount


def _shape(cells: Mapping[str, str | FaceRecord]) -> Shape:
    faces = {text: face for text, face in cells.items() if isinstance(face, FaceRecord)}
    marks = {text: face if isinstance(face, str) else face.mark for text, face in cells.items()}
    edges = tuple(sorted(_edges({text: face.sides for text, face in faces.items()})))
    return Shape(
        tuple(map(cell_of, cells)), {cell_of(text): mark for text, mark in marks.items() if mark}, edges
    )
