"""The tasks that search. Each calls what the command line calls, and reports in events."""

import hashlib
from collections import Counter
from itertools import islice
from typing import Any

from gpusolve import motion as apart
from gpusolve.geometry.position import lifted
from gpusolve.model import Cover, InputError, Level, Puzzle, SearchTimeout, Solution
from gpusolve.model.disassembly import SeparabilityTimeout
from gpusolve.model.fullest import Fullest
from gpusolve.model.wording import listed
from gpusolve.render import palette, pictures
from gpusolve.render.figure import solution_figure, squeeze
from gpusolve.render.terminal import draw_solution
from gpusolve.solver import Solver
from gpusolve.tools.explain import explanation as explain
from gpusolve.tools.explain import hint, reasons
from gpusolve.tools.explain.repairs import placed_name
from gpusolve.web.document import cells_record
from gpusolve.web.facts import plan_facts
from gpusolve.web.request import Emit, Request, placed_fields, puzzle_fields, ready, timing
from gpusolve.web.wording import sentence

MOST_REPAIRS = 12
MOST_PLANS = 30
FAR_OUT = 1_000  # a board this far from the origin is past what the page's own drawing can hold


def solve(request: Request, solver: Solver, emit: Emit) -> None:
    puzzle, found = ready(request), 0
    proofs = reasons.proofs(puzzle, solver.limited(reasons.QUICK_SECONDS))
    for solution in () if proofs else islice(solver.solutions(puzzle), request.limit):
        emit("solution", **timing(solver), **_shown(request, puzzle, solution))
        found += 1
    if not found:
        _explain(puzzle, proofs, solver, emit)
    elif found < request.limit:
        emit("exhausted")


def draw_solutions(request: Request, solver: Solver, emit: Emit) -> None:
    """A seed always gives the same draws, and one solution may be drawn twice, so its `id` is its turn."""
    puzzle, turn = ready(request), 0
    for turn, solution in enumerate(islice(solver.draws(puzzle, request.seed), request.limit), 1):
        emit("solution", **timing(solver), **{**_shown(request, puzzle, solution), "id": turn})
    if not turn:
        _explain(puzzle, [], solver, emit)


def fullest(request: Request, solver: Solver, emit: Emit) -> None:
    puzzle = ready(request)
    if isinstance(puzzle, Cover):
        raise InputError("An exact cover has no board to fill.")

    def report(best: Fullest, final: bool = False) -> None:
        if best.solution is not None:
            facts = {"gaps": best.gaps, "least": best.least, "proved": best.proved, "final": final}
            emit("packing", **facts, **timing(solver), **_shown(request, puzzle, best.solution))

    report(best := solver.fullest(puzzle, on_better=report), final=True)
    if best.solution is None:
        if not best.proved:
            raise SearchTimeout
        emit("impossible", **timing(solver))
        emit("reasons", reasons=["The pieces that must be used do not all fit. Lower their At least."])


def total(request: Request, solver: Solver, emit: Emit) -> None:
    result = solver.count(ready(request), request.distinct)
    distinct = None if result.distinct is None else str(result.distinct)
    emit("count", count=str(result.count), distinct=distinct, **timing(solver))


def count_by_levels(request: Request, solver: Solver, emit: Emit) -> None:
    def report(level: Level) -> None:
        if not level.depth_first:  # the rest of such a search has no levels to show
            emit("level", level=level.level, states=str(level.states), ways=str(level.ways))

    result = solver.trace(ready(request), on_level=report)
    partial = any(level.depth_first for level in result.levels)
    emit("count", count=str(result.count), partial=partial, **timing(solver))


def give_hint(request: Request, solver: Solver, emit: Emit) -> None:
    puzzle = ready(request)
    found = hint.hint(puzzle, solver)
    lift = None
    if found.lifts and isinstance(puzzle, Puzzle):
        pieces = found.lifts[-1]  # of several that would do, the one that was placed last
        copies = sum(placed.piece == pieces[0].piece for placed in puzzle.placed)
        label = "them" if len(pieces) > 1 else placed_name(pieces[0]) if copies > 1 else pieces[0].piece
        for placed in pieces:
            puzzle = lifted(puzzle, placed)
        lift = {
            "puzzle": puzzle_fields(puzzle),
            "names": [placed.piece for placed in pieces],
            "label": f"Lift {label}",
            "text": f"Lift {listed(list(map(placed_name, pieces)))}.",
        }
    text = " ".join([found.text, *map(sentence, found.reasons)])
    placed_now = list(map(placed_fields, found.pieces))
    emit("answer", possible=found.possible, text=text, pieces=placed_now, lift=lift, **timing(solver))


def take_apart(request: Request, solver: Solver, emit: Emit) -> None:
    puzzle, finished = ready(request), True
    try:
        found = apart.take_apart(puzzle, solver, MOST_PLANS)
    except SeparabilityTimeout as timeout:
        found, finished = timeout.partial, False
    assert isinstance(puzzle, Puzzle)  # anything else has been refused
    emit(
        "answer",
        assemblies=found.assemblies,
        separable=found.separable,
        levels=list(found.levels.items()),
        finished=finished,
        plans=[
            {"pieces": list(map(placed_fields, plan.solution)), **plan_facts(puzzle, plan)}
            for plan in found.plans
        ],
        **timing(solver),
    )


def _explain(puzzle: Puzzle | Cover, proofs: list[str], solver: Solver, emit: Emit) -> None:
    emit("impossible", **timing(solver))
    emit("reasons", reasons=list(map(sentence, proofs)))
    [verdict] = explain.explain([puzzle], solver.limited(explain.SECONDS)).verdicts
    further = [reason for reason in verdict.reasons if reason not in proofs]
    emit("reasons", reasons=list(map(sentence, further or ([] if proofs else [explain.SEARCHED]))))
    repairs = [
        {
            "text": sentence(repair.change.text),
            "puzzle": puzzle_fields(repair.puzzle),
            "piece": repair.change.piece,
            "shapes": [cells_record(shape) for shape in (repair.change.old, repair.change.shape) if shape],
        }
        for repair in verdict.repairs[:MOST_REPAIRS]
    ]
    remarks = []
    if len(verdict.repairs) > MOST_REPAIRS:
        remarks.append(f"These are the smallest {MOST_REPAIRS} of {len(verdict.repairs):,} repairs.")
    if verdict.unfinished:
        remarks.append(f"Not tried to the end, for lack of time: {'; '.join(verdict.unfinished)}.")
    elif not repairs:
        remarks.append("No single small change was found that makes it solvable.")
    emit("repairs", repairs=repairs, remarks=remarks)


def _shown(request: Request, puzzle: Puzzle | Cover, solution: Solution) -> dict[str, Any]:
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
    return {**shown, "picture": pictures.overview(figure) if request.overview or spread else None}
