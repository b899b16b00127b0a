"""Explaining, hinting, taking apart and making puzzles. Each tool is imported when it is first used."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, Unpack, overload

from gpusolve import model
from gpusolve.api.arguments import Call, Settings, Source, seed_of, whole, wrong
from gpusolve.api.records import (
    Drawn,
    ExactCover,
    Picture,
    Puzzle,
    Solution,
    answer,
    picture_of,
    public,
    values,
)
from gpusolve.model import InputError
from gpusolve.model.disassembly import Disassembly, Separability, SeparabilityTimeout

Rows = list[object]  # of an exact cover


@dataclass(frozen=True)
class Repair(Drawn):
    """A small change that gives a puzzle a solution."""

    kind: str
    text: str
    puzzle: Puzzle | ExactCover  # after the change
    solution: Solution | Rows
    _placed: model.Solution

    def picture(self) -> Picture:
        return picture_of(self.puzzle, [self._placed], self.text)

    def __repr__(self) -> str:
        return f"<Repair: {self.text}>"


@dataclass(frozen=True)
class Explanation:
    status: str  # "solved", "impossible" or "timeout"
    reasons: tuple[str, ...]
    repairs: tuple[Repair, ...]
    unfinished: tuple[str, ...]


@dataclass(frozen=True)
class Hint(Drawn):
    possible: bool
    text: str
    pieces: Solution | Rows  # those revealed
    left: int
    lifts: tuple[model.Solution, ...]
    reasons: tuple[str, ...]
    puzzle: Puzzle | ExactCover  # with the revealed pieces placed

    def picture(self) -> Picture:
        placed = self.puzzle.placed if isinstance(self.puzzle, Puzzle) else ()
        return picture_of(self.puzzle, [placed] if placed else [], self.text)


@dataclass(frozen=True)
class Plan(Drawn, Disassembly):
    """One assembly, and the moves that take it apart."""

    solution: Solution

    def picture(self) -> Picture:
        from gpusolve.render.directions import plan_in_words
        from gpusolve.render.steps import plan_picture

        puzzle = self.solution.puzzle
        return Picture(
            partial(plan_picture, puzzle=puzzle, plan=self), lambda: "\n".join(plan_in_words(puzzle, self))
        )


@dataclass(frozen=True)
class Generated(Drawn):
    """A new puzzle. `generate` grades it, and `design` gives its level."""

    puzzle: Puzzle
    seed: int
    grade: str | None = None
    score: int | None = None
    level: int | None = None

    def picture(self) -> Picture:
        return self.puzzle.picture()


@overload
def explain(puzzle: list[Puzzle | ExactCover], **settings: Unpack[Settings]) -> list[Explanation]: ...
@overload
def explain(puzzle: Source, **settings: Unpack[Settings]) -> Explanation: ...
def explain(puzzle: Source, **settings: Unpack[Settings]) -> Explanation | list[Explanation]:
    """Why there is no solution, and which small changes would give one.

    Given a list of boards, it gives a list, and looks first for one repair that mends them all.
    """
    from gpusolve.tools.explain import explanation as explain

    call = Call(settings)
    several = isinstance(puzzle, list) and bool(puzzle) and isinstance(puzzle[0], model.Puzzle | model.Cover)
    boards = list(map(call.read, puzzle)) if several and isinstance(puzzle, list) else [call.read(puzzle)]
    with call.running() as solver:
        verdicts = explain.explain(boards, solver).verdicts
    found = []
    for verdict in verdicts:
        repairs = (
            Repair(r.change.kind, r.change.text, public(r.puzzle), answer(r.puzzle, r.solution), r.solution)
            for r in verdict.repairs
        )
        found.append(Explanation(verdict.status, verdict.reasons, tuple(repairs), verdict.unfinished))
    return found if several else found[0]


def hint(puzzle: Source, *, count: int = 1, **settings: Unpack[Settings]) -> Hint:
    """Reveal more pieces of a solution that agrees with those placed, or say which of them to lift."""
    from gpusolve.tools.explain import hint

    call = Call(settings)
    loaded = after = call.read(puzzle)
    with call.running() as solver:
        found = hint.hint(loaded, solver, whole("count", count, 1))
    if isinstance(loaded, model.Puzzle):
        after = replace(loaded, placed=(*loaded.placed, *found.pieces))
    pieces = answer(loaded, found.pieces)
    return Hint(found.possible, found.text, pieces, found.left, found.lifts, found.reasons, public(after))


def apart(puzzle: Source | Solution, *, limit: int = 10, **settings: Unpack[Settings]) -> Separability:
    """Which distinct assemblies of a solid puzzle come apart, with plans for the best; or whether one does.

    Out of time, the SearchTimeout has the result for the assemblies decided so far as `partial`.
    """
    from gpusolve.motion import disassemble, take_apart

    call, limit = Call(settings), whole("limit", limit)
    loaded = puzzle.puzzle if isinstance(puzzle, Solution) else call.read_packing(puzzle)

    def drawn(found: Separability) -> Separability:
        plans = (Plan(**values(plan) | {"solution": answer(loaded, plan.solution)}) for plan in found.plans)
        return replace(found, plans=tuple(plans))

    try:
        with call.running() as solver:
            if not isinstance(puzzle, Solution):
                return drawn(take_apart(loaded, solver, limit))
            plan = disassemble(loaded, puzzle, solver)
            return drawn(Separability(1, {plan.level: 1}, (plan,)) if plan else Separability(1, {}, ()))
    except SeparabilityTimeout as error:
        error.partial = drawn(error.partial)
        raise


def _board_or_puzzle(source: Source, call: Call) -> model.Puzzle:
    from gpusolve.formats.empty_board import bare_board

    return (bare_board(source) if isinstance(source, str) else None) or call.read_packing(
        source, opened=False
    )


def generate(
    puzzle: Source,
    *,
    pieces: int | None = None,
    free: bool = False,
    challenge: bool = False,
    placed: int | None = None,
    unique: bool = False,
    seed: int | None = None,
    **settings: Unpack[Settings],
) -> Generated:
    """Make new pieces for a board such as "6x5", a new board for pieces with marks, or a challenge."""
    from gpusolve.tools.generate import puzzles as generate

    call, seed = Call(settings), seed_of(seed)
    loaded = _board_or_puzzle(puzzle, call)
    new_pieces = pieces is not None or free or not any(piece.shapes for piece in loaded.pieces)
    challenge = challenge or placed is not None
    if new_pieces and challenge:
        raise InputError("make the pieces first, and then a challenge from that puzzle")
    number = (
        whole("pieces", pieces, 1)
        if pieces is not None
        else None
        if placed is None
        else whole("placed", placed)
    )
    kind: generate.Kind | None = "pieces" if new_pieces else "challenge" if challenge else None
    with call.running() as solver:
        (made,) = generate.generate(loaded, solver, seed, kind, number=number, unique=unique, free=free)
    return Generated(public(made.puzzle), seed, made.difficulty.grade, made.difficulty.score)


def design(
    board: Source,
    *,
    pieces: int,
    level: int | Literal["max"],
    holes: int | None = None,
    unique: bool = False,
    seed: int | None = None,
    **settings: Unpack[Settings],
) -> Generated:
    """Cut a solid board, such as "5x5x5", into interlocking pieces. Its `level` may fall short."""
    from gpusolve.tools.generate.design import search as design

    call, seed = Call(settings), seed_of(seed)
    if level == "max" and settings.get("timeout") is None:
        raise wrong("timeout", 'a number of seconds, for level="max" to use up', None)
    wanted = None if level == "max" else whole("level", level, 1)
    holes = None if holes is None else whole("holes", holes)
    loaded = _board_or_puzzle(board, call)
    with call.running() as solver:
        made = design.design(loaded, solver, whole("pieces", pieces, 1), wanted, seed, holes, unique)
    return Generated(public(made.puzzle), seed, level=made.level)


def orchard(
    *, size: int = 8, varieties: int = 4, lines: int = 5, house: bool | None = None, different: bool = False
) -> Puzzle:
    """Dr Wood's Orchard, or one of its relatives, as a puzzle to count or solve."""
    from gpusolve.tools.orchard.fields import orchard_puzzle

    numbers = whole("size", size), whole("varieties", varieties), whole("lines", lines)
    return public(orchard_puzzle(*numbers, house, different))
