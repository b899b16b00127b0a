"""Interlocking puzzles of a chosen level.

Chains of small changes climb towards designs that are hard to take apart. A chain that has stopped climbing
starts again, from a new cut or from the best design so far. Letting good chains replace worse ones after
each round was slower, as they all end in one dead end. A chain knows only the assembly that it is changing,
so no level is claimed until all the assemblies of its pieces have been tried.

Nothing depends on the clock, so a seed that reaches its level gives the same puzzle with as many chains.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from random import Random

import numpy as np

from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.position import connected
from gpusolve.model import (
    Array,
    Board,
    Cell,
    Cover,
    InputError,
    LimitError,
    Piece,
    Puzzle,
    SearchTimeout,
    Shape,
    printable,
)
from gpusolve.model.disassembly import Design
from gpusolve.model.wording import many
from gpusolve.motion.axes import as_rows, axes_of, can_take_apart, require_sliding
from gpusolve.motion.search import easiest_level
from gpusolve.motion.tensors import LONGEST_LINE, MOST_DESIGNED, Chains, Target
from gpusolve.rules.opening import Opening, in_space, lifted, walls
from gpusolve.solver import Solver
from gpusolve.tools.generate import cutting
from gpusolve.tools.generate.design.launcher import anneal
from gpusolve.tools.generate.design.target import make_target

HIGHEST = 2_000  # level; the kernel follows no longer search
MOST_CELLS = 4_096
FEWEST_CHAINS = 4  # there is one for each thread, if that is more
FIRST_BUDGET, FULL_BUDGET = 1 << 13, 3 << 20  # of a chain in a round; the second takes 10 to 20 ms
PATIENCE = 30  # rounds with no gain after which a chain ends, beyond as many as its last gain took
FROM_BEST = 0.3  # the share of new chains that start from the best design
SHORT_BUDGET = 1 << 19  # for a box or a turn, where few designs pass their check, and so more are tried
HOLES_IN_A_BOX, HOLES_TO_TURN = 0.15, 0.08  # as shares of the cells, unless the user says how many
CHECKS = 2  # designs whose other assemblies are tried, in a round


def design(
    puzzle: Puzzle | Cover,
    solver: Solver,
    pieces: int,
    level: int | None,
    seed: int,
    holes: int | None = None,
    unique: bool = False,
    on_better: Callable[[Design], None] | None = None,
    turns: bool = False,
) -> Design:
    """Pieces for the puzzle's board whose easiest assembly has at least this level, or else the best found.

    With no level, the search takes all the solver's time. `holes` cells stay empty: see `_usual_holes`.
    With `unique` the pieces have only one distinct assembly, and with `turns` none slides apart.
    `on_better` is given each design that is better than the last. Raises SearchTimeout only if there is none.
    """
    if holes is None:
        holes = _usual_holes(puzzle, level, turns)
    empty, best = _empty_puzzle(puzzle, pieces, level, holes), None
    if turns and in_space(empty).grid != "cube":
        raise InputError(f"{empty.name}: only pieces of cubes, or of squares in a tray, can turn")
    try:
        for made, found in _improvements(empty, pieces, level, holes, unique, turns, Random(seed), solver):
            about = _description(made, pieces, holes, found, seed, unique, turns)
            best = Design(replace(made, description=about), found, level is None or found >= level, seed)
            if on_better:
                on_better(best)
            if level and best.reached:
                break
    except SearchTimeout:
        pass
    except LimitError:
        if best is None:
            raise
    if best is None:
        raise SearchTimeout(
            f"Out of time after {solver.seconds:.1f} s with seed {seed}, and no design comes apart yet."
        )
    return best


def _improvements(
    empty: Puzzle,
    pieces: int,
    level: int | None,
    holes: int,
    unique: bool,
    turns: bool,
    random: Random,
    solver: Solver,
) -> Iterator[tuple[Puzzle, int]]:
    """Without end: each puzzle whose easiest assembly is harder than that of the last, and its level."""
    best, tried, solid, box = 0, set(), in_space(empty), walls(empty)
    with solver.limits():
        may_be_holes = lifted(_may_be_holes(empty, holes))
        target = make_target(
            solid.grid, solid.board.shape.cells, set(may_be_holes), pieces, holes, level or HIGHEST, box
        )

    def with_pieces(shapes: list[Shape]) -> Puzzle:
        return replace(empty, pieces=cutting.piece_set(empty.grid, shapes, GRIDS[empty.grid].usual_mobility))

    def aim() -> Target:
        """Few hard designs are near one that needs a turn, so for that the chains climb a level at a time."""
        return replace(target, downhill=target.downhill[: best + 2]) if turns else target

    for chains in _rounds(empty, aim, holes, SHORT_BUDGET if box or turns else FULL_BUDGET, random, solver):
        for at in np.argsort(-chains.best_scores, kind="stable")[: FEWEST_CHAINS if box else CHECKS]:
            if chains.best_scores[at] <= best or (key := chains.best_owners[at].tobytes()) in tried:
                continue
            tried.add(key)
            shapes = _shapes(empty, chains.best_owners[at], pieces)
            if turns:
                from gpusolve.tools.generate.design.turning import stuck_neighbours, turning_level

                for made in map(
                    with_pieces, stuck_neighbours(empty, shapes, target.least, random, solver.quiet())
                ):
                    if (found := turning_level(made, solver.quiet(), unique)) > best:
                        best = found
                        yield made, found
                continue
            made = with_pieces(shapes)
            # Nothing is easier than level 1, and many small pieces have too many assemblies to try.
            alone = chains.best_scores[at] == 1 and not unique
            checked = _held_in_place(empty, shapes) if alone else made
            if (found := easiest_level(checked, solver.quiet(), best, unique)) > best:
                best = found
                yield made, found
        stage = f"designing: level {best} so far" if best else "designing"
        left = solver.remaining
        solver.report(stage, None if level or left is None else solver.seconds / (solver.seconds + left))


def _usual_holes(puzzle: Puzzle | Cover, level: int | None, turns: bool) -> int:
    """Pieces need room to move in a box, and to turn. A full solid cannot pass level 1."""
    if isinstance(puzzle, Puzzle) and (turns or Opening.applies(puzzle)):
        share = HOLES_IN_A_BOX if Opening.applies(puzzle) else HOLES_TO_TURN
        return min(
            max(1, round(share * len(puzzle.board.shape.cells))), len(puzzle.board.optional) or MOST_CELLS
        )
    return 0 if level == 1 else 1


def _empty_puzzle(puzzle: Puzzle | Cover, pieces: int, level: int | None, holes: int) -> Puzzle:
    """The plain solid with no pieces, or an error if they cannot be designed."""
    if not can_take_apart(puzzle):
        raise InputError(f"{puzzle.name}: only a solid of cubes or prisms, such as 5x5x5, can have a level")
    puzzle = require_sliding(puzzle)
    board, where = puzzle.board, puzzle.name
    cells = tuple(sorted(set(board.shape.cells) - {board.labels[label] for label in board.opened}))
    if level is not None and not 1 <= level <= HIGHEST:
        raise InputError(f"the level must be from 1 to {HIGHEST:,}, not {level}")
    most = MOST_DESIGNED if board.opening is None else MOST_DESIGNED - 1
    if not 2 <= pieces <= most:
        raise InputError(f"an interlocking puzzle is designed with 2 to {most} pieces, not {pieces}")
    if board.opening is not None and not any(
        set(cells) & set(GRIDS[puzzle.grid].neighbours(c)) for c in board.opening
    ):
        raise InputError(f"{where}: nothing can be put in, as the opening shares no side with the board")
    if holes < 0 or pieces + holes > len(cells):
        raise InputError(
            f"{where}: {many(len(cells), 'cell')} cannot hold {pieces} pieces and {many(holes, 'hole')}"
        )
    longest = 1 + np.ptp(as_rows(cells) @ axes_of(puzzle.grid).views[:, 2].T, axis=0).max()
    if len(cells) > MOST_CELLS or longest > LONGEST_LINE:
        raise LimitError(
            f"{where}: the limit for a design is {MOST_CELLS:,} cells, and {LONGEST_LINE} in a line"
        )
    if not connected(puzzle.grid, cells):
        raise InputError(f"{where}: the solid is in separate parts; design each by itself")
    optional = board.optional.intersection(cells) if holes else frozenset()
    if 0 < len(optional) < holes:
        raise InputError(f"{where}: holes lie in the optional cells, and there are only {len(optional):,}")
    return Puzzle(
        where,
        puzzle.grid,
        Board(Shape(cells), optional=optional, opening=board.opening),
        (),
        gaps=bool(holes and not optional),
    )


def _may_be_holes(empty: Puzzle, holes: int) -> frozenset[Cell]:
    """The optional cells; or those that cannot be seen; or, in a box or if they are too few, any."""
    cells = frozenset(empty.board.shape.cells)
    inner = frozenset(cell for cell in cells if cells.issuperset(GRIDS[empty.grid].neighbours(cell)))
    return empty.board.optional or (inner if len(inner) >= holes and not Opening.applies(empty) else cells)


def _rounds(
    empty: Puzzle, aim: Callable[[], Target], holes: int, most_work: int, random: Random, solver: Solver
) -> Iterator[Chains]:
    backend, target = solver.resources.backend.host, aim()
    size = max(FEWEST_CHAINS, backend.teams)
    owners = np.array([_first_cut(empty, target, holes, random, solver) for _ in range(size)])
    # For each chain: its best score, the rounds that it took to reach that, and the rounds since.
    records, climbs, idle = np.full(size, -np.inf), np.zeros(size, int), np.zeros(size, int)
    best = (-np.inf, 0, owners[0])
    for number in count():
        seeds = np.array([random.getrandbits(64) for _ in owners], np.uint64)
        budget = min(most_work, FIRST_BUDGET << min(number, 20))
        chains = anneal(backend, aim(), owners, seeds, budget, solver.memory)
        yield chains
        owners = chains.owners
        for at, score in enumerate(chains.best_scores):
            idle[at] += 1
            if score > records[at]:
                records[at], climbs[at], idle[at] = score, climbs[at] + idle[at], 0
                if score > best[0]:
                    best = (score, climbs[at], chains.best_owners[at])
            elif idle[at] > climbs[at] + PATIENCE:
                again = random.random() < FROM_BEST
                start = best if again else (-np.inf, 0, _first_cut(empty, target, holes, random, solver))
                (records[at], climbs[at], owners[at]), idle[at] = start, 0


def _first_cut(empty: Puzzle, target: Target, holes: int, random: Random, solver: Solver) -> Array:
    """A cut that comes apart, if one is found, around holes that leave the solid in one part."""
    cells = empty.board.shape.cells
    solid, choices = set(cells), [cell for cell, may in zip(cells, target.may_be_hole) if may]
    random.shuffle(choices)
    for _ in range(holes):
        solver.check()
        hole = next((cell for cell in choices if connected(empty.grid, solid - {cell})), None)
        if hole is None:
            raise InputError(f"{empty.name}: {many(holes, 'hole')} would cut the solid in two; ask for fewer")
        solid.remove(hole)
        choices.remove(hole)
    with solver.limits():
        if box := walls(empty):
            cut = [*cutting.cut(empty.grid, sorted(solid), target.pieces - 1, random), list(box)]
        else:
            cut = cutting.lifted_cut(empty.grid, solid, target.pieces, random)
    owner = {cell: number for number, piece in enumerate(cut) for cell in piece}
    return np.array([owner.get(cell, target.pieces) for cell in (*cells, *box)], np.uint8)


def _shapes(empty: Puzzle, owners: Array, pieces: int) -> list[Shape]:
    cells = empty.board.shape.cells
    return [Shape(tuple(cells[at] for at in np.flatnonzero(owners == piece))) for piece in range(pieces)]


def _held_in_place(empty: Puzzle, shapes: list[Shape]) -> Puzzle:
    """The puzzle whose only assembly is this one."""
    pieces = (Piece(str(number), (shape,), mobility="stationary") for number, shape in enumerate(shapes))
    return replace(empty, pieces=tuple(pieces))


def _description(
    made: Puzzle, pieces: int, holes: int, level: int, seed: int, unique: bool, turns: bool
) -> str:
    turn = "It needs a turn: no assembly comes apart by straight slides.\n" if turns else ""
    aim = ", to have one distinct assembly" if unique else ""
    return (
        f"An interlocking puzzle of level {level}, with {pieces} pieces and {many(holes, 'empty cell')}.\n"
        f"{turn}Generated from {printable(made.name)} with seed {seed}{aim}."
    )
