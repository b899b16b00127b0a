"""gpusolve's own TOML files. docs/puzzle-files.md is the schema."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from gpusolve.compile.validate import MOBILITIES, check_board, check_placed, check_shape
from gpusolve.formats.fields import integer, piece_names, quoted
from gpusolve.formats.own.picture import PICTURE, SIZE, in_square_layers, read_labels, read_picture
from gpusolve.formats.own.sets import SETS, piece_set, set_name
from gpusolve.formats.own.toml_values import Value, from_python, load
from gpusolve.formats.spelling import suggest
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.model import ANY, Board, Cell, Mobility, Piece, Placed, Puzzle, Shape, Wrap, limits
from gpusolve.model.allowance import reserve, tick

VERSION = 1
LATER_KEYS = ("wrap", "unreal")  # older files may have pieces or boards of these names
PER_BOARD = (
    *("pieces", "gaps", "optional", "max_gaps", "placed", "labels", "groups", "open", "fits"),
    *LATER_KEYS,
)
FILE_KEYS = ("version", "name", "description", "grid", "mobility", "board", "boards", *PER_BOARD)
SHAPE_KEYS = ("shape", "marks")
PIECE_KEYS = (
    *(*SHAPE_KEYS, "shapes", "amount", "mobility", "set", "only", "holes"),
    *("colour", "color", "group", "groups"),
)
WRAPS = ("x", "y", "xy", "")

MANY_CELLS = 10_000  # fewer are read in no time

Fields = dict[str, Value]


@dataclass
class Reading:
    """What holds for a whole file."""

    grid: Grid
    mobility: Mobility | None  # if the file sets one
    draft: bool  # whether the board, the pieces or a piece's shape may be missing
    square_layers: bool = False  # some picture of spheres is drawn in them
    cells: int = 0  # read so far
    pieces: dict[str, tuple[Piece, ...]] = field(default_factory=dict)  # by their path, for boards to share


def parse(
    text: str, filename: str, *, draft: bool = False, piece_set: str | None = None
) -> tuple[Puzzle, ...]:
    return _puzzles(load(text, filename), draft, piece_set)


def from_keys(
    keys: Mapping[str, Any], where: str = "puzzle", *, draft: bool = False, piece_set: str | None = None
) -> tuple[Puzzle, ...]:
    """The puzzles of a file that has these keys. `where` opens each message, and is the default name."""
    return _puzzles(from_python(keys, where), draft, piece_set)


def _puzzles(root: Value, draft: bool, piece_set: str | None) -> tuple[Puzzle, ...]:
    filename = root.filename
    # The version comes first, since a later one may have keys that this one does not know.
    for key, value in root.entries().items():
        if key.lower() == "version" and value.count() != VERSION:
            raise value.wrong(f"this gpusolve reads version {VERSION}, not {value.raw}; a newer one may")
    top = root.fields(FILE_KEYS)
    if draft and "board" not in top and "boards" not in top:
        top["board"] = Value("", filename, "board")
    replaced = False
    if piece_set is not None:
        replaced = "pieces" in top
        top["pieces"] = Value(set_name(piece_set, filename), filename)
    reading = Reading(
        GRIDS[top["grid"].choice(GRIDS, "grid") if "grid" in top else _usual_grid(root, top)],
        top["mobility"].choice(MOBILITIES, "mobility") if "mobility" in top else None,
        draft,
    )
    name = (top["name"].name() if "name" in top else "") or PurePath(filename).stem
    description = top["description"].text() if "description" in top else ""
    shared = {key: top[key] for key in PER_BOARD if key in top}
    puzzles = []
    for board_name, value in _boards(root, top).items():
        own = value.fields((*SHAPE_KEYS, *PER_BOARD)) if type(value.raw) is dict else {"shape": value}
        keys = shared | own
        if piece_set is not None:
            replaced |= "pieces" in own
            keys["pieces"] = top["pieces"]
            if replaced:
                keys.pop("placed", None)
        puzzle = _puzzle(value, board_name, keys, reading)
        puzzles.append(replace(puzzle, name=name, description=description))
    if not draft:
        _check_marks(root, puzzles)
    notes = []
    if reading.square_layers:
        notes.append(
            f"{filename}: spheres drawn side by side are read as square layers, "
            "each in the hollows of the one before"
        )
    if replaced:
        notes.append(f"{name}: the set {top['pieces'].raw} replaces the file's own pieces.")
    return tuple(replace(puzzle, notes=(*notes, *puzzle.notes)) for puzzle in puzzles)


def _boards(root: Value, top: Fields) -> Fields:
    if "board" in top and "boards" in top:
        raise root.wrong("give either board or [boards], not both")
    if "board" in top:
        return {"1": top["board"]}
    boards = top["boards"].entries() if "boards" in top else {}
    if not boards:
        raise root.wrong('there is no board; add one, such as board = "8x5", above the first [table]')
    _no_strays(boards)
    return boards


def _usual_grid(root: Value, top: Fields) -> str:
    first = next(iter(_boards(root, top).values())).raw
    shape = first.get("shape") if type(first) is dict else first
    layers = _layers(Value(shape, root.filename)) or [""]
    solid = len(layers) > 1 or bool((size := SIZE.fullmatch(layers[0])) and size[3])
    named = top["pieces"].raw if "pieces" in top else None
    if type(named) is str and named in SETS:
        grids = SETS[named].grids
        return next((name for name in grids if GRIDS[name].solid == solid), grids[0])
    return "cube" if solid else "square"


def _no_strays(entries: Fields) -> None:
    """A key of the whole file that is written below [pieces] or [boards] lands in that table."""
    for key, value in entries.items():
        is_setting = (key == "wrap" and value.raw in WRAPS[:3]) or (
            key in FILE_KEYS and key not in LATER_KEYS
        )
        if is_setting and type(value.raw) is not dict:
            raise value.wrong(
                f"move {key} above the first [table]; to use it as a name, write {{ shape = ... }}"
            )


def _puzzle(value: Value, name: str, keys: Fields, reading: Reading) -> Puzzle:
    board = _board(value, name, keys, reading)
    if "pieces" not in keys and reading.draft:
        keys = keys | {"pieces": Value({}, value.filename, "pieces")}
    if "pieces" not in keys:
        raise value.wrong("there are no pieces; add a table [pieces], or the name of a set")
    if keys["pieces"].path not in reading.pieces:
        reading.pieces[keys["pieces"].path] = _pieces(keys["pieces"], reading)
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
    if board.opened and board.groups:
        from gpusolve.formats.own.labels import settle_groups

        puzzle = settle_groups(puzzle, value.where)
    if "placed" not in keys:
        return puzzle
    placed = keys["placed"]
    if (layers := _layers(placed)) is not None:
        from gpusolve.formats.own.position import with_placed

        return with_placed(puzzle, layers, placed.where)
    puzzle = replace(puzzle, placed=tuple(map(_placed, placed.items("a picture or a list of tables"))))
    check_placed(puzzle, placed.where)
    return puzzle


def _pair(value: Value) -> tuple[str, str]:
    marks = [mark.name() for mark in value.items("a pair of marks")]
    if len(marks) != 2:
        raise value.wrong("expected two marks: the piece's and the board's")
    return marks[0], marks[1]


def _placed(value: Value) -> Placed:
    keys = value.fields(("piece", "cells"))
    if len(keys) < 2:
        raise value.wrong("a placed piece needs both piece and cells")
    return Placed(keys["piece"].name(), keys["cells"].cells())


def _board(value: Value, name: str, keys: Fields, reading: Reading) -> Board:
    labels: dict[str, Cell] = {}
    if "labels" in keys and (layers := _layers(keys["labels"])) is not None:
        labels = read_labels(layers, reading.grid, keys["labels"].where)
    elif "labels" in keys:
        labels = {label: cell.cell() for label, cell in keys["labels"].entries().items()}
    if "shape" not in keys and labels:
        keys = keys | {"shape": replace(keys["labels"], raw=list(map(list, dict.fromkeys(labels.values()))))}
    shape, optional = _shape(value, keys, reading)
    if not shape.cells and not reading.draft:
        raise value.wrong("the board has no cells")
    wrap: Wrap = keys["wrap"].choice(WRAPS, "wrap") if "wrap" in keys else ""
    board = Board(
        shape,
        name,
        optional.union(keys["optional"].cells() if "optional" in keys else ()),
        labels,
        tuple(dict.fromkeys(_names(keys["open"]))) if "open" in keys else (),
        _label_lists(keys.get("groups")),
        wrap=wrap,
        unreal=_label_lists(keys.get("unreal")),
    )
    check_board(board, value.where)
    return board


def _label_lists(value: Value | None) -> tuple[tuple[str, ...], ...]:
    lists = value.items() if value else []
    return tuple(tuple(label.name() for label in each.items("a list of labels")) for each in lists)


def _names(value: Value) -> list[str]:
    return [each.name() for each in _one_or_more(value)]


def _one_or_more(value: Value) -> list[Value]:
    return value.items() if type(value.raw) is list else [value]


def _layers(value: Value) -> list[str] | None:
    """The layers of a picture, or None for a value that is no picture."""
    layers = value.raw if type(value.raw) is list else [value.raw]
    return layers if layers and all(type(layer) is str for layer in layers) else None


def _shape(table: Value, keys: Fields, reading: Reading) -> tuple[Shape, frozenset[Cell]]:
    if "shape" not in keys:
        raise table.wrong('there is no shape; add one, such as shape = "##/#."')
    value = keys["shape"]
    if reading.draft and value.raw == "":
        return Shape(()), frozenset()
    if (layers := _layers(value)) is not None:
        shape, optional = read_picture(layers, reading.grid, value.where)
        reading.square_layers |= in_square_layers(layers, reading.grid)
    else:
        value.expect(list, 'a picture such as "##/#.", a size or a list of cells')
        shape, optional = Shape(value.cells()), frozenset()
    if "marks" in keys:
        marks = {cell: mark for mark, cells in keys["marks"].entries().items() for cell in cells.cells()}
        if len(marks) < sum(len(cells.raw) for cells in keys["marks"].entries().values()):
            raise keys["marks"].wrong("a cell is listed twice, but can have only one mark")
        shape = Shape(shape.cells, {**shape.marks, **marks})
    if layers is None or "marks" in keys or reading.grid.even:  # other pictures cannot be wrong
        check_shape(reading.grid, shape, value.where)
    reading.cells += len(shape.cells)
    limits.check("cells in a file", reading.cells, value.where)
    if reading.cells > MANY_CELLS:
        tick()
        reserve(150 * reading.cells, f"reading {value.filename}")
    return shape, optional


def _pieces(value: Value, reading: Reading) -> tuple[Piece, ...]:
    if type(value.raw) is dict and not _is_one_set(value.raw):
        entries = value.entries()
        _no_strays(entries)
        limits.check("kinds of piece", len(entries), value.where)
        groups = (_entry(name, entry, reading) for name, entry in entries.items())
    else:
        listed = _one_or_more(value)
        limits.check("kinds of piece", len(listed), value.where)
        names = iter(piece_names([""] * len(listed)))
        groups = (
            _set({"set": each}, reading) if _names_a_set(each) else _entry(next(names), each, reading)
            for each in listed
        )
    pieces: dict[str, Piece] = {}
    for piece in (piece for group in groups for piece in group):
        if pieces.setdefault(piece.name, piece) is not piece:
            raise value.wrong(f"two pieces are named {quoted(piece.name)}; for copies, give an amount")
        limits.check("kinds of piece", len(pieces), value.where)
    if not pieces and not reading.draft:
        raise value.wrong("there are no pieces")
    return tuple(pieces.values())


def _is_one_set(table: dict[str, object]) -> bool:
    """Whether a table of pieces is itself an entry. A piece that is named "set" has a picture instead."""
    return type(name := table.get("set")) is str and (name in SETS or type(table.get("holes")) is bool)


def _names_a_set(value: Value) -> bool:
    if type(value.raw) not in (str, list, dict):
        raise value.wrong("expected a table of name = picture, a list of pictures, or the name of a set")
    return type(value.raw) is str and not (PICTURE.fullmatch(value.raw) or SIZE.fullmatch(value.raw))


def _entry(name: str, value: Value, reading: Reading) -> list[Piece]:
    keys = value.fields(PIECE_KEYS) if type(value.raw) is dict else {"shape": value}
    if len(keys.keys() & {"shape", "shapes", "set"}) > 1:
        raise value.wrong("give only one of shape, shapes and set")
    for key, partner in (("marks", "shape"), ("only", "set"), ("holes", "set")):
        if key in keys and partner not in keys:
            raise value.wrong(f"{key} goes only with {partner}")
    if "set" in keys:
        pieces = _set(keys, reading)
    else:
        choices = [(value, keys)]
        if "shapes" in keys:
            listed = keys["shapes"].items("a list of shapes")
            choices = [(v, v.fields(SHAPE_KEYS) if type(v.raw) is dict else {"shape": v}) for v in listed]
        shapes = [_shape(table, fields, reading) for table, fields in choices]
        if any(optional for _, optional in shapes):
            raise value.wrong("'?' is a cell that may stay empty, so only a board can have one")
        pieces = [
            Piece(
                name,
                tuple(shape for shape, _ in shapes),
                mobility=reading.mobility or reading.grid.usual_mobility,
            )
        ]
    if "mobility" in keys:
        pieces = [
            replace(piece, mobility=keys["mobility"].choice(MOBILITIES, "mobility")) for piece in pieces
        ]
    low, high = _amount(keys["amount"]) if "amount" in keys else (1, 1)
    together = _together(value, keys, high)
    colours = _colours(keys.get("colour") or keys.get("color"), [piece.name for piece in pieces])
    return [replace(p, low=low, high=high, together=together, colour=colours.get(p.name)) for p in pieces]


def _colours(value: Value | None, names: list[str]) -> dict[str, str]:
    """One colour for all of an entry's pieces, or a table of them by name."""
    if value is None:
        return {}
    if type(value.raw) is not dict:
        return dict.fromkeys(names, value.colour())
    for name in value.raw.keys() - set(names):
        raise value.wrong(f"this entry has no piece {quoted(name)}; {suggest(name, names)}")
    return {name: each.colour() for name, each in value.entries().items()}


