"""New puzzles from a seed: marks for a board, pieces for a board, or a position to finish.

Each maker is an endless stream of candidates, with None for one that failed. The same seed gives the
same puzzles on every backend, because nothing here depends on the order or the speed of a search.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Literal

from gpusolve.compile.validate import may_lie, validate
from gpusolve.geometry import polyforms
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import orientations
from gpusolve.geometry.position import outline, parts, remainder
from gpusolve.model import Cell, Cover, InputError, Level, Mobility, Placed, Puzzle, Shape, Solution, limits
from gpusolve.model.wording import many
from gpusolve.tools.explain.reasons import proofs
from gpusolve.tools.generate import cutting
from gpusolve.tools.generate.tilings import count_up_to, random_solution

if TYPE_CHECKING:
    from gpusolve.solver import Solver

Kind = Literal["board", "pieces", "challenge"]
Candidates = Iterator[Puzzle | None]

TRIES = {"board": 200, "pieces": 2_000, "challenge": 200}  # for each puzzle, before giving up
DATES = 5  # drawn for a calendar, so as to find one that leaves the board in one part
RIVALS = 300  # distinct solutions that are counted to tell a better cut from a worse
PATIENCE = 150  # changes to one cut that do not help, before another is begun
MOST_STATES = 1_000_000  # looked at to measure a difficulty
GRADES = ((30, "easy"), (300, "medium"), (3_000, "hard"), (math.inf, "very hard"))


@dataclass(frozen=True)
class Difficulty:
    """The work of a complete search that always takes the tightest cell or piece."""

    states: int  # MOST_STATES if there are more
    solutions: int | None  # the total; None if the search was too large

    @property
    def score(self) -> int | None:
        """States per solution."""
        return None if self.solutions is None else -(-self.states // max(self.solutions, 1))

    @property
    def grade(self) -> str:
        if self.score is None:
            return "large"
        return next(name for most, name in GRADES if self.score < most) if self.solutions else "impossible"

    def __str__(self) -> str:
        if self.solutions is None:
            return f"Difficulty: large, with a search of more than {self.states:,} states."
        search = f"a search of {many(self.states, 'state')} finds {many(self.solutions, 'solution')} in total"
        return f"Difficulty {self.score:,} ({self.grade}): {search}."


@dataclass(frozen=True)
class Generated:
    puzzle: Puzzle
    difficulty: Difficulty
    solvable: bool


def generate(
    puzzle: Puzzle | Cover,
    solver: "Solver",
    seed: int,
    kind: Kind | None = None,
    *,
    number: int | None = None,
    unique: bool = False,
    free: bool = False,
    count: int = 1,
) -> tuple[Generated, ...]:
    """`count` different puzzles, as the boards 1, 2... of one file.

    `kind` defaults to a board for pieces with marks, and else to a challenge. `number` is how many pieces
    to make, or to place. `free` makes pieces with no regard for whether they can fill the board.
    """
    if isinstance(puzzle, Cover):
        raise InputError(f"{puzzle.name}: an exact cover has no board or pieces to make a new puzzle from")
    validate(puzzle)
    kind = kind or ("board" if _marked(puzzle) else "challenge")
    random = Random(seed)
    if kind == "pieces":
        candidates = _piece_sets(puzzle, number, unique, free, random, solver)
    elif kind == "board":
        candidates = _boards(puzzle, unique, random, solver)
    else:
        candidates = _challenges(puzzle, number, unique, random, solver)
    made: dict[object, Puzzle] = {}
    while len(made) < count:
        tries = islice(candidates, TRIES[kind])
        new = next((each for each in tries if each and _identity(each) not in made), None)
        if new is None:
            raise InputError(f"{puzzle.name}: {_failure(kind, len(made), unique)}")
        made[_identity(new)] = new
    return _finish(list(made.values()), f"Generated from {puzzle.name} with seed {seed}", unique, solver)


def difficulty(puzzle: Puzzle, solver: "Solver") -> Difficulty:
    class TooLarge(Exception):
        pass

    states: list[int] = []

    def watch(level: Level) -> None:
        states.append(level.states)
        if sum(states) > MOST_STATES:
            raise TooLarge

    try:  # a depth that no search reaches, so that every level is merged, with no use of symmetry
        result = solver.trace(
            remainder(puzzle), "tightest", len(puzzle.board.shape.cells) + 1, on_level=watch
        )
    except TooLarge:
        return Difficulty(MOST_STATES, None)
    return Difficulty(sum(states), result.count)


def _finish(puzzles: list[Puzzle], origin: str, unique: bool, solver: "Solver") -> tuple[Generated, ...]:
    measures = [difficulty(puzzle, solver) for puzzle in puzzles]
    lines = [f"Board {n}. " * (len(puzzles) > 1) + str(each) for n, each in enumerate(measures, 1)]
    description = "\n".join([origin + (", to have one distinct solution." if unique else "."), *lines])
    made = []
    for number, (puzzle, measure) in enumerate(zip(puzzles, measures), 1):
        solvable = solver.solve(puzzle) is not None if measure.solutions is None else measure.solutions > 0
        named = replace(
            puzzle, board=replace(puzzle.board, name=str(number)), description=description, notes=()
        )
        made.append(Generated(named, measure, solvable))
    return tuple(made)


def _identity(puzzle: Puzzle) -> object:
    """Boards that are turns of one another count as one."""
    board = polyforms.canonical(puzzle.grid, puzzle.board.shape, "mirror")
    pieces = tuple((piece.high, *map(polyforms.key, piece.shapes)) for piece in puzzle.pieces)
    return board, pieces, frozenset(puzzle.placed), puzzle.board.opened


def _failure(kind: Kind, made: int, unique: bool) -> str:
    what = {"board": "board", "pieces": "set of pieces", "challenge": "challenge"}[kind]
    text = f"{TRIES[kind]:,} tries found no {'further ' * bool(made)}{what}"
    text += " with one distinct solution" * unique + f" after the first {made:,}" * bool(made)
    advice = {"board": "a challenge", "pieces": "fewer pieces", "challenge": "more pieces placed"}[kind]
    return f"{text}; ask for {'fewer puzzles' if made else advice if unique else 'another seed'}"


def _marked(puzzle: Puzzle) -> bool:
    return any(shape.marks for piece in puzzle.pieces for shape in piece.shapes)


def _with_opened(puzzle: Puzzle, random: Random) -> Puzzle:
    """Open a random label of each group that has none open, as a date is. No unreal date is chosen."""
    board = puzzle.board
    unopened = [group for group in board.groups if group and set(group).isdisjoint(board.opened)]
    if not unopened or puzzle.placed:
        return puzzle
    for _ in range(TRIES["board"]):
        opened = tuple(dict.fromkeys((*board.opened, *map(random.choice, unopened))))
        if not any(set(labels) <= set(opened) for labels in board.unreal):
            break
    return replace(puzzle, board=replace(board, opened=opened))


def _tiling(puzzle: Puzzle, random: Random, solver: "Solver") -> tuple[Puzzle, Solution] | None:
    """A random solution, and the puzzle with the labels that were opened for it."""
    board, puzzle = puzzle.board, _with_opened(puzzle, random)
    reasons = proofs(puzzle, solver)
    solution = None if reasons else random_solution(puzzle, random, solver)
    if solution is None and puzzle.board is board:
        why = f" ({reasons[0]})" if reasons else ""
        raise InputError(
            f"{puzzle.name}: the pieces cannot fill the board{why}; `gpusolve explain` says more"
        )
    return None if solution is None else (puzzle, solution)


def _boards(puzzle: Puzzle, unique: bool, random: Random, solver: "Solver") -> Candidates:
    """Fill the board with no regard for marks, and then mark it wherever the pieces are."""
    if not _marked(puzzle):
        raise InputError(f"{puzzle.name}: the pieces have no marks, so every board would be the same")
    cells = puzzle.board.shape.cells
    plain = replace(
        puzzle,
        board=replace(puzzle.board, shape=Shape(cells)),
        pieces=tuple(replace(p, shapes=tuple(Shape(s.cells) for s in p.shapes)) for p in puzzle.pieces),
        placed=(),
    )
    pieces = {piece.name: (piece, orientations(puzzle.grid, piece)) for piece in puzzle.pieces}
    wanted = {mark for piece in puzzle.pieces for shape in piece.shapes for mark in shape.marks.values()}
    on_boards = sorted(wanted if puzzle.fits is None else {under for _, under in puzzle.fits})
    while True:
        tiling = _tiling(plain, random, solver)
        marks: dict[Cell, str] = {}
        for placed in tiling[1] if tiling else ():
            piece, images = pieces[placed.piece]
            spots = outline(puzzle.grid, piece, placed)
            image = random.choice([image for image in images if image.cells == tuple(spots)])
            for cell, mark in image.marks.items():
                if fitting := [under for under in on_boards if may_lie(puzzle, mark, under)]:
                    marks[spots[cell]] = random.choice(fitting)
        # A file may not have a piece with a mark that its board lacks.
        if not tiling or (puzzle.fits is None and wanted - set(marks.values())):
            yield None
            continue
        new = replace(puzzle, board=replace(tiling[0].board, shape=Shape(cells, marks)), placed=())
        yield new if not unique or count_up_to(new, 2, solver) == 1 else None


def _challenges(
    puzzle: Puzzle, number: int | None, unique: bool, random: Random, solver: "Solver"
) -> Candidates:
    """Take pieces off a solved board, at random. For `unique`, only those that leave it one solution."""
    while True:
        if not (tiling := _tiling(puzzle, random, solver)):
            yield None
            continue
        start, shown = tiling[0], list(tiling[1])
        if (number or 0) >= len(shown):
            if all(piece.low == piece.high for piece in puzzle.pieces):
                there = f"there are {many(len(shown), 'piece')} to place"
                raise InputError(f"{puzzle.name}: {there}, so a challenge must start with fewer")
            yield None
            continue
        random.shuffle(shown)
        if not unique:
            shown = shown[: len(shown) // 3 if number is None else number]
        for placed in list(shown) if unique else ():
            fewer = [each for each in shown if each != placed]
            if len(shown) != number and count_up_to(_with(start, fewer), 2, solver) == 1:
                shown = fewer
        good = len(shown) < len(tiling[1]) and number in (None, len(shown))
        yield _with(start, shown) if good else None


def _with(puzzle: Puzzle, more: list[Placed]) -> Puzzle:
    placed = (*puzzle.placed, *sorted(more, key=lambda each: (each.piece, each.cells)))
    limits.check("kinds of piece", len(placed), f"{puzzle.name}: placed pieces")
    return replace(puzzle, placed=placed)


def _piece_sets(
    puzzle: Puzzle, number: int | None, unique: bool, free: bool, random: Random, solver: "Solver"
) -> Candidates:
    """On a calendar, the pieces are cut for one date, which the new puzzle keeps open."""
    grid, bare = puzzle.grid, replace(puzzle, placed=())
    dates = (_with_opened(bare, random) for _ in range(DATES))
    puzzle = min(dates, key=lambda each: len(list(parts(grid, remainder(each).board.shape.cells))))
    board = remainder(puzzle).board.shape
    marks = board.marks if puzzle.fits is None else {}  # under `fits`, plain pieces go anywhere
    fewest = 1 if free else len(list(parts(grid, board.cells)))
    number = max(round(math.sqrt(len(board.cells))), fewest) if number is None else number
    if not fewest <= number <= len(board.cells):
        raise InputError(
            f"{puzzle.name}: this board can have {fewest:,} to {many(len(board.cells), 'piece')}"
        )
    limits.check("kinds of piece", number, puzzle.name)
    turning = [piece.mobility for piece in puzzle.pieces if piece.mobility in ("mirror", "rotate")]
    mobility: Mobility = turning[0] if turning else "rotate" if GRIDS[grid].solid else "mirror"

    def made(shapes: list[Shape]) -> Puzzle:
        solver.check()
        return replace(puzzle, pieces=cutting.piece_set(grid, shapes, mobility), placed=())

    def made_from(cut: cutting.Cut) -> Puzzle:
        return made([Shape(tuple(cells), {c: marks[c] for c in cells if c in marks}) for cells in cut])

    while free:
        new = made(cutting.grow(grid, Shape(board.cells, marks), number, random))
        yield new if not unique or count_up_to(new, 2, solver) == 1 else None
    while not unique:
        yield made_from(cutting.cut(grid, board.cells, number, random))
    while True:  # few cuts are unique by chance, so keep each small change that adds no solution
        cut = trial = cutting.cut(grid, board.cells, number, random)
        best, stale = RIVALS, 0
        while best > 1 and stale < PATIENCE:
            rivals = count_up_to(new := made_from(trial), min(best + 1, RIVALS), solver)
            stale = 0 if rivals < best else stale + 1
            if rivals <= best:
                cut, best = trial, rivals
            yield new if rivals == 1 else None
            trial = cutting.stir(grid, cut, len(board.cells), random)
