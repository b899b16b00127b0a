"""Explaining, hinting, taking apart and making puzzles."""

from dataclasses import field, replace
from functools import partial
from typing import Literal, Unpack, overload

from gpusolve import model
from gpusolve.api.call import Call, Keywords, Source, words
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
from gpusolve.model.disassembly import Disassembly, Separability, SeparabilityTimeout
from gpusolve.model.record import public_record
from gpusolve.operations.requests import wrong
from gpusolve.operations.searches import apart as taking_apart
from gpusolve.operations.searches import choosing, explaining, making
from gpusolve.operations.searches.apart import Apart
from gpusolve.operations.searches.making import Generate
from gpusolve.operations.searches.orchard import Plant, as_puzzle

Rows = list[object]  # of an exact cover


@public_record
class RepairResult(Drawn):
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


@public_record
class WeightsResult(Drawn, explaining.Weights):
    """The weights that one of the reasons speaks of."""

    _puzzle: model.Puzzle | model.Cover = field(kw_only=True, repr=False)

    def picture(self) -> Picture:
        from gpusolve.render.pictures import weights_picture
        from gpusolve.render.terminal import draw_weights

        if isinstance(puzzle := self._puzzle, model.Cover):
            return picture_of(puzzle, (), self.text)
        return Picture(
            lambda suffix: weights_picture(suffix, puzzle, self.cells),
            lambda: f"{draw_weights(puzzle, self.cells)}\n{self.text}",
        )


@public_record
class ExplainResult:
    status: str  # "solved", "impossible" or "timeout"
    reasons: tuple[str, ...]
    repairs: tuple[RepairResult, ...]
    unfinished: tuple[str, ...]
    weights: WeightsResult | None = None


@public_record
class HintResult(Drawn):
    possible: bool
    text: str
    pieces: Solution | Rows  # those revealed
    left: int
    lifts: tuple[model.Solution, ...]
    reasons: tuple[str, ...]
    puzzle: Puzzle | ExactCover  # with the revealed pieces placed
    separable: bool | None  # whether the solution that it leads to comes apart; None if that was not decided

    def picture(self) -> Picture:
        placed = self.puzzle.placed if isinstance(self.puzzle, Puzzle) else ()
        return picture_of(self.puzzle, [placed] if placed else [], self.text)


@public_record
class DrawnPlan(Drawn, Disassembly):
    """One assembly, and the moves that take it apart."""

    solution: Solution

    def picture(self) -> Picture:
        from gpusolve.render.directions import plan_in_words
        from gpusolve.render.steps import plan_picture

        puzzle = self.solution.puzzle
        return Picture(
            partial(plan_picture, puzzle=puzzle, plan=self), lambda: "\n".join(plan_in_words(puzzle, self))
        )


@public_record
class NewPuzzle(Drawn):
    """A new puzzle. `generate` grades it, and `design` gives its level."""

    puzzle: Puzzle
    seed: int
    grade: str | None = None
    score: int | None = None
    level: int | None = None
    separable: bool | None = None

    def picture(self) -> Picture:
        return self.puzzle.picture()


@overload
def explain(puzzle: list[Puzzle | ExactCover], **settings: Unpack[Keywords]) -> list[ExplainResult]: ...
@overload
def explain(puzzle: Source, **settings: Unpack[Keywords]) -> ExplainResult: ...
def explain(puzzle: Source, **settings: Unpack[Keywords]) -> ExplainResult | list[ExplainResult]:
    """Why there is no solution, and which small changes would give one.

    Given a list of boards, it gives a list, and looks first for one repair that mends them all.
    """
    several = isinstance(puzzle, list) and bool(puzzle) and isinstance(puzzle[0], model.Puzzle | model.Cover)
    with Call(settings) as call:
        boards = list(map(call.read, puzzle)) if several and isinstance(puzzle, list) else [call.read(puzzle)]
        verdicts = explaining.explain(boards, call.run).verdicts
    found = [
        ExplainResult(
            each.status,
            tuple(map(words, each.reasons)),
            tuple(map(_repair, each.repairs)),
            each.unfinished,
            WeightsResult(**vars(each.weights), _puzzle=each.puzzle) if each.weights else None,
        )
        for each in verdicts
    ]
    return found if several else found[0]


