"""`gpusolve trace`."""

import math
from dataclasses import asdict

from gpusolve.cli.console import Console, status_of
from gpusolve.cli.options import PICTURE, as_command
from gpusolve.cli.terminal import say
from gpusolve.model import Cover, Level, Puzzle, printable
from gpusolve.model.wording import many
from gpusolve.operations.reading import Read
from gpusolve.operations.searches.counting import Planned, Trace, trace

BAR_PER_DIGIT = 3  # the bar is logarithmic, since a row is printed before the widest is known


@as_command(PICTURE)
def command(console: Console, read: Read, request: Trace, output: str | None) -> None:
    """Count the solutions, printing a row for each level of the search."""
    console.load_for(output, read)
    for puzzle, title in console.boards():
        if not console.as_json:
            console.watch = LevelTable(puzzle, title, request).add
        result = trace(puzzle, request, console.run)
        if console.as_json:
            keys = {"count": result.count, "plan": result.plan, "levels": list(map(asdict, result.levels))}
            console.answer(status_of(result.count), seconds=round(result.seconds, 6), **keys)
        else:
            say(f"{title}{many(result.count, 'solution')} in total")
        if output:
            from gpusolve.operations.writing import write_file
            from gpusolve.render.chart import chart

            write_file(output, chart(output[-4:].lower(), puzzle.name, result.levels))


class LevelTable:
    def __init__(self, puzzle: Puzzle | Cover, title: str, request: Trace) -> None:
        names = [printable(piece.name) for piece in puzzle.pieces] if isinstance(puzzle, Puzzle) else []
        self.title, self.effort = title, request.merge_depth is not None or request.mirrors
        self.name_width = max(map(len, ["piece", *names])) + 2 if request.order == "pieces" else 0

    def add(self, event: Planned | Level) -> None:
        if isinstance(event, Planned):
            say(f"{self.title}Plan: {event.plan}")
            self._line("level", "piece", ["states", "ways"], ["clash tests", "merges"], "")
        elif event.depth_first:
            self._line(f"{event.level}+", "", ["-", f"{event.ways:,}"], ["-", "-"], "finished depth-first")
        else:
            effort = [f"{event.tests:,}", "-" if event.merges is None else f"{event.merges:,}"]
            bar = "█" * (1 + round(BAR_PER_DIGIT * math.log10(event.states))) if event.states else ""
            self._line(event.level, event.piece or "", [f"{event.states:,}", f"{event.ways:,}"], effort, bar)

    def _line(self, level: object, piece: str, figures: list[str], effort: list[str], end: str) -> None:
        columns = "".join(f" {text:>14}" for text in (figures + effort if self.effort else figures))
        name = printable(piece).ljust(self.name_width) if self.name_width else ""
        say(f"{level:>5}  {name}{columns}  {end}".rstrip())
