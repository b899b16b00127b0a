"""The options --distinct and --symmetry, which `count` and `solve` share."""

import functools
from typing import Any, NamedTuple

import click

from gpusolve.cli.options import Command
from gpusolve.cli.report import note, total_in_words
from gpusolve.model import Cover, Puzzle, Result
from gpusolve.solver import NO_SYMMETRY


class Classes(NamedTuple):
    distinct: bool  # whether solutions are sorted into classes
    reflections: bool  # whether mirror images are in one class

    def words(self, result: Result) -> str:
        under = "" if self.reflections else " under rotations"
        return total_in_words(result.count) + (
            f", {result.distinct:,} distinct{under}" if self.distinct else ""
        )

    def keys(self, result: Result) -> dict[str, Any]:
        """Those of a count's JSON line."""
        distinct = {"distinct": result.distinct} if self.distinct else {}
        return {"seconds": round(result.seconds, 6), "count": result.count, **distinct, "plan": result.plan}


def with_classes(help: str) -> Command:
    """A decorator to go below `with_puzzles`. The command gets `classes`."""

    def decorate(command: Command) -> Command:
        @click.option("--distinct", is_flag=True, help=help)
        @click.option(
            "--symmetry",
            type=click.Choice(["all", "rotations"]),
            help="With rotations, mirror images are distinct. Implies --distinct. [default: all]",
        )
        @functools.wraps(command)
        def wrapper(
            puzzles: tuple[Puzzle | Cover, ...], distinct: bool, symmetry: str | None, **rest: Any
        ) -> Any:
            classes = Classes(distinct or symmetry is not None, symmetry != "rotations")
            if classes.distinct and isinstance(puzzles[0], Cover):
                note(f"{puzzles[0].name}: {NO_SYMMETRY}.")
            return command(puzzles=puzzles, classes=classes, **rest)

        return wrapper

    return decorate