def _together(value: Value, keys: Fields, copies: int) -> tuple[tuple[int, int], ...]:
    """`group = 1` puts all copies in that group; `groups = { 1 = 2 }` lets two copies belong to it."""
    if "group" in keys and "groups" in keys:
        raise value.wrong("give either group or groups, not both")
    pairs = [(keys["group"].count(), copies)] if "group" in keys else []
    for number, most in keys["groups"].entries().items() if "groups" in keys else ():
        pairs.append((integer(number, most.where, "the number of a group"), most.count()))
    if any(number < 1 for number, _ in pairs):
        raise value.wrong("groups are numbered from 1")
    return tuple(pairs)


def _amount(value: Value) -> tuple[int, int]:
    def is_any(bound: Value) -> bool:
        return type(bound.raw) is str and bound.raw.strip().lower() == "any"

    if is_any(value):
        return 0, ANY
    if type(value.raw) is str:
        raise value.wrong(f'expected a whole number, [least, most] or "any", not {quoted(value.raw)}')
    bounds = [ANY if at and is_any(bound) else bound.count() for at, bound in enumerate(_one_or_more(value))]
    if type(value.raw) is list and (len(bounds) != 2 or bounds[0] > bounds[1]):
        raise value.wrong("expected a number, or [least, most]")
    return bounds[0], bounds[-1]


