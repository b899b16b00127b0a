"""How an assembly of solid pieces is taken apart.

assembly     a solution of a solid puzzle, which may or may not be possible to put together
move         a slide of some pieces together, along one axis of the grid, by any whole distance
turn         a move in which some pieces turn together, and may shift as they do; it ends on the grid
bevel        how far every outer edge is cut back, as a share of a cell's side; see geometry/bevels.py
removal      a slide that could go on for ever; it leaves two sets, and each is then taken apart alone
level        the fewest moves up to and including the first removal
disassembly  a plan: the moves that take one assembly apart
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field
from typing import Literal

from gpusolve.model.errors import SearchTimeout
from gpusolve.model.puzzle import Puzzle, Solution
from gpusolve.model.record import public_record

Offset = tuple[int, int, int]  # added to the x, y and z of a cell
Rotation = tuple[Offset, ...]  # the three rows of a matrix, by which a cell is multiplied
UNTURNED: Rotation = ((1, 0, 0), (0, 1, 0), (0, 0, 1))

CLEARANCE = 0.02  # by which every face is moved in when turns are judged, as a share of a cell's side
DEFAULT_BEVEL, MOST_BEVEL = 0.15, 0.4
MOVES_TRIED = (
    "The moves tried were slides by whole cells, and any turn, tilt or shift of one piece, "
    "or of several as one, while the others stay still."
)


def carried(rotation: Rotation, by: Sequence[int], cell: Sequence[int]) -> Offset:
    """A cell after a rotation about the cell (0, 0, 0), and then a shift."""
    x, y, z = (sum(a * b for a, b in zip(row, cell)) + shift for row, shift in zip(rotation, by))
    return x, y, z


@public_record
class Turn:
    """The way that turning pieces take. The middle of the cell (x, y, z) is the point (x, y, z).

    A waypoint is a rotation about the pivot, as a unit quaternion (w, x, y, z), and then a shift (x, y, z).
    The first moves nothing. From one to the next, the pieces turn about one axis and shift, both at a steady
    rate.
    """

    rotation: Rotation  # at the end, a cell is multiplied by this, and then the move's `by` is added
    pivot: tuple[float, ...]
    path: tuple[tuple[float, ...], ...]


@public_record
class Move:
    pieces: tuple[int, ...]  # indices into the solution
    by: Offset  # for a removal, just far enough to be past the pieces that stay
    removes: bool
    turn: Turn | None = field(default=None, repr=False)


@public_record
class Stage:
    """The moment before a move."""

    move: Move
    offsets: Mapping[int, Offset]  # of each piece still joined to the moving ones, from its assembled place
    rotations: Mapping[int, Rotation]  # of the same pieces; a cell is rotated before its offset is added


@public_record
class Disassembly:
    """One assembly, and moves that take it apart. Read backwards, they put it together."""

    solution: Solution
    level: int
    moves: tuple[Move, ...]
    bevel: float | None = None  # the least that was found to suffice, if turns were allowed

    def stages(self) -> Iterator[Stage]:
        """Each move, with the set of pieces in which it is made. Other sets have been laid aside."""
        offsets: list[Offset] = [(0, 0, 0)] * len(self.solution)
        rotations, set_of = [UNTURNED] * len(self.solution), [0] * len(self.solution)
        for number, move in enumerate(self.moves, 1):
            in_hand = set_of[move.pieces[0]]
            joined = [piece for piece, own in enumerate(set_of) if own == in_hand]
            yield Stage(move, {at: offsets[at] for at in joined}, {at: rotations[at] for at in joined})
            rotation = move.turn.rotation if move.turn else UNTURNED
            for piece in move.pieces:
                offsets[piece] = carried(rotation, move.by, offsets[piece])
                if move.turn:
                    columns = list(zip(*rotations[piece]))
                    rotations[piece] = tuple(carried(tuple(columns), (0, 0, 0), row) for row in rotation)
                set_of[piece] = number if move.removes else in_hand

    @property
    def turns(self) -> int:
        return sum(move.turn is not None for move in self.moves)

    @property
    def notation(self) -> str:
        """The moves up to each removal, as in 98.2.4.2, without the 1s at the end."""
        ends = [number for number, move in enumerate(self.moves, 1) if move.removes]
        counts = [end - before for before, end in zip([0, *ends], ends)]
        while len(counts) > 1 and counts[-1] == 1:
            counts.pop()
        return ".".join(map(str, counts)) or "0"


@public_record
class Separability:
    """Which of a puzzle's distinct assemblies come apart."""

    assemblies: int
    levels: Mapping[int, int]  # how many assemblies come apart at each level, the highest level first
    plans: tuple[Disassembly, ...]  # for the assemblies of the highest levels, in the same order
    bevel: float | None = None  # with which turns were tried. Then other assemblies may yet come apart

    @property
    def separable(self) -> int:
        return sum(self.levels.values())

    @property
    def level(self) -> int | None:
        """The highest level, or None if no assembly comes apart."""
        return max(self.levels, default=None)


class SeparabilityTimeout(SearchTimeout):
    """The time ran out. `partial` covers the assemblies that had been decided, and there may be others."""

    partial: Separability


# Why it is not known whether real pieces can be put together: slides are not defined on this grid or on a
# board that wraps; the assembly is past a limit; or the search was given up.
Doubt = Literal["grid", "size", "effort"]


@public_record
class Assembly:
    """A solution to hand to a person, and whether real pieces can be put together so."""

    solution: Solution
    # True: this one comes apart. False: no assembly does, by straight slides. None: that was not decided.
    separable: bool | None
    doubt: Doubt | None = None  # why `separable` is None
    locked: bool = False  # whether this one is known not to come apart by straight slides

    @property
    def remark(self) -> str:
        """What its reader must be told; nothing if it comes apart."""
        if self.separable is not None:
            return "" if self.separable else "The pieces fit, but no assembly comes apart by straight slides."
        if self.doubt == "grid":
            return (
                "The pieces fit. Whether they can be put together is not decided, "
                "as only solids of cubes or prisms that do not wrap can be taken apart."
            )
        why = "at this size" if self.doubt == "size" else "in reasonable time"
        if self.locked:
            return (
                "The pieces fit, but this assembly does not come apart by straight slides. "
                f"Whether another does was not decided {why}."
            )
        return f"The pieces fit. Whether they can be put together was not decided {why}."


@public_record
class Design:
    """A new interlocking puzzle."""

    puzzle: Puzzle
    level: int  # that of its easiest assembly
    reached: bool  # false if this is only the best that was found, below the level that was asked for
    seed: int
