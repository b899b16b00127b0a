"""`gpusolve solve`."""

import json
import shlex
from collections.abc import Iterator

import click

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
@click.option(
    "--distinct", is_flag=True, help="Show one solution of each class under the puzzle's symmetries."
)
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
    distinct: bool,
    each: bool,
    output: str | None,
    as_json: bool,
) -> None:
    """Draw one solution, or stream many."""
    if limit and everything:
        raise click.UsageError("give --limit or --all, not both")
    if each:
        from gpusolve.cli.each import decide_each

        if limit or everything or distinct or output:
            raise click.UsageError(
                "--each shows no solutions, so it takes no --limit, --all, --distinct or -o"
            )
        ctx.exit(decide_each(puzzles, solver, as_json))
    one_challenge(puzzles, output)
    most, impossible = None if everything else min(limit or 1, 2**62), False
    for at, puzzle in enumerate(puzzles):
        with timeouts_reported(puzzles[at:], solver, as_json):
            listing = solver.listing(puzzle, distinct)
        with timeouts_reported(puzzles[at + 1 :], solver, as_json):
            drawn = _show(listing, solver, heading(puzzle, puzzles), most, distinct, output, as_json)
        if not drawn:
            impossible = True
            if not as_json:
                _say_why(puzzle, solver, ctx.params["source"])
        elif output:
            _draw(output, puzzle, drawn)
    if not as_json and not impossible and isinstance(puzzle, Puzzle) and _may_lock(puzzle):
        source = shlex.quote(ctx.params["source"])
        note(f"These pieces fit, but may not come apart. To see whether they do, and how, run `gpusolve apart {source}`.")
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
    as_json: bool,
) -> list[Solution]:
    """Print the solutions as they come. Returns the first, or as many as a picture needs."""
    kept: list[Solution] = []

    def batches() -> Iterator[Array]:
        for _, numbers in listing.batches(most):
            wanted = (SHEET + 1 if output else 1) - len(kept)
            kept.extend(map(listing.verifier.solution, numbers[:wanted].tolist()))
            yield numbers

    try:
        if as_json:
            _stream_json(listing, solver, batches())
        else:
            _stream_text(listing, solver, title, batches(), most, distinct)
    except SearchTimeout:
        if not kept and listing.nearest:
            _show_partial(listing, listing.nearest, title, output, as_json)
        raise
    return kept


def _stream_json(listing: Listing, solver: Solver, batches: Iterator[Array]) -> None:
    """One line, written as the solutions come, so the keys that depend on the outcome follow them."""
    text, status, more = SolutionsJson(listing), "impossible", {}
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
    from gpusolve.tools.reasons import quick_reasons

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