def _set(keys: Fields, reading: Reading) -> list[Piece]:
    name = keys["set"].text()
    holes = keys["holes"].expect(bool, "true or false") if "holes" in keys else True
    found = piece_set(name, reading.grid, reading.mobility, keys["set"].where, holes)
    pieces = {piece.name: piece for piece in found}
    wanted = _names(keys["only"]) if "only" in keys else list(pieces)
    for each in wanted:
        if each not in pieces:
            raise keys["only"].wrong(f"{name} has no piece {quoted(each)}; {suggest(each, pieces)}")
    return [pieces[each] for each in wanted]


def _check_marks(root: Value, puzzles: list[Puzzle]) -> None:
    """Under `fits` such a mark is no slip: it can still lie on plain cells."""
    on_boards = {mark for puzzle in puzzles for mark in puzzle.board.shape.marks.values()}
    sets = {id(puzzle.pieces): puzzle.pieces for puzzle in puzzles if puzzle.fits is None}
    for piece in (piece for pieces in sets.values() for piece in pieces):
        if unknown := {mark for shape in piece.shapes for mark in shape.marks.values()} - on_boards:
            advice = suggest(min(unknown), sorted(on_boards)) if on_boards else "draw plain cells with '#'"
            raise root.wrong(
                f"piece {piece.name} has the mark {quoted(min(unknown))}, which no board has; {advice}"
            )
