"""`gpusolve bench`."""

import click

from gpusolve.cli.console import Console
from gpusolve.cli.options import as_command
from gpusolve.cli.terminal import say
from gpusolve.operations.bench import Bench, bench


@as_command(searches=False)
@click.argument("names", metavar="[PUZZLE]...", nargs=-1)
def command(console: Console, names: tuple[str, ...], request: Bench) -> None:
    """Time the backends on catalogue puzzles, checking each answer first."""
    hardware = {}
    for timing in bench(names, request):
        hardware[timing.backend] = timing.hardware
        if console.as_json:
            known = {key: value for key, value in vars(timing).items() if value is not None}
            console.line(known | {"status": "timeout" if timing.count is None else "solved"})
        else:
            outcome = "out of time" if timing.count is None else f"{timing.count:,} in total, checked"
            say(f"{timing.puzzle:20} {timing.backend:6} {timing.seconds:9.3f} s   {outcome}")
    if not console.as_json:
        say()
        for name, about in hardware.items():
            say(f"{name}: {about}")
