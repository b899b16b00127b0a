"""Small changes that might give a puzzle a solution, and the trials that find out."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.position import lifted, reading_order, remainder
from gpusolve.geometry.wrapping import surface
from gpusolve.model import Cell, Cover, Message, Piece, Placed, Puzzle, Shape, Solution, printable
from gpusolve.model.record import public_record
from gpusolve.model.wording import at
from gpusolve.rules.gaps import with_gaps
from gpusolve.solver import Solver
from gpusolve.tools.explain import counting
from gpusolve.tools.explain.reasons import flipped, proofs, without_rule

# From the smallest change to the largest, which is the order of repairs that mend as many boards.
KINDS = (
    *(
        "lift-piece",
        "allow-flips",
        "move-mark",
        "change-mark",
        "change-label",
        "replace-piece",
        "resize-piece",
    ),
    *("leave-out", "allow-gaps", "drop-border", "drop-rule", "relax-item"),
)


@public_record
class Change:
    """One edit. Those of the pieces can be made to any board that has the same pieces."""

    kind: str  # one of KINDS
    text: str  # a command, such as "lift X at (1,0)", safe to print
    piece: str | None = None  # for drop-rule, the rule; for relax-item, the item
    cells: tuple[Cell, ...] = ()  # of a lifted piece or a changed mark; of a moved mark, from and to
    old: Shape | None = None  # of a replaced, resized or relabelled piece
    shape: Shape | None = None  # what takes its place, turned to look as much like it as it can
    distance: int = 0  # between the two: 3 for each cell that moves, 1 for each mark that differs
    mark: str = ""  # what change-mark puts on its cell

    @property
    def shared(self) -> bool:
        """Whether it changes the pieces or the rules, which the boards of one file have in common."""
        return self.kind not in ("lift-piece", "move-mark", "change-mark", "relax-item")


@public_record
class Repair:
    """A change that was seen to work."""

    change: Change
    puzzle: Puzzle | Cover  # the first board that it mends, changed
    solution: Solution  # of that
    mends: tuple[str, ...] = ()  # the names of the boards that it gives a solution
    spoils: tuple[str, ...] | None = None  # of those that had one and lose it; None if that was not tested


@dataclass(eq=False)
class Trial:
    """A search for repairs. If its time runs out it can be run again, and may then repeat some."""

    topic: str  # what to call it if it is not finished
    run: Callable[[Solver], Iterator[Repair]]
    tries: int = field(default=0, init=False)


def changed(puzzle: Puzzle, change: Change) -> Puzzle:
    board = puzzle.board
    match change.kind:
        case "allow-flips":
            return flipped(puzzle) or puzzle
        case "allow-gaps":
            return with_gaps(puzzle)
        case "drop-border":
            return replace(puzzle, border=None)
        case "drop-rule":
            return without_rule(puzzle, str(change.piece))
        case "lift-piece":
            return lifted(puzzle, Placed(str(change.piece), change.cells))
        case "move-mark" | "change-mark":
            marks = [board.shape.marks.get(cell, "") for cell in change.cells[::-1]]
            new = dict(zip(change.cells, marks if change.kind == "move-mark" else [change.mark]))
            shape = Shape(board.shape.cells, {c: m for c, m in {**board.shape.marks, **new}.items() if m})
            return replace(puzzle, board=replace(board, shape=shape))
    return exchanged(puzzle, str(change.piece), (change.shape,) if change.shape else ())


def exchanged(puzzle: Puzzle, name: str, shapes: tuple[Shape, ...]) -> Puzzle:
    """One copy of a piece gives way to a new piece with these shapes, or with none is left out."""
    pieces: list[Piece] = []
    for piece in puzzle.pieces:
        if piece.name != name:
            pieces.append(piece)
            continue
        if piece.high > 1:
            pieces.append(replace(piece, low=max(piece.low - 1, 0), high=piece.high - 1))
        if shapes:
            pieces.append(Piece(stand_in(puzzle, piece), shapes, min(piece.low, 1), 1, piece.mobility))
    return replace(puzzle, pieces=tuple(pieces))


def stand_in(puzzle: Puzzle, piece: Piece) -> str:
    """The name of the piece that takes the place of one copy."""
    name, taken = piece.name, {each.name for each in puzzle.pieces}
    while piece.high > 1 and name in taken:
        name += "'"
    return name


def loose_pieces(puzzle: Puzzle) -> list[Piece]:
    """Those that have a copy which is not on the board."""
    used = Counter(placed.piece for placed in puzzle.placed)
    return [piece for piece in puzzle.pieces if piece.high > used[piece.name]]


def one_copy(piece: Piece) -> str:
    return f"{'one' if piece.high > 1 else 'piece'} {printable(piece.name)}"


def piece_trials(puzzle: Puzzle) -> Iterator[Trial]:
    """Changes to the rules or to the number of pieces."""
    if not GRIDS[puzzle.grid].solid and flipped(puzzle):  # no turn makes a solid its mirror image
        yield _trial("allowing flips", puzzle, Change("allow-flips", Message("let the pieces flip", "flip")))
    rest = remainder(puzzle)
    for piece, unused in zip(puzzle.pieces, rest.pieces):
        if unused.low:
            change = Change("leave-out", f"leave out {one_copy(piece)}", piece.name)
            yield _trial("leaving a piece out", puzzle, change)
    if counting.too_small(rest):
        yield _trial("allowing gaps", puzzle, Change("allow-gaps", Message("let cells stay empty", "gaps")))
    if puzzle.border is not None:
        yield _trial("dropping the border", puzzle, Change("drop-border", "let any label lie on the border"))
    for name in puzzle.rules:
        yield _trial("dropping a rule", puzzle, Change("drop-rule", f"drop the rule {name}", name))


def board_trials(puzzle: Puzzle | Cover) -> Iterator[Trial]:
    """Changes that concern one board alone."""
    if isinstance(puzzle, Cover):
        for number, item in enumerate(puzzle.items):
            if item.low and not item.secondary:
                yield _relaxation(puzzle, number)
        return
    for placed in puzzle.placed:
        change = Change("lift-piece", f"lift {placed_name(placed)}", placed.piece, placed.cells)
        yield _trial("lifting a piece", puzzle, change)
    for change in _mark_changes(puzzle):
        yield _trial("moving a mark" if change.kind == "move-mark" else "changing a mark", puzzle, change)


def placed_name(placed: Placed) -> str:
    return f"{printable(placed.piece)} at {at(min(placed.cells, key=reading_order))}"


def _mark_changes(puzzle: Puzzle) -> Iterator[Change]:
    shape = remainder(puzzle).board.shape
    if wrong := set(counting.marks(puzzle)):  # no move changes how many there are
        for cell in shape.cells:
            old = shape.marks.get(cell, "")
            others = wrong - {old}
            if len(others) < 2:
                mark = min(others, default="")
                text = f"put a mark '{printable(mark)}' on" if mark else "take the mark off"
                yield Change("change-mark", f"{text} {at(cell)}", cells=(cell,), mark=mark)
        return
    free, neighbours = set(shape.cells), surface(puzzle).neighbours
    for cell, mark in shape.marks.items():
        for near in filter(free.__contains__, neighbours(cell)):
            if near not in shape.marks:
                yield Change("move-mark", f"move the mark at {at(cell)} to {at(near)}", cells=(cell, near))
            elif mark < shape.marks[near]:
                yield Change("move-mark", f"swap the marks at {at(cell)} and {at(near)}", cells=(cell, near))


def _trial(topic: str, puzzle: Puzzle, change: Change) -> Trial:
    def run(solver: Solver) -> Iterator[Repair]:
        mended = changed(puzzle, change)
        # The other proofs cost as much as a small search, so they are kept for one that ran out of time.
        if counting.miscounted(mended) or (trial.tries and proofs(mended, solver, math.inf)):
            return
        if (solution := solver.solve(mended)) is not None:
            yield Repair(change, mended, solution)

    trial = Trial(topic, run)
    return trial


def _relaxation(cover: Cover, number: int) -> Trial:
    def run(solver: Solver) -> Iterator[Repair]:
        item = cover.items[number]
        items = (*cover.items[:number], replace(item, low=0), *cover.items[number + 1 :])
        if (solution := solver.solve(mended := replace(cover, items=items))) is not None:
            change = Change("relax-item", f"make item {printable(item.name)} optional", item.name)
            yield Repair(change, mended, solution)

    return Trial("making an item optional", run)
