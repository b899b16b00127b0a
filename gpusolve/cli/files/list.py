"""`gpusolve list`: the catalogue."""

from gpusolve.cli.console import Console
from gpusolve.cli.options import as_command
from gpusolve.cli.terminal import say
from gpusolve.operations.reading import catalogue


@as_command(searches=False)
def command(console: Console) -> None:
    """List the puzzles in the catalogue. Any of these names can stand for PUZZLE."""
    entries = catalogue()
    width = max(len(entry.name) for entry in entries)
    for name, grid, boards, description in entries:
        if console.as_json:
            console.line({"puzzle": name, "grid": grid, "boards": boards, "description": description})
            continue
        listed = ", ".join(boards) if len(boards) < 8 else f"{boards[0]} to {boards[-1]}"
        say(f"{name:{width}}  {description}" + (f" (boards {listed})" if len(boards) > 1 else ""))
