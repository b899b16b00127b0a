"""`gpusolve solve`."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import click

from gpusolve.cli.console import Console, say_solution, solution_json, status_of, write_picture
from gpusolve.cli.options import PICTURE, as_command
from gpusolve.cli.searches.solutions_json import SolutionsJson
from gpusolve.cli.terminal import IMPOSSIBLE, TIMEOUT, remark, say
from gpusolve.model import Cover, InputError, Puzzle, SearchTimeout, Solution
from gpusolve.model.fullest import Fullest
from gpusolve.model.wording import many
from gpusolve.operations.reading import ReadPosition
from gpusolve.operations.requests import refuse, seed_or_random
from gpusolve.operations.searches import solving
from gpusolve.operations.searches.solving import Batch, Solutions, Solve

SHEET = 1_000  # solutions in one picture


@as_command(PICTURE)
@click.option("--fullest", is_flag=True, help="Find the packing with the fewest empty cells. Implies --gaps.")
@click.option("--each", is_flag=True, help="Say which challenges of a labelled board can be solved.")
def command(
    console: Console, read: ReadPosition, request: Solve, fullest: bool, each: bool, output: str | None
) -> int:
    """Draw one solution, or stream many. With --distinct, one of each class."""
    several = request.limit or request.all or request.classed
    refuse(
        [
            (sum([each, request.random, fullest]) > 1, "give only one of --each, --random and --fullest"),
            (
                each and (several or output),
                "--each shows no solutions, so it takes no --limit, --all, --distinct or -o",
            ),
            (fullest and several, "--fullest shows one packing, so it takes no --limit, --all or --distinct"),
        ]
    )
    console.load_for(output, read)
    if each:
        return _each(console)
    if fullest:
        return _fullest(console, output)
    if request.random and request.seed is None:
        request = replace(request, seed=seed_or_random(None))  # one for all the boards
        if not console.as_json:
            remark(f"To draw the same again, add --seed {request.seed}.")
    status = 0
    for puzzle, title in console.boards():
        solutions = solving.solve(puzzle, request, console.run)
        sheet: list[Solution] = []
        batches = _kept(console, solutions, sheet, output) if output else solutions.batches()
        try:
            if console.as_json:
                _stream_json(console, solutions, batches, request.seed)
            else:
                _stream_text(console, solutions, batches, request, title)
        except SearchTimeout:
            if solutions.nearest and isinstance(puzzle, Puzzle):
                _show_partial(console, puzzle, solutions.nearest, title, output)
            raise
        except KeyboardInterrupt:
            if console.run.best and not solutions.found:
                _show_undecided(console, puzzle, console.run.best.solution)
            raise
        finally:
            if output and sheet:
                write_picture(output, puzzle, sheet)
        if not solutions.found:
            status = IMPOSSIBLE
    return status


def _kept(console: Console, solutions: Solutions, sheet: list[Solution], output: str) -> Iterator[Batch]:
    """The batches, whose first solutions are put on the sheet as they pass."""
    for batch in solutions.batches():
        if solutions.found - len(batch.rows) <= SHEET < solutions.found:
            console.run.note(f"{output} shows the first {SHEET:,} solutions.")
        sheet.extend(batch.solutions(SHEET - len(sheet)))
        yield batch


def _stream_json(console: Console, solutions: Solutions, batches: Iterator[Batch], seed: int | None) -> None:
    """One line, written as the solutions come, so the keys that depend on the outcome follow them."""
    text = SolutionsJson(solutions.puzzle)
    more: dict[str, Any] = {} if seed is None else {"seed": seed}
    try:
        for batch in batches:
            text.write(batch)
    except SearchTimeout:
        if solutions.nearest:
            more["partial"] = solution_json(solutions.puzzle, solutions.nearest)
        console.answer("timeout", text.ending, **more)
        raise
    if solutions.built and solutions.found:
        more["separable"] = solutions.separable
    console.answer(status_of(solutions.found), text.ending, **more)


def _stream_text(
    console: Console, solutions: Solutions, batches: Iterator[Batch], request: Solve, title: str
) -> None:
    for number, solution in enumerate(solutions.one_by_one(batches), 1):
        label = title if request.most == 1 else f"{title}Solution {number:,}"
        if label:
            say(label.rstrip())
        say_solution(solutions.puzzle, solution)
        if label:
            say()
    if not solutions.found:
        for line in (f"{title}No solution.", *console.take_reasons()):
            say(line)
        source = shlex.quote(console.given["source"])
        remark(f"For the smallest repairs, run `gpusolve explain {source}` with the same options.")
    elif solutions.found != request.most:
        total = f"{many(solutions.found, 'solution')} in total"
        say(title + (f"{solutions.found:,} distinct" if request.classed else total))


def _show_partial(
    console: Console, puzzle: Puzzle, packing: Solution, title: str, output: str | None
) -> None:
    from gpusolve.render.figure import unfinished

    if not console.as_json:
        say(f"{title}{unfinished(puzzle, packing)} It is the best packing found.")
        say_solution(puzzle, packing)
    if output:
        write_picture(output, puzzle, [packing], unfinished(puzzle, packing))


def _show_undecided(console: Console, puzzle: Puzzle | Cover, assembly: Solution) -> None:
    console.run.note("The pieces fit. Whether they can be put together was not decided.")
    if console.as_json:
        console.answer("solved", solutions=[solution_json(puzzle, assembly)], separable=None)
    else:
        say_solution(puzzle, assembly)


def _fullest(console: Console, output: str | None) -> int:
    worst = 0
    for puzzle, title in console.boards():
        report = partial(_report_fullest, console, puzzle, title, output)
        with console.keeping_best(report):
            found = solving.fullest(puzzle, console.run)
        report(found)
        if not found.proved:
            worst = TIMEOUT
        elif found.solution is None:
            worst = max(worst, IMPOSSIBLE)
    if worst == TIMEOUT:
        remark(f"Stopped after {console.run.seconds:.1f} s. The search did not finish.")
    return worst


def _report_fullest(
    console: Console, puzzle: Puzzle | Cover, title: str, output: str | None, found: Fullest
) -> None:
    packings = [] if found.solution is None else [found.solution]
    if console.as_json:
        status = status_of(packings) if found.proved else "timeout"
        listed = [solution_json(puzzle, each) for each in packings]
        console.answer(status, solutions=listed, gaps=found.gaps, least=found.least, proved=found.proved)
    else:
        for packing in packings:
            say_solution(puzzle, packing)
        say(title + found.verdict)
    if output and packings:
        write_picture(output, puzzle, packings, found.verdict)


def _each(console: Console) -> int:
    from gpusolve.operations.searches.counting import solve_each

    status = 0
    for puzzle, title in console.boards():
        if isinstance(puzzle, Cover) or not puzzle.board.groups:
            raise InputError(f"{puzzle.name}: --each needs a board with groups of labels, such as `calendar`")
        answers = solve_each(puzzle, console.run)
        if not (solvable := sum(answers.values())):
            status = IMPOSSIBLE
        if console.as_json:
            rows = [{"open": labels, "status": status_of(solved)} for labels, solved in answers.items()]
            console.answer(status_of(solvable), challenges=rows, solvable=solvable)
            continue
        for labels in (labels for labels, solved in answers.items() if not solved):
            say(f"No solution: {' '.join(labels)}")
        say(f"{title}{solvable:,} of {len(answers):,} challenges can be solved")
    return status
