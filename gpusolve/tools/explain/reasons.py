"""Why a puzzle has no solution: the cheap proofs, each as a sentence with no capital and no full stop.

They look at the remainder: the free cells and the unused pieces. None is ever given for a puzzle that
has a solution, and none is promised for one that has not.
"""

import contextlib
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TypeVar

import numpy as np

from gpusolve.compile.puzzle import Compiled
from gpusolve.compile.validate import validate
from gpusolve.formats.adjust import adjust
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import signature
from gpusolve.geometry.position import parts, reading_order, remainder
from gpusolve.model import Array, Cover, LimitError, Message, Puzzle, SearchTimeout, printable
from gpusolve.model.wording import at, listed, many
from gpusolve.rules import NAMED
from gpusolve.search.presolve.proofs.colourings import Colouring
from gpusolve.search.presolve.proofs.prover import Bare, Crowded, Holed, Proof, Prover, Scarce, Unbalanced
from gpusolve.solver import Solver
from gpusolve.tools.explain import counting, labels

QUICK_SECONDS = 2.0  # the most that is spent on proofs before a search, or on reasons after one
LEAST_WORK = 0.1  # nominal seconds that the reasons after a search may take, however short it was
REASONS_SHARE = 0.2  # of the search's time, for each attempt at a reason after it
CONGRUENCE_WORK = 0.3  # nominal seconds; most covers have no such proof, and a search may settle them sooner
MOST_OF_A_KIND = 3
FLIPPING = Message("flipping would solve it: the pieces may not turn over now", "flip")
MIRRORING = "it could be solved if pieces were their mirror images, so one may be the wrong mirror image"

Found = TypeVar("Found", bound=Proof)


def simple_reasons(puzzle: Puzzle | Cover, solver: Solver) -> list[str]:
    """What can be said in a moment about a puzzle that is known to have no solution. It raises no error.

    Its work is in proportion to what the solver has done already, so it adds little to any search.
    """
    work, solver = max(REASONS_SHARE * solver.seconds, LEAST_WORK), solver.limited(QUICK_SECONDS)
    found = proofs(puzzle, solver, work=work)
    return (found or _forbidding_rules(puzzle, solver, work)) + handedness(puzzle, solver, work)


def without_rule(puzzle: Puzzle, name: str) -> Puzzle:
    return replace(puzzle, rules=tuple(rule for rule in puzzle.rules if rule != name))


def forbidding(name: str) -> str:
    """The reason, for a puzzle that has a solution without this rule."""
    return f"the pieces fit, but never so that {NAMED[name].meaning}, as the rule {name} asks"


def _forbidding_rules(puzzle: Puzzle | Cover, solver: Solver, work: float) -> list[str]:
    if isinstance(puzzle, Cover):
        return []
    return [
        forbidding(name) for name in puzzle.rules if _soon_solved(without_rule(puzzle, name), solver, work)
    ]


def _soon_solved(puzzle: Puzzle, solver: Solver, work: float) -> bool:
    with contextlib.suppress(SearchTimeout, LimitError):
        if not counting.miscounted(puzzle):
            listing = solver.listing(puzzle)
            listing.max_work = work
            return next(iter(listing), None) is not None
    return False


def handedness(puzzle: Puzzle | Cover, solver: Solver, work: float = math.inf) -> list[str]:
    """The reason, if a puzzle that has no solution is soon found to have one with its pieces reflected."""
    with contextlib.suppress(SearchTimeout, LimitError):
        if (free := flipped(puzzle)) and _soon_solved(free, solver, work):
            return [MIRRORING if GRIDS[free.grid].solid else FLIPPING]
    return []


def flipped(puzzle: Puzzle | Cover) -> Puzzle | None:
    """The puzzle with flips allowed, if that gives some piece a new orientation."""
    if isinstance(puzzle, Cover):
        return None
    grid, free = GRIDS[puzzle.grid], adjust(puzzle, flip=True)
    pairs = zip(puzzle.pieces, free.pieces)
    return free if any(a != b and signature(grid, a) != signature(grid, b) for a, b in pairs) else None


