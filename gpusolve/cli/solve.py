"""`gpusolve solve`."""

import json
import os
import shlex
from collections.abc import Iterator
from typing import Any

import click

from gpusolve.cli.classes import Classes, with_classes
from gpusolve.cli.options import (
    json_option,
    one_challenge,
    picture_option,
    with_position,
    with_puzzles,
    with_solver,
)
from gpusolve.cli.report import (
    IMPOSSIBLE,
    colourful,
    heading,
    note,
    record,
    say,
    solution_json,
    timeouts_reported,
    total_in_words,
)
from gpusolve.cli.solutions_json import SolutionsJson
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Array, Cover, Puzzle, SearchTimeout, Solution, printable
from gpusolve.solver import Listing, Solver

SHEET = 1_000  # solutions in one picture


@click.command("solve")
@with_puzzles
@with_position
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Show up to N solutions.")
@click.option("--all", "everything", is_flag=True, help="Show every solution.")
@with_classes("Show one solution of each class under the puzzle's symmetries.")
@click.option("--random", is_flag=True, help="Draw solutions uniformly at random, and independently.")
@click.option(
    "--seed", type=click.IntRange(0), metavar="N", help="For --random. [default: chosen, and reported]"
)
@click.option("--fullest", is_flag=True, help="Find the packing with the fewest empty cells. Implies --gaps.")
@click.option("--each", is_flag=True, help="Say which challenges of a labelled board can be solved.")
@picture_option
@with_solver
@json_option
@click.pass_context
def command(
    ctx: click.Context,
    puzzles: tuple[Puzzle | Cover, ...],
    solver: Solver,
    limit: int | None,
    everything: bool,
    classes: Classes,
    random: bool,
    seed: int | None,
    fullest: bool,
    each: bool,
    output: str | None,
    as_json: bool,
) -> None:
    """Draw one solution, or stream many."""
    several = limit or everything or classes.distinct
    for refused, fault in (
        (limit and everything, "give --limit or --all, not both"),
        (each + random + fullest > 1, "give only one of --each, --random and --fullest"),
        (
            each and (several or output),
            "--each shows no solutions, so it takes no --limit, --all, --distinct or -o",
        ),
        (fullest and several, "--fullest shows one packing, so it takes no --limit, --all or --distinct"),
        (random and everything, "random solutions have no end; say how many with --limit"),
        (seed is not None and not random, "--seed goes with --random"),
    ):
        if refused:
            raise click.UsageError(fault)
    if each:
        from gpusolve.cli.each import decide_each

        ctx.exit(decide_each(puzzles, solver, as_json))
    one_challenge(puzzles, output)
    if fullest:
        from gpusolve.cli.fullest import show_fullest

        ctx.exit(show_fullest(puzzles, solver, output, as_json))
    if random and seed is None:
        seed = int.from_bytes(os.urandom(4))
        if not as_json:
            note(f"To draw the same again, add --seed {seed}.")
    most, impossible = None if everything else min(limit or 1, 2**62), False
    for at, puzzle in enumerate(puzzles):
        with timeouts_reported(puzzles[at:], solver, as_json):
            if seed is None:
                listing = solver.listing(puzzle, classes.distinct, reflections=classes.reflections)
            else:
                listing = solver.draws(puzzle, seed, *classes)
        with timeouts_reported(puzzles[at + 1 :], solver, as_json):
            title, keys = heading(puzzle, puzzles), {} if seed is None else {"seed": seed}
            drawn = _show(listing, solver, title, most, classes.distinct, output, keys if as_json else None)
        if not drawn:
            impossible = True
            if not as_json:
                _say_why(puzzle, solver, ctx.params["source"])
        elif output:
            _draw(output, puzzle, drawn)
    if not as_json and not impossible and isinstance(puzzle, Puzzle) and _may_lock(puzzle):
        source = shlex.quote(ctx.params["source"])
        note(f"These pieces fit, but may not come apart. `gpusolve apart {source}` tells whether, and how.")
    ctx.exit(IMPOSSIBLE if impossible else 0)


