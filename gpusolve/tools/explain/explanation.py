"""Why a puzzle has no solution, and the smallest changes that would give it one."""

import contextlib
import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from gpusolve.geometry import polyforms
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Cover, LimitError, Puzzle, SearchTimeout, Solution
from gpusolve.model.record import value_record
from gpusolve.solver import Solver
from gpusolve.tools.explain.reasons import FLIPPING, QUICK_SECONDS, forbidding, handedness, proofs
from gpusolve.tools.explain.relabelling import relabelling_trials
from gpusolve.tools.explain.repairs import (
    KINDS,
    Repair,
    Trial,
    board_trials,
    changed,
    loose_pieces,
    piece_trials,
)
from gpusolve.tools.explain.replacements import replacement_trials
from gpusolve.tools.explain.weighing import Weights, weigh

Status = Literal["solved", "impossible", "timeout"]

SHORTEST_TURN = 0.25  # seconds
TESTED_FOR_HARM = 5  # so many of the best repairs are tried on the boards that have a solution as they are
SEARCHED = "a complete search finds no solution, and none of the simple proofs shows why"


@value_record
class Verdict:
    """What was found out about one board."""

    puzzle: Puzzle | Cover
    status: Status
    solution: Solution | None
    reasons: tuple[str, ...]
    repairs: tuple[Repair, ...]  # of this board, in the order of `Explanation.repairs`
    unfinished: tuple[str, ...]  # what was not tried to the end, such as "moving a mark"
    weights: Weights | None = None  # of the reason that speaks of them


@value_record
class Explanation:
    verdicts: tuple[Verdict, ...]
    repairs: tuple[Repair, ...]  # first those that mend most boards, then the smallest
    conclusive: bool  # the first repair makes several boards good and spoils none, so theirs were not tried


@dataclass(eq=False)
class _Case:
    puzzle: Puzzle | Cover
    status: Status = "timeout"
    solution: Solution | None = None
    reasons: list[str] = field(default_factory=list)
    weights: Weights | None = None
    repairs: dict[object, Repair] = field(default_factory=dict)
    unfinished: dict[str, None] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.puzzle.board.name if isinstance(self.puzzle, Puzzle) else "1"


def explain(puzzles: Sequence[Puzzle | Cover], solver: Solver) -> Explanation:
    """Look at the boards of one file together. Running out of time is reported, not raised."""
    cases = [_Case(puzzle) for puzzle in puzzles]
    _share_time(
        [
            (c, Trial("finding out whether it can be solved", partial(_judge, c, len(cases) == 1)))
            for c in cases
        ],
        solver,
    )
    broken = [case for case in cases if case.status == "impossible"]
    harm: dict[object, tuple[str, ...]] = {}
    # One wrong piece that spoils many boards is far likelier than a slip in each, so it is looked for first.
    conclusive = False
    if len(broken) > 1:
        _share_time(_trials(broken, _shared_trials), _portion(solver, 0.7))
        ranked = _rank(cases, harm, solver)
        best = next(iter(ranked.values()), None)
        conclusive = best is not None and len(best.mends) == len(broken) and best.spoils == ()
        if conclusive:
            for case, trial in _trials(broken, board_trials):
                case.unfinished[trial.topic] = None
        else:
            _share_time(_trials(broken, board_trials), solver)
    else:
        _share_time(_trials(broken, board_trials) + _trials(broken, _shared_trials), _portion(solver, 0.95))
    ranked = _rank(cases, harm, solver)
    return Explanation(tuple(_verdict(case, ranked) for case in cases), tuple(ranked.values()), conclusive)


def _left(solver: Solver) -> float:
    return math.inf if solver.remaining is None else solver.remaining


def _portion(solver: Solver, share: float) -> Solver:
    return solver.limited(share * _left(solver))


def _judge(case: _Case, is_alone: bool, solver: Solver) -> Iterator[Repair]:
    """Of several boards none gets weights, since a drawing of each would bury what they have in common."""
    case.reasons = proofs(case.puzzle, solver, _left(solver) / 2)
    if is_alone and not case.reasons and (weights := weigh(case.puzzle, _portion(solver, 0.5))):
        case.reasons, case.weights = [weights.text], weights
    case.solution = None if case.reasons else solver.solve(case.puzzle)
    case.status = "impossible" if case.solution is None else "solved"
    if case.solution is None and isinstance(case.puzzle, Puzzle) and GRIDS[case.puzzle.grid].solid:
        case.reasons += handedness(case.puzzle, solver.limited(min(_left(solver) / 4, QUICK_SECONDS)))
    return iter(())