def proofs(
    puzzle: Puzzle | Cover, solver: Solver, seconds: float = QUICK_SECONDS, work: float = math.inf
) -> list[str]:
    """The proofs that are found within the solver's limits, so many seconds, and so much work for each."""
    found: list[str] = []
    solver = solver.limited(seconds)
    steps = _cover_proofs(puzzle, solver) if isinstance(puzzle, Cover) else _proofs(puzzle, solver, work)
    with contextlib.suppress(SearchTimeout, LimitError):
        for sentence in steps:
            found.append(sentence)  # one by one, so that a limit loses none
    return found


def _proofs(puzzle: Puzzle, solver: Solver, work: float) -> Iterator[str]:
    validate(puzzle)
    yield from _breaches(puzzle)
    yield from islice(labels.clashes(puzzle), MOST_OF_A_KIND)
    counts = [*counting.area(puzzle), *islice(counting.marks(puzzle).values(), MOST_OF_A_KIND)]
    counts = counts or list(labels.counts(puzzle))
    yield from counts
    solver.check()
    rest, left = remainder(puzzle), " left" if puzzle.placed else ""
    compiled = solver.compile(rest)
    prover = Prover(compiled.problem, solver.memory)
    misfits = list(_found(prover.misfits(), solver, math.inf))
    yield from _homeless(rest, [proof for proof in misfits if isinstance(proof, Scarce)], left)
    yield from (_uncovered(proof, compiled, left) for proof in misfits if isinstance(proof, Bare))
    if counts:  # the other proofs count too, and would only say the same less plainly
        return
    sealed = None
    for sealed in islice(_found(prover.regions(_touching(rest, compiled)), solver, work), MOST_OF_A_KIND):
        first = min((compiled.cells[item] for item in sealed.cells), key=reading_order)
        yield (
            f"a region of {many(len(sealed.cells), 'cell')} at {at(first)} is sealed off, "
            "and no choice of the pieces that fit there can fill it"
        )
    if not misfits and not sealed:
        attempts: Iterator[Holed | Crowded | Unbalanced | float] = chain(
            prover.holes(),
            prover.balance(_chessboard(rest, compiled)),
            prover.crowding(),
            prover.colourings(),
        )
        for proof in islice(_found(attempts, solver, work), 1):
            if isinstance(proof, Unbalanced):
                yield _unbalanced(proof, left)
            else:
                yield _holed(proof, rest) if isinstance(proof, Holed) else _crowded(proof, rest, compiled)


def _breaches(puzzle: Puzzle) -> Iterator[str]:
    """How the placed pieces break the rules already."""
    for name in puzzle.rules if puzzle.placed else ():
        check = NAMED[name].check(puzzle)
        if (check.lasting or not remainder(puzzle).board.shape.cells) and (
            how := check.breach(puzzle.placed)
        ):
            yield f"{how}, which the rule {name} forbids"


def _found(steps: Iterable[Found | float], solver: Solver, work: float) -> Iterator[Found]:
    """The proofs that a search finds within the solver's time and so much work."""
    for step in steps:
        if not isinstance(step, float):
            yield step
        elif (work := work - step) < 0:
            return
        else:
            solver.check()


def _homeless(rest: Puzzle, scarce: list[Scarce], left: str) -> Iterator[str]:
    short = [(rest.pieces[proof.counter], proof.available) for proof in scarce]
    if names := [printable(piece.name) for piece, count in short if not count]:
        subject = f"pieces {listed(names)} fit" if names[1:] else f"piece {names[0]} fits"
        yield f"{subject} nowhere {'in the space left' if left else 'on the board'}"
    for piece, count in [each for each in short if each[1]][:MOST_OF_A_KIND]:
        name = printable(piece.name)
        yield f"piece {name} has {piece.low:,} copies{left}, but only {many(count, 'placement')}"


def _uncovered(proof: Bare, compiled: Compiled, left: str) -> str:
    cells = sorted((compiled.cells[item] for item in proof.cells), key=reading_order)
    if proof.required:
        return f"no piece{left} can cover {'cells' if cells[1:] else 'cell'} {listed(list(map(at, cells)))}"
    count, allowed = many(len(cells), "cell"), compiled.problem.most_gaps
    return f"no piece{left} can cover {count} of the board, and only {allowed:,} may stay empty"


