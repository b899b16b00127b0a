"""How an assembly of solid pieces is taken apart.

assembly     a solution of a solid puzzle, which may or may not be possible to put together
move         a slide of some pieces together, along one axis of the grid, by any whole distance
removal      a move that could go on for ever; it leaves two sets, and each is then taken apart alone
level        the fewest moves up to and including the first removal
disassembly  a plan: the moves that take one assembly apart
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from gpusolve.model.errors import SearchTimeout
from gpusolve.model.puzzle import Puzzle, Solution

Offset = tuple[int, int, int]  # added to the x, y and z of a cell


@dataclass(frozen=True)
class Move:
    pieces: tuple[int, ...]  # indices into the solution
    by: Offset  # for a removal, just far enough to be past the pieces that stay
    removes: bool


@dataclass(frozen=True)
class Stage:
    """The moment before a move."""

    move: Move
    offsets: Mapping[int, Offset]  # of each piece still joined to the moving ones, from its assembled place


@dataclass(frozen=True)
class Disassembly:
    """One assembly, and moves that take it apart. Read backwards, they put it together."""

    solution: Solution
    level: int
    moves: tuple[Move, ...]

    def stages(self) -> Iterator[Stage]:
        """Each move, with the set of pieces in which it is made. Other sets have been laid aside."""
        offsets: list[Offset] = [(0, 0, 0)] * len(self.solution)
        set_of = [0] * len(self.solution)
        for number, move in enumerate(self.moves, 1):
            in_hand = set_of[move.pieces[0]]
            yield Stage(move, {piece: at for piece, at in enumerate(offsets) if set_of[piece] == in_hand})
            for piece in move.pieces:
                (x, y, z), (dx, dy, dz) = offsets[piece], move.by
                offsets[piece] = (x + dx, y + dy, z + dz)
                set_of[piece] = number if move.removes else in_hand

    @property
    def notation(self) -> str:
        """The moves up to each removal, as in 98.2.4.2, without the 1s at the end."""
        ends = [number for number, move in enumerate(self.moves, 1) if move.removes]
        counts = [end - before for before, end in zip([0, *ends], ends)]
        while len(counts) > 1 and counts[-1] == 1:
            counts.pop()
        return ".".join(map(str, counts)) or "0"


@dataclass(frozen=True)
class Separability:
    """Which of a puzzle's distinct assemblies come apart."""

    assemblies: int
    levels: Mapping[int, int]  # how many assemblies come apart at each level, the highest level first
    plans: tuple[Disassembly, ...]  # for the assemblies of the highest levels, in the same order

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


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Design:
    """A new interlocking puzzle."""

    puzzle: Puzzle
    level: int  # that of its easiest assembly
    reached: bool  # false if this is only the best that was found, below the level that was asked for
    seed: int
