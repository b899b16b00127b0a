"""`gpusolve bench`."""

import click

from gpusolve.cli.console import Console, json_option, with_console
from gpusolve.cli.options import asked, takes
from gpusolve.cli.terminal import say
from gpusolve.operations.bench import Bench, bench


@click.command("bench")
@click.argument("names", metavar="[PUZZLE]...", nargs=-1)
@takes(Bench)
@json_option
@with_console
def command(console: Console, names: tuple[str, ...]) -> None:
    """Time the backends on catalogue puzzles, checking each answer first."""
    hardware = {}
    for timing in bench(names, asked(Bench)):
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