def _shared_trials(puzzle: Puzzle | Cover) -> Iterator[Trial]:
    if isinstance(puzzle, Puzzle):
        yield from piece_trials(puzzle)
        yield from relabelling_trials(puzzle)
        yield from replacement_trials(puzzle)


def _trials(
    cases: list[_Case], source: Callable[[Puzzle | Cover], Iterable[Trial]]
) -> list[tuple[_Case, Trial]]:
    return [(case, trial) for case in cases for trial in source(case.puzzle)]


def _share_time(trials: list[tuple[_Case, Trial]], solver: Solver) -> None:
    """Run trials in turn. One that uses up its share goes to the back, so as not to starve quick ones."""
    queue = deque(trials)
    while queue and (left := _left(solver)) > 0:
        seconds = max(left / len(queue), SHORTEST_TURN * 4 ** queue[0][1].tries)
        case, trial = queue.popleft()
        turn = solver.limited(seconds)
        try:
            with turn.limits():
                for repair in trial.run(turn):
                    case.repairs.setdefault(_identity(case, repair), repair)
        except SearchTimeout:
            trial.tries += 1
            queue.append((case, trial))
        except LimitError:
            if case.status == "timeout":  # the puzzle itself is too large, and not just a change to it
                raise
            case.unfinished[trial.topic] = None
    for case, trial in queue:
        case.unfinished[trial.topic] = None


def _identity(case: _Case, repair: Repair) -> object:
    """Equal for the same change on different boards."""
    change = repair.change
    if not change.shared:
        return case, change.text
    old, new = (shape and polyforms.key(shape) for shape in (change.old, change.shape))
    return change.kind, change.piece, old, new, change.shape and change.shape.edges


def _rank(cases: list[_Case], harm: dict[object, tuple[str, ...]], solver: Solver) -> dict[object, Repair]:
    mended: dict[object, list[_Case]] = {}
    for case in cases:
        for identity in case.repairs:
            mended.setdefault(identity, []).append(case)

    def order(identity: object) -> tuple[object, ...]:
        case = mended[identity][0]
        change = case.repairs[identity].change
        names = [piece.name for piece in case.puzzle.pieces] if isinstance(case.puzzle, Puzzle) else []
        # Of two pieces that are alike, the second is the one that was meant to be different.
        late = -names.index(change.piece) if change.shape and change.piece else 0
        shape = polyforms.key(change.shape) if change.shape else ()
        spoiled = len(harm[identity]) if identity in harm else len(cases)
        size = KINDS.index(change.kind), change.distance
        return -len(mended[identity]), spoiled, size, late, change.cells, change.text, shape

    solved = [case for case in cases if case.status == "solved"]
    for identity, (case, *_) in mended.items():
        if not solved or not case.repairs[identity].change.shared:
            harm[identity] = ()
    for identity in sorted(mended, key=order)[:TESTED_FOR_HARM]:
        if identity not in harm:
            with contextlib.suppress(SearchTimeout, LimitError):
                case = mended[identity][0]
                harm[identity] = tuple(c.name for c in solved if _spoils(case, identity, c.puzzle, solver))
    return {
        identity: replace(
            mended[identity][0].repairs[identity],
            mends=tuple(case.name for case in mended[identity]),
            spoils=harm.get(identity),
        )
        for identity in sorted(mended, key=order)
    }


def _spoils(case: _Case, identity: object, puzzle: Puzzle | Cover, solver: Solver) -> bool:
    assert isinstance(puzzle, Puzzle) and isinstance(case.puzzle, Puzzle)
    change = case.repairs[identity].change
    if not any(piece.name == change.piece and piece in case.puzzle.pieces for piece in puzzle.pieces):
        return False  # it lifts a rule, or is about a piece that this board does not use
    if all(piece.name != change.piece for piece in loose_pieces(puzzle)):
        return True  # this board starts with the piece in place
    return solver.solve(changed(puzzle, change)) is None


def _verdict(case: _Case, ranked: dict[object, Repair]) -> Verdict:
    repairs = tuple(
        replace(case.repairs[identity], mends=repair.mends, spoils=repair.spoils)
        for identity, repair in ranked.items()
        if identity in case.repairs
    )
    dropped = [str(repair.change.piece) for repair in repairs if repair.change.kind == "drop-rule"]
    reasons = list(case.reasons or map(forbidding, dropped))
    if any(repair.change.kind == "allow-flips" for repair in repairs):
        reasons.append(FLIPPING)
    if case.status == "impossible" and not reasons:
        reasons.append(SEARCHED)
    return Verdict(
        case.puzzle, case.status, case.solution, tuple(reasons), repairs, tuple(case.unfinished), case.weights
    )
