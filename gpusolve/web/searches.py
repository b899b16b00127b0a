"""The tasks that search. Each asks for one operation, and turns its results into the page's events.

A "partial" event holds the best so far, which the page shows if the job ends early. A task imports its own
operation, unless it is a common one, since a browser is slow to do that.
"""

import hashlib
from collections import Counter
from dataclasses import replace
from typing import Any

from gpusolve.model import Cover, Level, Puzzle, SearchTimeout, Solution
from gpusolve.model.disassembly import (
    DEFAULT_BEVEL,
    MOST_BEVEL,
    MOVES_TRIED,
    Separability,
    SeparabilityTimeout,
)
from gpusolve.model.fullest import Fullest
from gpusolve.model.wording import amounts, listed
from gpusolve.operations import editor
from gpusolve.operations.run import Reason
from gpusolve.operations.searches import counting, solving
from gpusolve.operations.searches.answers import packing
from gpusolve.render import palette, pictures
from gpusolve.render.figure import solution_figure, squeeze
from gpusolve.render.terminal import draw_solution
from gpusolve.web import bounds
from gpusolve.web.document import cells_record, puzzle_fields
from gpusolve.web.facts import placed_fields, plan_facts
from gpusolve.web.remedies import sentence
from gpusolve.web.request import Posted, Reply

CARD_WIDTH = 520  # pixels, of a drawing beside an answer
FAR_OUT = 1_000  # a board this far from the origin is past what the page's own drawing can hold


def solve(posted: Posted, reply: Reply) -> None:
    puzzle, request = posted.finished(), solving.Solve(**posted.options("limit", "buildable_first"))
    reply.on_event = lambda first: reply.timed("partial", **_shown(posted, puzzle, first.solution))
    solutions = solving.solve(puzzle, request, reply.run)
    for number, solution in enumerate(solutions):
        verdict = {"separable": solutions.separable} if solutions.built and not number else {}
        reply.timed("solution", **verdict, **_shown(posted, puzzle, solution))
    if not solutions.found:
        reply.timed("impossible")
    elif request.most and solutions.found < request.most:
        reply.emit("exhausted")


def draw_solutions(posted: Posted, reply: Reply) -> None:
    """A seed always gives the same draws, and one solution may be drawn twice, so its `id` is its turn."""
    puzzle, request = posted.finished(), solving.Solve(random=True, **posted.options("limit", "seed"))
    solutions = solving.solve(puzzle, request, reply.run)
    for turn, solution in enumerate(solutions):
        reply.timed("solution", **_shown(posted, puzzle, solution) | {"id": turn})
    if not solutions.found:
        reply.timed("impossible")


def fullest(posted: Posted, reply: Reply) -> None:
    puzzle = posted.finished()

    def report(best: Fullest) -> None:
        if best.solution is not None:
            shown = _shown(posted, puzzle, best.solution)
            reply.timed("packing", gaps=best.gaps, least=best.least, proved=best.proved, **shown)

    reply.on_event = report
    report(best := solving.fullest(puzzle, reply.run))
    if not best.proved:
        raise SearchTimeout
    if best.solution is None:
        reply.timed("impossible")


def total(posted: Posted, reply: Reply) -> None:
    result = counting.count(posted.finished(), counting.Count(**posted.options("distinct")), reply.run)
    distinct = None if result.distinct is None else str(result.distinct)
    reply.timed("count", count=str(result.count), distinct=distinct)


def estimate(posted: Posted, reply: Reply) -> None:
    request = counting.Estimating(estimate=True, **posted.options("seed"))
    found = counting.estimate(posted.finished(), request, reply.run)
    exact = str(found.estimate) if found.exact else None
    reply.timed("estimate", count=exact, value=found.value, interval=found.interval)


def count_by_levels(posted: Posted, reply: Reply) -> None:
    def report(event: object) -> None:
        if isinstance(event, Level) and not event.depth_first:  # the rest of such a search has no levels
            reply.emit("level", level=event.level, states=str(event.states), ways=str(event.ways))

    reply.on_event = report
    result = counting.trace(posted.finished(), counting.Trace(), reply.run)
    reply.timed("count", count=str(result.count), partial=any(level.depth_first for level in result.levels))


def explain(posted: Posted, reply: Reply) -> None:
    from gpusolve.operations.searches import explaining

    [verdict] = explaining.explain([posted.finished()], reply.run).verdicts
    for reason in verdict.reasons:
        reply.run.note(reason, Reason)
    if verdict.weights and isinstance(verdict.puzzle, Puzzle):
        svg = pictures.weights_picture(".svg", verdict.puzzle, verdict.weights.cells, CARD_WIDTH)
        reply.emit("weights", picture=svg.decode())
    repairs = [
        {
            "text": sentence(repair.change.text),
            "puzzle": puzzle_fields(repair.puzzle),
            "piece": repair.change.piece,
            "shapes": [cells_record(shape) for shape in (repair.change.old, repair.change.shape) if shape],
        }
        for repair in verdict.repairs[: bounds.REPAIRS]
    ]
    reply.emit("repairs", repairs=repairs, found=len(verdict.repairs), unfinished=verdict.unfinished)