def _repair(repair: explaining.Repair) -> RepairResult:
    change, puzzle, solution = repair.change, repair.puzzle, repair.solution
    return RepairResult(change.kind, words(change.text), public(puzzle), answer(puzzle, solution), solution)


def hint(puzzle: Source, *, count: int = 1, **settings: Unpack[Keywords]) -> HintResult:
    """Reveal more pieces of a solution that agrees with those placed, or say which of them to lift."""
    with Call(settings) as call:
        found, position = explaining.hint(
            loaded := call.read(puzzle), explaining.Reveal(count=count), call.run
        )
    pieces, reasons = answer(loaded, found.pieces), tuple(map(words, found.reasons))
    return HintResult(
        found.possible,
        found.text,
        pieces,
        found.left,
        found.lifts,
        reasons,
        public(position),
        found.separable,
    )


def apart(
    puzzle: Source | Solution,
    *,
    limit: int = Apart.limit,
    turns: bool = False,
    bevel: float | None = None,
    **settings: Unpack[Keywords],
) -> Separability:
    """Which distinct assemblies of a solid puzzle come apart, with plans for the best; or whether one does.

    With `turns` pieces may also turn, as they can with this `bevel`; finding no way then proves nothing.
    Out of time, the SearchTimeout has the result for the assemblies decided so far as `partial`.
    """

    def drawn(found: Separability) -> Separability:
        plans = (
            DrawnPlan(**values(plan) | {"solution": answer(loaded, plan.solution)}) for plan in found.plans
        )
        return replace(found, plans=tuple(plans))

    request = Apart(limit=limit, turns=turns, bevel=bevel)
    with Call(settings) as call:
        loaded = puzzle.puzzle if isinstance(puzzle, Solution) else call.read(puzzle)
        try:
            if isinstance(puzzle, Solution):
                return drawn(taking_apart.assembly_apart(puzzle.puzzle, puzzle, request, call.run))
            return drawn(taking_apart.apart(loaded, request, call.run))
        except SeparabilityTimeout as error:
            error.partial = drawn(error.partial)
            raise


def apart_by_pieces(
    puzzle: Source, *, unique: bool = False, **settings: Unpack[Keywords]
) -> list[choosing.Choice]:
    """Each choice of pieces that has an assembly, the highest level first. A level is that of its easiest."""
    with Call(settings) as call:
        return choosing.apart_by_pieces(
            call.read(puzzle), choosing.Choose(by="pieces", unique=unique), call.run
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
    **settings: Unpack[Keywords],
) -> NewPuzzle:
    """Make new pieces for a board such as "6x5", a new board for pieces with marks, or a challenge."""
    request = Generate(pieces=pieces, any=free, challenge=challenge, placed=placed, unique=unique, seed=seed)
    return _make(puzzle, request, settings)


def design(
    board: Source,
    *,
    pieces: int = making.DESIGN_PIECES,
    level: int | Literal["max"],
    holes: int | None = None,
    turns: bool = False,
    unique: bool = False,
    seed: int | None = None,
    **settings: Unpack[Keywords],
) -> NewPuzzle:
    """Cut a solid board, such as "5x5x5", into interlocking pieces. Its `level` may fall short."""
    if level is None:
        raise wrong("level", 'a whole number or "max"', level)
    return _make(
        board,
        Generate(pieces=pieces, level=level, holes=holes, turns=turns, unique=unique, seed=seed),
        settings,
    )


def _make(source: Source, request: Generate, settings: Keywords) -> NewPuzzle:
    with Call(settings) as call:
        (made,) = making.generate(call.read(source, "board"), request, call.run)
    grade, score = (made.difficulty.grade, made.difficulty.score) if made.difficulty else (None, None)
    return NewPuzzle(public(made.puzzle), made.seed, grade, score, made.level, made.separable)


def orchard(
    *,
    size: int = Plant.size,
    varieties: int = Plant.varieties,
    lines: int = Plant.lines,
    house: bool | None = None,
    different: bool = False,
) -> Puzzle:
    """Dr Wood's Orchard, or one of its relatives, as a puzzle to count or solve."""
    return public(
        as_puzzle(Plant(size=size, varieties=varieties, lines=lines, house=house, different=different))
    )
