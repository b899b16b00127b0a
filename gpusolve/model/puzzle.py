"""A puzzle as its author describes it, in the coordinates of its file."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from gpusolve.model.record import public_record

# (x, y) or (x, y, z), after a tile index t on the grids that have several tiles to a point.
Cell = tuple[int, ...]
# A cell of a piece, its neighbour outside the piece, and the label between them. The neighbour is the one on
# the plain grid, even across a joined edge of the board.
Edge = tuple[Cell, Cell, str]
Mobility = Literal["mirror", "rotate", "translate", "stationary"]
Wrap = Literal["", "x", "y", "xy"]

ANY = 10**18  # as a piece's `high`: there is no bound on its copies


@public_record
class Shape:
    """Different cells, and the marks of those that have one, and the edges that have a label."""

    cells: tuple[Cell, ...]
    marks: Mapping[Cell, str] = field(default_factory=dict)
    edges: tuple[Edge, ...] = ()  # sorted


@public_record
class Piece:
    """From `low` to `high` interchangeable copies, each of which takes any one of `shapes`."""

    name: str  # no two pieces of a puzzle share one
    shapes: tuple[Shape, ...]
    low: int = 1
    high: int = 1
    mobility: Mobility = "mirror"
    copy_names: tuple[str, ...] | None = field(default=None, compare=False)  # as a polysolve file lists them
    colour: str | None = None  # "#rrggbb", in which drawings show it; it has no part in the rules
    # BurrTools' groups, as (number of the group, how many copies may belong to it). The pieces of one group
    # need not come apart from each other.
    together: tuple[tuple[int, int], ...] = ()

    @property
    def labelled(self) -> bool:
        """Whether any of its edges has a label."""
        return any(shape.edges for shape in self.shapes)


@public_record
class Placed:
    """One copy of a piece on the board. For a `Cover`, one chosen option: its index, and no cells."""

    piece: str
    cells: tuple[Cell, ...]
    option: int | None = None
    # Where its labels lie, sorted. A piece that is already placed may leave that open.
    edges: tuple[Edge, ...] = ()
    # In a solution, the same for a flat tile: the label of each side, clockwise, with "" for none.
    sides: tuple[str, ...] = field(default=(), compare=False, repr=False)


Solution = tuple[Placed, ...]


@public_record
class Board:
    shape: Shape
    name: str = "1"
    optional: frozenset[Cell] = frozenset()  # may stay empty
    labels: Mapping[str, Cell] = field(default_factory=dict)  # what `--open` can name
    opened: tuple[str, ...] = ()  # labels whose cells must stay empty; they remain in `shape`, to be drawn
    groups: tuple[tuple[str, ...], ...] = ()  # sets of labels; a challenge opens one label of each set
    wrap: Wrap = ""  # the axes along which opposite edges are joined, making a cylinder or a torus
    # For a board that wraps and has had cells taken away: its least x with its width, and its least y with
    # its height. Otherwise (), and a board that wraps must be a full rectangle or box.
    extent: tuple[tuple[int, int], ...] = ()
    # Labels that no real challenge opens together, as ("Feb", "30"). Such a challenge can still be counted.
    unreal: tuple[tuple[str, ...], ...] = ()
    # Unless None, the board is the inside of a box or a tray, and these cells of its walls are missing.
    opening: frozenset[Cell] | None = None

    @property
    def open_groups(self) -> list[tuple[str, ...]]:
        """The groups of labels from which one is still to be opened."""
        return [group for group in self.groups if not set(group) & set(self.opened)]


@public_record
class Puzzle:
    """One board and its pieces. A file with several boards or problems gives several puzzles."""

    name: str
    grid: str
    board: Board
    pieces: tuple[Piece, ...]
    gaps: bool = False  # any cell may stay empty
    max_gaps: int | None = None  # how many may
    placed: tuple[Placed, ...] = ()  # already on the board; they count towards their piece's amount
    # None: a mark lies only on the same mark, and plain only on plain. Otherwise BurrTools' rule: plain
    # goes with anything, and a piece's mark lies on a board's mark only if the pair is listed.
    fits: frozenset[tuple[str, str]] | None = None
    description: str = ""
    notes: tuple[str, ...] = ()  # what the user should be told about how the file was read
    fault: str = ""  # why this problem of a file cannot be solved, though others can: an error once chosen
    # The pairs of labels that may meet, either way round. None: equal ones. An edge with none goes with any.
    matches: frozenset[tuple[str, str]] | None = None
    border: str | None = None  # the label that each labelled edge on the board's outline must have
    rules: tuple[str, ...] = ()  # side conditions, by their names in `rules.named.NAMED`


@public_record
class Item:
    """A primary item is in `low` to `high` chosen options; a secondary one in at most one, or one colour."""

    name: str
    low: int = 1
    high: int = 1
    secondary: bool = False


@public_record
class Cover:
    """A plain exact cover. Each option lists indices of `items`; `colours` has the same layout, or is ()."""

    name: str
    items: tuple[Item, ...]
    options: tuple[tuple[int, ...], ...]
    colours: tuple[tuple[str, ...], ...] = ()  # "" is no colour
    notes: tuple[str, ...] = ()