def _may_lock(puzzle: Puzzle) -> bool:
    """Whether the board has layers, on a grid that `apart` knows."""
    grid = GRIDS[puzzle.grid]
    layered = "z" in grid.axes and len({cell[-1] for cell in puzzle.board.shape.cells}) > 1
    return layered and bool(grid.slides) and not puzzle.board.wrap


def _show(
    listing: Listing,
    solver: Solver,
    title: str,
    most: int | None,
    distinct: bool,
    output: str | None,
    keys: dict[str, Any] | None,
) -> list[Solution]:
    """Print the solutions as they come: as text, or as a JSON line with these keys besides.

    Returns the first, or as many as a picture needs.
    """
    kept: list[Solution] = []

    def batches() -> Iterator[Array]:
        for _, numbers in listing.batches(most):
            wanted = (SHEET + 1 if output else 1) - len(kept)
            kept.extend(map(listing.verifier.solution, numbers[:wanted].tolist()))
            yield numbers

    try:
        if keys is not None:
            _stream_json(listing, solver, batches(), keys)
        else:
            _stream_text(listing, solver, title, batches(), most, distinct)
    except SearchTimeout:
        if not kept and listing.nearest:
            _show_partial(listing, listing.nearest, title, output, keys is not None)
        raise
    return kept


def _stream_json(listing: Listing, solver: Solver, batches: Iterator[Array], more: dict[str, Any]) -> None:
    """One line, written as the solutions come, so the keys that depend on the outcome follow them."""
    text, status = SolutionsJson(listing), "impossible"
    try:
        for numbers in batches:
            text.write(numbers)
            status = "solved"
    except SearchTimeout:
        if status != "solved" and listing.nearest:
            more["partial"] = solution_json(listing.puzzle, listing.nearest)
        status = "timeout"
        raise
    except BaseException:
        status = ""
        raise
    finally:
        if status:
            say(text.ending + json.dumps(record(listing.puzzle, solver, status, **more))[1:])


def _stream_text(
    listing: Listing, solver: Solver, title: str, batches: Iterator[Array], most: int | None, distinct: bool
) -> None:
    from gpusolve.render.terminal import draw_solution

    shown, colour = 0, colourful()
    for shown, row in enumerate((row for numbers in batches for row in numbers.tolist()), 1):
        if shown > 1:
            solver.check()
        label = (title + (f"Solution {shown:,}" if most != 1 else "")).rstrip()
        picture = draw_solution(listing.puzzle, listing.verifier.solution(row), colour)
        say("\n".join(filter(None, [label, picture])) + "\n" * bool(label))
    if not shown:
        say(f"{title}No solution.")
    elif shown != most:
        say(title + (f"{shown:,} distinct" if distinct else total_in_words(shown)))


def _show_partial(listing: Listing, packing: Solution, title: str, output: str | None, as_json: bool) -> None:
    from gpusolve.render.figure import unfinished
    from gpusolve.render.terminal import draw_solution

    if isinstance(puzzle := listing.puzzle, Cover):
        return
    remark = unfinished(puzzle, packing)
    if not as_json:
        say(f"{title}{remark} It is the best packing found.\n{draw_solution(puzzle, packing, colourful())}")
    if output:
        _draw(output, puzzle, [packing], remark)


def _say_why(puzzle: Puzzle | Cover, solver: Solver, source: str) -> None:
    from gpusolve.tools.explain.reasons import quick_reasons

    try:
        for reason in quick_reasons(puzzle, solver):
            say(printable(reason))
    except SearchTimeout:
        pass  # that there is no solution is proved all the same
    note(f"For the smallest repairs, run `gpusolve explain {shlex.quote(source)}` with the same options.")


def _draw(output: str, puzzle: Puzzle | Cover, solutions: list[Solution], remark: str = "") -> None:
    from gpusolve.formats.files import write_atomic
    from gpusolve.render.pictures import picture

    if len(solutions) > SHEET:
        note(f"{output} shows the first {SHEET:,} solutions.")
    write_atomic(output, picture(output[-4:].lower(), puzzle, solutions[:SHEET], remark))
