"""`gpusolve list`: the catalogue."""

import json

import click

from gpusolve.cli.options import json_option
from gpusolve.cli.report import say
from gpusolve.operations.sources import ORCHARD


@click.command("list")
@json_option
def command(as_json: bool) -> None:
    """List the puzzles in the catalogue. Any of these names can stand for PUZZLE."""
    from gpusolve.formats.own import catalogue

    rows = [("orchard", "square", ["1"], ORCHARD)]  # its pieces are found by search, so it has no file
    for name in catalogue.names():
        puzzles = catalogue.load(name)
        rows.append((name, puzzles[0].grid, [each.board.name for each in puzzles], puzzles[0].description))
    width = max(len(row[0]) for row in rows)
    for name, grid, boards, description in sorted(rows):
        if as_json:
            say(json.dumps({"puzzle": name, "grid": grid, "boards": boards, "description": description}))
            continue
        listed = ", ".join(boards) if len(boards) < 8 else f"{boards[0]} to {boards[-1]}"
        say(f"{name:{width}}  {description}" + (f" (boards {listed})" if len(boards) > 1 else ""))
