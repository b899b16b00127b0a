"""`gpusolve explain`: why there is no solution, and what would give it one."""

from collections.abc import Sequence
from typing import Any

import click

from gpusolve.cli.console import Console, names, solution_json
from gpusolve.cli.options import as_command
from gpusolve.cli.terminal import TIMEOUT, colourful, put, say, words
from gpusolve.model import Puzzle
from gpusolve.model.messages import prefixed
from gpusolve.model.wording import listed, many
from gpusolve.operations.reading import ReadPosition
from gpusolve.operations.searches.explaining import Explanation, Repair, Verdict, Weights, explain
from gpusolve.operations.sketch import shape_picture

STATES = {"impossible": "no solution", "solved": "can be solved", "timeout": "not known, as the time ran out"}


@as_command()
@click.option(
    "--limit",
    type=click.IntRange(1),
    metavar="N",
    help="Show this many repairs. [default: 10; of several boards, 5]",
)
def command(console: Console, read: ReadPosition, limit: int | None) -> int:
    """Say why there is no solution, and which small change would give one.

    With --board all, the repairs that mend most boards come first. Without --timeout the search for
    repairs ends after 20 seconds, and says what it did not get to.
    """
    console.load(read)
    found = explain(console.puzzles, console.run)
    if console.as_json:
        for verdict in found.verdicts:
            console.answer(
                verdict.status,
                reasons=list(map(words, verdict.reasons)),
                weights=verdict.weights and _weights_json(verdict.weights),
                repairs=list(map(_repair_json, verdict.repairs[:limit])),
                unfinished=verdict.unfinished,
            )
    else:
        _say_verdicts(found.verdicts)
        _draw_weights(found.verdicts[0])
        _say_repairs(found, limit or (5 if console.puzzles[1:] else 10))
        _say_unfinished(found)
    return TIMEOUT if any(verdict.status == "timeout" for verdict in found.verdicts) else 0


def _weights_json(weights: Weights) -> dict[str, Any]:
    if weights.items:
        return {"items": weights.items}
    cells = [{"cell": cell, "weight": weight} for cell, weight in weights.cells.items()]
    return {"cells": cells, "pieces": weights.pieces}


def _repair_json(repair: Repair) -> dict[str, Any]:
    change = repair.change
    row: dict[str, Any] = {"kind": change.kind, "text": words(change.text)}
    if change.piece is not None:
        row["item" if change.kind == "relax-item" else "piece"] = change.piece
    if change.shape and isinstance(repair.puzzle, Puzzle):
        row["shape"] = shape_picture(repair.puzzle.grid, change.shape)
        row["cells"] = change.shape.cells
        row["marks"] = [{"mark": mark, "cell": cell} for cell, mark in change.shape.marks.items()]
        row |= {"edges": change.shape.edges} if change.shape.edges else {}
    elif change.kind == "move-mark":
        row["from"], row["to"] = change.cells
    elif change.kind == "change-mark":
        row["cell"], row["mark"] = change.cells[0], change.mark or None
    elif change.cells:
        row["cells"] = change.cells
    solution = solution_json(repair.puzzle, repair.solution)
    return row | {"mends": repair.mends, "spoils": repair.spoils, "solution": solution}


def _boards(boards: Sequence[str]) -> str:
    return f"{'boards' if len(boards) > 1 else 'board'} {listed(boards, 40)}"


def _say_verdicts(verdicts: tuple[Verdict, ...]) -> None:
    """Boards with the same verdict share a paragraph."""
    groups: dict[tuple[str, str, tuple[str, ...]], list[str]] = {}
    for each in verdicts:
        groups.setdefault((each.status, each.puzzle.name, each.reasons), []).append(
            names(each.puzzle)["board"]
        )
    for (status, name, reasons), boards in sorted(groups.items(), key=lambda group: group[0][0]):
        title = name + ("" if boards == ["1"] and len(verdicts) == 1 else f", {_boards(boards)}")
        say(f"{title}: {STATES[status]}.")
        for reason in reasons:
            say(prefixed("  - ", reason))


def _draw_weights(verdict: Verdict) -> None:
    from gpusolve.render.terminal import draw_weights

    if verdict.weights and isinstance(verdict.puzzle, Puzzle):
        put(draw_weights(verdict.puzzle, verdict.weights.cells) + "\n")


def _say_repairs(found: Explanation, limit: int) -> None:
    from gpusolve.render.figure import labelling_of
    from gpusolve.render.terminal import draw_shapes

    statuses = [verdict.status for verdict in found.verdicts]
    if "impossible" in statuses:
        say()
        say("Repairs, each checked by solving:" if found.repairs else "No small repair was found.")
    for number, repair in enumerate(found.repairs[:limit], 1):
        change = repair.change
        say(f"{number:3}. {words(change.text)}" + (f": {_effect(repair, statuses)}" if statuses[1:] else ""))
        before = found.repairs[number - 2].change
        if change.shape and number > 1 and (before.old, before.shape) == (change.old, change.shape):
            say(f"     {change.piece} is the same as {before.piece}, drawn above")
        elif change.old and change.shape and isinstance(repair.puzzle, Puzzle):
            pair = [(f"{change.piece} now", change.old), ("instead", change.shape)]
            labelling = labelling_of(repair.puzzle, change.old)
            for line in draw_shapes(repair.puzzle.grid, pair, colourful(), None, labelling).split("\n"):
                put(f"     {line}\n")
    if len(found.repairs) > limit:
        say(f"     and {len(found.repairs) - limit:,} more; --limit {len(found.repairs)} shows them all")


def _effect(repair: Repair, statuses: Sequence[str]) -> str:
    if (
        len(repair.mends) == statuses.count("impossible")
        and repair.spoils == ()
        and "timeout" not in statuses
    ):
        return f"mends {many(len(repair.mends), 'board')}, and then all {len(statuses):,} can be solved"
    mends = _boards(repair.mends) if len(repair.mends) < 4 else f"{len(repair.mends):,} boards"
    return f"mends {mends}" + (f", but spoils {len(repair.spoils):,}" if repair.spoils else "")


def _say_unfinished(found: Explanation) -> None:
    open_ended = [verdict for verdict in found.verdicts if verdict.unfinished]
    if not open_ended:
        return
    topics = listed(list(dict.fromkeys(topic for each in open_ended for topic in each.unfinished)), 12)
    boards = _boards([names(each.puzzle)["board"] for each in open_ended])
    where = f", on {boards}" if found.verdicts[1:] else ""
    say()
    if found.conclusive:
        say(f"As one repair mends every board, this was not finished: {topics}. Try one --board for that.")
    else:
        say(f"Not finished within the limits: {topics}{where}. A longer --timeout may get further.")
