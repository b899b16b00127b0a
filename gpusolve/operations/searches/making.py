"""Making puzzles from a seed: pieces, boards, challenges and interlocking designs."""

from dataclasses import replace
from typing import Any, Literal

from gpusolve.model import Cover, Piece, Puzzle
from gpusolve.model.disassembly import Design
from gpusolve.model.record import value_record
from gpusolve.operations.requests import Conflicts, OptionError, Request, option, request, seed_or_random
from gpusolve.operations.run import Run
from gpusolve.operations.searches.answers import packing
from gpusolve.tools.generate import puzzles as makers
from gpusolve.tools.generate.difficulty import Difficulty

DESIGN_SECONDS = 60.0  # where the user gives no timeout
DESIGN_PIECES = 4


@request
class Generate(Request):
    pieces: int | None = option(None, "Cut the board into N new pieces.", least=1)
    level: int | Literal["max"] | None = option(
        None,
        "Design an interlocking solid of at least this level. It has {timeout} to do so, or else 60 s.",
        "N|max",
        least=1,
    )
    holes: int | None = option(
        None, "With {level}: leave N cells empty. [default: 1, or more in a box or to turn]"
    )
    turns: bool = option(False, "With {level}: make pieces that come apart only if some are turned.")
    any: bool = option(False, "Make the pieces freely, so that they may not fit.")
    challenge: bool = option(False, "Keep board and pieces, and place some of them.")
    placed: int | None = option(None, "A challenge with N more pieces placed.")
    unique: bool = option(False, "Guarantee exactly one distinct solution.")
    seed: int | None = option(None, "[default: a random one, which is reported]")
    count: int = option(1, "Make N puzzles.", least=1, most=1000)
    kind: makers.Kind | None = option(None)  # by default, the other options and the puzzle say
    flip: bool | None = option(None)  # whether new pieces may turn over, where there are no old ones to say

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "seed", seed_or_random(self.seed))  # known even if the search ends early

    def conflicts(self) -> Conflicts:
        others = self.any or self.challenge or self.placed is not None or self.count > 1
        return [
            (self.level and others, "{level} does not go with {any}, {challenge}, {placed} or {count}"),
            (self.holes is not None and not self.level, "{holes} goes with {level}"),
            (self.turns and not self.level, "{turns} goes with {level}"),
        ]


@value_record
class Made:
    """A new puzzle. A design has a level, and any other a difficulty."""

    puzzle: Puzzle
    seed: int
    difficulty: Difficulty | None = None
    level: int | None = None
    reached: bool = True  # false for a design below the level that was asked for
    solvable: bool = True
    separable: bool | None = True  # None if that was not decided


def generate(puzzle: Puzzle | Cover, request: Generate, run: Run) -> list[Made]:
    """With a level, each better design is an event, and when the time runs out the best is the result."""
    puzzle = packing(puzzle, "board or pieces to make a new puzzle from")
    assert request.seed is not None
    if not puzzle.pieces and request.flip is not None:
        puzzle = replace(puzzle, pieces=(Piece("", (), 0, 0, "mirror" if request.flip else "rotate"),))
    if request.level:
        return [_design(puzzle, request, request.seed, run)]
    kind = request.kind or _kind(puzzle, request)
    number = request.pieces or request.placed
    options: dict[str, Any] = {"unique": request.unique, "free": request.any, "count": request.count}
    made = makers.generate(puzzle, run.solver, request.seed, kind, number=number, **options)
    if kind == "challenge" and number is None and not all(_has_clue(each.puzzle) for each in made):
        # It needs no clue to have one solution, but with none it would be no new puzzle.
        made = makers.generate(puzzle, run.solver, request.seed, kind, number=1, **options)
    for remark in dict.fromkeys(each.remark for each in made if each.remark):
        run.note(remark)
    return [
        Made(each.puzzle, request.seed, each.difficulty, solvable=each.solvable, separable=each.separable)
        for each in made
    ]


def _kind(puzzle: Puzzle, request: Generate) -> makers.Kind:
    new_pieces = request.pieces or request.any or not any(piece.shapes for piece in puzzle.pieces)
    challenge = request.challenge or request.placed is not None
    if new_pieces and challenge:
        raise OptionError("make the pieces first, and then a challenge from that puzzle")
    if new_pieces:
        return "pieces"
    return "board" if makers.has_marks(puzzle) and not challenge else "challenge"


def _has_clue(puzzle: Puzzle) -> bool:
    return bool(puzzle.placed or puzzle.board.opened)


def _design(puzzle: Puzzle, request: Generate, seed: int, run: Run) -> Made:
    from gpusolve.tools.generate.design.search import design

    def made(found: Design) -> Made:
        return Made(found.puzzle, seed, level=found.level, reached=found.reached)

    best = design(
        puzzle,
        run.solver_for(DESIGN_SECONDS),
        request.pieces or DESIGN_PIECES,
        request.level if isinstance(request.level, int) else None,
        seed,
        request.holes,
        request.unique,
        lambda better: run.improve(made(better)),
        request.turns,
    )
    if not best.reached:
        run.note(
            f"Level {request.level} was not reached in {run.seconds:.1f} s. The best design found has "
            f"level {best.level}. More time, more holes or a larger solid may do better."
        )
    return made(best)