def give_hint(posted: Posted, reply: Reply) -> None:
    from gpusolve.operations.searches import explaining

    puzzle = posted.finished()
    found, position = explaining.hint(puzzle, explaining.Reveal(), reply.run)
    lift = None
    if found.lifts and isinstance(puzzle, Puzzle):
        lifted, names = editor.lift(puzzle, found.lifts[-1])  # of several that would do, the last placed
        label = "Lift them" if names[1:] else f"Lift {names[0]}"
        lift = {"puzzle": puzzle_fields(lifted), "label": label, "text": f"Lift {listed(names)}."}
    reply.timed(
        "answer",
        possible=found.possible,
        text=" ".join([found.text, *map(sentence, found.reasons)]),
        pieces=list(map(placed_fields, found.pieces)),
        lift=lift,
        picture=_shown(posted, position, position.placed)["picture"]
        if isinstance(position, Puzzle)
        else None,
    )


def take_apart(posted: Posted, reply: Reply) -> None:
    """The solution that is sent, or else every assembly."""
    from gpusolve.operations.searches import apart

    puzzle = packing(posted.finished(), "pieces to take apart")
    request = apart.Apart(**posted.options("limit", "turns", "bevel"))

    def report(found: Separability, event: str = "partial") -> None:
        plans = [
            {"pieces": list(map(placed_fields, plan.solution)), **plan_facts(puzzle, plan)}
            for plan in found.plans
        ]
        levels = list(found.levels.items())
        totals = {"assemblies": found.assemblies, "separable": found.separable, "levels": levels}
        # The page offers turns, with this bevel at first.
        turns = {
            "bevel": DEFAULT_BEVEL if found.bevel is None else found.bevel,
            "most": MOST_BEVEL,
            "tried": MOVES_TRIED,
        }
        reply.timed(event, **totals, plans=plans, turns=turns if apart.can_turn(puzzle) else None)

    reply.on_event = report
    try:
        if posted.solution is None:
            report(apart.apart(puzzle, request, reply.run), "answer")
        else:
            report(apart.assembly_apart(puzzle, posted.shown(), request, reply.run), "answer")
    except SeparabilityTimeout as timeout:
        report(timeout.partial)
        raise


def rank_choices(posted: Posted, reply: Reply) -> None:
    from gpusolve.operations.searches import choosing

    puzzle = packing(posted.finished(), "pieces to choose from")
    request = choosing.Choose(by="pieces", **posted.options("unique"))
    found = [choice for choice in choosing.apart_by_pieces(puzzle, request, reply.run) if choice.separable]
    best = [
        each._asdict()
        | {"pieces": amounts(each.pieces), "puzzle": puzzle_fields(choosing.as_puzzle(puzzle, each))}
        for each in found[: bounds.CHOICES]
    ]
    reply.timed("answer", found=len(found), best=best)


def generate(posted: Posted, reply: Reply) -> None:
    from gpusolve.operations.searches import making

    request = making.Generate(**posted.options("kind", "seed", "unique", "level", "pieces", "flip", "turns"))
    puzzle = (editor.with_board if posted.level or posted.kind == "pieces" else editor.with_pieces)(
        posted.draft()
    )
    if isinstance(puzzle, Puzzle):  # or each challenge would only add to the one before it
        puzzle = replace(puzzle, placed=())

    def report(made: making.Made, event: str = "partial") -> None:
        text = made.difficulty or f"Its level is {made.level:,}. More > Take apart shows the moves."
        reply.timed(event, puzzle=puzzle_fields(made.puzzle), text=str(text))

    reply.on_event = report
    [made] = making.generate(puzzle, request, reply.run)
    if not made.reached:
        raise SearchTimeout
    report(made, "answer")


def _shown(posted: Posted, puzzle: Puzzle | Cover, solution: Solution) -> dict[str, Any]:
    """A solution as the page draws it, with an `id` that is the same however it was found."""
    pieces = list(map(placed_fields, solution))
    shown = {"id": hashlib.sha256(str(sorted(map(str, pieces))).encode()).hexdigest(), "pieces": pieces}
    if isinstance(puzzle, Cover):
        return {**shown, "text": draw_solution(puzzle, solution)}
    figure = solution_figure(puzzle, solution)
    letters = Counter(name for name, _ in set(zip(figure.names, figure.letters)))
    copies: Counter[str] = Counter()
    for record, name, colour in zip(pieces, figure.names, palette.colours(figure)):
        copies[name] += 1
        record["colour"] = colour, palette.ink_on(colour)
        record["copy"] = copies[name] if letters[name] > 1 else None
    spread = squeeze(figure.grid, figure.cells)[1] or max(map(abs, figure.cells[0])) > FAR_OUT
    return {**shown, "picture": pictures.overview(figure) if posted.overview or spread else None}
