"""`gpusolve apart`."""

from dataclasses import asdict
from typing import Any

import click

from gpusolve.cli.options import json_option, one_challenge, with_puzzles, with_solver
from gpusolve.cli.report import (
    IMPOSSIBLE,
    colourful,
    heading,
    note,
    say,
    say_json,
    solution_json,
    timeouts_reported,
)
from gpusolve.model import Cover, Puzzle, printable
from gpusolve.model.disassembly import Disassembly, Separability, SeparabilityTimeout
from gpusolve.motion.axes import require_sliding
from gpusolve.motion.search import take_apart
from gpusolve.solver import Solver

PLANS = 10  # in JSON and in a page, unless --limit says otherwise
LEVELS_NAMED = 8


def _file_name(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    if name is not None and not name.lower().endswith((".svg", ".png", ".html")):
        raise click.BadParameter(f"{name!r} does not end in .svg, .png or .html")
    return name


@click.command("apart")
@with_puzzles
@click.option(
    "--limit",
    type=click.IntRange(0),
    metavar="N",
    help=f"Give the plans of the N hardest assemblies. [default: 1, or {PLANS} with --json]",
)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    callback=_file_name,
    help="Also draw the hardest plan step by step, as .svg or .png, or write a 3D viewer, as .html.",
)
@with_solver
@json_option
@click.pass_context
def command(
    ctx: click.Context,
    puzzles: tuple[Puzzle | Cover, ...],
    solver: Solver,
    limit: int | None,
    output: str | None,
    as_json: bool,
) -> None:
    """Tell which assemblies of a solid come apart, and how.

    A move slides some pieces together along one axis. The level is the fewest moves up to and including the
    first that takes something out.
    """
    solids = [require_sliding(puzzle) for puzzle in puzzles]
    one_challenge(solids, output)
    wanted = PLANS if limit is None else max(limit, bool(output))
    shown = (PLANS if as_json else 1) if limit is None else limit
    impossible = False
    for at, puzzle in enumerate(solids):
        with timeouts_reported(solids[at + 1 :], solver, as_json):
            try:
                found, timeout = take_apart(puzzle, solver, wanted if output else shown), None
            except SeparabilityTimeout as error:
                found, timeout = error.partial, error
            if as_json:
                _say_json(puzzle, solver, found, shown, finished=not timeout)
            else:
                _say_text(puzzle, heading(puzzle, puzzles), found, shown, finished=not timeout)
            if output:
                _draw(output, puzzle, found)
            if timeout:
                raise timeout
        impossible |= not found.separable
    ctx.exit(IMPOSSIBLE if impossible else 0)


def _say_json(puzzle: Puzzle, solver: Solver, found: Separability, shown: int, finished: bool) -> None:
    """The totals of an unfinished search go under `so_far`, where they cannot be taken for the answer."""
    totals: dict[str, Any] = {
        "assemblies": found.assemblies,
        "separable": found.separable,
        "level": found.level,
        "levels": found.levels,
    }
    plans = [
        {
            "solution": solution_json(puzzle, plan.solution),
            "level": plan.level,
            "moves": [asdict(move) for move in plan.moves],
        }
        for plan in found.plans[:shown]
    ]
    if finished:
        say_json(puzzle, solver, "solved" if found.separable else "impossible", **totals, plans=plans)
    else:
        say_json(puzzle, solver, "timeout", so_far=totals, plans=plans)


def _say_text(puzzle: Puzzle, title: str, found: Separability, shown: int, finished: bool) -> None:
    for number, plan in enumerate(found.plans[:shown], 1):
        _say_plan(puzzle, title + f"Plan {number:,}. " * (shown > 1), plan)
    say(title + (_summary(found) if finished else _summary_so_far(found)))


def _say_plan(puzzle: Puzzle, title: str, plan: Disassembly) -> None:
    from gpusolve.render.directions import kept_together, plan_in_words
    from gpusolve.render.terminal import draw_solution

    later = f" ({plan.notation})" * ("." in plan.notation)
    say(f"{title}Level {plan.level}{later}, {len(plan.moves):,} move{'s' * (len(plan.moves) != 1)} in all.")
    say(draw_solution(puzzle, plan.solution, colourful()))
    say("Layers are seen from above, the lowest first. The front is at the foot of each.\n")
    width = len(str(len(plan.moves)))
    for number, sentence in enumerate(plan_in_words(puzzle, plan), 1):
        say(f"{number:{width}}. {printable(sentence)}")
    for sentence in kept_together(puzzle, plan):
        say(printable(sentence))
    say()


def _summary(found: Separability) -> str:
    if not found.assemblies:
        return "No assembly: the pieces do not fit."
    total = f"{found.assemblies:,} distinct assembl{'y' if found.assemblies == 1 else 'ies'}"
    if not found.separable:
        return f"{total}, and {'it does not come' if found.assemblies == 1 else 'none comes'} apart."
    return f"{total}; {_come_apart(found)}."


def _summary_so_far(found: Separability) -> str:
    text = f"Unfinished. Assemblies decided so far: {found.assemblies:,}"
    return f"{text}, of which {_come_apart(found)}." if found.separable else f"{text}. Others may come apart."


def _come_apart(found: Separability) -> str:
    text = f"{found.separable:,} come{'s' * (found.separable == 1)} apart"
    if len(found.levels) == 1:
        return f"{text}, at level {found.level}"
    entries = [f"{count:,} at level {level}" for level, count in found.levels.items()]
    if len(entries) > LEVELS_NAMED:
        rest = sum(list(found.levels.values())[LEVELS_NAMED - 1 :])
        entries[LEVELS_NAMED - 1 :] = [f"{rest:,} at lower levels, down to {min(found.levels)}"]
    return f"{text}: {', '.join(entries)}"


def _draw(output: str, puzzle: Puzzle, found: Separability) -> None:
    from gpusolve.formats.files import write_atomic

    if not found.plans:
        note(f"There is no plan to draw, so {output} was not written.")
    elif output.lower().endswith(".html"):
        from gpusolve.web.offline import plan_page

        write_atomic(output, plan_page(puzzle, found.plans))
    else:
        from gpusolve.render.steps import plan_picture

        write_atomic(output, plan_picture(output[-4:].lower(), puzzle, found.plans[0]))
