"""The keys of our TOML, and the reading of one shape. docs/puzzle-files.md is the schema."""

from dataclasses import dataclass, field, replace

from gpusolve.compile.validate import check_shape
from gpusolve.formats.own.picture import draws_tiles, in_square_layers, read_picture
from gpusolve.formats.own.toml_edges import EDGE_KEYS, lone_tile, read_edges
from gpusolve.formats.own.toml_values import Value
from gpusolve.geometry.grids import Grid
from gpusolve.model import Cell, Mobility, Piece, Shape, limits
from gpusolve.model.allowance import reserve, tick
from gpusolve.rules import NAMED

VERSION = 1
# Older files may have pieces or boards of these names.
LATER_KEYS = ("wrap", "unreal", "matches", "border", "opening", "rules")
PER_BOARD = (
    *("pieces", "gaps", "optional", "max_gaps", "placed", "labels", "groups", "open", "fits"),
    *LATER_KEYS,
)
FILE_KEYS = ("version", "name", "description", "grid", "mobility", "board", "boards", *PER_BOARD)
SHAPE_KEYS = ("shape", "marks")
PIECE_SHAPE_KEYS = (*SHAPE_KEYS, *EDGE_KEYS)
PIECE_KEYS = (
    *(*PIECE_SHAPE_KEYS, "shapes", "amount", "mobility", "set", "only", "holes"),
    *("colour", "color", "group", "groups"),
)
WRAPS = ("x", "y", "xy", "")
NOT_DRAWN = ""  # the shape of a board or a piece that is still to be drawn

MANY_CELLS = 10_000  # fewer are read in no time

Fields = dict[str, Value]


@dataclass(eq=False, repr=False)
class FileState:
    """What holds for a whole file."""

    grid: Grid
    mobility: Mobility | None  # if the file sets one
    draft: bool  # whether the board, the pieces or a piece's shape may be missing
    # It states its version, as each file that gpusolve writes does. What would be a slip in typing is then
    # taken as it stands, with a note.
    versioned: bool
    notes: list[str]
    cells: int = 0  # read so far
    pieces: dict[str, tuple[Piece, ...]] = field(default_factory=dict)  # by their path, for boards to share


def no_strays(entries: Fields) -> None:
    """A key of the whole file that is written below [pieces] or [boards] lands in that table."""
    for key, value in entries.items():
        is_setting = (key == "wrap" and value.raw in WRAPS[:3]) or (
            key in FILE_KEYS and key not in LATER_KEYS
        )
        is_setting |= key in ("matches", "border") and any(map(_has_labels, entries.values()))
        is_setting |= key == "rules" and any(str(each.raw) in NAMED for each in value.one_or_more())
        is_opening = key == "opening" and type(value.raw) is list and value.layers() is None
        if (is_setting or is_opening) and type(value.raw) is not dict:
            raise value.wrong(
                f"move {key} above the first [table]; to use it as a name, write {{ shape = ... }}"
            )


def _has_labels(entry: Value) -> bool:
    return type(entry.raw) is dict and any(key in entry.raw for key in EDGE_KEYS)


def read_shape(
    table: Value, keys: Fields, reading: FileState, board: bool = False
) -> tuple[Shape, frozenset[Cell]]:
    if "shape" not in keys and "sides" in keys:
        keys = keys | {"shape": replace(keys["sides"], raw=[list(lone_tile(keys["sides"], reading.grid))])}
    if "shape" not in keys:
        raise table.wrong('there is no shape; add one, such as shape = "##/#."')
    value = keys["shape"]
    if (reading.draft or reading.versioned) and value.raw == NOT_DRAWN:
        return Shape(()), frozenset()
    if (layers := value.layers()) is not None:
        if not board and draws_tiles(layers, reading.grid):  # "####" is likelier four sticks than thirteen
            from gpusolve.formats.own.sticks import advice

            raise value.wrong(f"draw a piece of sticks with strokes; {advice(reading.grid)}")
        shape, optional = read_picture(layers, reading.grid, value.where)
        if in_square_layers(layers, reading.grid):
            reading.notes.append(
                f"{value.filename}: spheres drawn side by side are read as square layers, "
                "each in the hollows of the one before"
            )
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
    shape = replace(shape, edges=read_edges(keys, reading.grid, shape.cells))
    reading.cells += len(shape.cells)
    limits.check("cells in a file", reading.cells, value.where)
    if reading.cells > MANY_CELLS:
        tick()
        reserve(150 * reading.cells, f"reading {value.filename}")
    return shape, optional
