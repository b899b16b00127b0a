"""`gpusolve explain`: why there is no solution, and what would give it one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from gpusolve.cli.options import json_option, one_challenge, with_position, with_puzzles, with_solver
from gpusolve.cli.report import TIMEOUT, board_name, colourful, say, say_json, solution_json
from gpusolve.model import Cover, Puzzle, printable
from gpusolve.model.wording import listed, many

if TYPE_CHECKING:
    from gpusolve.solver import Solver
    from gpusolve.tools.explain.explanation import Explanation, Verdict
    from gpusolve.tools.explain.repairs import Repair

STATES = {"impossible": "no solution", "solved": "can be solved", "timeout": "not known, as the time ran out"}


@click.command("explain")
@with_puzzles
@with_position
@with_solver
@click.option(
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help="Show this many repairs. [default: 10; of several boards, 5]",
)
@json_option
def command(puzzles: tuple[Puzzle | Cover, ...], solver: "Solver", limit: int | None, as_json: bool) -> None:
    """Say why there is no solution, and which small change would give one.

    With --board all, the repairs that mend most boards come first. Without --timeout the search for
    repairs ends after 20 seconds, and says what it did not get to.
    """
    from gpusolve.tools.explain.explanation import explain

    one_challenge(puzzles)
    found = explain(puzzles, solver)
    if as_json:
        for verdict in found.verdicts:
            repairs = [_repair_json(repair) for repair in verdict.repairs[:limit]]
            more = {"reasons": verdict.reasons, "repairs": repairs, "unfinished": verdict.unfinished}
            say_json(verdict.puzzle, solver, verdict.status, **more)
    else:
        _say_verdicts(found.verdicts)
        _say_repairs(found, limit or (5 if puzzles[1:] else 10))
        _say_unfinished(found)
    if any(verdict.status == "timeout" for verdict in found.verdicts):
        raise click.exceptions.Exit(TIMEOUT)


def _repair_json(repair: "Repair") -> dict[str, Any]:
    from gpusolve.operations.sketch import shape_picture

    change = repair.change
    row: dict[str, Any] = {"kind": change.kind, "text": change.text}
    if change.piece is not None:
        row["item" if change.kind == "relax-item" else "piece"] = change.piece
    if change.shape and isinstance(repair.puzzle, Puzzle):
        row["shape"] = shape_picture(repair.puzzle.grid, change.shape)
        row["cells"] = change.shape.cells
        row["marks"] = [{"mark": mark, "cell": cell} for cell, mark in change.shape.marks.items()]
    elif change.kind == "move-mark":
        row["from"], row["to"] = change.cells
    elif change.kind == "change-mark":
        row["cell"], row["mark"] = change.cells[0], change.mark or None
    elif change.cells:
        row["cells"] = change.cells
    solution = solution_json(repair.puzzle, repair.solution)
    return row | {"mends": repair.mends, "spoils": repair.spoils, "solution": solution}


def _boards(names: Sequence[str]) -> str:
    return f"board{'s' * (len(names) > 1)} {listed(list(map(printable, names)), 40)}"


def _say_verdicts(verdicts: tuple["Verdict", ...]) -> None:
    """Boards with the same verdict share a paragraph."""
    groups: dict[tuple[str, str, tuple[str, ...]], list[str]] = {}
    for each in verdicts:
        groups.setdefault((each.status, each.puzzle.name, each.reasons), []).append(board_name(each.puzzle))
    for (status, name, reasons), boards in sorted(groups.items(), key=lambda group: group[0][0]):
        title = printable(name) + ("" if boards == ["1"] and len(verdicts) == 1 else f", {_boards(boards)}")
        say(f"{title}: {STATES[status]}.")
        for reason in reasons:
            say(f"  - {reason}")


def _say_repairs(found: "Explanation", limit: int) -> None:
    from gpusolve.render.terminal import draw_shapes

    statuses = [verdict.status for verdict in found.verdicts]
    if "impossible" in statuses:
        say("\nRepairs, each checked by solving:" if found.repairs else "\nNo small repair was found.")
    for number, repair in enumerate(found.repairs[:limit], 1):
        change = repair.change
        say(f"{number:3}. {change.text}" + (f": {_effect(repair, statuses)}" if statuses[1:] else ""))
        before = found.repairs[number - 2].change
        if change.shape and number > 1 and (before.old, before.shape) == (change.old, change.shape):
            say(printable(f"     {change.piece} is the same as {before.piece}, drawn above"))
        elif change.old and change.shape and isinstance(repair.puzzle, Puzzle):
            pair = [(f"{change.piece} now", change.old), ("instead", change.shape)]
            for line in draw_shapes(repair.puzzle.grid, pair, colourful()).split("\n"):
                say(f"     {line}")
    if len(found.repairs) > limit:
        say(f"     and {len(found.repairs) - limit:,} more; --limit {len(found.repairs)} shows them all")


def _effect(repair: "Repair", statuses: Sequence[str]) -> str:
    if (
        len(repair.mends) == statuses.count("impossible")
        and repair.spoils == ()
        and "timeout" not in statuses
    ):
        return f"mends {many(len(repair.mends), 'board')}, and then all {len(statuses):,} can be solved"
    mends = _boards(repair.mends) if len(repair.mends) < 4 else f"{len(repair.mends):,} boards"
    return f"mends {mends}" + (f", but spoils {len(repair.spoils):,}" if repair.spoils else "")


def _say_unfinished(found: "Explanation") -> None:
    open_ended = [verdict for verdict in found.verdicts if verdict.unfinished]
    if not open_ended:
        return
    topics = listed(list(dict.fromkeys(topic for each in open_ended for topic in each.unfinished)), 12)
    where = f", on {_boards([board_name(each.puzzle) for each in open_ended])}" if found.verdicts[1:] else ""
    if found.conclusive:
        say(f"\nAs one repair mends every board, this was not finished: {topics}. Try one --board for that.")
    else:
        say(f"\nNot finished within the limits: {topics}{where}. A longer --timeout may get further.")
