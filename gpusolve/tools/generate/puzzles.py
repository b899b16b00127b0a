"""New puzzles from a seed: marks for a board, pieces for a board, or a position to finish.

Each maker is an endless stream of candidates, with None for one that failed. The same seed gives the
same puzzles on every backend, because nothing here depends on the order or the speed of a search.
On a solid, each is made from an assembly that comes apart, where there is one.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Literal, NamedTuple

from gpusolve.compile.validate import validate
from gpusolve.geometry import polyforms
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import orientations, signature
from gpusolve.geometry.position import outline, parts, remainder
from gpusolve.model import (
    Cell,
    Cover,
    InputError,
    Mobility,
    Placed,
    Puzzle,
    Shape,
    Solution,
    limits,
    printable,
)
from gpusolve.model.disassembly import Assembly
from gpusolve.model.record import value_record
from gpusolve.model.wording import many
from gpusolve.motion.axes import can_take_apart
from gpusolve.motion.building import buildable, building_order, judge, slides_in, unplaced
from gpusolve.rules import NAMED
from gpusolve.rules.marks import may_lie
from gpusolve.solver import Solver
from gpusolve.tools.generate import cutting
from gpusolve.tools.generate.difficulty import Difficulty, difficulty
from gpusolve.tools.generate.tilings import count_up_to, tilings, with_random_labels

Kind = Literal["board", "pieces", "challenge"]

TRIES = {"board": 200, "pieces": 2_000, "challenge": 200}  # for each puzzle, before giving up
DATES = 5  # drawn for a calendar, so as to find one that leaves the board in one part
RIVALS = 300  # distinct solutions that are counted to tell a better cut from a worse
PATIENCE = 150  # changes to one cut that do not help, before another is begun


class Candidate(NamedTuple):
    puzzle: Puzzle
    assembly: Assembly | None  # one of its solutions; None if it has none


Candidates = Iterator[Candidate | None]


@value_record
class Generated:
    puzzle: Puzzle
    difficulty: Difficulty
    solvable: bool
    separable: bool | None  # as for an Assembly; None too if there is no solution
    remark: str  # what someone who holds real pieces must know


def generate(
    puzzle: Puzzle | Cover,
    solver: Solver,
    seed: int,
    kind: Kind,
    *,
    number: int | None = None,
    unique: bool = False,
    free: bool = False,
    count: int = 1,
) -> tuple[Generated, ...]:
    """`count` different puzzles, as the boards 1, 2... of one file.

    `number` is how many pieces to make, or to place. `free` makes pieces with no regard for whether they can
    fill the board.
    """
    if isinstance(puzzle, Cover):
        raise InputError(f"{puzzle.name}: an exact cover has no board or pieces to make a new puzzle from")
    validate(puzzle)
    random = Random(seed)
    if kind == "pieces":
        candidates = _piece_sets(puzzle, number, unique, free, random, solver)
    elif kind == "board":
        candidates = _boards(puzzle, unique, random, solver)
    else:
        candidates = _challenges(puzzle, number, unique, random, solver)
    made: dict[object, Candidate] = {}
    while len(made) < count:
        tries = islice(candidates, TRIES[kind])
        with solver.limits():
            new = next((each for each in tries if each and _identity(each.puzzle) not in made), None)
        if new is None:
            raise InputError(f"{puzzle.name}: {_failure(puzzle, kind, len(made), unique)}")
        made[_identity(new.puzzle)] = new
    aim = ", to have one solution apart from its turns and reflections" if unique else ""
    return _finish(
        list(made.values()), f"Generated from {printable(puzzle.name)} with seed {seed}{aim}.", solver
    )


def _finish(candidates: list[Candidate], origin: str, solver: Solver) -> tuple[Generated, ...]:
    """Measure the puzzles, number their boards, and give them all one description."""
    made, lines = [], [origin]
    for number, (puzzle, assembly) in enumerate(candidates, 1):
        measure = replace(difficulty(puzzle, solver), locked=bool(assembly and assembly.locked))
        separable, remark = (assembly.separable, assembly.remark) if assembly else (None, "")
        title = f"Board {number}. " if candidates[1:] else ""
        lines.append(f"{title}{measure} {remark}".rstrip())
        named = replace(puzzle, board=replace(puzzle.board, name=str(number)), notes=())
        made.append(Generated(named, measure, assembly is not None, separable, remark))
    description = "\n".join(lines)
    return tuple(replace(each, puzzle=replace(each.puzzle, description=description)) for each in made)


def _identity(puzzle: Puzzle) -> object:
    """Boards that are turns of one another count as one."""
    board = polyforms.canonical(puzzle.grid, puzzle.board.shape, "mirror")
    pieces = tuple((piece.high, *map(polyforms.key, piece.shapes)) for piece in puzzle.pieces)
    return board, pieces, frozenset(puzzle.placed), puzzle.board.opened


def _failure(puzzle: Puzzle, kind: Kind, made: int, unique: bool) -> str:
    what, advice = {
        "board": ("board", "a challenge"),
        "pieces": ("set of pieces", "fewer pieces"),
        "challenge": ("challenge", "more pieces placed"),
    }[kind]
    if unique:
        what += " with one distinct solution"
    if can_take_apart(puzzle):
        what += " that can be put together"
    if made:
        return (
            f"{TRIES[kind]:,} tries found no further {what} after the first {made:,}; ask for fewer puzzles"
        )
    return f"{TRIES[kind]:,} tries found no {what}; ask for {advice if unique else 'another seed'}"


def has_marks(puzzle: Puzzle) -> bool:
    return any(shape.marks for piece in puzzle.pieces for shape in piece.shapes)


def _boards(puzzle: Puzzle, unique: bool, random: Random, solver: Solver) -> Candidates:
    """Fill the board with no regard for marks, and then mark it wherever the pieces are."""
    if not has_marks(puzzle):
        raise InputError(f"{puzzle.name}: the pieces have no marks, so every board would be the same")
    if any(piece.labelled for piece in puzzle.pieces):
        raise InputError(f"{puzzle.name}: new marks cannot be made for pieces with labelled edges")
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
    for start, assembly in tilings(plain, random, solver):
        if assembly is None:
            yield None
            continue
        marks: dict[Cell, str] = {}
        for placed in assembly.solution:
            piece, images = pieces[placed.piece]
            spots = outline(puzzle.grid, piece, placed)
            image = random.choice([image for image in images if image.cells == tuple(spots)])
            for cell, mark in image.marks.items():
                if fitting := [under for under in on_boards if may_lie(puzzle, mark, under)]:
                    marks[spots[cell]] = random.choice(fitting)
        # A file may not have a piece with a mark that its board lacks.
        if puzzle.fits is None and wanted - set(marks.values()):
            yield None
            continue
        new = replace(puzzle, board=replace(start.board, shape=Shape(cells, marks)), placed=())
        yield Candidate(new, assembly) if not unique or count_up_to(new, 2, solver) == 1 else None


def _challenges(
    puzzle: Puzzle, number: int | None, unique: bool, random: Random, solver: Solver
) -> Candidates:
    """Take pieces off a solved board, at random. For `unique`, only those that leave it one solution.

    The pieces taken off a solid can be slid back in without moving the others, if its assembly allows that.
    """
    for start, assembly in tilings(puzzle, random, solver):
        if assembly is None:
            yield None
            continue
        shown = unplaced(start, assembly.solution)
        if (number or 0) >= len(shown):
            if all(piece.low == piece.high for piece in puzzle.pieces):
                there = f"there are {many(len(shown), 'piece')} to place"
                raise InputError(f"{puzzle.name}: {there}, so a challenge must start with fewer")
            yield None
            continue
        random.shuffle(shown)
        shown = every = building_order(start, shown, solver)
        if unique:
            shown = _fewest_clues(start, assembly.solution, every, number, solver)
        else:
            shown = every[: len(every) // 3 if number is None else number]
        good = len(shown) < len(every) and number in (None, len(shown))
        yield Candidate(_with(start, shown), assembly) if good else None


def _fewest_clues(
    start: Puzzle, solution: Solution, shown: list[Placed], number: int | None, solver: Solver
) -> list[Placed]:
    """Those of the pieces that must stay for the solution to be the only one, or at least `number`."""
    straight = slides_in(start, solution)
    # The last pieces to go into a solid are the first that can come out.
    for placed in reversed(shown) if can_take_apart(start) else shown:
        if len(shown) == number:
            break
        fewer = [each for each in shown if each != placed]
        trial = _with(start, fewer)
        if (not straight or slides_in(trial, solution)) and count_up_to(trial, 2, solver) == 1:
            shown = fewer
    return shown


def _with(puzzle: Puzzle, more: list[Placed]) -> Puzzle:
    placed = (*puzzle.placed, *sorted(more, key=lambda each: (each.piece, each.cells)))
    limits.check("kinds of piece", len(placed), f"{puzzle.name}: placed pieces")
    return replace(puzzle, placed=placed)


def _mobility(puzzle: Puzzle) -> Mobility:
    """That of the old pieces. On a solid grid, a piece that is its own mirror image has no say."""
    grid = GRIDS[puzzle.grid]
    for piece in puzzle.pieces:
        is_achiral = piece.shapes and signature(grid, piece) == signature(
            grid, replace(piece, mobility="rotate")
        )
        if piece.mobility in ("mirror", "rotate") and not (grid.solid and is_achiral):
            return piece.mobility
    return grid.usual_mobility


def _piece_sets(
    puzzle: Puzzle, number: int | None, unique: bool, free: bool, random: Random, solver: Solver
) -> Candidates:
    """On a calendar, the pieces are cut for one date, which the new puzzle keeps open."""
    if loose := [name for name in puzzle.rules if NAMED[name].implies_gaps]:
        raise InputError(f"{puzzle.name}: new pieces fill the whole board, which the rule {loose[0]} forbids")
    grid, bare = puzzle.grid, replace(puzzle, placed=(), matches=None, border=None)
    dates = (with_random_labels(bare, random) for _ in range(DATES))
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
    mobility = _mobility(puzzle)

    def with_pieces(shapes: list[Shape]) -> Puzzle:
        solver.check()
        return replace(puzzle, pieces=cutting.piece_set(grid, shapes, mobility), placed=())

    def made_from(cut: cutting.Cut) -> Candidate | None:
        """None if the pieces cannot be shown to come apart, on a grid where they could be."""
        pieces = tuple(Placed("", tuple(cells)) for cells in cut)
        assembly = judge(replace(puzzle, pieces=()), pieces, solver)
        if assembly.doubt in ("size", "effort"):
            return None
        shapes = [Shape(tuple(cells), {c: marks[c] for c in cells if c in marks}) for cells in cut]
        new = with_pieces(shapes)
        if not puzzle.rules:
            return Candidate(new, assembly)
        obeying = buildable(new, solver)  # the cut itself may break a rule
        return Candidate(new, obeying) if obeying else None

    def first_cut() -> tuple[cutting.Cut, Candidate | None]:
        """Large pieces that are cut freely nearly always lock."""
        cut = cutting.cut(grid, board.cells, number, random)
        if not (new := made_from(cut)):
            new = made_from(cut := cutting.lifted_cut(grid, board.cells, number, random))
        return cut, new

    while free:
        grown = with_pieces(cutting.grow(grid, Shape(board.cells, marks), number, random))
        if unique and count_up_to(grown, 2, solver) != 1:
            yield None
            continue
        assembly = buildable(grown, solver)
        yield None if assembly and assembly.locked else Candidate(grown, assembly)
    while True:
        trial, new = first_cut()
        if not unique or not new:
            yield new
            continue
        # Few cuts are unique by chance, so keep each small change that adds no solution.
        cut, best, stale = trial, RIVALS, 0
        while best > 1 and stale < PATIENCE:
            rivals = count_up_to(new.puzzle, min(best + 1, RIVALS), solver) if new else best + 1
            stale = 0 if rivals < best else stale + 1
            if rivals <= best:
                cut, best = trial, rivals
            yield new if rivals == 1 else None
            new = made_from(trial := cutting.stir(grid, cut, len(board.cells), random))
