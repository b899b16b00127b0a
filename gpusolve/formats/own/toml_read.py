"""gpusolve's own TOML files: the file as a whole, and its boards."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from gpusolve.compile.validate import MOBILITIES, check_board, check_placed
from gpusolve.formats.detect import stem
from gpusolve.formats.fields import quoted
from gpusolve.formats.own.picture import SIZE, read_labels
from gpusolve.formats.own.sets import SETS, replaced_note, set_name
from gpusolve.formats.own.toml_edges import EDGE_KEYS, doubts, read_edges, with_matching
from gpusolve.formats.own.toml_pieces import read_pieces
from gpusolve.formats.own.toml_shapes import (
    FILE_KEYS,
    NOT_DRAWN,
    PER_BOARD,
    SHAPE_KEYS,
    VERSION,
    WRAPS,
    Fields,
    FileState,
    no_strays,
    read_shape,
)
from gpusolve.formats.own.toml_values import Value, from_python, load
from gpusolve.formats.rule_names import with_rules
from gpusolve.formats.spelling import suggest
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.model import Board, Cell, Placed, Puzzle, Wrap
from gpusolve.rules import Opening


def parse(
    text: str, filename: str, *, draft: bool = False, piece_set: str | None = None
) -> tuple[Puzzle, ...]:
    """With `draft` the file may be unfinished. A `piece_set` takes the place of its pieces."""
    return from_value(load(text, filename), draft, piece_set)


def from_keys(keys: Mapping[str, Any], where: str = "puzzle", *, draft: bool = False) -> tuple[Puzzle, ...]:
    """The puzzles of a file that has these keys. `where` opens each message, and is the default name."""
    return from_value(from_python(keys, where), draft, None)


def from_value(
    root: Value, draft: bool, piece_set: str | None, notes: Sequence[str] = ()
) -> tuple[Puzzle, ...]:
    top = _top(root)
    mobility = top["mobility"].choice(MOBILITIES, "mobility") if "mobility" in top else None
    reading = FileState(grid_of(root, piece_set), mobility, draft, "version" in top, list(notes))
    name = (top["name"].name() if "name" in top else "") or stem(root.filename)
    description = top["description"].text() if "description" in top else ""
    if not (boards := _boards(root, top)):
        if not draft:
            raise root.wrong('there is no board; add one, such as board = "8x5", above the first [table]')
        boards = {"1": Value(NOT_DRAWN, root.filename, "board")}
    shared = {key: top[key] for key in PER_BOARD if key in top}
    puzzles = []
    for board_name, value in boards.items():
        keys = shared | _board_keys(value)
        if piece_set is not None:
            if "pieces" in keys and keys["pieces"].raw:
                reading.notes.append(replaced_note(name, piece_set))
                keys.pop("placed", None)
            keys["pieces"] = Value(set_name(piece_set, root.filename), root.filename)
        puzzles.append(_puzzle(value, board_name, keys, reading))
    if not draft:
        _check_marks(root, puzzles, reading)
    notes = tuple(dict.fromkeys(reading.notes))
    return tuple(replace(p, name=name, description=description, notes=(*notes, *p.notes)) for p in puzzles)


def _top(root: Value) -> Fields:
    # The version comes first, since a later one may have keys that this one does not know.
    for key, value in root.entries().items():
        if key.lower() == "version" and value.count() != VERSION:
            raise value.wrong(f"this gpusolve reads version {VERSION}, not {value.raw}; a newer one may")
    return root.fields(FILE_KEYS)


def _boards(root: Value, top: Fields) -> Fields:
    if "board" in top and "boards" in top:
        raise root.wrong("give either board or [boards], not both")
    if "board" in top:
        return {"1": top["board"]}
    boards = top["boards"].entries() if "boards" in top else {}
    no_strays(boards)
    return boards


def _board_keys(board: Value) -> Fields:
    return board.fields((*SHAPE_KEYS, *PER_BOARD)) if type(board.raw) is dict else {"shape": board}


def grid_of(root: Value, piece_set: str | None) -> Grid:
    """The grid that the file names; else that of its set of pieces; else squares, or cubes for a solid."""
    top = _top(root)
    if "grid" in top:
        return GRIDS[top["grid"].choice(GRIDS, "grid")]
    first = next(map(_board_keys, _boards(root, top).values()), {})
    solid = "shape" in first and _is_solid(first["shape"])
    named = (
        set_name(piece_set, root.filename) if piece_set else top["pieces"].raw if "pieces" in top else None
    )
    choices = SETS[named].grids if type(named) is str and named in SETS else ("square", "cube")
    return next((GRIDS[name] for name in choices if GRIDS[name].solid == solid), GRIDS[choices[0]])


def _is_solid(shape: Value) -> bool:
    """A list of single rows is more likely a slip than a solid, so it does not count."""
    if (layers := shape.layers()) is None:
        cells = shape.raw if type(shape.raw) is list else []
        return {len(cell) if type(cell) is list else 0 for cell in cells} == {3}
    if len(layers) == 1:
        return bool((size := SIZE.fullmatch(layers[0])) and size[3])
    return any("/" in layer or "\n" in layer.strip() or SIZE.fullmatch(layer) for layer in layers)


def _puzzle(value: Value, name: str, keys: Fields, reading: FileState) -> Puzzle:
    board = _board(value, name, keys, reading)
    if "pieces" not in keys and reading.draft:
        keys = keys | {"pieces": Value({}, value.filename, "pieces")}
    if "pieces" not in keys:
        raise value.wrong("there are no pieces; add a table [pieces], or the name of a set")
    if keys["pieces"].path not in reading.pieces:
        reading.pieces[keys["pieces"].path] = read_pieces(keys["pieces"], reading)
    max_gaps = keys["max_gaps"].count() if "max_gaps" in keys else None
    gaps = (
        keys["gaps"].expect(bool, "true or false")
        if "gaps" in keys
        else bool(max_gaps) and not board.optional
    )
    fits = frozenset(map(_pair, keys["fits"].items())) if "fits" in keys else None
    puzzle = Puzzle(
        "", reading.grid.name, board, reading.pieces[keys["pieces"].path], gaps, max_gaps, fits=fits
    )
    if board.opening is not None:
        Opening(puzzle).validate(value.filename)
    puzzle = with_matching(puzzle, keys)
    if "rules" in keys:
        puzzle = with_rules(puzzle, keys["rules"].names(), keys["rules"].where)
    if not reading.draft:
        states_mobility = bool(reading.mobility) or reading.versioned
        reading.notes += [f"{value.filename}: {doubt}" for doubt in doubts(puzzle, states_mobility)]
    if board.opened and board.groups:
        from gpusolve.formats.own.labels import settle_groups

        puzzle = settle_groups(puzzle, value.where)
    if "placed" not in keys:
        return puzzle
    placed = keys["placed"]
    if (layers := placed.layers()) is not None:
        from gpusolve.formats.own.position import with_placed

        return with_placed(puzzle, layers, placed.where)
    tables = placed.items("a picture or a list of tables")
    puzzle = replace(puzzle, placed=tuple(_placed(each, reading.grid) for each in tables))
    check_placed(puzzle, placed.where)
    return puzzle


def _pair(value: Value) -> tuple[str, str]:
    marks = [mark.name() for mark in value.items("a pair of marks")]
    if len(marks) != 2:
        raise value.wrong("expected two marks: the piece's and the board's")
    return marks[0], marks[1]


def _placed(value: Value, grid: Grid) -> Placed:
    keys = value.fields(("piece", "cells", *EDGE_KEYS))
    if "piece" not in keys or "cells" not in keys:
        raise value.wrong("a placed piece needs both piece and cells")
    cells = keys["cells"].cells()
    return Placed(keys["piece"].name(), cells, edges=read_edges(keys, grid, cells))


def _board(value: Value, name: str, keys: Fields, reading: FileState) -> Board:
    labels: dict[str, Cell] = {}
    if "labels" in keys and (layers := keys["labels"].layers()) is not None:
        labels = read_labels(layers, reading.grid, keys["labels"].where)
    elif "labels" in keys:
        labels = {label: cell.cell() for label, cell in keys["labels"].entries().items()}
    if "shape" not in keys and labels:
        keys = keys | {"shape": replace(keys["labels"], raw=list(map(list, dict.fromkeys(labels.values()))))}
    shape, optional = read_shape(value, keys, reading, board=True)
    if not shape.cells and not reading.draft:
        raise value.wrong("the board has no cells")
    wrap: Wrap = keys["wrap"].choice(WRAPS, "wrap") if "wrap" in keys else ""
    board = Board(
        shape,
        name,
        optional.union(keys["optional"].cells() if "optional" in keys else ()),
        labels,
        tuple(dict.fromkeys(keys["open"].names())) if "open" in keys else (),
        _label_lists(keys.get("groups")),
        wrap=wrap,
        unreal=_label_lists(keys.get("unreal")),
        opening=frozenset(keys["opening"].cells()) if "opening" in keys else None,
    )
    check_board(board, value.where)
    return board


def _label_lists(value: Value | None) -> tuple[tuple[str, ...], ...]:
    lists = value.items() if value else []
    return tuple(tuple(label.name() for label in each.items("a list of labels")) for each in lists)


def _check_marks(root: Value, puzzles: list[Puzzle], reading: FileState) -> None:
    """Under `fits` such a mark is no slip: it can still lie on plain cells."""
    on_boards = {mark for puzzle in puzzles for mark in puzzle.board.shape.marks.values()}
    sets = {id(puzzle.pieces): puzzle.pieces for puzzle in puzzles if puzzle.fits is None}
    for piece in (piece for pieces in sets.values() for piece in pieces):
        if unknown := {mark for shape in piece.shapes for mark in shape.marks.values()} - on_boards:
            fault = f"piece {piece.name} has the mark {quoted(min(unknown))}, which no board has"
            if not reading.versioned:
                advice = (
                    suggest(min(unknown), sorted(on_boards)) if on_boards else "draw plain cells with '#'"
                )
                raise root.wrong(f"{fault}; {advice}")
            reading.notes.append(f"{root.filename}: {fault}")
