"""`gpusolve apart`."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

from gpusolve.cli.console import PICTURES, Console, say_solution, solution_json, status_of
from gpusolve.cli.options import as_command
from gpusolve.cli.terminal import IMPOSSIBLE, NOT_FOUND, say
from gpusolve.model import Cover, Puzzle
from gpusolve.model.disassembly import MOVES_TRIED, Disassembly, Separability
from gpusolve.model.wording import many
from gpusolve.operations.reading import Read
from gpusolve.operations.requests import refuse
from gpusolve.operations.searches.apart import Apart, apart
from gpusolve.operations.searches.choosing import Choose

LEVELS_NAMED = 8


@as_command(
    "Also draw the hardest plan step by step, as .svg or .png, or write a 3D viewer, as .html. "
    "With --by, save the best choice as a puzzle."
)
def command(
    console: Console, read: Read, request: Apart, choose: Choose, output: str | None, force: bool
) -> int:
    """Tell which assemblies of a solid come apart, and how.

    A move slides some pieces together along one axis. The level is the fewest moves up to and including the
    first that takes something out. With --turns a move may also be a turn, and status 4 says that no way was
    found.
    """
    refuse([(choose.by and request.turns, "{by} ranks by slides alone, and does not go with {turns}")])
    refuse([(choose.by and request.turns, "{by} ranks by slides alone, and does not go with {turns}")])
    if choose.by:
        from gpusolve.cli.tools.choices import rank

        return rank(console, read, choose, request.limit, output, force)
    status = 0
    shown = request.limit if console.as_json or "limit" in console.given else 1
    request = replace(request, limit=max(request.limit, 1) if output else shown)
    console.load_for(output, read, (*PICTURES, ".html"))
    for puzzle, title in console.boards():
        report = partial(_report, console, puzzle, title, shown, output)
        with console.keeping_best(report):
            found = apart(puzzle, request, console.run)
        report(found, finished=True)
        if not found.separable:
            status = max(status, NOT_FOUND if _is_open(found) else IMPOSSIBLE)
    return status


def _is_open(found: Separability) -> bool:
    """Whether no way was found, though there may be one. A search of turns is never complete."""
    return found.bevel is not None and found.assemblies > 0 and not found.separable


def _report(
    console: Console,
    puzzle: Puzzle | Cover,
    title: str,
    shown: int,
    output: str | None,
    found: Separability,
    finished: bool = False,
) -> None:
    assert isinstance(puzzle, Puzzle)  # an exact cover has been refused
    if output and not found.plans:
        console.run.note(f"There is no plan to draw, so {output} was not written.")
    if console.as_json:
        _answer(console, puzzle, found, shown, finished)
    else:
        for number, plan in enumerate(found.plans[:shown], 1):
            _say_plan(puzzle, f"{title}Plan {number:,}. " if shown > 1 else title, plan)
        say(title + (_summary(found) if finished else _summary_so_far(found)))
    if output and found.plans:
        _draw(output, puzzle, found)


def _answer(console: Console, puzzle: Puzzle, found: Separability, shown: int, finished: bool) -> None:
    """The totals of an unfinished search go under `so_far`, where they cannot be taken for the answer."""
    totals: dict[str, Any] = {
        key: getattr(found, key) for key in ("assemblies", "separable", "level", "levels")
    }
    plans = [
        {
            "solution": solution_json(puzzle, plan.solution),
            "level": plan.level,
            **({} if plan.bevel is None else {"bevel": plan.bevel}),
            "moves": [{key: at for key, at in asdict(move).items() if at is not None} for move in plan.moves],
        }
        for plan in found.plans[:shown]
    ]
    if finished:
        console.answer("not-found" if _is_open(found) else status_of(found.separable), **totals, plans=plans)
    else:
        console.answer("timeout", so_far=totals, plans=plans)


def _say_plan(puzzle: Puzzle, title: str, plan: Disassembly) -> None:
    from gpusolve.render.directions import bevel_in_words, kept_together, plan_in_words

    later = f" ({plan.notation})" if "." in plan.notation else ""
    say(f"{title}Level {plan.level}{later}, {many(len(plan.moves), 'move')} in all.")
    say_solution(puzzle, plan.solution)
    say("The front is at the foot of the drawing.")
    say()
    width = len(str(len(plan.moves)))
    for number, sentence in enumerate(plan_in_words(puzzle, plan), 1):
        say(f"{number:{width}}. {sentence}")
    for sentence in (*kept_together(puzzle, plan), *bevel_in_words(plan), ""):
        say(sentence)


def _summary(found: Separability) -> str:
    if not found.assemblies:
        return "No assembly: the pieces do not fit."
    total = f"{found.assemblies:,} distinct assembl{'y' if found.assemblies == 1 else 'ies'}"
    if _is_open(found):
        return (
            f"{total}, and no way found to take {'it' if found.assemblies == 1 else 'any'} apart "
            f"with a bevel of {found.bevel:g}. {MOVES_TRIED} That does not prove that there is none."
        )
    if not found.separable:
        verb = "it does not come" if found.assemblies == 1 else "none comes"
        return f"{total}, and {verb} apart by straight slides."
    others = found.bevel is not None and found.separable < found.assemblies
    return f"{total}; {_come_apart(found)}." + (" No way was found for the rest." if others else "")


def _summary_so_far(found: Separability) -> str:
    text = f"Unfinished. Assemblies decided so far: {found.assemblies:,}"
    return f"{text}, of which {_come_apart(found)}." if found.separable else f"{text}. Others may come apart."


def _come_apart(found: Separability) -> str:
    text = f"{found.separable:,} {'comes' if found.separable == 1 else 'come'} apart"
    if len(found.levels) == 1:
        return f"{text}, at level {found.level}"
    entries = [f"{count:,} at level {level}" for level, count in found.levels.items()]
    if len(entries) > LEVELS_NAMED:
        rest = sum(list(found.levels.values())[LEVELS_NAMED - 1 :])
        entries[LEVELS_NAMED - 1 :] = [f"{rest:,} at lower levels, down to {min(found.levels)}"]
    return f"{text}: {', '.join(entries)}"


def _draw(output: str, puzzle: Puzzle, found: Separability) -> None:
    from gpusolve.operations.writing import write_file

    if output.lower().endswith(".html"):
        from gpusolve.web.offline import plan_page

        write_file(output, plan_page(puzzle, found.plans))
    else:
        from gpusolve.render.steps import plan_picture

        write_file(output, plan_picture(output[-4:].lower(), puzzle, found.plans[0]))