def _holed(proof: Holed, rest: Puzzle) -> str:
    names = [printable(rest.pieces[kind].name) for kind in proof.kinds]
    subject = f"pieces {listed(names)} have" if names[1:] else f"piece {names[0]} has"
    room = f"only {proof.room:,}" if proof.room else "none"
    if proof.copies == 1:
        return f"{subject} a hole, which cannot be filled, stay empty or lie on a hole of the board"
    return (
        f"{subject} {proof.copies:,} holes in all, "
        f"and {room} can be filled, stay empty or lie on a hole of the board"
    )


def _crowded(proof: Crowded, rest: Puzzle, compiled: Compiled) -> str:
    names = listed([printable(rest.pieces[kind].name) for kind in proof.kinds], last="or")
    cells = list(map(at, sorted((compiled.cells[item] for item in proof.cells), key=reading_order)))
    which = f"one of the {len(cells):,} cells {listed(cells)}" if cells[1:] else f"cell {cells[0]}"
    return f"wherever piece {names} lies it covers {which}, so there is no room for {proof.copies:,} of them"


def _touching(rest: Puzzle, compiled: Compiled) -> Array:
    """For each cell, the first of those that it hangs together with."""
    index = {cell: item for item, cell in enumerate(compiled.cells)}
    first = np.zeros(len(index), np.intp)
    for part in parts(rest.grid, compiled.cells):
        first[[index[cell] for cell in part]] = index[part[0]]
    return first


def _chessboard(rest: Puzzle, compiled: Compiled) -> Iterator[Colouring]:
    """The grid's own colouring, which people know by name."""
    points = compiled.problem.points
    if (chessboard := GRIDS[rest.grid].chessboard) and points is not None:
        parity = (np.array(chessboard.tiles)[points[:, 0]] + points[:, 1:] @ chessboard.axes) % 2
        yield Colouring("chessboard", chessboard.name, (1 - 2 * parity).astype(np.int8))


def _unbalanced(proof: Unbalanced, left: str) -> str:
    _, name, shades = proof.colouring
    dark, light = int((shades > 0).sum()), int((shades < 0).sum())
    if proof.neutral:
        pieces = "every piece covers as many dark as light"
    elif dark == light:
        pieces = "the pieces cannot cover as many dark as light"
    else:
        more, fewer = ("dark", "light") if dark > light else ("light", "dark")
        pieces = f"the pieces cannot cover just {abs(dark - light):,} more {more} than {fewer}"
    spare = f", and {many(proof.gaps, 'gap')} cannot make up for it" if proof.gaps else ""
    board = f"the board has {many(dark, 'dark cell')} and {light:,} light{left}"
    return f"by {name}, {board}, but {pieces}{spare}"


def _cover_proofs(cover: Cover, solver: Solver) -> Iterator[str]:
    counts = list(_cover_counts(cover))
    yield from counts
    if not counts:
        search = Prover(solver.compile(cover).problem, solver.memory).congruences()
        for proof in islice(_found(search, solver, CONGRUENCE_WORK), 1):
            yield (
                "the items can be given weights such that every option weighs a multiple of "
                f"{proof.prime}, but all that is to be covered does not"
            )


def _cover_counts(cover: Cover) -> Iterator[str]:
    holders = Counter(chain.from_iterable(cover.options))
    primary = {number: item for number, item in enumerate(cover.items) if not item.secondary}
    short = [(item, holders[number]) for number, item in primary.items() if holders[number] < item.low]
    if names := [printable(item.name) for item, count in short if not count]:
        yield f"no option covers {'items' if names[1:] else 'item'} {listed(names)}"
    for item, count in [each for each in short if each[1]][:MOST_OF_A_KIND]:
        name = printable(item.name)
        yield f"item {name} is needed {item.low:,} times, but is in only {many(count, 'option')}"
    exact = {number for number, item in primary.items() if item.low == item.high}
    step = math.gcd(*{len(exact.intersection(option)) for option in cover.options})
    total = sum(primary[number].low for number in exact)
    if step and total % step:
        yield f"every option covers a multiple of {step:,} required items, but {total:,} are to be covered"
